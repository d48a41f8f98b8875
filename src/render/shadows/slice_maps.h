#pragma once

// A slice map is a shadow map whose texels hold a bit for each of 32 slices of depth, set where something
// lies (Eisemann and Décoret 2006, "Fast Scene Voxelization and Applications"). So one serves both ends of
// its axis, and also tells how far away a blocker is.
#include "core/parallel.h"
#include "core/sampling.h"
#include "render/shadows/kernels.h"

namespace halation::HALATION_TARGET {

// One for each of the sky's axes.
class SliceMaps {
public:
    // An axis in each lane.
    struct Lanes {
        Float3 direction, ahead, behind;
        Float solid_angle;
        Affine to_map;  // To texels, and slices.
        Int first_word;
    };

    SliceMaps(const Voxels& voxels, std::span<const SkyAxis, sky_axis_count> axes)
        : cell_(voxels.size),
          side_((int(length(voxels.bounds.size()) / (cells_per_texel * cell_)) + 5) & -2),
          words_(size_t(side_) * side_ * sky_axis_count) {
        const Vec3f size = voxels.bounds.size();
        for (int i = 0; i < sky_axis_count; ++i) {
            const Vec3f along = axes[i].direction;
            const Vec3f across =
                normalize(cross(along, std::abs(along.x) < 0.7f ? Vec3f(1, 0, 0) : Vec3f(0, 1, 0)));
            // Texels and slices keep their places in the world. Axes that share a sun get different ones.
            const auto row = [&](const Vec3f& scaled, int count, float stride = 0) {
                const double phase =
                    std::remainder(double(stride) * i + dot(Vec3d(scaled), voxels.middle_in_world), 1.0);
                return Vec4f(scaled, count / 2.0 + phase - dot(scaled, voxels.bounds.center()));
            };
            // The first and last slices stay empty, for points outside.
            const float depth = std::max(dot(abs(along), size), length(size) / 3);
            const float per_slice = std::exp2(std::floor(4 * std::log2(29 / depth)) / 4);
            rows_[i] = {Vec4f(along, axes[i].solid_angle),
                        Vec4f(axes[i].ahead, 0),
                        Vec4f(axes[i].behind, 0),
                        row(across / (cells_per_texel * cell_), side_, 0.7549f),
                        row(cross(along, across) / (cells_per_texel * cell_), side_, 0.5698f),
                        row(along * per_slice, 32)};
        }
        parallel_for(sky_axis_count, [&](size_t i) { draw(voxels, int(i)); });
    }

    [[nodiscard]] HALATION_INLINE Lanes axes(Int index) const {
        const Gather fetch(index * int(sizeof(Rows) / sizeof(float)));
        const float* words = &rows_[0][0].x;
        const Float4 first = fetch(words);
        return {xyz(first),
                xyz(fetch(words + 4)),
                xyz(fetch(words + 8)),
                first.w,
                {fetch(words + 12), fetch(words + 16), fetch(words + 20)},
                index * (side_ * side_)};
    }

    struct Blockers {
        Mask near, any;
        Mask beside;  // In the point's own slice, so perhaps behind it.
    };

    // What lies ahead of or behind a point of a face, beyond its own slice. The axis makes this sine with the
    // face's normal.
    [[nodiscard]] HALATION_INLINE Blockers blockers(const Lanes& axis, Mask ahead, Float3 point,
                                                    Float3 outwards, Float sine, Int near_slices) const {
        // Clear of the face's own voxels: half a cell's diagonal, and a whole texel's.
        const Float3 at =
            axis.to_map.point(point + outwards * (0.87f * cell_ + 1.41f * cells_per_texel * cell_ * sine));
        const auto last = float(side_ - 1);
        const Int word = bits_of(Gather(axis.first_word + to_int(clamp(at.y, 0.f, last)) * side_ +
                                        to_int(clamp(at.x, 0.f, last)))(words_.data())
                                     .x);
        const Int own = to_int(clamp(at.z, 0.f, 31.f));
        const auto from = [](Int slice) {
            return as_int(as_bits(Int(-1)) << as_bits(min(max(slice, Int(0)), Int(31))));
        };
        const Int beyond = word & select(ahead, from(own + 1), from(own) ^ -1);
        return {(beyond & select(ahead, from(own + 1 + near_slices) ^ -1, from(own - near_slices))) != 0,
                beyond != 0, (word & from(own) & (from(own + 1) ^ -1)) != 0};
    }

    [[nodiscard]] float cell() const { return cell_; }

private:
    static constexpr float cells_per_texel = 1.6f;  // With fewer, light would pass between a face's voxels.

    using Rows = std::array<Vec4f, 6>;

    HALATION_LOOP void draw(const Voxels& voxels, int index) {
        uint32_t* map = &words_[size_t(index) * side_ * side_];
        std::fill_n(map, side_ * side_, 0);
        const Affine to_map = axes(index).to_map;
        constexpr size_t batch = 256;
        alignas(Int) int32_t texels[batch], bits[batch];
        for (size_t first = 0; first < voxels.count; first += batch) {
            const size_t count = std::min(batch, voxels.count - first);
            for (size_t i = 0; i < count; i += lane_count) {
                const auto& [x, y, z] = voxels.middles;
                const Float3 at =
                    to_map.point({load(&x[first + i]), load(&y[first + i]), load(&z[first + i])});
                store(to_int(at.y) * side_ + to_int(at.x), texels + i);
                store(as_int(as_bits(Int(1)) << as_bits(to_int(at.z) & 31)), bits + i);
            }
            for (size_t i = 0; i < count; ++i) map[texels[i]] |= bits[i];
        }
    }

    float cell_;
    int side_;
    Buffer<uint32_t> words_;
    Rows rows_[sky_axis_count];
};

}  // namespace halation::HALATION_TARGET
