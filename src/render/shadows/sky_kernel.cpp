// The sky's shadow. Each pixel of the survey looks along a few of the sky's axes, and its neighbours along
// others, so that a small blur brings them all together (Keller and Heidrich 2001, "Interleaved Sampling").
// What is close by is found in the survey itself (Ritschel, Grosch and Seidel 2009, "Approximating Dynamic
// Global Illumination in Image Space"), and the rest in slice maps.
#include "core/denormals.h"
#include "render/shadows/slice_maps.h"
#include "render/shadows/smoothing.h"
#include "shade/shadow_map.h"

namespace halation::HALATION_TARGET {
namespace {

constexpr int pattern_side = 4;
constexpr int axes_per_pixel = sky_axis_count / (pattern_side * pattern_side);
constexpr int blur_reach = pattern_side / 2;
constexpr int band_height = 32;

// How much of the sky the receivers see: 1 on an open field.
float openness(const SliceMaps& maps, std::span<const Receiver> receivers) {
    int open = 0, all = 0;
    for (int first = 0; first < sky_axis_count; first += lane_count) {
        const SliceMaps::Lanes axis = maps.axes(lane_index() + first);
        for (size_t i = 0; i < receivers.size(); i += 7, all += lane_count) {
            for (const int end : {0, 1}) {
                open += count_of(
                    !maps.blockers(axis, Int(end) == 0,
                                   splat(receivers[i].position + receivers[i].to_eye * (4 * maps.cell())),
                                   splat(receivers[i].to_eye), 1.f, 0)
                         .any);
            }
        }
    }
    return all == 0 ? 1 : float(open) / float(all);
}

// What a pixel gets from some directions, and would get if nothing were in the way.
struct SkySums {
    Float4 arriving, possible;  // Red, green and blue on a matte surface, and brightness in a reflection.

    HALATION_INLINE void add(const SkySums& other, Float weight) {
        arriving = arriving + other.arriving * weight, possible = possible + other.possible * weight;
    }
};

// A vector of the survey's pixels.
struct Spot {
    Mask shows, is_ground;
    Float distance, pixel_size;
    Float3 position, face_normal, normal, to_eye;
};

// Works out bands of rows. Each thread has its own.
class SkyBand {
public:
    SkyBand(const SkyTask& task, const SliceMaps& maps, float open)
        : task_(task),
          survey_(task.survey),
          maps_(maps),
          rays_(camera_rays(survey_.view)),
          to_(task.shadow.projector),
          stride_(survey_.distances.row_length() + 16),
          rows_(size_t(stride_) * row_plane_count * (band_height + 2 * blur_reach + 1) + 16) {
        // The numbers are fitted to the path tracer's pictures.
        indoors_ = 1 - (task.lights_rooms ? glm::smoothstep(0.1f, 0.35f, open)
                                          : glm::smoothstep(0.04f, 0.15f, open));
        room_light_ = task.lights_rooms ? 1 : std::min(6 * open, 0.15f);
        for (const SkyAxis& axis : task.axes)
            bounce_ += (axis.ahead + axis.behind) * std::min(0.15f, 2 * open);
    }

    void shade(int top, PixelPlane& shares) {
        const int bottom = std::min(top + band_height, to_.height);
        const int first = std::max(top - blur_reach, 0), end = std::min(bottom + blur_reach, to_.height);
        for (int y = first; y < end; ++y) look_from_row(y), blur_across(y, y - first + 1);
        for (int y = top; y < bottom; ++y) blur_down(y, first, end, shares);
    }

private:
    static constexpr int row_plane_count = 11;  // The sums, and the position.

    [[nodiscard]] HALATION_INLINE Spot spot_at(int x, int y) const {
        const Int column = lane_index() + x;
        const Float given = select(column < to_.width, load(survey_.distances.row(y) + x), Float(0.f));
        const Mask shows = given != 0.f;
        const auto vector = [&](const PixelPlane* planes) {
            return select(
                shows, {load(planes[0].row(y) + x), load(planes[1].row(y) + x), load(planes[2].row(y) + x)},
                splat(0.f));
        };
        const Ray ray = camera_ray(rays_, to_float(column) + 0.5f, float(y) + 0.5f).ray;
        return {shows,
                given < 0.f,
                abs(given),
                (rays_.parallel ? Float(1.f) : abs(given)) * to_.pixel_size,
                ray.origin + ray.direction * abs(given),
                vector(survey_.face_normals),
                vector(survey_.normals),
                -normalize(ray.direction)};
    }

