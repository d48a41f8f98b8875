#include "jobs/camera_pictures.h"

#include <halation/transform.h>

#include <algorithm>

#include "jobs/framing.h"
#include "jobs/setup.h"

namespace halation {
namespace {

constexpr int deepest_nesting = 4;  // Of pictures in pictures.
constexpr int draft_spp = 4;        // For a path-traced picture that shows only within another.

// False only if the box is wholly outside one side of the view.
bool may_see(const View& view, const Mat4d& world_to_clip, const Box3d& box) {
    const Mat4d rows = transpose(world_to_clip);
    const std::array sides{rows[0], rows[1], rows[3] * double(view.width) - rows[0],
                           rows[3] * double(view.height) - rows[1], rows[3] - rows[2]};
    return std::ranges::all_of(sides, [&](const Vec4d& side) {
        return dot(side, Vec4d(box.center(), 1)) + dot(abs(Vec3d(side)), box.size() / 2.0) >= 0;
    });
}

// How often a camera's picture is drawn, each time with the last ones on the screens. Rays may meet a screen
// that is out of view, in a mirror or by its glow.
int passes_for(const View& view, const Stage& stage, const Screens& screens, bool traced) {
    const Mat4d world_to_clip = stage_to_clip(view) * translation(-stage.origin);
    for (const auto& [image, boxes] : screens) {
        if (std::ranges::any_of(boxes, [&](const Box3d& box) { return may_see(view, world_to_clip, box); }))
            return deepest_nesting;
    }
    return traced ? 2 : 1;
}

}  // namespace

Screens find_screens(const Scene& scene, const Stage& stage) {
    Screens screens;
    const auto is_picture = [&](uint32_t image) { return scene.images[image].picture.has_value(); };
    if (std::ranges::none_of(scene.images,
                             [](const EncodedImage& image) { return image.picture.has_value(); }))
        return screens;
    std::vector<std::vector<uint32_t>> images_of(stage.parts.plans.size());
    for (size_t mesh = 0; mesh < images_of.size(); ++mesh) {
        for (const Texture* texture : textures_of(*stage.parts.plans[mesh].material)) {
            if (is_picture(texture->image)) images_of[mesh].push_back(texture->image);
        }
    }
    for (const StageInstance& instance : std::span(stage.instances).first(stage.fixed_instances)) {
        for (const uint32_t image : images_of[instance.mesh])
            screens[image].push_back(bounds_in_world(stage, instance));
    }
    return screens;
}

CameraPictures plain_pictures(const Scene& scene, const Screens& screens, Rgba8 color) {
    CameraPictures pictures;
    for (const auto& [image, boxes] : screens) {
        const CameraPicture wanted = scene.images[image].picture.value_or(CameraPicture());
        std::ranges::fill((pictures[image] = {wanted.width, wanted.height}).pixels, color);
    }
    return pictures;
}

void show(const CameraPictures& pictures, Stage& stage) {
    for (const auto& [index, picture] : pictures) {
        StageImage& image = stage.materials.images[index];
        if (image.color)
            std::ranges::copy(make_mipmap(picture, TexelFormat::color).texels, image.color->texels.begin());
        if (image.data)
            std::ranges::copy(make_mipmap(picture, TexelFormat::data).texels, image.data->texels.begin());
    }
}

CameraPictures draw_camera_pictures(const Commission& commission, StagedScene& staged, const Screens& screens,
                                    bool traced, double exposure) {
    Stage& stage = staged.stage;
    CameraPictures pictures = plain_pictures(commission.scene, screens, {0, 0, 0, 255});
    show(pictures, stage);
    for (int pass = 0; pass < deepest_nesting; ++pass) {
        CameraPictures fresh;
        for (const auto& [image, picture] : pictures) {
            RenderOptions options = commission.options;
            options.camera =
                std::to_string(commission.scene.images[image].picture.value_or(CameraPicture()).camera);
            options.size = {picture.width, picture.height};
            Frame frame{.camera = file_camera(staged.pose, options).value_or(Camera()), .exposure = exposure};
            const View view = view_from(frame.camera, stage);
            const int passes_left = passes_for(view, stage, screens, traced) - pass;
            if (passes_left < 1) continue;
            if (passes_left > 1) options.spp = draft_spp;

            const Commission own = commission.with(options, commission.on_progress);
            face_view(staged, view, options, traced);
            const auto painter =
                traced ? make_ray_painter(own, staged, false) : make_raster_painter(own, staged);
            const Film film = make_film(options, Pixels::color, frame);
            painter->paint({}, view, film, frame);
            fresh[image] = std::move(frame.color);
        }
        show(fresh, stage);
        for (auto& [image, picture] : fresh) pictures[image] = std::move(picture);
    }
    return pictures;
}

}  // namespace halation
