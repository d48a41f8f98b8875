// Each constraint is solved once in a substep, and so needs no stored multiplier: a violation C moves each
// point along its gradient g by -C w g / (sum of w g^2 + compliance / step^2), where w is the inverse of its
// mass. (Macklin and others 2019, "Small Steps in Physics Simulation").
#include "simulate/cloth/point_lanes.h"

namespace halation::HALATION_TARGET {
namespace {

using namespace simulate::cloth;

constexpr float least_divisor = 1e-30f;

void advance_points(Points& points, size_t begin, size_t end, float substep) {
    float *now = &points.now.data()->x, *before = &points.before.data()->x;
    const float* acceleration = &points.acceleration.data()->x;
    for (size_t i = 4 * begin; i < 4 * end; i += lane_count) {
        const Float last = load(now + i);
        store(last + ((last - load(before + i)) + load(acceleration + i) * (substep * substep)), now + i);
        store(last, before + i);
    }
}

HALATION_LOOP float span_sticks(std::span<Stick::Batch> batches, const Points& points, float softness) {
    const Vec4f *base = points.base.data(), *now = points.now.data();
    Float worst = 0.f;
    for_lanes(batches, [&](auto sticks) {
        const Float3 span = xyz(sticks.read(base, 1)) - xyz(sticks.read(base, 0));
        sticks.set(stick::span, span);
        Float strain = sqrt(dot(span, span)) / sticks[stick::length] - 1.f;
        if (any(sticks[stick::compliance] > 0.f)) {
            const Float mobility = sticks.read(now, 0).w + sticks.read(now, 1).w;
            strain *= mobility / (mobility + sticks[stick::compliance] * softness);
        }
        worst = max(strain, worst);
    });
    return most_of_lanes(worst);
}

HALATION_LOOP void solve_sticks(std::span<const Stick::Batch> batches, Points& points, float softness) {
    Vec4f* now = points.now.data();
    for_lanes(batches, [&](auto sticks) {
        const Float4 a = sticks.read(now, 0), b = sticks.read(now, 1);
        const Float3 span = sticks.vector(stick::span) + (xyz(b) - xyz(a));
        const Float length = sqrt(dot(span, span)), excess = length - sticks[stick::length];
        const Float compliance =
            select(excess > 0.f, sticks[stick::compliance], sticks[stick::pushed_compliance]);
        const Float3 pull = span * (excess / (length * (a.w + b.w + compliance * softness) + least_divisor));
        sticks.write(now, 0, xyz(a) + pull * a.w, a.w);
        sticks.write(now, 1, xyz(b) - pull * b.w, b.w);
    });
}

// Bending takes a whole stride as its step, in which the usual sum would soften it. So it divides by the
// larger of the two terms: that gives the exact elastic force, but never more than straightens it.

// The shifts of a constraint's points, and the vectors to each from the first.
template <int count>
struct Figure {
    Float4 shifts[count];
    Float3 arms[count];

    HALATION_INLINE Figure(const auto& lanes, const Points& points) {
        const Float3 origin = xyz(lanes.read(points.base.data(), 0));
        shifts[0] = lanes.read(points.before.data(), 0);
        for (int i = 1; i < count; ++i) {
            shifts[i] = lanes.read(points.before.data(), i);
            arms[i] = (xyz(lanes.read(points.base.data(), i)) - origin) + (xyz(shifts[i]) - xyz(shifts[0]));
        }
    }