    // Whether a few steps in this direction end just behind something that the camera sees. Where the slice
    // maps also `suspect` something, they may end farther behind, as they do behind a wall seen at a slant.
    [[nodiscard]] HALATION_INLINE Mask blocked_close_by(const Spot& spot, Float3 direction, Float jitter,
                                                        Mask suspect) const {
        constexpr int step_count = 3;
        const Float reach = min(task_.close_by, spot.pixel_size * (0.12f * float(to_.height)));
        const Float3 start = spot.position + spot.face_normal * spot.pixel_size;
        const Vec4f rows[4]{to_.to_x, to_.to_y, to_.to_w, task_.shadow.to_distance};
        Float from[4], along[4];
        for (int i = 0; i < 4; ++i)
            from[i] = apply_row(rows[i], start), along[i] = dot(direction, splat(Vec3f(rows[i])));
        const Float thickness = select(suspect, Float(5.f), Float(1.5f));
        Mask blocked = Int(0) != 0;
        for (int step = 0; step < step_count; ++step) {
            const Float t =
                spot.pixel_size + reach * square((0.7f * jitter + (float(step) + 0.3f)) * (1.f / step_count));
            const Float per_w = 1.f / (from[2] + along[2] * t);
            const Float x = (from[0] + along[0] * t) * per_w, y = (from[1] + along[1] * t) * per_w;
            const Mask inside = min(x, y) >= 0.f && x < float(to_.width) && y < float(to_.height);
            const Int pixel = to_int(select(inside, y, Float(0.f))) * survey_.distances.row_length() +
                              to_int(select(inside, x, Float(0.f)));
            const Float seen = Gather(pixel)(survey_.distances.row(0)).x,
                        behind = from[3] + along[3] * t - seen;
            blocked = blocked || (inside && seen > 0.f && behind > 0.f && behind < thickness * t);
        }
        return blocked;
    }

    [[nodiscard]] HALATION_INLINE SkySums look_along(const Spot& spot, const SliceMaps::Lanes& axis,
                                                     Float jitter) const {
        const Float facing = dot(spot.face_normal, axis.direction);
        const Mask ahead = facing > 0.f;
        const Float3 direction = select(ahead, axis.direction, -axis.direction);
        const auto [near, anywhere, beside] =
            maps_.blockers(axis, ahead, spot.position, select(spot.is_ground, splat(0.f), spot.face_normal),
                           sqrt(max(1.f - square(facing), 0.f)), to_int(1.f + 4.f * jitter));
        // Too few of the axes would find a room's windows, so there all that is far gives the same light.
        const Float far = mix(select(anywhere, Float(0.f), Float(1.f)), room_light_,
                              select(spot.is_ground, Float(0.f), Float(indoors_)));
        const Float open = select(near || blocked_close_by(spot, direction, jitter, beside), Float(0.f), far);
        const Float3 light = select(ahead, axis.ahead, axis.behind);
        // What blocks the sky sends some light of its own, though the ground takes no note of that.
        const Float3 arriving =
            mix(splat(bounce_) * select(spot.is_ground, Float(0.f), axis.solid_angle), light, open);
        const Float cosine = max(dot(spot.normal, direction), 0.f);
        const Float aim =
            max(2.f * cosine * dot(spot.normal, spot.to_eye) - dot(spot.to_eye, direction), 0.f);
        const Float lobe = cosine * (square(square(square(aim))) + 1e-3f);
        return {with_w(arriving * cosine, average(arriving) * lobe),
                with_w(light * cosine, average(light) * lobe)};
    }

    // Into row 0.
    HALATION_LOOP void look_from_row(int y) {
        for (int phase = 0; phase < pattern_side; phase += lane_count) {
            const Int place = ((lane_index() + phase) & (pattern_side - 1)) + y % pattern_side * pattern_side;
            SliceMaps::Lanes axes[axes_per_pixel];
            Float jitters[axes_per_pixel];
            for (int k = 0; k < axes_per_pixel; ++k) {
                // Scrambled, so that neither a row nor a column looks one way.
                const Int index = ((place * 7 + (place >> 2) + 5 * k) & 15) + 16 * k;
                const Float golden = to_float(index) * 0.618034f + 0.3f;
                axes[k] = maps_.axes(index), jitters[k] = golden - floor(golden);
            }
            for (int x = phase; x < to_.width; x += std::max(lane_count, pattern_side)) {
                const Spot spot = spot_at(x, y);
                SkySums sums{{0.f, 0.f, 0.f, 0.f}, {0.f, 0.f, 0.f, 0.f}};
                for (int k = 0; k < axes_per_pixel && any(spot.shows); ++k)
                    sums.add(look_along(spot, axes[k], jitters[k]), 1.f);
                keep(sums, spot.position, 0, x);
            }
        }
    }

