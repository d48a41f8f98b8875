#include <algorithm>
#include <cstring>

#include "simulate/fluid/flow_lanes.h"
#include "simulate/fluid/smoke.h"

namespace halation::HALATION_TARGET {
namespace {

using simulate::fluid::longest_smoke_step, simulate::fluid::SmokeGrid;

// A copy of one field, in a block and as far around it as a step can reach.
class Surroundings {
public:
    struct Sample {
        Float value, least, most;  // The last two are of the eight cells that it blends.
    };

    Surroundings(const BlockGrid& grid, uint32_t block, const Cells& field) {  // NOLINT(*-member-init)
        for (int z = -3; z < 11; ++z) {
            for (int y = -3; y < 11; ++y) {
                const uint32_t* blocks = &grid.around(block)[3 * ((y >> 3) + 1) + 9 * ((z >> 3) + 1)];
                const int first = simulate::fluid::index_of({0, y & 7, z & 7});
                float* to = values_ + (y + 3) * row + (z + 3) * layer;
                std::memcpy(to, field.block(blocks[0]) + first + 4, 4 * sizeof(float));
                std::memcpy(to + 4, field.block(blocks[1]) + first, 8 * sizeof(float));
                std::memcpy(to + 12, field.block(blocks[2]) + first, 4 * sizeof(float));
            }
        }
    }

    [[nodiscard]] HALATION_INLINE Sample operator()(const Site& at, Float3 step) const {
        step = each(step, [](Float along) { return clamp(along, -longest_smoke_step, longest_smoke_step); });
        const Float3 whole = each(step, [](Float along) { return floor(along); }), share = step - whole;
        const Gather cells(to_index(
            dot(cells_in_lanes(at) + whole + Float3{4.f, 3.f, 3.f}, {1.f, float(row), float(layer)})));
        Sample sample{0.f, INFINITY, -INFINITY};
        const auto along_x = [&](int offset) {
            const Float4 four = cells(values_ + offset);
            sample.least = min(sample.least, min(four.x, four.y)),
            sample.most = max(sample.most, max(four.x, four.y));
            return mix(four.x, four.y, share.x);
        };
        sample.value = mix(mix(along_x(0), along_x(row), share.y),
                           mix(along_x(layer), along_x(layer + row), share.y), share.z);
        return sample;
    }

private:
    static constexpr int row = 16, layer = 14 * row;

