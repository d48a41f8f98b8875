#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/loops.h"
#include "simulate/fluid/cut_cells.h"
#include "simulate/fluid/dense.h"
#include "simulate/fluid/liquid.h"
#include "simulate/fluid/particle_fluid.h"
#include "simulate/fluid/reactions.h"

namespace halation::simulate {
namespace fluid {
namespace {

const body::Liquid& liquid_of(const Matter* body) { return std::get<body::Liquid>(body->body->kind); }

bool is_affine(const Matter* body) { return liquid_of(body).method == body::Liquid::Method::apic; }

class LiquidSolver final : public ParticleFluid {
public:
    LiquidSolver(World& world, std::span<const Matter* const> bodies)
        : ParticleFluid(world, bodies,
                        std::ranges::any_of(bodies, is_affine) ? channel::strain : channel::slopes, 20'000) {
        constexpr double water = 1000;
        density_ = density(0, water);
        for (size_t i = 0; i < bodies.size(); ++i) {
            const body::Liquid& liquid = liquid_of(bodies[i]);
            if (!(liquid.viscosity >= 0 && std::isfinite(liquid.viscosity)))
                bodies[i]->refuse(fmt::format("viscosity must be 0 or more, not {:g}", liquid.viscosity));
            if (liquid.flip &&
                !(*liquid.flip >= 0 && *liquid.flip <= 1 && liquid.method == body::Liquid::Method::flip))
                bodies[i]->refuse(R"(flip must be from 0 to 1, and needs method = "flip")");
            if (std::abs(density(i, water) / density_ - 1) > 1e-3)
                bodies[i]->refuse(fmt::format("all liquids need one density, and {:?} has {:g}",
                                              bodies[0]->name, density_));
            is_viscous_ = is_viscous_ || liquid.viscosity > 0;
            friction_ = std::max(friction_, float(bodies[i]->body->friction));
        }
    }

    void step() override {
        ParticleFluid::step(), reactions_.deliver(world_.obstacles, density_, world_.gravity);
    }
    void transfer(Archive& archive) override {
        ParticleFluid::transfer(archive), reactions_.transfer(archive), archive(last_seconds_);
    }

    [[nodiscard]] std::string advice(size_t /*body*/) const override {
        return "raise substeps, and see that no obstacle squeezes it where it cannot get out";
    }

    [[nodiscard]] std::vector<FluidGrid> grids(size_t /*body*/) const override {
        if (kick_seconds_ == 0) return {};
        const float pascals = float(density_) * scale_.cell * scale_.cell / kick_seconds_;
        const DenseBox box(liquid_.grid, scale_, world_.origin);
        return {box.of("distance", liquid_.distance, scale_.cell),
                box.of("pressure", liquid_.pressure, pascals),
                box.of_faces("velocity", liquid_.velocity, scale_.cell)};
    }

private:
    // A particle may go two cells, and the shortest wave about one radian.
    [[nodiscard]] double pace(double speed) const override {
        return std::max<double>(speed / 2, 1.5 * std::sqrt(length(gravity())));
    }

    [[nodiscard]] LiquidTraits traits(size_t body, float seconds) const {
        const body::Liquid& liquid = liquid_of(bodies_[body]);
        const double flip = liquid.method == body::Liquid::Method::flip
                                ? std::pow(liquid.flip.value_or(0.97), seconds / tick)
                                : 0;
        return {is_affine(bodies_[body]), float(flip),
                float(liquid.viscosity / density_ / scale_.cell / scale_.cell)};
    }

