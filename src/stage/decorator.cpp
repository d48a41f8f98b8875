#include "stage/decorator.h"

#include <halation/transform.h>

#include <fmt/format.h>
#include <glm/gtc/matrix_inverse.hpp>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>

#include "image/codecs.h"
#include "scene/patterns.h"
#include "scene/validate.h"
#include "stage/decor_images.h"
#include "stage/ramps.h"

namespace halation {
namespace {

constexpr size_t most_decals = 10'000;  // Every hit is tested against each.

Rows rows_of(const Mat4d& map) {
    const Mat4d rows = transpose(map);
    return {rows[0], rows[1], rows[2]};
}

Vec3d axis_lengths(const Mat4d& map) { return {length(map[0]), length(map[1]), length(map[2])}; }

Mat4d to_pattern(const Pattern& pattern, double seconds) {
    const Quat upright(normalize(Vec3d(pattern.axis)), Vec3d(0, 1, 0));
    return rotation(upright) * scaling(1.0 / Vec3d(pattern.size)) *
           translation(-Vec3d(pattern.position) - Vec3d(pattern.velocity) * seconds);
}

}  // namespace

Decorator::Decorator(const Scene& scene, std::span<StageImage> images, std::set<std::string>& warnings)
    : scene_(scene), images_(images) {
    if (scene.decals.size() > most_decals)
        throw Error(fmt::format("there are {} decals; the limit is {}", scene.decals.size(), most_decals));
    for (const Decal& decal : scene.decals) {
        Map& map = decal_maps_.emplace_back(Map{.wrap_u = Wrap::clamp, .wrap_v = Wrap::clamp});
        const Pyramid* paint =
            decor_image(scene.images[decal.image], DecorForm::paint, 1, images[decal.image], warnings);
        if (!paint) continue;
        map.texels = paint->mipmap.texels.data(), map.levels = paint->mipmap.levels.data();
        map.level_count = int(paint->mipmap.levels.size());
    }
}

void Decorator::add_pattern(const VertexPlan& plan, Pattern pattern, Entry& entry,
                            std::set<std::string>& warnings) {
    const auto slot = std::ranges::find(plan.uv_sets, 0U);
    if (pattern.space == PatternSpace::uv && (slot == plan.uv_sets.end() || !has_uv_set(*plan.mesh, 0))) {
        warnings.insert(fmt::format("material '{}': a pattern is left out: a mesh lacks texture coordinates",
                                    plan.material->name));
        return;
    }
    Volume volume;
    if (pattern.image) {
        const EncodedImage& encoded = scene_.images[*pattern.image];
        const auto [width, height] = image_size(encoded.bytes);
        const int slices = width == 0 ? 1 : slice_count(pattern, width, height);
        const bool is_color = pattern.ramp.empty() && (pattern.target == PatternTarget::color ||
                                                       pattern.target == PatternTarget::emission);
        const Pyramid* pyramid = decor_image(encoded, is_color ? DecorForm::light : DecorForm::values, slices,
                                             images_[*pattern.image], warnings);
        if (!pyramid) return;
        const Mipmap& mipmap = pyramid->mipmap;
        volume = {mipmap.texels.data(), mipmap.levels.data(), int(mipmap.levels.size()), float(slices),
                  pyramid->scale};
    }
    pattern.ramp = ramp_of(pattern);
    needs_objects_ |= pattern.space == PatternSpace::object;
    entry.patterns.push_back({pattern.kind, pattern.target, pattern.space, int(slot - plan.uv_sets.begin()),
                              pattern.turbulence, pattern.octaves, pattern.seed, pattern.ramp.data(),
                              int(pattern.ramp.size()), volume});
    entry.sources.push_back(std::move(pattern));  // The ramp stays where it is.
}

void Decorator::decorate(const VertexPlan& plan, StageMaterial& staged, std::set<std::string>& warnings) {
    const Material& material = *plan.material;
    const bool takes_decals = !scene_.decals.empty() && (plan.faces || plan.mesh->triangles.empty());
    if (!takes_decals && material.patterns.empty() && !material.bump_texture && !material.light_texture)
        return;
    Entry& entry = entries_.emplace_back();
    for (const Pattern& pattern : material.patterns) {
        if (!material.unlit || pattern.target == PatternTarget::color)
            add_pattern(plan, pattern, entry, warnings);
    }
    Decor& decor = entry.decor;
    decor = {.places = &places_,
             .patterns = entry.patterns.data(),
             .pattern_count = int(entry.patterns.size()),
             .bump_height = material.bump_height};
    // Returns what a texel of 1 stands for.
    const auto add_map = [&](const Texture& texture, DecorForm form, Map& map) {
        const Pyramid* pyramid =
            decor_image(scene_.images[texture.image], form, 1, images_[texture.image], warnings);
        if (pyramid) map = make_map(plan, texture, pyramid->mipmap, warnings);
        return map.texels ? pyramid->scale : 0;
    };
    if (const auto& bumps = material.bump_texture; bumps && !material.unlit) {
        const bool tiles = bumps->wrap_u == Wrap::repeat && bumps->wrap_v == Wrap::repeat;
        decor.bump_map_scale =
            add_map(*bumps, tiles ? DecorForm::tiling_slopes : DecorForm::slopes, decor.bump_map) / 32767;
    }
    if (material.light_texture && (material.unlit || !staged.unlit)) {
        const float peak = add_map(*material.light_texture, DecorForm::light, decor.light_map);
        staged.colors[baked_light] = Vec3f(std::min(peak * material.light_intensity, 1e30f));
    }
    staged.decor = &decor;
    staged.has_baked_light = decor.light_map.texels != nullptr;
    staged.has_glow_pattern = has_pattern(material, PatternTarget::emission);
    staged.has_roughness_map |= has_pattern(material, PatternTarget::roughness);
}

void Decorator::place(const Pose& pose, const Stage& stage) {
    // The middle of the unit square is the origin, and v runs down.
    const Mat4d from_uv = scaling({1, -1, 1}) * translation({-0.5, -0.5, 0});
    for (Entry& entry : entries_) {
        for (size_t i = 0; i < entry.patterns.size(); ++i) {
            const Pattern& source = entry.sources[i];
            const Mat4d to_space = source.space == PatternSpace::world ? translation(stage.origin)
                                   : source.space == PatternSpace::uv  ? from_uv
                                                                       : Mat4d(1);
            entry.patterns[i].to_pattern = rows_of(to_pattern(source, stage.time) * to_space);
        }
    }
    if (needs_objects_) place_objects(pose, stage);
    place_decals(pose, stage.origin);
    places_ = {to_object_.data(), decals_.data(), int(decals_.size())};
}

// An object's space has its axes, and the scene's units while it is at rest. So a pattern is as large on a
// model that was made in millimetres as on any other, and yet it stretches with an animated scale.
void Decorator::place_objects(const Pose& pose, const Stage& stage) {
    const std::vector<Mat4d> rest = nodes_to_world(scene_, state_at(scene_, std::nullopt).nodes);
    to_object_.resize(4 * stage.sources.size());  // Each may get strokes, and two kinds of ribbon.
    for (size_t i = 0; i < stage.sources.size(); ++i) {
        const auto& [node, mesh, to_world] = pose.instances[stage.sources[i]];
        Vec3d units = axis_lengths(rest[node] * affineInverse(pose.node_to_world[node]) * to_world);
        if (scene_.nodes[node].skin || !is_finite(1.0 / units)) units = axis_lengths(to_world);
        Mat4d from_world = scaling(units) * affineInverse(to_world);
        if (!is_finite(from_world)) from_world = translation(-Vec3d(to_world[3]));  // It is squashed flat.
        to_object_[i] = rows_of(from_world * translation(stage.origin));
    }
}

void Decorator::share_object(size_t instance, size_t original) {
    if (needs_objects_) to_object_.at(instance) = to_object_[original];
}

void Decorator::place_decals(const Pose& pose, const Vec3d& origin) {
    decals_.clear();
    for (size_t i = 0; i < scene_.decals.size(); ++i) {
        const Decal& decal = scene_.decals[i];
        const Mat4d& to_world = pose.node_to_world[decal.node];
        const Vec3d size = Vec3d(decal.size) * Vec3d(1, 1, 1.002);  // A face at the very end is painted too.
        const Mat4d to_box = affineInverse(translation(-origin) * to_world * scaling(size));
        if (!decal_maps_[i].texels || !pose.node_shows[decal.node] || !is_finite(to_box)) continue;
        decals_.push_back(
            {decal_maps_[i], rows_of(to_box), normalize(Vec3d(to_world[2])), decal.color, decal.alpha});
    }
}

}  // namespace halation
