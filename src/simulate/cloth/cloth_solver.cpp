// Cloth and ropes by position-based Verlet integration (Jakobsen 2001, "Advanced Character Physics"). All of
// a scene's are one set of points. Sticks and contacts are solved in each substep; what changes slowly, which
// is bending, the air and what may touch what, is settled once in a stride.

#include <fmt/format.h>

#include <utility>

#include "simulate/cloth/crossings.h"
#include "simulate/cloth/pace.h"
#include "simulate/cloth/pins.h"
#include "simulate/cloth/surroundings.h"
#include "simulate/kernels.h"
#include "simulate/solver.h"

namespace halation::simulate::cloth {
namespace {

constexpr float air_density = 1.2;  // In kg/m³.

size_t end_of(const Piece& piece) {
    return piece.first + (piece.fabric.points.size() + batch_size - 1) / batch_size * batch_size;
}

std::vector<Piece> pieces_of(const World& world, std::span<const Matter* const> bodies) {
    std::vector<Piece> pieces;
    for (const Matter* body : bodies) {
        pieces.push_back(
            {body, fabric_of(*body, world), pieces.empty() ? 0 : uint32_t(end_of(pieces.back()))});
        if (end_of(pieces.back()) > most_points)
            body->refuse(
                fmt::format("cloth and ropes may have {} points in all; lower resolution", most_points));
    }
    return pieces;
}

void check_apart(std::span<const Piece> pieces) {
    if (pieces.size() < 2) return;
    Tangle all;
    std::vector<const Matter*> owners;
    for (const Piece& piece : pieces) all.add(piece.fabric), owners.resize(all.points.size(), piece.matter);
    for (const auto& [edge, triangle] : all.crossings()) {
        const Matter *one = owners[all.edges[edge][0]], *other = owners[all.triangles[triangle][0]];
        if (one != other) one->refuse(fmt::format("it starts through {:?}", other->name));
    }
}

class ClothSolver final : public Solver {
public:
    ClothSolver(World& world, std::span<const Matter* const> bodies)
        : world_(world),
          pieces_(pieces_of(world, bodies)),
          patches_(pieces_),
          surroundings_(world.obstacles, pieces_, end_of(pieces_.back())),
          braces_(world.obstacles),
          pace_(pieces_, std::max(length(world.gravity), standard_gravity)),
          blocks_(patches_.block_count()) {
        check_apart(pieces_);
        for (std::vector<Vec4f>* values :
             {&points_.base, &points_.now, &points_.before, &points_.velocity, &points_.acceleration,
              &points_.travel, &points_.low, &points_.high, &points_.rest})
            values->resize(end_of(pieces_.back()), Vec4f(0));
        for (const Piece& piece : pieces_) add_points(piece), pins_.add(piece, points_), add_sails(piece);
        plan(sticks_, &Fabric::sticks), plan(hinges_, &Fabric::hinges), plan(joints_, &Fabric::joints);
    }

    void step() override {
        surroundings_.forget();
        for (double from = 0; from < 1;) {
            const Outlook outlook = look_around();
            if (!std::isfinite(outlook.speed)) return;
            const Stride stride = pace_.next_stride(from, std::max(outlook.speed, outlook.obstacle_speed),
                                                    outlook.strain, braces_.is_laden());
            world_.obstacles.seek(stride.from);
            braces_.begin_stride(stride);
            const float pull = pins_.follow(stride, points_, braces_);
            find_accelerations(stride);
            patches_.bound(points_);
            const std::span contacts = patches_.find_contacts(points_);
            contacts_.plan(contacts, points_.size());
            const float blow =
                surroundings_.survey(patches_, points_, stride, outlook.obstacle_speed, braces_);
            take_substeps(stride,
                          pace_.substeps_in(stride, std::max({pull, blow, jolt_of(contacts, stride)})));
            from = stride.to;
        }
        braces_.end_tick();
    }

    [[nodiscard]] State state(size_t body) const override {
        const auto part = [&](const std::vector<Vec4f>& values) {
            const auto first = values.begin() + pieces_[body].first;
            return std::vector<Vec3f>(first, first + std::ssize(pieces_[body].fabric.points));
        };
        return {.points = part(points_.base), .velocities = part(points_.velocity)};
    }

    [[nodiscard]] Look look(size_t body) const override { return pieces_[body].fabric.look; }

    [[nodiscard]] std::string advice(size_t body) const override {
        return pieces_[body].fabric.substeps ? "leave out substeps, or slow down what moves it"
                                             : "slow down what moves it, or let it stretch";
    }

