// One cell to a lane.
#include "core/lane_vectors.h"
#include "structure/kernels.h"

namespace halation::HALATION_TARGET {
namespace {

using structure::CellArrays;
using Modes = structure::Octet<Float>;

HALATION_INLINE Float3 vector_of(const std::array<Float, 3>& mode) { return {mode[0], mode[1], mode[2]}; }

HALATION_INLINE Modes gather_modes(const CellArrays& cells, size_t first, const Vec4f* values) {
    Modes modes;
#pragma GCC unroll 8
    for (size_t k = 0; k < 8; ++k) {
        const Float4 value = Gather(load(cells.corners + k * cells.stride + first) << 2)(&values->x);
        modes[k] = {value.x, value.y, value.z};
    }
    structure::to_modes(modes);
    return modes;
}

// Lane by lane, as neighbours share nodes.
HALATION_INLINE void scatter_modes(const CellArrays& cells, size_t first, Modes& modes, Vec4f* sums) {
    structure::to_corners(modes);
#pragma GCC unroll 8
    for (size_t k = 0; k < 8; ++k) {
        Vec4f values[lane_count];
        store_interleaved({modes[k][0], modes[k][1], modes[k][2], 0.f}, &values->x);
        const int32_t* nodes = cells.corners + k * cells.stride + first;
        for (int lane = 0; lane < lane_count; ++lane) sums[nodes[lane]] += values[lane];
    }
}

HALATION_INLINE Float4 load_turn(const CellArrays& cells, size_t first) {
    const float* x = cells.turns + first;
    return {load(x), load(x + cells.stride), load(x + 2 * cells.stride), load(x + 3 * cells.stride)};
}

// Where a unit quaternion takes the three axes.
struct Axes {
    Float3 x, y, z;

    HALATION_INLINE explicit Axes(const Float4& q) {
        const Float3 twice = xyz(q) * 2.f, own = twice * xyz(q), with_w = twice * q.w;
        const Float xy = twice.x * q.y, xz = twice.x * q.z, yz = twice.y * q.z;
        x = {1.f - own.y - own.z, xy + with_w.z, xz - with_w.y};
        y = {xy - with_w.z, 1.f - own.x - own.z, yz + with_w.x};
        z = {xz + with_w.y, yz - with_w.x, 1.f - own.x - own.y};
    }

    // The first mode is a translation, which does not matter.
    HALATION_INLINE void turn_back(Modes& modes) const {
#pragma GCC unroll 7
        for (size_t m = 1; m < 8; ++m) {
            const Float3 mode = vector_of(modes[m]);
            modes[m] = {dot(x, mode), dot(y, mode), dot(z, mode)};
        }
    }
    HALATION_INLINE void turn(Modes& modes) const {
#pragma GCC unroll 7
        for (size_t m = 1; m < 8; ++m) {
            const Float3 mode = x * modes[m][0] + y * modes[m][1] + z * modes[m][2];
            modes[m] = {mode.x, mode.y, mode.z};
        }
    }
};

// The rotation nearest to the map with these columns, by turning `q` with their torque (Müller, Bender,
// Chentanez and Macklin 2016, "A Robust Method to Extract the Rotational Part of Deformations"). It is never
// a mirror, so a cell that is inside out is pushed back through itself. The step is Newton's if the map
// scales evenly, and otherwise at most 1.23 times that.
HALATION_INLINE Float4 nearest_turn(Float4 q, Float3 x, Float3 y, Float3 z) {
    constexpr int most_rounds = 16;
    const Float half_step = 0.433f * rsqrt(dot(x, x) + dot(y, y) + dot(z, z) + 1e-12f);
    for (int round = 0; round < most_rounds; ++round) {
        const Axes axes(q);
        const Float3 half = (cross(axes.x, x) + cross(axes.y, y) + cross(axes.z, z)) * half_step;
        q = with_w(xyz(q) + half * q.w + cross(half, xyz(q)), q.w - dot(half, xyz(q)));
        q = q * (1.f / sqrt(dot(xyz(q), xyz(q)) + q.w * q.w));
        if (all(dot(half, half) < 1e-9f)) break;
    }
    return q;
}

template <bool corotated>
HALATION_LOOP void add_cell_products(const CellArrays cells, size_t begin, size_t end, const Vec4f* moves,
                                     float scale, Vec4f* sums) {
    for (size_t first = begin; first < end; first += lane_count) {
        Modes modes = gather_modes(cells, first, moves);
        const Axes axes(corotated ? load_turn(cells, first) : Float4{0.f, 0.f, 0.f, 1.f});
        if (corotated) axes.turn_back(modes);
        structure::stiffen(*cells.blocks, load(cells.moduli + first) * scale, modes);
        if (corotated) axes.turn(modes);
        scatter_modes(cells, first, modes, sums);
    }
}

void add_product(const CellArrays& cells, size_t begin, size_t end, const Vec4f* moves, float scale,
                 Vec4f* sums) {
    (cells.turns != nullptr ? add_cell_products<true> : add_cell_products<false>)(cells, begin, end, moves,
                                                                                  scale, sums);
}

// -R K (R^T x - rest), as in Müller and Gross 2004, "Interactive Virtual Materials".
HALATION_LOOP void add_forces(const CellArrays& cells, size_t begin, size_t end, const Vec4f* positions,
                              float* turns, Vec4f* sums) {
    const Vec3f rest = 4.f * cells.cell;
    for (size_t first = begin; first < end; first += lane_count) {
        Modes modes = gather_modes(cells, first, positions);
        const Float4 q = nearest_turn(load_turn(cells, first), vector_of(modes[1]) * (1 / rest.x),
                                      vector_of(modes[2]) * (1 / rest.y), vector_of(modes[4]) * (1 / rest.z));
        store(q.x, turns + first), store(q.y, turns + cells.stride + first);
        store(q.z, turns + 2 * cells.stride + first), store(q.w, turns + 3 * cells.stride + first);
        const Axes axes(q);
        axes.turn_back(modes);
        modes[1][0] -= rest.x, modes[2][1] -= rest.y, modes[4][2] -= rest.z;
        structure::stiffen(*cells.blocks, -load(cells.moduli + first), modes);
        axes.turn(modes);
        scatter_modes(cells, first, modes, sums);
    }
}

}  // namespace

extern "C" constinit const StructureKernels HALATION_TABLE{add_product, add_forces};

}  // namespace halation::HALATION_TARGET