    HALATION_INLINE void push(const auto& lanes, Points& points, int corner, Float3 impulse) const {
        const Float4& shift = shifts[corner];
        lanes.write(points.before.data(), corner, xyz(shift) + impulse * shift.w, shift.w);
    }
};

// A far corner turns its triangle about the edge by 1 over its height. The edge's ends balance that as on a
// lever (Bridson, Marino and Fedkiw 2003, "Simulation of Clothing with Folds and Wrinkles").
HALATION_LOOP void bend_hinges(std::span<const Hinge::Batch> batches, Points& points, float softness) {
    for_lanes(batches, [&](auto hinges) {
        const Figure<4> figure(hinges, points);
        const Float per_length = rsqrt(dot(figure.arms[1], figure.arms[1]) + least_divisor);
        const Float3 axis = figure.arms[1] * per_length, left = figure.arms[2] * per_length,
                     right = figure.arms[3] * per_length, one = cross(axis, left), other = cross(right, axis);
        Float turns = atan2_turns(dot(cross(other, one), axis), dot(one, other)) - hinges[hinge::turns];
        turns -= floor(turns + 0.5f);
        Float3 gradients[4];
        gradients[2] = one * (per_length / max(dot(one, one), 0.01f));
        gradients[3] = other * (per_length / max(dot(other, other), 0.01f));
        gradients[1] = gradients[2] * -dot(left, axis) - gradients[3] * dot(right, axis);
        gradients[0] = -(gradients[1] + gradients[2] + gradients[3]);
        Float mobility = least_divisor;
        for (int i = 0; i < 4; ++i) mobility += figure.shifts[i].w * dot(gradients[i], gradients[i]);
        const Float impulse = -2 * pi * turns / max(mobility, hinges[hinge::compliance] * softness);
        for (int i = 0; i < 4; ++i) figure.push(hinges, points, i, gradients[i] * impulse);
    });
}

// The change of direction is linear in the three points, so the constraint is a vector.
HALATION_LOOP void bend_joints(std::span<const Joint::Batch> batches, Points& points, float softness) {
    for_lanes(batches, [&](auto joints) {
        const Figure<3> figure(joints, points);
        const Float first = joints[joint::per_first_length], second = joints[joint::per_second_length];
        const Float gradients[]{first, -first - second, second};
        Float mobility = least_divisor;
        for (int i = 0; i < 3; ++i) mobility += figure.shifts[i].w * square(gradients[i]);
        const Float3 impulse = (figure.arms[1] * gradients[1] + figure.arms[2] * second) *
                               (-1.f / max(mobility, joints[joint::compliance] * softness));
        for (int i = 0; i < 3; ++i) figure.push(joints, points, i, impulse * gradients[i]);
    });
}

// Frozen waves that drift with the wind. Their lengths have no common measure, so they never repeat.
HALATION_INLINE Float3 gust_at(Float3 place) {
    const auto wave = [&](float x, float y, float z) { return sin_turns(dot(place, {x, y, z})); };
    return Float3{wave(0.13f, 0.31f, 0.11f) + wave(0.53f, -0.43f, 0.61f),
                  wave(0.29f, 0.07f, -0.23f) + wave(-0.71f, 0.37f, 0.47f),
                  wave(-0.19f, 0.17f, 0.05f) + wave(0.83f, 0.59f, -0.41f)} *
           0.5f;
}

// The air presses on a cloth along its normal, and on a rope across its length. A little rubs along them too.
HALATION_LOOP void blow(std::span<const Sail::Batch> batches, Points& points, const Weather& weather,
                        float stride) {
    constexpr float skin_friction = 0.04f;
    const Vec4f* base = points.base.data();
    const float wind_speed = length(weather.wind);
    for_lanes(batches, [&](auto sails) {
        Float3 flow = splat(weather.wind) - xyz(sails.read(points.velocity.data(), 0));
        if (wind_speed > 0) {
            const Float3 place =
                (xyz(sails.read(base, 0)) - splat(weather.drift)) * sails[sail::gusts_per_metre];
            flow += gust_at(place) * (sails[sail::gusts] * wind_speed);
        }
        const Float3 corner = xyz(sails.read(base, 1)), along = normalize(xyz(sails.read(base, 2)) - corner);
        const Float3 normal = normalize(cross(along, xyz(sails.read(base, 3)) - corner));
        const Float3 across = select(sails.words(2) == sails.words(3), flow - along * dot(flow, along),
                                     normal * dot(flow, normal));
        // Implicit, so that a stride never takes a point past the air's own velocity.
        const auto rate = [&](Float explicit_rate) { return explicit_rate / (1.f + explicit_rate * stride); };
        const Float pressure = sails[sail::resistance] * sqrt(dot(flow, flow));
        const Float3 air = across * rate(pressure + sails[sail::drag]) +
                           (flow - across) * rate(skin_friction * pressure + sails[sail::drag]);
        Vec4f* acceleration = points.acceleration.data();
        sails.write(acceleration, 0, xyz(sails.read(acceleration, 0)) + splat(weather.gravity) + air, 0.f);
    });
}

// Undoes the depth, and as much of the slip along the surface as Coulomb's law allows.
HALATION_INLINE Float3 push_with_friction(Float3 normal, Float depth, Float3 motion, Float friction) {
    const Float3 slip = motion - normal * dot(motion, normal);
    return normal * depth - slip * min(friction * depth * rsqrt(dot(slip, slip) + least_divisor), 1.f);
}

HALATION_LOOP void solve_planes(std::span<const Plane::Batch> batches, Points& points, float time,
                                float substep) {
    Vec4f* now = points.now.data();
    for_lanes(batches, [&](auto planes) {
        const Float4 shift = planes.read(now, 0);
        const Float3 normal = planes.vector(plane::normal), velocity = planes.vector(plane::velocity);
        const Float depth = max(dot(normal, velocity * time - xyz(shift)) - planes[plane::room], 0.f);
        if (!any(depth > 0.f)) return;
        const Float3 motion = xyz(shift) - xyz(planes.read(points.before.data(), 0)) - velocity * substep;
        planes.write(now, 0, xyz(shift) + push_with_friction(normal, depth, motion, planes[plane::friction]),
                     shift.w);
    });
}

HALATION_LOOP void solve_contacts(std::span<const Contact::Batch> batches, Points& points, float time) {
    Vec4f* now = points.now.data();
    for_lanes(batches, [&](auto contacts) {
        Float4 shifts[4];
        Float3 apart = splat(0.f);
        for (int i = 0; i < 4; ++i)
            apart += xyz(shifts[i] = contacts.read(now, i)) * contacts[contact::weights + i];
        const Float3 normal = contacts.vector(contact::normal);
        const Float depth =
            max(contacts[contact::parting_speed] * time - dot(normal, apart) - contacts[contact::room], 0.f);
        if (!any(depth > 0.f)) return;
        Float3 motion = apart;
        Float mobility = 0.f;
        for (int i = 0; i < 4; ++i) {
            const Float weight = contacts[contact::weights + i];
            motion += xyz(contacts.read(points.before.data(), i)) * -weight;
            mobility += shifts[i].w * weight * weight;
        }
        // Next to a pin, a free point with a tiny weight would be flung away as by a lever.
        mobility = max(mobility, 0.05f * (shifts[0].w + shifts[1].w + shifts[2].w + shifts[3].w) + 1e-20f);
        const Float3 impulse =
            push_with_friction(normal, depth, motion, contacts[contact::friction]) * (1.f / mobility);
        for (int i = 0; i < 4; ++i)
            contacts.write(now, i, xyz(shifts[i]) + impulse * (shifts[i].w * contacts[contact::weights + i]),
                           shifts[i].w);
    });
}

}  // namespace

extern const simulate::ClothKernels cloth_kernels;
constinit const simulate::ClothKernels cloth_kernels{
    advance_points, span_sticks,  solve_sticks,   bend_hinges, bend_joints,
    blow,           solve_planes, solve_contacts, bound_patch, find_contacts};

}  // namespace halation::HALATION_TARGET
