// Each link is worked out from both its ends. That doubles the arithmetic, but no two lanes or threads ever
// write to one point, and so sums have a fixed order.
#include "core/lane_vectors.h"
#include "simulate/particles/kernels.h"

namespace halation::HALATION_TARGET {
namespace {

using simulate::Air, simulate::Beads, simulate::bundle, simulate::Links, simulate::NeighborRow,
    simulate::SpringNet, simulate::SpringRow;

HALATION_INLINE Float4 load_points(const Vec4f* points, size_t first) {
    return Gather(lane_index() << 2)(&points[first].x);
}

HALATION_INLINE Float3 air_acceleration(const Air& air, Float3 velocity) {
    return splat(air.gravity) + (splat(air.wind) - velocity) * air.drag;
}

void add_scaled_points(const Vec4f* y, float h, const Vec4f* slope, size_t begin, size_t end, Vec4f* sum) {
    for (size_t i = 4 * begin; i < 4 * end; i += lane_count)
        store(load(&y->x + i) + load(&slope->x + i) * h, &sum->x + i);
}

HALATION_LOOP void fly_beads(Integrator method, const Air& air, float h, const Beads& beads, size_t begin,
                             size_t end, Vec4f* positions, Vec4f* velocities) {
    using Motion = ode::Phase<Float3>;
    const auto accelerate = [&](float, Float3, Float3 velocity) { return air_acceleration(air, velocity); };
    const auto solve = [&](const Motion&, const Motion& residual) {
        const Float3 velocity = residual.velocity * (1 / (1 + h * air.drag));
        return Motion{residual.position + velocity * h, velocity};
    };
    for (size_t i = begin; i < end; i += lane_count) {
        const Float4 position = load_points(beads.positions, i), velocity = load_points(beads.velocities, i);
        const Motion next =
            ode::step(method, accelerate, 0.f, Motion{xyz(position), xyz(velocity)}, h, solve);
        store_interleaved(with_w(next.position, position.w), &positions[i].x);
        store_interleaved(with_w(next.velocity, velocity.w), &velocities[i].x);
    }
}

struct BeadLanes {
    Float3 position, velocity;
    Float radius, mass, root_of_friction, frequency, damping_ratio;
};

HALATION_INLINE BeadLanes bead_lanes(const Beads& beads, const Float4& position, const Float4& velocity) {
    const Float4 traits = look_up(&beads.traits->mass, to_int(velocity.w) << 2);
    return {xyz(position), xyz(velocity), position.w, traits.x, traits.y, traits.z, traits.w};
}

// A damped spring along the normal, and another across it that slips at Coulomb's limit (Cundall and Strack
// 1979, "A discrete numerical model for granular assemblies"). It returns the first bead's acceleration.
HALATION_INLINE Float3 contact(const BeadLanes& own, const BeadLanes& other, Mask touches, float h,
                               Float3& shear) {
    const Float3 apart = own.position - other.position, relative = own.velocity - other.velocity,
                 normal = normalize(apart);
    const Float overlap = own.radius + other.radius - dot(apart, normal), parting = dot(relative, normal);
    const Float frequency = 0.5f * (own.frequency + other.frequency);
    const Float push =
        frequency * (frequency * overlap - 2.f * min(own.damping_ratio, other.damping_ratio) * parting);

    const Float3 sliding = relative - normal * parting;
    shear = shear - normal * dot(shear, normal) + sliding * h;
    const Float3 grip =
        (shear * (frequency * simulate::shear_stiffness) + sliding * simulate::shear_damping) * frequency;
    const Float limit = own.root_of_friction * other.root_of_friction * max(push, 0.f);
    const Float held = min(limit * rsqrt(max(dot(grip, grip), 1e-30f)), 1.f);
    shear = select(touches, shear * held, splat(0.f));
    return select(touches, (normal * push - grip * held) * (other.mass / (own.mass + other.mass)),
                  splat(0.f));
}

HALATION_LOOP void press_beads(const Beads& beads, Links<NeighborRow>& neighbors, float h, size_t begin,
                               Vec4f* velocities) {
    for (size_t i = 0; i < (neighbors.starts.size() - 1) * bundle; i += lane_count) {
        const Float4 velocity = load_points(beads.velocities, begin + i);
        const BeadLanes own = bead_lanes(beads, load_points(beads.positions, begin + i), velocity);
        const size_t lane = i % bundle;
        Float3 sum = splat(0.f);
        for (size_t r = neighbors.starts[i / bundle]; r < neighbors.starts[i / bundle + 1]; ++r) {
            auto& [others, slid] = neighbors.rows[r];
            const Gather gather(load(others + lane) << 2);
            const Float4 position = gather(&beads.positions->x);
            const Float squared = dot(own.position - xyz(position), own.position - xyz(position));
            const Mask touches = squared < square(own.radius + position.w) && squared > 0.f;
            Float3 shear = splat(0.f);
            if (any(touches)) {
                shear = {load(slid[0] + lane), load(slid[1] + lane), load(slid[2] + lane)};
                sum += contact(own, bead_lanes(beads, position, gather(&beads.velocities->x)), touches, h,
                               shear);
            }
            store(shear.x, slid[0] + lane), store(shear.y, slid[1] + lane), store(shear.z, slid[2] + lane);
        }
        store_interleaved(with_w(own.velocity + sum * h, velocity.w), &velocities[begin + i].x);
    }
}

size_t keep_near_beads(const Vec4f* positions, int32_t bead, float skin, int32_t* candidates, size_t count) {
    const Float3 center = splat(Vec3f(positions[bead]));
    const float radius = positions[bead].w;
    size_t kept = 0;
    for (size_t i = 0; i < count; i += lane_count) {
        const Int others = select(lane_index() < int32_t(count - i), load(candidates + i), Int(bead));
        const Float4 other = Gather(others << 2)(&positions->x);
        const Float3 apart = xyz(other) - center;
        kept += store_chosen(dot(apart, apart) < square(other.w + radius + skin) && others != bead, others,
                             candidates + kept);
    }
    return kept;
}

void carry_bead_shear(const Links<NeighborRow>& from, Links<NeighborRow>& to) {
    for (size_t i = 0; i < (from.starts.size() - 1) * bundle; i += lane_count) {
        const size_t lane = i % bundle;
        for (size_t r = to.starts[i / bundle]; r < to.starts[i / bundle + 1]; ++r) {
            auto& [others, slid] = to.rows[r];
            Float3 shear = splat(0.f);
            for (size_t old = from.starts[i / bundle]; old < from.starts[i / bundle + 1]; ++old) {
                const auto& [then, was] = from.rows[old];
                shear = select(load(then + lane) == load(others + lane),
                               Float3{load(was[0] + lane), load(was[1] + lane), load(was[2] + lane)}, shear);
            }
            store(shear.x, slid[0] + lane), store(shear.y, slid[1] + lane), store(shear.z, slid[2] + lane);
        }
    }
}

// For the points from `first`, the sum over their springs of force(direction, length, rest length,
// difference), over their mass. The difference is that of `u`, from this end to the other.
HALATION_INLINE Float3 sum_springs(const SpringNet& net, const Vec4f* positions, const Vec4f* u, size_t first,
                                   const auto& force) {
    const Float3 position = xyz(load_points(positions, first)), own = xyz(load_points(u, first));
    Float3 sum = splat(0.f);
    for (size_t r = net.links.starts[first / bundle]; r < net.links.starts[first / bundle + 1]; ++r) {
        const SpringRow& row = net.links.rows[r];
        const Gather gather(load(row.other + first % bundle) << 2);
        const Float3 along = xyz(gather(&positions->x)) - position;
        const Float length = max(sqrt(dot(along, along)), 1e-18f);
        sum += force(along * (1.f / length), length, load(row.rest_length + first % bundle),
                     xyz(gather(&u->x)) - own);
    }
    return sum * load(&net.inverse_masses[first]);
}

HALATION_LOOP void accelerate_springs(const SpringNet& net, const Vec4f* positions, const Vec4f* velocities,
                                      size_t begin, size_t end, Vec4f* accelerations) {
    const auto force = [&](Float3 direction, Float length, Float rest, Float3 relative) {
        return direction * (net.stiffness * (length - rest) + net.damping * dot(relative, direction));
    };
    for (size_t i = begin; i < end; i += lane_count) {
        const Float3 sum = sum_springs(net, positions, velocities, i, force) +
                           air_acceleration(net.air, xyz(load_points(velocities, i)));
        const Mask is_free = load(&net.inverse_masses[i]) > 0.f;
        store_interleaved(with_w(select(is_free, sum, splat(0.f)), 0.f), &accelerations[i].x);
    }
}

// A squeezed spring's stiffness across itself is negative. It is left out, so that the matrix stays definite.
HALATION_LOOP void resist_springs(const SpringNet& net, const Vec4f* positions, float a, float b,
                                  const Vec4f* u, size_t begin, size_t end, Vec4f* product) {
    const auto force = [&](Float3 direction, Float length, Float rest, Float3 difference) {
        const Float along = a * net.stiffness + b * net.damping,
                    across = a * net.stiffness * max(1.f - rest / length, 0.f);
        return -(direction * ((along - across) * dot(difference, direction)) + difference * across);
    };
    for (size_t i = begin; i < end; i += lane_count)
        store_interleaved(with_w(sum_springs(net, positions, u, i, force), 0.f), &product[i].x);
}

}  // namespace

extern constinit const simulate::ParticleKernels particle_kernels{
    .add_scaled = add_scaled_points,
    .fly = fly_beads,
    .press = press_beads,
    .keep_near = keep_near_beads,
    .carry_shear = carry_bead_shear,
    .accelerate = accelerate_springs,
    .resist = resist_springs,
};

}  // namespace halation::HALATION_TARGET
