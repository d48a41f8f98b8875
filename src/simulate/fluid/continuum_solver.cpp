#include <algorithm>
#include <cmath>

#include "simulate/fluid/continuum.h"
#include "simulate/fluid/corner_contacts.h"
#include "simulate/fluid/particle_fluid.h"
#include "simulate/kernels.h"

namespace halation::simulate {
namespace fluid {
namespace {

// Snow, sand and jelly, by the material point method.
class ContinuumSolver final : public ParticleFluid {
public:
    ContinuumSolver(World& world, std::span<const Matter* const> bodies)
        : ParticleFluid(world, bodies, channel::all, 6000),
          stiffening_(bodies.size(), 1),
          contacts_(world, bodies, scale_) {
        for (size_t i = 0; i < bodies.size(); ++i) {
            const BodyKind& kind = bodies[i]->body->kind;
            const auto* snow = std::get_if<body::Snow>(&kind);
            const auto* sand = std::get_if<body::Sand>(&kind);
            substances_.push_back(snow != nullptr   ? of_snow(i, *snow)
                                  : sand != nullptr ? of_sand(i, *sand)
                                                    : of_jelly(i, std::get<body::Jelly>(kind)));
        }
    }

    void step() override {
        contacts_.strays.begin_tick(), ParticleFluid::step(), contacts_.strays.end_tick();
    }

    [[nodiscard]] std::string advice(size_t /*body*/) const override {
        return "raise substeps, or lower young";
    }

    void transfer(Archive& archive) override {
        ParticleFluid::transfer(archive), archive(stiffening_), contacts_.strays.transfer(archive);
    }

private:
    // Without a modulus, sound goes through it so many times as fast as it can fall.
    Substance elastic(size_t body, Substance::Kind kind, double usual_density, std::optional<double> young,
                      double poisson, double firmness) {
        const Matter& matter = *bodies_[body];
        const double mass = density(body, usual_density), size = length(first_bounds(world_, matter).size());
        const double speed =
            std::max(falling_speed(world_, matter), size * std::max(length(matter.body->spin), 1.0));
        const double modulus = young.value_or(mass * std::pow(firmness * speed, 2));
        matter.check_range("young", modulus, 1e-9, 1e12);
        matter.check_range("poisson", poisson, 0, 0.49);
        const double mu = modulus / (2 + 2 * poisson) / mass / scale_.cell / scale_.cell;
        return {kind, float(mass), float(mu), float(2 * mu * poisson / (1 - 2 * poisson))};
    }

    Substance of_jelly(size_t body, const body::Jelly& jelly) {
        return elastic(body, Substance::Kind::jelly, 1000, jelly.young, jelly.poisson, 1.5);
    }

    Substance of_snow(size_t body, const body::Snow& snow) {
        const Matter& matter = *bodies_[body];
        matter.check_range("compression", snow.compression, 0, 0.3);
        matter.check_range("stretch", snow.stretch, 0, 0.3);
        matter.check_range("hardening", snow.hardening, 0, 100);
        Substance substance = elastic(body, Substance::Kind::snow, 400, snow.young, snow.poisson, 2.5);
        substance.shortest = float(std::log1p(-snow.compression)),
        substance.longest = float(std::log1p(snow.stretch));
        substance.hardening = float(snow.hardening);
        return substance;
    }

    Substance of_sand(size_t body, const body::Sand& sand) {
        bodies_[body]->check_range("friction_angle", glm::degrees(sand.friction_angle), 0, 60);
        Substance substance = elastic(body, Substance::Kind::sand, 1600, sand.young, sand.poisson, 3);
        substance.friction = float(std::tan(sand.friction_angle));
        return substance;
    }

    // The quickest motion is a lone particle's swelling and shrinking (Sun, Shinar and Schroeder 2020,
    // "Effective Time Step Restrictions for Explicit MPM Simulation").
    [[nodiscard]] double pace(double speed) const override {
        float stiffest = 0;
        for (size_t i = 0; i < substances_.size(); ++i)
            stiffest =
                std::max(stiffest, (2 * substances_[i].mu + 3 * substances_[i].lambda) * stiffening_[i]);
        return (std::sqrt(stiffest) + speed) / 0.75;
    }

    void advance(double share_done, float seconds) override {
        const ContinuumKernels& kernels = *fastest<SimulateKernels>().continuum;
        parcels_.lay_out(continuum_.grid);
        check_memory(*bodies_[0], scale_.cell, 40.0 * cells_in_block * continuum_.grid.size());
        const std::array fields{continuum_.velocity.data(), &continuum_.velocity[1], &continuum_.velocity[2],
                                &continuum_.mass};
        for (Cells* field : fields) field->fit(continuum_.grid);
        continuum_.grid.for_each([&](uint32_t block) {
            for (Cells* field : fields) std::fill_n(field->block(block), cells_in_block, 0.f);
        });

        const std::span<const Bucket> buckets = parcels_.buckets();
        std::vector<float> hardest(buckets.size());
        parcels_.for_each_apart([&](Bucket& bucket) {
            hardest[&bucket - buckets.data()] =
                kernels.to_grid(substances_[bucket.body], seconds, bucket, continuum_);
        });
        for (size_t i = 0; i < buckets.size(); ++i)
            stiffening_[buckets[i].body] = std::max(stiffening_[buckets[i].body], hardest[i]);
        kernels.find_velocities(continuum_, gravity() * seconds);
        contacts_.resolve(buckets, share_done, seconds, continuum_);
        parcels_.for_each(
            [&](Bucket& bucket) { kernels.to_particles(continuum_, course(bucket.body, seconds), bucket); });
    }

    [[nodiscard]] bool is_crowded(size_t body, const Vec3f& point) const override {
        return continuum_.mass[continuum_.grid.locate(round(point))] > 7.5f * substances_[body].mass;
    }

    ContinuumGrid continuum_;
    std::vector<Substance> substances_;
    std::vector<float> stiffening_;  // For each body: the most that any of it has had.
    CornerContacts contacts_;
};

}  // namespace
}  // namespace fluid

template <>
MakeSolver solver_for<body::Snow>() {
    return make_solver<fluid::ContinuumSolver>;
}

template <>
MakeSolver solver_for<body::Sand>() {
    return make_solver<fluid::ContinuumSolver>;
}

template <>
MakeSolver solver_for<body::Jelly>() {
    return make_solver<fluid::ContinuumSolver>;
}

}  // namespace halation::simulate
