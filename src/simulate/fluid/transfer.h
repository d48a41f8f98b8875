#pragma once

// Between particles and the grid, for kernels. Four quantities go at once, over a stencil of 3 x 3 x 3 cells.
// Along each axis, one that lives on the cells' faces has a quadratic spline, and one at their middles a
// linear one; both begin at the same cell. A staggered velocity that has no divergence then has none between
// its samples either (Schroeder, Roy Chowdhury and Shinar 2022, "Local Divergence-Free Polynomial
// Interpolation on MAC Grids"). Particles carry slopes too (Jiang, Schroeder, Selle, Teran and Stomakhin
// 2015, "The Affine Particle-In-Cell Method").
#include <algorithm>
#include <cstring>

#include "simulate/fluid/parcels.h"
#include "simulate/fluid/site.h"

namespace halation::HALATION_TARGET {

using simulate::fluid::Bucket;
namespace channel = simulate::fluid::channel;

enum class Layout {
    corners,    // All four quantities are at the cells' corners.
    staggered,  // The first three are on the faces across X, Y and Z, and the last at the middles.
};

constexpr bool is_on_faces(Layout layout, int quantity, int axis) {
    return layout == Layout::corners || quantity == axis;
}

// A private copy of the cells that one block's stencils cover, with the four quantities side by side.
class Tile {
public:
    static constexpr int row = 4 * 10, layer = 10 * row;

    // The stencils that matter begin from `low` to `high`.
    Tile(const BlockGrid& grid, uint32_t block, Int3 low, Int3 high)  // NOLINT(*-member-init)
        : grid_(grid), block_(block), low_(low), high_(high) {}
    Tile(const BlockGrid& grid, const Bucket& bucket) : Tile(grid, bucket.block, bucket.low, bucket.high) {}

    void clear() {
        for (int z = low_.z; z <= high_.z + 2; ++z)
            std::fill(values + low_.y * row + z * layer, values + (high_.y + 3) * row + z * layer + 4, 0.f);
    }
    void read(const Vectors& vectors, const Cells& fourth) {
        each_run([&](float* fours, size_t first, auto count) {
            float planes[4][count];
            for (int q = 0; q < 4; ++q)
                std::memcpy(planes[q], &(q < 3 ? vectors[q] : fourth)[first], sizeof planes[q]);
            for (int i = 0; i < count; ++i) {
                for (int q = 0; q < 4; ++q) fours[4 * i + q] = planes[q][i];
            }
        });
    }
    void add_to(Vectors& vectors, Cells& fourth) {
        each_run([&](const float* fours, size_t first, auto count) {
            float planes[4][count];
            for (int i = 0; i < count; ++i) {
                for (int q = 0; q < 4; ++q) planes[q][i] = fours[4 * i + q];
            }
            for (int q = 0; q < 4; ++q) {
                float* sums = &(q < 3 ? vectors[q] : fourth)[first];
                for (int i = 0; i < count; ++i) sums[i] += planes[q][i];
            }
        });
    }

    // Where each stencil begins in `values`. `position` keeps its fraction. Idle lanes are safe too.
    [[nodiscard]] HALATION_INLINE Int locate(Float3& position) const {
        const auto whole = [](Float x, int low, int high) {
            return floor(clamp(x, float(low), float(high)));
        };
        const Float3 cell{whole(position.x, low_.x, high_.x), whole(position.y, low_.y, high_.y),
                          whole(position.z, low_.z, high_.z)};
        position = position - cell;
        return to_index(dot(cell, {4.f, float(row), float(layer)}));
    }

    alignas(64) float values[10 * layer + 4];

private:
    // Each row is a run in the block, and one in the next. Their lengths are constants, so they compile to
    // shuffles.
    HALATION_INLINE void each_run(const auto& visit) {
        for (int z = low_.z; z <= high_.z + 2; ++z) {
            for (int y = low_.y; y <= high_.y + 2; ++y) {
                float* fours = values + y * row + z * layer;
                visit(fours, grid_.locate(block_, {0, y, z}), std::integral_constant<int, 8>());
                if (high_.x + 2 >= 8)
                    visit(fours + 4 * 8, grid_.locate(block_, {8, y, z}), std::integral_constant<int, 2>());
            }
        }
    }