    alignas(64) float values_[14 * layer + 4];
};

float centre_velocities(SmokeGrid& smoke) {
    std::vector<float> fastest(smoke.grid.size());
    for (int axis = 0; axis < 3; ++axis) smoke.central[axis].fit(smoke.grid, smoke.velocity[axis][0]);
    smoke.grid.for_each([&](uint32_t block) {
        Float most = 0.f;
        each_site(smoke.grid, block, [&](const Site& at) {
            const Float3 velocity = on_each_axis([&](int axis) {
                return (at(smoke.velocity[axis]) + on_face(at, smoke.velocity, axis, 1)) * 0.5f;
            });
            at.put(smoke.central, velocity);
            most = max(most, loud(dot(velocity, velocity)));
        });
        fastest[block] = most_of_lanes(most);
    });
    return sqrtf(*std::ranges::max_element(fastest));
}

// How far what is at a sample's place moves. Smoke is not fetched through a closed face.
HALATION_INLINE Float3 displacement(const Site& at, const SmokeGrid& smoke, int faces, float seconds) {
    return on_each_axis([&](int axis) {
        const Cells& velocity = smoke.central[axis];
        if (faces == 0) return (at(velocity) + at.beside(velocity, 0, -1)) * (seconds / 2);
        if (faces == 1) return (at(velocity) + at.beside(velocity, 1, -1)) * (seconds / 2);
        if (faces == 2) return (at(velocity) + at.beside(velocity, 2, -1)) * (seconds / 2);
        const Float step = at(velocity) * seconds;
        const Float open =
            select(step < 0.f, at(smoke.solids.open[axis]), on_face(at, smoke.solids.open, axis, 1));
        return select(open > 0.f, step, Float(0.f));
    });
}

// A step back, a step forth from that, and half of what the two have lost is given back (Selle, Fedkiw, Kim,
// Liu and Rossignac 2008, "An Unconditionally Stable MacCormack Method"). It makes no new extremes.
void advect(SmokeGrid& smoke, Cells& field, int faces, float seconds, float kept) {
    Cells &guess = smoke.work[0], &least = smoke.work[1], &most = smoke.work[2];
    for (Cells& work : smoke.work) work.fit(smoke.grid, field[0]);
    smoke.grid.for_each([&](uint32_t block) {
        const Surroundings around(smoke.grid, block, field);
        each_site(smoke.grid, block, [&](const Site& at) {
            const Surroundings::Sample sample = around(at, displacement(at, smoke, faces, -seconds));
            at.put(guess, sample.value), at.put(least, sample.least), at.put(most, sample.most);
        });
    });
    smoke.grid.for_each([&](uint32_t block) {
        const Surroundings around(smoke.grid, block, guess);
        each_site(smoke.grid, block, [&](const Site& at) {
            Float value = at(least);
            if (any(at(most) > value)) {
                const Float lost = at(field) - around(at, displacement(at, smoke, faces, seconds)).value;
                value = clamp(at(guess) + lost * 0.5f, value, at(most));
            }
            at.put(field, value * kept);
        });
    });
}

HALATION_INLINE Float central_slope(const Site& at, const Cells& field, int axis) {
    return (at.beside(field, axis, 1) - at.beside(field, axis, -1)) * 0.5f;
}

// Eddies are pushed on around their middles, against the grid's blurring of them (Fedkiw, Stam and Jensen
// 2001, "Visual Simulation of Smoke").
void accelerate(SmokeGrid& smoke, const Vec3f& lift, float stir) {
    Cells& strength = smoke.scratch[0];
    Vectors& work = smoke.work;  // The vorticity, and then what the velocity gains.
    strength.fit(smoke.grid);
    for (Cells& component : work) component.fit(smoke.grid);
    each_site(smoke.grid, [&](const Site& at) {
        const Float3 curl = on_each_axis([&](int axis) {
            const int u = (axis + 1) % 3, v = (axis + 2) % 3;
            return central_slope(at, smoke.central[v], u) - central_slope(at, smoke.central[u], v);
        });
        at.put(work, curl), at.put(strength, sqrt(dot(curl, curl)));
    });
    each_site(smoke.grid, [&](const Site& at) {
        const Float3 inwards =
            normalize(on_each_axis([&](int axis) { return central_slope(at, strength, axis); }));
        Float thickness = 0.f;
        for (const Cells& density : smoke.densities) thickness += at(density);
        const Float stirred = min(thickness * 50.f, 1.f);  // The clear air around is left calm.
        at.put(work, cross(inwards, at(work)) * (stir * stirred) + splat(lift) * at(smoke.heat));
    });
    each_site(smoke.grid, [&](const Site& at) {
        each_axis([&](int axis) {
            at.put(smoke.velocity[axis],
                   at(smoke.velocity[axis]) + (at(work[axis]) + at.beside(work[axis], axis, -1)) * 0.5f);
        });
    });
}

// A cell's high faces belong to its neighbours, so the last layer on those sides counts as beyond the rim.
void open_rim(SmokeGrid& smoke) {
    Cells& beyond = smoke.scratch[0];
    beyond.fill(smoke.grid, -0.5f), beyond.fit(smoke.grid, 0.5f), smoke.distance.fit(smoke.grid, 0.5f);
    each_site(smoke.grid, [&](const Site& at) {
        at.put(smoke.distance, largest(on_each_axis([&](int axis) { return at.beside(beyond, axis, 1); })));
    });
}

bool extent_above(const SmokeGrid& smoke, const Cells& field, uint32_t block, float level, Int3& low,
                  Int3& high) {
    CellBounds bounds;
    each_site(smoke.grid, block, [&](const Site& at) { bounds.add(at(field) > level, cells_in_lanes(at)); });
    low = bounds.low(), high = bounds.high();
    return high.x >= 0;
}

}  // namespace

extern constinit const simulate::fluid::SmokeKernels smoke_kernels{centre_velocities, advect, accelerate,
                                                                   open_rim, extent_above};

}  // namespace halation::HALATION_TARGET
