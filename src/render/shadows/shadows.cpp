#include "render/shadows/shadows.h"

#include <algorithm>

#include "core/parallel.h"
#include "render/shadows/fit.h"
#include "render/shadows/kernels.h"
#include "stage/strands.h"

namespace halation {
namespace {

constexpr int largest_map = 2048;
constexpr double most_texels = 1 << 25;  // In all lights' maps, roughly.

// A view without distortion that shows as much, within reason.
View as_pinhole(View view) {
    if (!view.is_distorted()) return view;
    const Lens lens = camera_rays(view).lens;
    const Vec2f middle = Vec2f(view.width, view.height) / 2.f;
    float widening = 1;
    for (int i = 0; i < 9; ++i) {
        Vec2f point = middle * Vec2f(glm::ivec2(i % 3, i / 3));
        if (!scalar::undistort(lens, point.x, point.y)) continue;
        point = abs(point / middle - 1.f);
        widening = std::clamp(std::max(point.x, point.y), widening, 2.f);
    }
    view.half_height *= widening, view.distortion = {};
    return view;
}

Survey survey_of(const Kernels& kernels, const Casters& casters, View view, bool for_sky,
                 const std::optional<Vec4f>& ground) {
    const int longest = std::max(view.width, view.height);
    const int shrinking = for_sky ? std::max(longest > 128 ? 2 : 1, (longest + 699) / 700) : longest / 64 + 1;
    const int height = std::max((view.height + shrinking - 1) / shrinking, 2);
    const int width = std::max((view.width + shrinking - 1) / shrinking, 2);
    view.pixel_aspect *= double(view.width) / view.height * height / width;
    view.width = width, view.height = height;
    Survey survey{view, ground, PixelPlane(view)};
    for (int c = 0; c < 3 && for_sky; ++c)
        survey.face_normals[c] = PixelPlane(view), survey.normals[c] = PixelPlane(view);
    kernels.take_survey(casters, survey);
    return survey;
}

ShadowMap describe_map(const View& view, const PixelPlane& depths) {
    const Vec2d per_texel = (view.ortho ? 1 / (view.far - view.near) : view.near) / view.focal_length();
    const Mat4d& place = view.camera_to_stage;
    return {projector_of(view),        place[0] * per_texel.x, place[1] * -per_texel.y, float(per_texel.y),
            place[view.ortho ? 2 : 3], depths.row(0),          depths.row_length()};
}

}  // namespace

Shadows::Shadows(const Kernels& kernels, const Stage& stage, const Clusters& clusters, const View& view,
                 const ShadowOptions& options) {
    const bool from_sky = options.from_sky && stage.environment.data().texels != nullptr;
    const bool from_lights = options.from_lights && !stage.lights.empty();
    if (!from_sky && !from_lights) return;
    const Casters casters = find_casters(stage, clusters, view.camera_to_stage[3]);
    const CasterBounds bounds(casters);
    if (bounds.empty()) return;
    Casters seen = casters;
    std::ranges::transform(options.unseen, seen.left_out, seen.left_out.begin(), std::bit_or());
    const Survey survey = survey_of(kernels, seen, as_pinhole(view), from_sky, options.ground);
    const std::vector<Receiver> receivers = pick_receivers(survey, view.height);
    if (from_lights) draw_maps(kernels, casters, bounds, receivers, options);
    if (from_sky) shade_sky(kernels, casters, bounds.for_sky(), survey, receivers, options);
}

void Shadows::draw_maps(const Kernels& kernels, const Casters& casters, const CasterBounds& bounds,
                        std::span<const Receiver> receivers, const ShadowOptions& options) {
    const std::vector<StageLight>& lights = casters.stage.lights;
    const int affordable = std::max(int(std::sqrt(most_texels / double(4 * lights.size()))), 32);
    const MapSize size{
        std::min(options.map_size.value_or(largest_map), lights.size() > 1 ? affordable : INT32_MAX),
        options.map_size.has_value()};
    std::vector<std::vector<View>> of_light(lights.size());
    parallel_for(lights.size(), [&](size_t i) {
        if (lights[i].intensity != Vec3f(0))
            of_light[i] = fit_shadow_maps(lights[i], bounds.for_light(lights[i]), receivers, size);
    });
    std::vector<View> views;
    first_maps_ = {0};
    for (const std::vector<View>& some : of_light) {
        views.insert(views.end(), some.begin(), some.end());
        first_maps_.push_back(int32_t(views.size()));
    }
    depths_.resize(views.size()), maps_.resize(views.size());
    parallel_jobs(views.size(), [&](size_t i) {
        const StageLight& light =
            lights[std::ranges::upper_bound(first_maps_, int32_t(i)) - first_maps_.begin() - 1];
        kernels.draw_depths(without_bulbs(casters, light), views[i], depths_[i] = PixelPlane(views[i]));
        maps_[i] = describe_map(views[i], depths_[i]);
    });
}

void Shadows::shade_sky(const Kernels& kernels, const Casters& casters, const Box3d& bounds,
                        const Survey& survey, std::span<const Receiver> receivers,
                        const ShadowOptions& options) {
    const View& view = survey.view;
    const Voxels voxels =
        voxelize(kernels, casters, bounds, std::clamp(std::max(view.width, view.height) / 2, 96, 200));
    const Vec4d to_depth = -transpose(inverse(view.camera_to_stage))[2];
    sky_texels_ = Buffer<SkyShadow::Texel>(size_t(survey.distances.row_length()) * view.height);
    sky_ = {projector_of(view), to_depth - Vec4d(0, 0, 0, view.ortho ? view.near : 0), sky_texels_.data(),
            survey.distances.row_length(), int(first_pen_stroke(casters.stage))};
    kernels.shade_sky({survey, receivers, voxels, find_sky_axes(casters.stage.environment.data()),
                       float(length(bounds.size()) / 22), options.sky_lights_rooms, sky_,
                       sky_texels_.data()});
}

}  // namespace halation