    void transfer(Archive& archive) override {
        const size_t count = points_.size();
        archive(points_.base, points_.now, points_.velocity);
        if (points_.base.size() != count || points_.now.size() != count || points_.velocity.size() != count)
            throw Error("the saved simulation is of another cloth");
        pace_.transfer(archive), braces_.transfer(archive);
    }

private:
    struct Outlook {
        float speed = 0, strain = 0, obstacle_speed = 0;
        Box3f bounds;
    };
    struct Block {
        std::vector<Sail::Batch> sails;
        Outlook outlook;
    };

    void add_points(const Piece& piece) {
        const Fabric& fabric = piece.fabric;
        const Body& body = *piece.matter->body;
        Vec3d moment(0);
        for (size_t i = 0; i < fabric.points.size(); ++i)
            moment += Vec3d(fabric.points[i] * fabric.masses[i]);
        const Vec3d center = moment / double(fabric.mass);
        for (size_t i = 0; i < fabric.points.size(); ++i) {
            if (!(fabric.masses[i] > 1e-18f && fabric.masses[i] < 1e12f))
                piece.matter->refuse("its mass is out of range for its size");
            points_.base[piece.first + i] = {fabric.points[i], fabric.radii[i]};
            points_.rest[piece.first + i] = {fabric.points[i], std::sqrt(body.friction)};
            points_.now[piece.first + i].w = 1 / fabric.masses[i];
            points_.velocity[piece.first + i] = {
                body.velocity + cross(body.spin, Vec3d(fabric.points[i]) - center), 0};
        }
        for (size_t i = piece.first + fabric.points.size(); i < end_of(piece); ++i)
            points_.base[i] = points_.base[i - 1];
        widest_spacing_ = std::max(widest_spacing_, fabric.spacing);
    }

    void add_sails(const Piece& piece) {
        const Fabric& fabric = piece.fabric;
        for (uint32_t i = 0, first = piece.first; i < fabric.points.size(); ++i) {
            if (points_.now[first + i].w == 0) continue;
            const auto [a, b, c] = fabric.facets[i];
            const Sail sail{{first + i, first + a, first + b, first + c},
                            {air_density / 2 * fabric.air * fabric.sails[i] / fabric.masses[i],
                             float(piece.matter->body->drag), fabric.gusts, 1 / fabric.size}};
            std::vector<Sail::Batch>& batches = blocks_[(first + i) / block_size].sails;
            if (batches.empty() || batches.back().count == batch_size) batches.emplace_back();
            batches.back().add(sail), batches.back().pad(sail);
        }
    }

    // It takes the constraints from the fabrics, and leaves out those that could move nothing.
    template <class Item>
    void plan(Schedule<Item>& schedule, std::vector<Item> Fabric::* list) {
        std::vector<Item> items;
        for (Piece& piece : pieces_) {
            for (Item& item : std::exchange(piece.fabric.*list, {})) {
                for (uint32_t& point : item.points) point += piece.first;
                if (std::ranges::any_of(item.points,
                                        [&](uint32_t point) { return points_.now[point].w > 0; }))
                    items.push_back(item);
            }
        }
        schedule.plan(items, points_.size());
    }

    // Calls work(block, its first point, its end).
    void for_blocks(const auto& work) {
        share_out(blocks_.size(),
                  [&](size_t i) { work(i, i * block_size, std::min((i + 1) * block_size, points_.size())); });
    }

    Outlook look_around() {
        const float softness = pace_.usual_softness();
        for_blocks([&](size_t block, size_t begin, size_t end) {
            Outlook seen;
            float sum = 0;  // It keeps a NaN.
            for (size_t i = begin; i < end; ++i) {
                const float squared = dot(points_.velocity[i], points_.velocity[i]);
                seen.speed = std::max(seen.speed, squared), sum += squared,
                seen.bounds.add(Vec3f(points_.base[i]));
            }
            seen.speed = std::isfinite(sum) ? std::sqrt(seen.speed) : INFINITY;
            sticks_.owned_by(block, [&](auto batches) {
                seen.strain = std::max(seen.strain, kernels_.span_sticks(batches, points_, softness));
            });
            blocks_[block].outlook = seen;
        });
        Outlook all;
        for (const auto& [sails, seen] : blocks_)
            all.speed = std::max(all.speed, seen.speed), all.strain = std::max(all.strain, seen.strain),
            all.bounds.add(seen.bounds);
        const float margin = 2 * widest_spacing_ + all.speed * float(tick);
        all.obstacle_speed = world_.obstacles.top_speed(grown(all.bounds, margin));
        return all;
    }