    const BlockGrid& grid_;
    uint32_t block_;
    Int3 low_, high_;
};

// The four quantities at a point, and their slopes along X, Y and Z.
struct Affine4 {
    Float4 value;
    Float4 slopes[3];
};

// A stencil's three weights along one axis are each a + f (b + f c), at the fraction f.
inline constexpr float spline_terms[2][3][3]{{{1, -1, 0}, {0, 1, 0}, {0, 0, 0}},
                                             {{0.5, -1, 0.5}, {0.5, 1, -1}, {0, 0, 0.5}}};

// Each lane has a point of its own.
template <Layout layout>
HALATION_INLINE Affine4 gather(const Tile& tile, Float3 position) {
    const Gather cells(tile.locate(position));
    const Float fractions[]{position.x, position.y, position.z};
    Float weights[3][2][3], slopes[3][2][3];  // By axis, by whether it is on faces, and by cell.
    each_axis([&](int axis) {
        each_axis([&](int k) {
            const Float f = fractions[axis];
            const auto& [a, b, c] = spline_terms[1][k];
            weights[axis][1][k] = a + f * (b + f * c);
            // The moving least squares fit (Hu and others 2018, "A Moving Least Squares Material Point
            // Method").
            slopes[axis][1][k] = weights[axis][1][k] * (float(4 * k - 2) - 4.f * f);
            weights[axis][0][k] = k == 0 ? 1.f - f : f, slopes[axis][0][k] = k == 0 ? -1.f : 1.f;
        });
    });
    Float sums[4][4];  // By quantity: its value, and its three slopes.
    for (auto& sum : sums) sum[0] = sum[1] = sum[2] = sum[3] = 0.f;
    each_axis([&](int z) {
        Float layer[4][3];
        for (auto& sum : layer) sum[0] = sum[1] = sum[2] = 0.f;
        each_axis([&](int y) {
            const float* first = tile.values + y * Tile::row + z * Tile::layer;
            const Float4 a = cells(first), b = cells(first + 4), c = cells(first + 8);
            const auto add_row = [&](int q, Float at0, Float at1, Float at2) {
                const bool x_faces = is_on_faces(layout, q, 0), y_faces = is_on_faces(layout, q, 1);
                if ((y == 2 && !y_faces) || (z == 2 && !is_on_faces(layout, q, 2))) return;
                const Float *w = weights[0][x_faces], *s = slopes[0][x_faces];
                const Float slope = x_faces ? s[0] * at0 + s[1] * at1 + s[2] * at2 : at1 - at0;
                const Float value = x_faces ? w[0] * at0 + w[1] * at1 + w[2] * at2 : at0 + w[1] * slope;
                layer[q][0] += weights[1][y_faces][y] * value, layer[q][1] += weights[1][y_faces][y] * slope;
                layer[q][2] += slopes[1][y_faces][y] * value;
            };
            add_row(0, a.x, b.x, c.x), add_row(1, a.y, b.y, c.y), add_row(2, a.z, b.z, c.z),
                add_row(3, a.w, b.w, c.w);
        });
        const auto add_layer = [&](int q) {
            const bool faces = is_on_faces(layout, q, 2);
            if (z == 2 && !faces) return;
            each_axis([&](int part) { sums[q][part] += weights[2][faces][z] * layer[q][part]; });
            sums[q][3] += slopes[2][faces][z] * layer[q][0];
        };
        each_axis(add_layer), add_layer(3);
    });
    const auto part = [&](int i) { return Float4{sums[0][i], sums[1][i], sums[2][i], sums[3][i]}; };
    return {part(0), {part(1), part(2), part(3)}};
}

// For scattering, lanes run along one row of a stencil: four cells of four quantities, of which the last cell
// weighs nothing.
struct StencilRow {
    float terms[3][3][3][16];  // By axis, cell and power of f. Along X, the lanes have a cell each.
    float cell[16];