    void advance(double share_done, float seconds) override {
        const LiquidKernels& kernels = *fastest<SimulateKernels>().liquid;
        const BlockGrid& grid = liquid_.grid;
        parcels_.lay_out(liquid_.grid);
        check_memory(*bodies_[0], scale_.cell, 200.0 * cells_in_block * grid.size());
        const std::vector<const CutBlock*> cuts = cut_cells_.cut(world_.obstacles, scale_, liquid_);
        for (int axis = 0; axis < 3; ++axis)
            liquid_.before[axis].fill(grid, 0), liquid_.weights[axis].fill(grid, 0),
                liquid_.velocity[axis].fit(grid);
        liquid_.crowd.fill(grid, 0), liquid_.viscosity.fill(grid, 0), liquid_.distance.fit(grid, 1);

        parcels_.for_each_apart(
            [&](Bucket& bucket) { kernels.to_grid(traits(bucket.body, seconds), bucket, liquid_); });
        // Velocities belong to the middles of steps, as in leapfrog.
        kick_seconds_ = (std::exchange(last_seconds_, seconds) + seconds) / 2;
        kernels.find_flow(liquid_, gravity() * kick_seconds_);
        hold_mouths(share_done);
        project(cuts, seconds);
        if (is_viscous_) {  // The pressure acts first too, or it would have a step's worth of slip to itself.
            flow_kernels().diffuse(liquid_, liquid_.viscosity, held_, seconds, friction_ > 0);
            std::swap(liquid_.pressure, first_pressure_);
            project(cuts, 0);
            for_each_index(size_t(grid.size()) * cells_in_block,
                           [&](size_t i) { liquid_.pressure[i] += first_pressure_[i]; });
        }
        if (friction_ > 0) kernels.rub(liquid_, gravity() * (friction_ * seconds));
        bool is_thick = false;  // Its viscosity reaches across a cell in one step.
        for (size_t body = 0; body < bodies_.size(); ++body)
            is_thick = is_thick || traits(body, seconds).viscosity * seconds > 1;
        flow_kernels().extend(liquid_, &liquid_.weights, is_thick);
        kernels.find_unrest(liquid_);
        parcels_.for_each([&](Bucket& bucket) {
            kernels.to_particles(traits(bucket.body, seconds), liquid_, course(bucket.body, seconds), bucket);
        });
    }

    // A stream hangs from its source. Otherwise a slow one would fall layer by layer, and a thick one in
    // lumps.
    void hold_mouths(double share_of_tick) {
        held_.fill(liquid_.grid, 0);
        for (size_t body = 0; body < bodies_.size(); ++body) {
            const auto [points, velocities] = mouth(body, share_of_tick);
            for (size_t i = 0; i < points.size(); ++i) {
                const Int3 cell = floor(points[i]);
                for (int face = 0; face < 6; ++face) {
                    const int axis = face / 2;
                    const size_t at = liquid_.grid.locate(cell + Int3(glm::mat3(1)[axis]) * (face % 2));
                    if (at < cells_in_block || liquid_.solids.open[axis][at] < 1) continue;
                    liquid_.velocity[axis][at] = liquid_.solids.drift[axis][at] = velocities[i][axis];
                    if (face % 2 == 0) held_[at] = 1;
                }
            }
        }
    }

    // A rigid body takes the pressure on the faces that it closes.
    void project(std::span<const CutBlock* const> cuts, float seconds_of_contact) {
        flow_kernels().project(liquid_);
        const double cell = scale_.cell;
        for (uint32_t block = 1; block < cuts.size(); ++block) {
            if (cuts[block] == nullptr) continue;
            for (const auto& [index, axis, obstacle] : cuts[block]->rigid_faces) {
                const Vec3f along = glm::mat3(1)[axis];
                const float low = liquid_.pressure[liquid_.grid.locate(block, cell_of(index) - Int3(along))],
                            high = liquid_.pressure.block(block)[index],
                            closed = 1 - cuts[block]->open[axis][index];
                if (low == high) continue;
                const Vec3f middle =
                    Vec3f(liquid_.grid.place(block) * block_side + cell_of(index)) + (1.f - along) / 2.f;
                reactions_.add(obstacle, scale_.to_space(middle),
                               Vec3d(along * (closed * (low - high))) * density_ * std::pow(cell, 4),
                               Vec3d(along) * (((low != 0) - (high != 0)) * closed * cell * cell *
                                               seconds_of_contact / tick));
            }
        }
    }

    [[nodiscard]] bool is_crowded(size_t /*body*/, const Vec3f& point) const override {
        return liquid_.crowd[liquid_.grid.locate(floor(point))] > 1.5f * particles_in_cell;
    }

    LiquidGrid liquid_;
    Cells first_pressure_, held_;
    CutCells cut_cells_;
    Reactions reactions_;
    double density_ = 0;
    bool is_viscous_ = false;
    float friction_ = 0, last_seconds_ = 0, kick_seconds_ = 0;
};

}  // namespace
}  // namespace fluid

template <>
MakeSolver solver_for<body::Liquid>() {
    return make_solver<fluid::LiquidSolver>;
}

}  // namespace halation::simulate
