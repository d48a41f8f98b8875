#include <fmt/format.h>

#include <algorithm>

#include "core/parallel.h"
#include "simulate/particles/collider.h"
#include "simulate/particles/network.h"
#include "simulate/solver.h"

namespace halation::simulate {
namespace {

constexpr size_t most_spring_points = 1'000'000, points_in_collider = 1024;

Surface checked_spring_surface(const Matter& body, const body::Springs& settings) {
    body.check_positive("stiffness", settings.stiffness);
    body.check_positive("radius", settings.radius);
    body.check_range("damping", settings.damping, 0, 1e30);
    body.check_range("substeps", settings.substeps, 1, most_substeps);
    Surface surface = body.surface();
    if (surface.points.size() > most_spring_points)
        body.refuse(fmt::format("it has {} vertices, and springs may have {}; simplify it",
                                surface.points.size(), most_spring_points));
    return surface;
}

class SpringBody {
public:
    SpringBody(World& world, const Matter& matter)
        : world_(world),
          strays_(world.obstacles),
          matter_(matter),
          settings_(std::get<body::Springs>(matter.body->kind)),
          rest_(checked_spring_surface(matter, settings_)),
          held_(world.pinned(matter, rest_.points)),
          network_(world, matter, rest_, held_),
          expected_speed_(expected_speed(world, matter)) {
        choose_substeps();
        place_points();
        make_colliders();
    }

    void step() {
        const float h = float(tick / substeps_), speed = obstacle_speed(world_);
        strays_.begin_tick();
        for (int i = 0; i < substeps_; ++i) {
            const std::vector<Vec4f> targets = pin_places(double(i + 1) / substeps_);
            for (size_t pin = 0; pin < held_.size(); ++pin)
                now_.velocity.all[held_[pin].point] =
                    (targets[pin] - now_.position.all[held_[pin].point]) / h;
            Points next = network_.step(now_, h);
            world_.obstacles.seek(double(i) / substeps_);
            const Substep substep{world_.obstacles, strays_, speed, float(i) * h, h};
            parallel_for(colliders_.size(),
                         [&](size_t run) { colliders_[run].resolve(substep, now_, next); });
            for (Collider& collider : colliders_)
                collider.push_back(strays_, h, [&](size_t point) { return network_.mass_of(point); }, next);
            strays_.end_substep(h);
            now_ = std::move(next);
        }
        strays_.end_tick();
        if (substeps_ >= needed_substeps_) return;
        const double too_fast = runaway_speed(world_, expected_speed_);
        has_run_away_ =
            std::ranges::any_of(now_.velocity.all, [&](const Vec4f& v) { return length(v) > too_fast; });
    }

    [[nodiscard]] State state() const {
        const auto count = ptrdiff_t(rest_.points.size());
        return {.velocity = Vec3d(has_run_away_ ? NAN : 0),
                .points{now_.position.all.begin(), now_.position.all.begin() + count},
                .velocities{now_.velocity.all.begin(), now_.velocity.all.begin() + count}};
    }

    [[nodiscard]] Look look() const {
        std::vector<Influence> influences;
        influences.reserve(rest_.point_of_vertex.size());
        for (const uint32_t point : rest_.point_of_vertex) influences.push_back({point, 1});
        return skin_look(matter_.meshes(), std::move(influences));
    }

    [[nodiscard]] std::string advice() const {
        constexpr std::string_view implicit = R"(or give integrator = "implicit-euler")";
        if (substeps_ >= needed_substeps_)
            return fmt::format("raise substeps from {}, or lower stiffness", substeps_);
        if (needed_substeps_ <= most_substeps)
            return fmt::format("raise substeps from {} to {} or leave it out, lower stiffness, {}", substeps_,
                               needed_substeps_, implicit);
        return fmt::format("{:?} needs over {} substeps to be stable; lower stiffness, change damping, {}",
                           integrator_names[size_t(settings_.integrator)], most_substeps, implicit);
    }

    void transfer(Archive& archive) {
        archive(now_.position.all, now_.velocity.all);
        for (Collider& collider : colliders_) collider.transfer(archive);
        strays_.transfer(archive);
    }

private:
    void choose_substeps() {
        needed_substeps_ = stable_substeps(settings_.integrator, network_.fastest_mode());
        if (needed_substeps_ > most_substeps && !settings_.substeps) matter_.refuse(advice());
        // Obstacles act between substeps, so with fewer a body would sink in at its foot.
        constexpr int fewest = 4;
        substeps_ = settings_.substeps.value_or(std::max(needed_substeps_, fewest));
    }

    void place_points() {
        const Vec3d center = matter_.bounds().center();
        for (const Vec3f& point : network_.rest()) {
            now_.position.all.emplace_back(point, 0);
            now_.velocity.all.emplace_back(
                matter_.body->velocity + cross(matter_.body->spin, Vec3d(point) - center), 0);
        }
        for (const Held& pin : held_) now_.velocity.all[pin.point] = Vec4f(0);
        for (Vectors* vectors : {&now_.position, &now_.velocity})
            vectors->all.resize(whole_bundles(vectors->all.size()), Vec4f(0));
    }

    void make_colliders() {
        const auto radius = float(settings_.radius.value_or(length(matter_.bounds().size()) / 500));
        std::vector<Vec3f> loose;
        for (uint32_t i = 0; i < rest_.points.size(); ++i) {
            const bool is_held = std::ranges::binary_search(held_, i, {}, &Held::point);
            if (i % points_in_collider == 0) colliders_.emplace_back(*matter_.body, radius, i);
            colliders_.back().add(is_held);
            if (!is_held) loose.push_back(rest_.points[i]);
        }
        world_.obstacles.check_outside(matter_, loose, radius);
    }

    [[nodiscard]] std::vector<Vec4f> pin_places(double share_of_tick) const {
        std::vector<Vec4f> places;
        Mat4d motion(1);
        for (size_t i = 0; i < held_.size(); ++i) {
            if (i == 0 || held_[i].node != held_[i - 1].node)
                motion = world_.motion_of(held_[i].node, share_of_tick);
            places.emplace_back(Vec3d(motion * Vec4d(rest_.points[held_[i].point], 1)), 0);
        }
        return places;
    }

    World& world_;
    Strays strays_;
    const Matter& matter_;
    const body::Springs& settings_;
    Surface rest_;
    std::vector<Held> held_;
    Network network_;
    double expected_speed_;
    int substeps_ = 0, needed_substeps_ = 0;
    bool has_run_away_ = false;
    Points now_;
    std::vector<Collider> colliders_;
};

class SpringSolver final : public Solver {
public:
    SpringSolver(World& world, std::span<const Matter* const> bodies) {
        bodies_.reserve(bodies.size());
        for (const Matter* body : bodies) bodies_.emplace_back(world, *body);
    }

    void step() override {
        for (SpringBody& body : bodies_) body.step();
    }
    [[nodiscard]] State state(size_t body) const override { return bodies_[body].state(); }
    [[nodiscard]] Look look(size_t body) const override { return bodies_[body].look(); }
    [[nodiscard]] std::string advice(size_t body) const override { return bodies_[body].advice(); }
    void transfer(Archive& archive) override {
        for (SpringBody& body : bodies_) body.transfer(archive);
    }

private:
    std::vector<SpringBody> bodies_;
};

}  // namespace

template <>
MakeSolver solver_for<body::Springs>() {
    return make_solver<SpringSolver>;
}

}  // namespace halation::simulate
