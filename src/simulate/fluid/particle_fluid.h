#pragma once

#include "simulate/fluid/course.h"
#include "simulate/fluid/drains.h"
#include "simulate/fluid/layout.h"
#include "simulate/fluid/sources.h"
#include "simulate/solver.h"

namespace halation::simulate::fluid {

// What liquids and the material point method share: particles that are seeded, emitted, drained and drawn.
class ParticleFluid : public Solver {
public:
    void step() override;
    [[nodiscard]] State state(size_t body) const final;
    [[nodiscard]] bool has_blown_up(size_t body) const final;
    [[nodiscard]] bool may_have_points(size_t /*count*/, size_t /*at_first*/) const final { return true; }
    [[nodiscard]] double cell() const final { return scale_.cell; }
    [[nodiscard]] Look look(size_t body) const final;
    void transfer(Archive& archive) override;

protected:
    ParticleFluid(World& world, std::span<const Matter* const> bodies, int channels, double usual_cells);

    struct Stream {
        std::vector<Vec3f> points, velocities;
    };

    // What a source sends out between two times, from where it is at this share of the tick.
    [[nodiscard]] Stream stream(size_t body, double from, double to, double share_of_tick) const;
    // What it would send out while that goes a cell and a half. Empty if it is no source, or has stopped.
    [[nodiscard]] Stream mouth(size_t body, double share_of_tick) const;
    // In kg/m³.
    [[nodiscard]] double density(size_t body, double usual) const;
    [[nodiscard]] Course course(size_t body, float seconds) const;
    [[nodiscard]] Vec3f gravity() const { return world_.gravity / double(scale_.cell); }

    // The substeps that a second needs, if nothing is faster than `speed`.
    [[nodiscard]] virtual double pace(double speed) const = 0;
    // It leaves the buckets' `leavers` for this class to settle.
    virtual void advance(double share_done, float seconds) = 0;
    // Whether the last substep found no room there for more.
    [[nodiscard]] virtual bool is_crowded(size_t body, const Vec3f& point) const = 0;

    World& world_;
    const std::vector<const Matter*> bodies_;
    const Demand demand_;
    const Scale scale_;
    Parcels parcels_;

private:
    [[nodiscard]] float jitter(size_t body) const;
    [[nodiscard]] double top_speed() const;
    void add(uint32_t body, const Stream& stream);
    void seed();
    void resume(uint32_t body, const body::FluidStart& start);
    void emit(uint32_t body, double share_done, double share);
    void drain(double share_of_tick);

    std::vector<std::optional<Spout>> spouts_;
    std::vector<size_t> first_counts_;
    Drains drains_;
    double lowest_level_;  // At first.
};

}  // namespace halation::simulate::fluid
