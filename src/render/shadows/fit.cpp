// Shadow maps spend their texels on what the camera really sees (Lauritzen, Salvi and Lefohn 2011, "Sample
// Distribution Shadow Maps"): a cascade of maps, each about as fine as the pixels that will look it up.
#include "render/shadows/fit.h"

#include <halation/transform.h>

#include <algorithm>
#include <cmath>

#include "core/sorting.h"

namespace halation {
namespace {

constexpr int most_cascades = 3;
constexpr double cascade_ratio = 3;  // Between the pixels that one serves.
constexpr int margin = 4;            // In texels, for the filter.

// On a camera's picture plane: in perspective, at a distance of 1.
struct Window {
    Vec2d min{INFINITY}, max{-INFINITY};

    void add(Vec2d point, double radius = 0) {
        min = glm::min(min, point - radius), max = glm::max(max, point + radius);
    }
    [[nodiscard]] Window within(const Window& other) const {
        return {glm::max(min, other.min), glm::min(max, other.max)};
    }
    [[nodiscard]] bool empty() const { return !(min.x <= max.x && min.y <= max.y); }
    [[nodiscard]] double longest() const { return std::max(max.x - min.x, max.y - min.y); }
};

// One way that a light looks.
class Outlet {
public:
    // `reach` is the tangent of the widest angle from the axis; infinity stands for a sun.
    Outlet(const Vec3d& position, const Vec3d& backward, double reach, const Box3d& casters)
        : ortho_(std::isinf(reach)) {
        const Vec3d up = std::abs(backward.y) < 0.9 ? Vec3d(0, 1, 0) : Vec3d(0, 0, -1);
        to_stage_ = translation(position) * look_at(Vec3d(0), -backward, up);
        from_stage_ = inverse(to_stage_);
        const Box3d box = transform_box(from_stage_, casters);
        const double slack = 1e-3 * length(box.size());
        far_ = slack - box.min.z;
        near_ = ortho_ ? -box.max.z - slack : 1e-6 * far_;
        if (far_ <= near_) return;
        whole_ = {Vec2d(-reach), Vec2d(reach)};
        if (-box.max.z < near_) return;
        Window outline;
        for (int i = 0; i < 8; ++i) {
            const Vec3d corner = mix(casters.min, casters.max, glm::bvec3(i & 1, i & 2, i & 4));
            outline.add(Vec2d(project(corner)));
        }
        whole_ = whole_.within(outline);
    }

    void fit(std::span<const Receiver> receivers, MapSize size, std::vector<View>& views) const {
        if (whole_.empty()) return;
        std::vector<Need> needs = cascades(receivers);
        // Each map costs a pass over the triangles, so the last one takes in everything if that is cheap.
        if (!needs.empty() && (needs.back().window.longest() > 0.7 * whole_.longest() ||
                               (!size.exact && whole_.longest() < needs.back().texel * size.longest / 2)))
            needs.back().window = whole_;
        std::vector<View> coarse_to_fine;
        // What slipped between the receivers gets a rough map of the whole.
        if (needs.empty() || needs.back().window.longest() < whole_.longest())
            coarse_to_fine.push_back(view_of({whole_, 0}, {std::max(size.longest / 8, 16), true}));
        for (auto need = needs.rbegin(); need != needs.rend(); ++need) {
            const View view = view_of(*need, size);
            if (coarse_to_fine.empty() ||
                view.focal_length().y > 1.5 * coarse_to_fine.back().focal_length().y)
                coarse_to_fine.push_back(view);
        }
        views.insert(views.end(), coarse_to_fine.rbegin(), coarse_to_fine.rend());
    }

private:
    struct Need {
        Window window;
        double texel;
    };

    // The third value is what lengths there are divided by.
    [[nodiscard]] Vec3d project(const Vec3d& point) const {
        const Vec3d seen = from_stage_ * Vec4d(point, 1);
        return ortho_ ? Vec3d(seen.x, seen.y, 1) : Vec3d(Vec2d(seen) / -seen.z, -seen.z);
    }

