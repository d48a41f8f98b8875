#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/loops.h"
#include "simulate/fluid/cut_cells.h"
#include "simulate/fluid/dense.h"
#include "simulate/fluid/drains.h"
#include "simulate/fluid/layout.h"
#include "simulate/fluid/smoke.h"
#include "simulate/fluid/smoke_source.h"
#include "simulate/solver.h"

namespace halation::simulate {
namespace fluid {
namespace {

constexpr double air_kelvin = 293;
constexpr float faintest = 2e-3f;  // Thinner smoke is forgotten.
constexpr int air_margin = 6;      // The cells of clear air that are simulated around it.
constexpr double bytes_of_air = 160;

const body::Smoke& smoke_of(const Matter* body) { return std::get<body::Smoke>(body->body->kind); }

// About how fast its plume goes.
double plume_speed(const World& world, const Matter* body) {
    const double lift = length(world.gravity) * std::abs(smoke_of(body).temperature) / air_kelvin;
    return std::sqrt(lift * width_of(*body)) + length(body->body->velocity) / 2;
}

Demand demand_of_smoke(const World& world, std::span<const Matter* const> bodies) {
    Demand demand{INFINITY, 0, bytes_of_air + 8 * double(bodies.size())};
    for (const Matter* body : bodies) {
        const body::Smoke& smoke = smoke_of(body);
        if (!(smoke.temperature > -air_kelvin && smoke.temperature < 1e4))
            body->refuse(fmt::format("temperature must be from -293 to 10000, not {:g}", smoke.temperature));
        if (!(std::min({smoke.cooling, smoke.fade, smoke.vorticity}) >= 0 &&
              std::isfinite(smoke.cooling + smoke.fade + smoke.vorticity)))
            body->refuse("cooling, fade and vorticity must be 0 or more");
        if (body->body->mass || body->body->density || body->body->drag > 0 || smoke.fluid.grains)
            body->refuse(
                "smoke has no mass, density, drag or grains; its material's medium says how thick it looks");
        const double width = width_of(*body);
        double reach = width + (plume_speed(world, body) + length(world.wind)) * usual_duration;
        if (world.obstacles.walls) reach = std::min(reach, length(world.obstacles.walls->size()));
        demand.usual_cell = std::min(demand.usual_cell, std::clamp(reach / 120, width / 32, width / 4));
        demand.volume += reach * std::pow(width + reach / 8, 2);
    }
    if (const std::optional<Box3d>& walls = world.obstacles.walls)
        demand.volume = std::min(demand.volume, walls->size().x * walls->size().y * walls->size().z);
    return demand;
}

// All the smoke is in one air, which is simulated only near it. Beyond is the wind.
class SmokeSolver final : public Solver {
public:
    SmokeSolver(World& world, std::vector<const Matter*> bodies)
        : world_(world),
          bodies_(std::move(bodies)),
          scale_(scale_for(world, bodies_, demand_of_smoke(world, bodies_))),
          drains_(world, scale_) {
        smoke_.densities.resize(bodies_.size());
        for (Cells* field : fields()) field->fill(smoke_.grid, 0);
        for (int axis = 0; axis < 3; ++axis)
            smoke_.velocity[axis].fill(smoke_.grid, float(world.wind[axis] / scale_.cell));
        for (const Matter* body : bodies_) {
            sources_.emplace_back(world, *body, scale_);
            cooling_ = std::max(cooling_, smoke_of(body).cooling);
            stirring_ =
                std::max(stirring_, smoke_of(body).vorticity * plume_speed(world, body) / scale_.cell / 8);
        }
        lay_out(0, true);
        for (size_t body = 0; body < bodies_.size(); ++body)
            sources_[body].begin(smoke_, smoke_.densities[body]);
    }

    void step() override {
        const auto pace = [&] {
            top_speed_ = kernels_.centre(smoke_);
            Box3f bounds;
            for (const Int3& place : smoke_.grid.places()) bounds.add(scale_.block_in_space(place, 0));
            return std::max(top_speed_,
                            bounds.empty() ? 0 : world_.obstacles.top_speed(bounds) / scale_.cell) /
                   2.5;
        };
        divide_tick(world_, bodies_, pace, [&](double done, double share) { advance(done, share); });
    }

    [[nodiscard]] State state(size_t body) const override {
        State state{.haze = {scale_.origin, scale_.cell}};
        Int3 low, high;
        for (uint32_t block = 1; block < smoke_.grid.size(); ++block) {
            if (!kernels_.extent(smoke_, smoke_.densities[body], block, faintest, low, high)) continue;
            const float* values = smoke_.densities[body].block(block);
            state.haze.places.push_back(smoke_.grid.place(block));
            state.haze.values.insert(state.haze.values.end(), values, values + cells_in_block);
        }
        return state;
    }

    [[nodiscard]] bool has_blown_up(size_t /*body*/) const override {
        return !(top_speed_ * scale_.cell < fastest_sane);
    }
    // It has no points: its haze is drawn.
    [[nodiscard]] Look look(size_t /*body*/) const override {
        return [](std::span<const Vec3f> /*points*/) { return Standin(); };
    }
    [[nodiscard]] std::string advice(size_t /*body*/) const override {
        return "raise substeps, or lower vorticity";
    }