    // Five pixels, whose ends count half, hold each place of the pattern once. Those off the face's plane
    // belong to another surface.
    [[nodiscard]] HALATION_INLINE static Float blur_weight(const Spot& spot, int offset, Float3 other) {
        const Float off_plane = dot(other - spot.position, spot.normal) / (0.8f * spot.pixel_size + 1e-30f);
        return saturate(1.5f - square(off_plane)) * (std::abs(offset) == blur_reach ? 0.5f : 1.f);
    }

    HALATION_LOOP void blur_across(int y, int row) {
        for (int x = 0; x < to_.width; x += lane_count) {
            const Spot spot = spot_at(x, y);
            SkySums sums{{0.f, 0.f, 0.f, 0.f}, {0.f, 0.f, 0.f, 0.f}};
            for (int offset = -blur_reach; offset <= blur_reach && any(spot.shows); ++offset)
                add_kept(spot, offset, 0, x + offset, sums);
            keep(sums, spot.position, row, x);
        }
    }

    HALATION_LOOP void blur_down(int y, int first, int end, PixelPlane& shares) {
        for (int x = 0; x < to_.width; x += lane_count) {
            const Spot spot = spot_at(x, y);
            SkySums sums{{0.f, 0.f, 0.f, 0.f}, {0.f, 0.f, 0.f, 0.f}};
            for (int other = std::max(y - blur_reach, first);
                 other < std::min(y + blur_reach + 1, end) && any(spot.shows); ++other)
                add_kept(spot, other - y, other - first + 1, x, sums);
            const auto byte = [&](Float Float4::* channel) {
                const Float possible = sums.possible.*channel;
                return to_index(255.f * sqrt(saturate(select(
                                            possible > 0.f, sums.arriving.*channel / possible, Float(1.f)))));
            };
            store(float_from_bits(byte(&Float4::x) | byte(&Float4::y) << 8 | byte(&Float4::z) << 16 |
                                  byte(&Float4::w) << 24),
                  shares.row(y) + x);
        }
    }

    [[nodiscard]] HALATION_INLINE float* kept(int row, int x) {
        return &rows_[size_t(row) * row_plane_count * stride_ + x + 16];
    }

    HALATION_INLINE void keep(const SkySums& sums, Float3 position, int row, int x) {
        const auto& [a, b] = sums;
        const Float values[row_plane_count]{a.x, a.y, a.z,        a.w,        b.x,       b.y,
                                            b.z, b.w, position.x, position.y, position.z};
        for (int i = 0; i < row_plane_count; ++i) store(values[i], kept(row, x) + i * stride_);
    }

    HALATION_INLINE void add_kept(const Spot& spot, int offset, int row, int x, SkySums& sums) {
        const auto at = [first = kept(row, x), this](int i) { return load(first + i * stride_); };
        sums.add({{at(0), at(1), at(2), at(3)}, {at(4), at(5), at(6), at(7)}},
                 select(spot.shows, blur_weight(spot, offset, {at(8), at(9), at(10)}), Float(0.f)));
    }

    const SkyTask& task_;
    const Survey& survey_;
    const SliceMaps& maps_;
    const RayGrid rays_;
    const Projector to_;
    const int stride_;
    std::vector<float> rows_;  // Zeros lie on both sides of each.
    Vec3f bounce_{0};
    float indoors_, room_light_;
};

}  // namespace

void shade_sky(const SkyTask& task) {
    const SliceMaps maps(task.voxels, task.axes);
    const float open = openness(maps, task.receivers);
    PixelPlane shares(task.survey.view);
    std::vector<std::optional<SkyBand>> bands(thread_count());
    parallel_ranges(task.survey.view.height, band_height, [&](size_t top, size_t /*bottom*/) {
        const FlushDenormals flush_denormals;
        std::optional<SkyBand>& band = bands[thread_index()];
        if (!band) band.emplace(task, maps, open);
        band->shade(int(top), shares);
    });
    parallel_ranges(task.survey.view.height, band_height, [&](size_t top, size_t bottom) {
        for (size_t y = top; y < bottom; ++y) smooth_row(task, shares, int(y));
    });
}

}  // namespace halation::HALATION_TARGET
