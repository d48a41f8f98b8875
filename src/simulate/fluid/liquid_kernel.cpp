#include "simulate/fluid/flow_lanes.h"
#include "simulate/fluid/liquid.h"
#include "simulate/fluid/movement.h"

namespace halation::HALATION_TARGET {
namespace {

using simulate::fluid::LiquidGrid, simulate::fluid::LiquidTraits, simulate::fluid::particles_in_cell;

constexpr float touching_room = 0.95f;  // A cell with less lies against an obstacle.

void liquid_to_grid(const LiquidTraits& traits, Bucket& bucket, LiquidGrid& liquid) {
    Tile sums(liquid.grid, bucket), weights(liquid.grid, bucket);
    sums.clear(), weights.clear();
    each_particle(bucket, [&](const ParticleLanes& particles) {
        Affine4 carried;
        carried.value = with_w(particles.vector(channel::velocity), traits.viscosity);
        each_axis([&](int axis) {
            carried.slopes[axis] =
                with_w(traits.is_affine ? particles.vector(channel::slopes + 3 * axis) : splat(0.f), 0.f);
        });
        scatter<Layout::staggered>(particles.vector(channel::position), carried, particles.count, sums,
                                   &weights);
    });
    sums.add_to(liquid.before, liquid.viscosity), weights.add_to(liquid.weights, liquid.crowd);
}

// The share of a cell's room that the liquid takes. One whose middle is in an obstacle goes by its
// neighbours.
HALATION_INLINE Float fullness(const Site& at, const LiquidGrid& liquid) {
    Float crowd = at(liquid.crowd), room = at(liquid.solids.room);
    if (const Mask is_buried = room < 0.5f; any(is_buried)) {
        each_side([&](int axis, int step) {
            crowd += select(is_buried, at.beside(liquid.crowd, axis, step), Float(0.f));
            room += select(is_buried, at.beside(liquid.solids.room, axis, step), Float(0.f));
        });
    }
    return crowd / (particles_in_cell * max(room, 0.05f));
}

void find_flow(LiquidGrid& liquid, const Vec3f& kick) {
    each_site(liquid.grid, [&](const Site& at) {
        each_axis([&](int axis) {
            const Float velocity = at(liquid.before[axis]) * per_weight(at(liquid.weights[axis]));
            at.put(liquid.before[axis], velocity), at.put(liquid.velocity[axis], velocity + kick[axis]);
        });
        at.put(liquid.viscosity, at(liquid.viscosity) * per_weight(at(liquid.crowd)));
        // The inverse of the share of a tent that lies behind a plane.
        const Float full = saturate(fullness(at, liquid)), far = 1.f - sqrt(2.f * min(full, 1.f - full));
        at.put(liquid.distance, select(full > 0.5f, -far, far));
    });
}

void rub(LiquidGrid& liquid, const Vec3f& loss) {
    const Float3 down = normalize(splat(loss));
    each_site(liquid.grid, [&](const Site& at) {
        const Mask touches = at(liquid.solids.room) < touching_room;
        if (!any(touches)) return;
        const Float3 velocity = at(liquid.velocity), relative = velocity - at(liquid.solids.drift);
        const Float3 slip = relative - down * dot(relative, down);
        const Float share = min(length(loss) * rsqrt(max(dot(slip, slip), 1e-20f)), 1.f);
        at.put(liquid.velocity, velocity - slip * on_each_axis([&](int axis) {
                                               return select(touches && !is_wet(at, liquid, axis), share,
                                                             Float(0.f));
                                           }));
    });
}

// Small errors would add up, and the liquid would shrink or swell. So particles also move, without gaining
// any speed, by the flow that would make the crowd even (Kugelstadt, Longva, Thuerey and Bender 2019,
// "Implicit Density Projection for Volume Conserving Liquids"). One cycle of multigrid in each step finds it
// well enough.
void find_unrest(LiquidGrid& liquid) {
    constexpr float pace = 0.5f;
    Equations& equations = liquid.poisson.equations(liquid.grid);
    each_site(liquid.grid, [&](const Site& at) {
        Float nearest_air = -1.f, openings = 0.f;
        each_side([&](int axis, int step) {
            const Float open = on_face(at, liquid.solids.open, axis, step);
            nearest_air =
                max(nearest_air, select(open > 0.f, at.beside(liquid.distance, axis, step), Float(-1.f)));
            openings += open;
        });
        // At the surface, a cell is rightly less than full.
        const Float excess = clamp(at(liquid.crowd) / particles_in_cell - at(liquid.solids.room),
                                   select(nearest_air < 0.f, Float(-0.5f), Float(0.f)), 0.5f);
        at.put(equations.b, select(at(liquid.distance) < 0.f && openings > 0.f, excess * pace, Float(0.f)));
    });
    liquid.poisson.estimate(liquid.unrest);
    auto& [one, other] = liquid.scratch;
    one.fit(liquid.grid, NAN), other.fit(liquid.grid, NAN);
    each_site(liquid.grid, [&](const Site& at) {
        // It is 0 in the air, but level towards an obstacle, or the far side of a thin one.
        Mask is_cut_off = at(liquid.solids.room) < 0.5f;
        each_side([&](int axis, int step) {
            is_cut_off = is_cut_off || (on_face(at, liquid.solids.open, axis, step) == 0.f &&
                                        at.beside(liquid.unrest, axis, step) != 0.f);
        });
        const Float unrest = at(liquid.unrest);
        at.put(one, select(unrest == 0.f && is_cut_off, Float(NAN), unrest));
    });
    each_site(liquid.grid, [&](const Site& at) { at.put(other, spread(at, one)); });
    each_site(liquid.grid, [&](const Site& at) { at.put(liquid.unrest, or_zero(spread(at, other))); });
}

// The velocity at a particle, with what it keeps of its own (Zhu and Bridson 2005, "Animating Sand as a
// Fluid").
HALATION_LOOP void keep_own_share(float flip, const LiquidGrid& liquid, Bucket& bucket) {
    Tile before(liquid.grid, bucket);
    before.read(liquid.before, liquid.unrest);
    each_particle(bucket, [&](const ParticleLanes& particles) {
        const Float3 given =
            xyz(gather<Layout::staggered>(before, particles.vector(channel::position)).value);
        particles.set(channel::velocity, (particles.vector(channel::velocity) - given) * flip);
    });
}

void liquid_to_particles(const LiquidTraits& traits, const LiquidGrid& liquid, const Course& course,
                         Bucket& bucket) {
    constexpr float longest_shift = 0.25f;
    if (traits.flip > 0) keep_own_share(traits.flip, liquid, bucket);
    Tile tile(liquid.grid, bucket);
    tile.read(liquid.velocity, liquid.unrest);
    move_bucket(course, bucket, [&](const ParticleLanes& particles) {
        const Affine4 sample = gather<Layout::staggered>(tile, particles.vector(channel::position));
        const auto& [along_x, along_y, along_z] = sample.slopes;
        if (traits.is_affine) keep_slopes(particles, sample);
        // The slopes give the second term of the path's Taylor series, so no second sample is needed.
        const Float3 velocity = xyz(sample.value), first = velocity * course.seconds;
        const Float3 bend = xyz(along_x * first.x + along_y * first.y + along_z * first.z);
        const Float3 shift = each({along_x.w, along_y.w, along_z.w},
                                  [&](Float slope) { return clamp(slope, -longest_shift, longest_shift); });
        return Stride{traits.flip > 0 ? velocity + particles.vector(channel::velocity) : velocity,
                      first + bend * (course.seconds / 2) - shift};
    });
}

}  // namespace

extern constinit const simulate::fluid::LiquidKernels liquid_kernels{liquid_to_grid, find_flow, rub,
                                                                     find_unrest, liquid_to_particles};

}  // namespace halation::HALATION_TARGET