    // Finest first.
    [[nodiscard]] std::vector<Need> cascades(std::span<const Receiver> receivers) const {
        std::vector<Need> points;
        for (const Receiver& receiver : receivers) {
            const Vec3d seen = project(receiver.position);
            Window around;
            around.add(Vec2d(seen), 2 * receiver.spacing / seen.z);
            if (around = around.within(whole_); seen.z > 0 && !around.empty())
                points.push_back({around, receiver.pixel_size / seen.z});
        }
        if (points.empty()) return {};
        const auto finest = points.begin() + std::ssize(points) / 20;
        std::ranges::nth_element(points, finest, {}, &Need::texel);

        std::vector<Need> needs;
        size_t served = 0;
        for (double texel = finest->texel; served < points.size(); texel *= cascade_ratio) {
            const double coarsest = std::ssize(needs) + 1 < most_cascades ? texel * cascade_ratio : INFINITY;
            Window window;
            served = 0;
            for (const Need& point : points) {
                if (point.texel > coarsest) continue;
                window.add(point.window.min), window.add(point.window.max);
                ++served;
            }
            needs.push_back({window, 1.25 * texel});
        }
        return needs;
    }

    // Texels come in steps of size and lie on a fixed grid, so that shadows do not crawl in a video.
    [[nodiscard]] View view_of(Need need, MapSize size) const {
        const double finest = std::max(need.window.longest() / (size.longest - 2 * margin - 2),
                                       2e-6 * (ortho_ ? far_ - near_ : 1));
        const double texel =
            size.exact ? finest : std::exp2(std::ceil(4 * std::log2(std::max(need.texel, finest))) / 4);
        const Vec2d first = floor(need.window.min / texel) - double(margin),
                    end = ceil(need.window.max / texel) + double(margin);
        return {.camera_to_stage = to_stage_,
                .ortho = ortho_,
                .half_height = (end.y - first.y) * texel / 2,
                .near = near_,
                .far = far_,
                .width = int(end.x - first.x),
                .height = int(end.y - first.y),
                .middle = (first + end) * (texel / 2),
                .sees_backs = true};
    }

    bool ortho_;
    Mat4d to_stage_, from_stage_;
    double near_, far_;
    Window whole_;  // Nothing outside it casts a shadow.
};

std::vector<Outlet> outlets_of(const StageLight& light, const Box3d& casters) {
    if (light.kind == LightKind::sun) return {{casters.center(), light.backward, INFINITY, casters}};
    // An area light may lie in a ceiling.
    const float gap = light.kind == LightKind::area ? 1e-3f * length(light.half_edges[0]) : 0;
    const Vec3d position = light.position - light.backward * gap, away = position - casters.center();
    const double cone = light.kind == LightKind::spot ? -light.cone_offset / light.cone_scale : 0;
    if (cone > 0.5) return {{position, light.backward, std::sqrt(1 - cone * cone) / cone, casters}};
    if (length(away) > 0.6 * length(casters.size())) return {{position, normalize(away), 2, casters}};
    std::vector<Outlet> cube;
    for (int face = 0; face < 6; ++face) {
        const Vec3d backward = Mat3d(face < 3 ? 1 : -1)[face % 3];
        if (light.kind == LightKind::point || dot(backward, Vec3d(light.backward)) > -0.9)
            cube.emplace_back(position, backward, 1, casters);
    }
    return cube;
}

}  // namespace

std::vector<View> fit_shadow_maps(const StageLight& light, const Box3d& casters,
                                  std::span<const Receiver> receivers, MapSize size) {
    std::vector<View> views;
    for (const Outlet& outlet : outlets_of(light, casters)) outlet.fit(receivers, size, views);
    // Faces of a cube overlap by their margins, where the finer must win.
    sort_stably(views, [](const View& view) { return -view.focal_length().y; });
    return views;
}

}  // namespace halation