    constexpr explicit StencilRow(Layout layout) : terms(), cell() {
        for (int lane = 0; lane < 12; ++lane) {
            cell[lane] = float(lane >> 2);
            for (int i = 0; i < 27; ++i) {
                const int axis = i / 9, k = i / 3 % 3, power = i % 3;
                terms[axis][k][power][lane] =
                    spline_terms[int(is_on_faces(layout, lane & 3, axis))][axis == 0 ? lane >> 2 : k][power];
            }
        }
    }
};

// Adds what the first `count` lanes carry to a tile. On a staggered grid, `weights` gets the weights alone.
template <Layout layout>
HALATION_INLINE void scatter(Float3 position, const Affine4& carried, size_t count, Tile& tile,
                             Tile* weights) {
    static constexpr StencilRow stencil(layout);
    int32_t starts[lane_count];
    float fractions[3][lane_count], fours[4][5 * lane_count];
    store(tile.locate(position), starts);
    Float4 at_start = carried.value;
    each_axis([&](int axis) {
        const Float f = axis == 0 ? position.x : axis == 1 ? position.y : position.z;
        const auto back = [&](int quantity) { return is_on_faces(layout, quantity, axis) ? f + 0.5f : f; };
        const Float4& slope = carried.slopes[axis];
        at_start =
            at_start - Float4{slope.x * back(0), slope.y * back(1), slope.z * back(2), slope.w * back(3)};
        store(f, fractions[axis]), store_interleaved(slope, fours[axis]);
    });
    store_interleaved(at_start, fours[3]);

    for (size_t i = 0; i < std::min<size_t>(count, lane_count); ++i) {
        for (int lane = 0; lane < 12; lane += lane_count) {
            const auto repeated = [&](int part) {
                return permute(load(fours[part] + 4 * i + lane % 4), lane_index() & 3);
            };
            const auto weight = [&](int axis, int k) {
                const auto& [a, b, c] = stencil.terms[axis][k];
                return load(a + lane) +
                       fractions[axis][i] * (load(b + lane) + fractions[axis][i] * load(c + lane));
            };
            const Float along_x = weight(0, 0), along_y = repeated(1), along_z = repeated(2);
            const Float in_layer[]{along_x * weight(1, 0), along_x * weight(1, 1), along_x * weight(1, 2)};
            Float layer_value = repeated(3) + repeated(0) * load(stencil.cell + lane);
            each_axis([&](int z) {
                const Float of_layer = weight(2, z);
                Float value = layer_value;
                each_axis([&](int y) {
                    if (layout == Layout::staggered && y == 2 && z == 2) return;
                    const int at = starts[i] + lane + y * Tile::row + z * Tile::layer;
                    const Float share = in_layer[y] * of_layer;
                    store(load(tile.values + at) + share * value, tile.values + at);
                    if (layout == Layout::staggered)
                        store(load(weights->values + at) + share, weights->values + at);
                    value += along_y;
                });
                layer_value += along_z;
            });
        }
    }
}

// Some of a bucket's particles, one for each lane.
struct ParticleLanes {
    float* values;
    size_t first, count;  // `count` may be more than there are lanes.

    [[nodiscard]] HALATION_INLINE Float operator[](int index) const {
        return load(values + index * Bucket::bundle);
    }
    [[nodiscard]] HALATION_INLINE Float3 vector(int index) const {
        return {(*this)[index], (*this)[index + 1], (*this)[index + 2]};
    }
    [[nodiscard]] HALATION_INLINE Mask live() const { return lane_index() < int32_t(count); }
    HALATION_INLINE void set(int index, Float value) const { store(value, values + index * Bucket::bundle); }
    HALATION_INLINE void set(int index, Float3 value) const {
        set(index, value.x), set(index + 1, value.y), set(index + 2, value.z);
    }
};

HALATION_LOOP void each_particle(Bucket& bucket, const auto& visit) {
    for (size_t first = 0, count = bucket.count; first < count; first += lane_count)
        visit(ParticleLanes{&bucket.at(first, 0), first, count - first});
}

}  // namespace halation::HALATION_TARGET