    // Bending is solved for where the points are heading, which damps it, and then acts as a steady force.
    void find_accelerations(const Stride& stride) {
        const float foresight = 2 * stride.seconds, softness = 1 / (foresight * stride.seconds);
        const auto ahead = [&](size_t i) { return points_.now[i] + points_.velocity[i] * foresight; };
        for_blocks([&](size_t block, size_t begin, size_t end) {
            for (size_t i = begin; i < end; ++i) points_.before[i] = ahead(i);
            kernels_.bend_hinges(hinges_.within(block), points_, softness);
            kernels_.bend_joints(joints_.within(block), points_, softness);
        });
        hinges_.across_blocks([&](auto batches) { kernels_.bend_hinges(batches, points_, softness); });
        joints_.across_blocks([&](auto batches) { kernels_.bend_joints(batches, points_, softness); });
        const Weather weather{world_.gravity, world_.wind, world_.wind * (world_.time + stride.from * tick)};
        for_blocks([&](size_t block, size_t begin, size_t end) {
            for (size_t i = begin; i < end; ++i)
                points_.acceleration[i] = (points_.before[i] - ahead(i)) * softness;
            kernels_.blow(blocks_[block].sails, points_, weather, stride.seconds);
            for (size_t i = begin; i < end; ++i) foresee_travel(i, stride.seconds);
        });
    }

    // A point may stray by a part of its radius and of its travel. One too fast for its stride is cut short,
    // or it would be paired with everything in its way.
    void foresee_travel(size_t i, float seconds) {
        const Vec4f& base = points_.base[i];
        Vec4f travel = points_.velocity[i] * seconds;
        const float far = length(travel), kept = std::min(far, 2 * widest_spacing_);
        if (far > kept) travel *= kept / far;
        const float slack = 0.3f * base.w + 0.25f * kept;
        points_.low[i] = min(base, base + travel) - (base.w + slack);
        points_.high[i] = max(base, base + travel) + (base.w + slack);
        points_.travel[i] = {Vec3f(points_.velocity[i]) * seconds, slack};
    }

    // The greatest speed at which one will close in this stride, in spacings a second.
    [[nodiscard]] float jolt_of(std::span<const Contact> contacts, const Stride& stride) const {
        float approach = 0;
        for (const auto& [points, values] : contacts) {
            if (values[contact::approach] > values[contact::room])
                approach = std::max(approach, values[contact::approach]);
        }
        return approach / stride.seconds / widest_spacing_;
    }

    // Planes come last in a substep, so they share a pass over the blocks with the start of the next.
    void take_substeps(const Stride& stride, int count) {
        const float substep = stride.seconds / float(count), softness = 1 / (substep * substep);
        for (int done = 0; done <= count; ++done) {
            const float time = float(done + 1) * substep;
            for_blocks([&](size_t block, size_t begin, size_t end) {
                if (done == 0) {
                    for (size_t i = begin; i < end; ++i)
                        points_.before[i] = points_.now[i] - points_.velocity[i] * substep;
                } else {
                    kernels_.solve_planes(surroundings_.planes(block), points_, float(done) * substep,
                                          substep);
                }
                if (done == count) return rebase(begin, end, substep);
                kernels_.advance(points_, begin, end, substep);
                kernels_.solve_sticks(sticks_.within(block), points_, softness);
                kernels_.solve_contacts(contacts_.within(block), points_, time);
            });
            if (done == count) break;
            sticks_.across_blocks([&](auto batches) { kernels_.solve_sticks(batches, points_, softness); });
            contacts_.across_blocks([&](auto batches) { kernels_.solve_contacts(batches, points_, time); });
            braces_.solve(points_, time, substep);
        }
    }

    // What rounding leaves out of the base stays in the shift.
    void rebase(size_t begin, size_t end, float substep) {
        for (size_t i = begin; i < end; ++i) {
            points_.velocity[i] = (points_.now[i] - points_.before[i]) * (1 / substep);
            const Vec4f base = points_.base[i] + points_.now[i] * Vec4f(1, 1, 1, 0);
            points_.now[i] -= base - points_.base[i], points_.base[i] = base;
        }
    }

    World& world_;
    const ClothKernels& kernels_ = *fastest<SimulateKernels>().cloth;
    std::vector<Piece> pieces_;
    Patches patches_;
    Surroundings surroundings_;
    Braces braces_;
    Pace pace_;
    std::vector<Block> blocks_;
    Points points_;
    Pins pins_{world_};
    float widest_spacing_ = 0;
    Schedule<Stick> sticks_;
    Schedule<Hinge> hinges_;
    Schedule<Joint> joints_;
    Schedule<Contact> contacts_;
};

}  // namespace
}  // namespace halation::simulate::cloth

namespace halation::simulate {

template <>
MakeSolver solver_for<body::Cloth>() {
    return make_solver<cloth::ClothSolver>;
}

template <>
MakeSolver solver_for<body::Rope>() {
    return make_solver<cloth::ClothSolver>;
}

}  // namespace halation::simulate
