#include "jobs/view_factors/sight.h"

#include "core/lane_sums.h"
#include "core/sampling.h"
#include "jobs/kernels.h"

namespace halation::HALATION_TARGET {
namespace {

using factors::Screen;
using factors::Sight;

// A quad as a map from the unit square.
class Bilinear {
public:
    Bilinear(const std::array<Vec3f, 4>& corners, const Vec3f& normal)
        : corner_(corners[0]),
          along_u_(corners[1] - corners[0]),
          along_v_(corners[3] - corners[0]),
          twist_(corners[2] - corners[1] - along_v_),
          area_(glm::dot(glm::cross(along_u_, along_v_), normal),
                glm::dot(glm::cross(along_u_, twist_), normal),
                glm::dot(glm::cross(twist_, along_v_), normal)) {}

    [[nodiscard]] HALATION_INLINE Float3 point(Float u, Float v) const {
        return splat(corner_) + splat(along_u_) * u + (splat(along_v_) + splat(twist_) * u) * v;
    }
    [[nodiscard]] HALATION_INLINE Float area(Float u, Float v) const {
        return area_.x + u * area_.y + v * area_.z;
    }

private:
    Vec3f corner_, along_u_, along_v_, twist_, area_;
};

// Calls visit(index, start, end, weight) on a vector of lines at a time.
template <class Visit>
HALATION_INLINE void for_each_line(const Sight& sight, const Visit& visit) {
    const Bilinear from(sight.from, sight.from_normal), to(sight.to, sight.to_normal);
    for (int i = 0; i < sight.count; i += lane_count) {
        const auto number = [&](size_t k) {
            return unit_float(as_bits(load(&factors::sobol_table[k][i])) ^ Bits(sight.shift[k]));
        };
        const Float u = number(0), v = number(1), s = number(2), t = number(3);
        const Float3 start = from.point(u, v), end = to.point(s, t), way = end - start;
        const Float cosines = abs(dot(way, splat(sight.from_normal)) * dot(way, splat(sight.to_normal)));
        visit(i, start, end, from.area(u, v) * to.area(s, t) * cosines / square(dot(way, way) + 1e-12f));
    }
}

HALATION_INLINE Float height_over(const Vec4f& plane, Float3 point) {
    return dot(splat(Vec3f(plane)), point) + plane.w;
}

HALATION_INLINE Mask crosses(const Screen& screen, Float3 start, Float3 end) {
    const Float before = height_over(screen.plane, start), after = height_over(screen.plane, end);
    const Float3 point = mix(start, end, before / (before - after));
    const auto inside = [&](size_t edge) { return height_over(screen.edges[edge], point); };
    // The margin closes the cracks that rounding would leave between screens.
    return before * after < 0.f && min(min(inside(0), inside(1)), min(inside(2), inside(3))) > -1e-6f;
}

[[gnu::flatten]] float clear_share(const Sight& sight) {
    Float total = 0.f, clear = 0.f;
    for_each_line(sight, [&](int /*index*/, Float3 start, Float3 end, Float weight) {
        total = total + weight;
        for (const Screen& screen : sight.screens)
            weight = select(crosses(screen, start, end), Float(0.f), weight);
        clear = clear + weight;
    });
    return sum_of_lanes(clear) / std::max(sum_of_lanes(total), 1e-37f);
}

[[gnu::flatten]] void draw_sight_lines(const Sight& sight, factors::SightLines& lines) {
    for_each_line(sight, [&](int index, Float3 start, Float3 end, Float weight) {
        store_interleaved(with_w(start, weight), &lines.starts_and_weights[index].x);
        store_interleaved(with_w(end, 0.f), &lines.ends[index].x);
    });
}

}  // namespace

std::remove_pointer_t<decltype(JobKernels::spread_fan)> spread_fan;

extern "C" const JobKernels HALATION_TABLE{clear_share, draw_sight_lines, spread_fan};

}  // namespace halation::HALATION_TARGET