    [[nodiscard]] std::vector<FluidGrid> grids(size_t body) const override {
        const DenseBox box(smoke_.grid, scale_, world_.origin);
        return {box.of("density", smoke_.densities[body], 1), box.of("temperature", smoke_.heat, 1),
                box.of_faces("velocity", smoke_.velocity, scale_.cell)};
    }

    [[nodiscard]] double cell() const override { return scale_.cell; }

    void transfer(Archive& archive) override {
        std::vector<Int3> places(smoke_.grid.places().begin(), smoke_.grid.places().end());
        archive(places);
        smoke_.grid.assign(std::move(places));
        for (Cells* field : fields()) {
            field->fit(smoke_.grid, (*field)[0]);
            archive.run(field->block(1), size_t(smoke_.grid.size() - 1) * cells_in_block);
        }
    }

private:
    // Those that last from one step to the next.
    std::vector<Cells*> fields() {
        std::vector<Cells*> all{&smoke_.heat};
        for (Cells& component : smoke_.velocity) all.push_back(&component);
        for (Cells& density : smoke_.densities) all.push_back(&density);
        return all;
    }

    void lay_out(double share_of_tick, bool is_first) {
        Box3f allowed{Vec3f(-farthest_cell), Vec3f(farthest_cell)};
        if (const std::optional<Box3d>& walls = world_.obstacles.walls) {
            allowed = {max(scale_.to_grid(walls->min) - 0.5f, allowed.min),
                       min(scale_.to_grid(walls->max) + 1.5f, allowed.max)};
        }
        const auto add = [&](const Box3f& box, std::vector<Int3>& places) {
            add_places(floor(clamp(box.min - float(air_margin), allowed.min, allowed.max)),
                       floor(clamp(box.max + float(air_margin), allowed.min, allowed.max)), places);
        };
        const auto add_near = [&](size_t begin, size_t end, std::vector<Int3>& places) {
            for (size_t block = std::max<size_t>(begin, 1); block < end; ++block) {
                const Int3 corner = smoke_.grid.place(block) * block_side;
                for (Int3 low, high; const Cells& density : smoke_.densities) {
                    if (kernels_.extent(smoke_, density, block, faintest, low, high))
                        add({corner + low, corner + high}, places);
                }
            }
        };
        std::vector<Int3> places = collect_ranges<Int3>(smoke_.grid.size(), 8, add_near);
        for (const SmokeSource& source : sources_) {
            if (const Box3f box = source.bounds(share_of_tick, is_first); !box.empty()) add(box, places);
        }
        BlockGrid next = smoke_.grid;
        if (!next.assign(std::move(places))) return;
        check_memory(*bodies_[0], scale_.cell, bytes_of_air * cells_in_block * next.size());
        for (Cells* field : fields()) field->carry_over(smoke_.grid, next);
        smoke_.grid = std::move(next);
        if (!is_first) kernels_.centre(smoke_);
    }

    void advance(double share_done, double share) {
        const auto seconds = float(share * tick);
        lay_out(share_done + share, false);
        const std::vector<const CutBlock*> cuts = cut_cells_.cut(world_.obstacles, scale_, smoke_);
        for (int axis = 0; axis < 3; ++axis) kernels_.advect(smoke_, smoke_.velocity[axis], axis, seconds, 1);
        kernels_.advect(smoke_, smoke_.heat, -1, seconds, float(std::exp(-cooling_ * seconds)));
        for (size_t body = 0; body < bodies_.size(); ++body) {
            Cells& density = smoke_.densities[body];
            kernels_.advect(smoke_, density, -1, seconds,
                            float(std::exp(-smoke_of(bodies_[body]).fade * seconds)));
            sources_[body].emit(share_done + share, smoke_, density);
        }
        drain(share_done + share);
        kernels_.accelerate(smoke_, world_.gravity * (-seconds / air_kelvin / scale_.cell),
                            float(stirring_) * seconds);
        kernels_.open_rim(smoke_);
        flow_kernels().project(smoke_);
        if (std::ranges::count(cuts, nullptr) < std::ssize(cuts))
            flow_kernels().extend(smoke_, nullptr, false);
    }

    void drain(double share_of_tick) {
        drains_.seek(share_of_tick);
        smoke_.grid.for_each([&](uint32_t block) {
            const Int3 corner = smoke_.grid.place(block) * block_side;
            if (!drains_.may_hold_any({corner, corner + block_side})) return;
            for (int i = 0; i < cells_in_block; ++i) {
                const auto has_smoke = [&](const Cells& density) { return density.block(block)[i] > 0; };
                if (std::ranges::none_of(smoke_.densities, has_smoke) ||
                    !drains_.holds(Vec3f(corner + cell_of(i)) + 0.5f))
                    continue;
                smoke_.heat.block(block)[i] = 0;
                for (Cells& density : smoke_.densities) density.block(block)[i] = 0;
            }
        });
    }

    const SmokeKernels& kernels_ = *fastest<SimulateKernels>().smoke;
    World& world_;
    const std::vector<const Matter*> bodies_;
    const Scale scale_;
    std::vector<SmokeSource> sources_;
    Drains drains_;
    SmokeGrid smoke_;
    CutCells cut_cells_;
    double cooling_ = 0, stirring_ = 0;
    float top_speed_ = 0;
};

}  // namespace
}  // namespace fluid

template <>
MakeSolver solver_for<body::Smoke>() {
    return make_solver<fluid::SmokeSolver>;
}

}  // namespace halation::simulate
