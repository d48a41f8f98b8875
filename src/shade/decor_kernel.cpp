#include "shade/decor.h"

#include "shade/patterns.h"
#include "stage/filters.h"

namespace halation::HALATION_TARGET {
namespace {

HALATION_INLINE Affine affine_of(const Rows& rows) {
    const auto row = [](const Vec4f& v) { return Float4{v.x, v.y, v.z, v.w}; };
    return {row(rows.x), row(rows.y), row(rows.z)};
}

HALATION_LOOP Spot spot_in(const StagePattern& pattern, const DecorPlaces& places, const Surface& surface) {
    Spot spot{surface.position, surface.position_dx, surface.position_dy};
    Float3 outwards = surface.face_normal;
    if (pattern.space == PatternSpace::uv) {
        const auto& [uv, dx, dy] = surface.texture_points[pattern.uv_slot];
        spot = {{uv.x, uv.y, 0.f}, {dx.x, dx.y, 0.f}, {dy.x, dy.y, 0.f}}, outwards = {0.f, 0.f, 1.f};
    } else if (pattern.space == PatternSpace::object) {
        const Int word = surface.instance * int(sizeof(Rows) / sizeof(float));
        const float* words = &places.to_object->x.x;
        const Affine to_object{look_up(words, word), look_up(words + 4, word), look_up(words + 8, word)};
        spot = spot.mapped(to_object), outwards = to_object.vector(outwards);
    }
    const Affine to_pattern = affine_of(pattern.to_pattern);
    spot = spot.mapped(to_pattern);
    // Faces often lie just between two of a checker's cubes. They show the one below them.
    if (pattern.kind == PatternKind::checker) spot.at += normalize(to_pattern.vector(outwards)) * -2e-3f;
    return spot;
}

// Returns how the height changes from one pixel to the next.
HALATION_LOOP Float2 apply_patterns(const Decor& decor, const Surface& surface, const DecorValues& values,
                                    int i) {
    Float2 rise{0.f, 0.f};
    for (int k = 0; k < decor.pattern_count; ++k) {
        const StagePattern& pattern = decor.patterns[k];
        const Spot spot = spot_in(pattern, *decor.places, surface);
        const Float3 value = pattern_at(pattern, spot);
        const auto change = [&](Float3 step) {
            return 2.f * (pattern_at(pattern, {spot.at + step * 0.5f, spot.dx, spot.dy}).y - value.y);
        };
        switch (pattern.target) {
            case PatternTarget::color: values.color[i] *= value; break;
            case PatternTarget::emission: values.emission[i] *= value; break;
            case PatternTarget::roughness: values.roughness[i] *= value.y; break;
            case PatternTarget::metallic: values.metallic[i] *= value.y; break;
            case PatternTarget::bump: rise = rise + Float2{change(spot.dx), change(spot.dy)}; break;
        }
    }
    return rise;
}

// The same from the bump map.
HALATION_LOOP Float2 mapped_rise(const Decor& decor, TextureFilter filter, const Surface& surface) {
    const Map& map = decor.bump_map;
    const TexturePoint& point = surface.texture_points[map.uv_slot];
    const Float2 stored = filter_as(filter, map, point, Float2{0.f, 0.f}, [](Int texel) {
        return Float2{to_float(as_int(as_bits(texel) << 16) >> 16), to_float(texel >> 16)};
    });
    // Beyond its edges, the image may run backwards or stand still.
    const auto sense = [](Float x, Wrap wrap) {
        if (wrap == Wrap::mirror) return select(x - 2.f * floor(x * 0.5f) < 1.f, Float(1.f), Float(-1.f));
        return wrap == Wrap::clamp ? select(abs(x - 0.5f) <= 0.5f, Float(1.f), Float(0.f)) : Float(1.f);
    };
    const Float2 uv = place_on_map(map, point.uv);
    const Float2 slopes{stored.x * sense(uv.x, map.wrap_u), stored.y * sense(uv.y, map.wrap_v)};
    const Float2 dx = transform_uv_step(map, point.dx), dy = transform_uv_step(map, point.dy);
    return Float2{slopes.x * dx.x + slopes.y * dx.y, slopes.x * dy.x + slopes.y * dy.y} *
           decor.bump_map_scale;
}

// Blinn 1978, "Simulation of Wrinkled Surfaces", in the form that needs no tangents: the normal less the
// height's gradient (Mikkelsen 2010, "Bump Mapping Unparametrized Surfaces on the GPU").
HALATION_INLINE Float3 bumped_normal(const Surface& surface, Float2 rise) {
    const Float3 along_x = cross(surface.position_dy, surface.normal),
                 along_y = cross(surface.normal, surface.position_dx);
    const Float area = dot(surface.position_dx, along_x);
    const Float3 gradient = (along_x * rise.x + along_y * rise.y) * (surface.side / area);
    return select(dot(gradient, gradient) < 1e30f, normalize(surface.normal - gradient), surface.normal);
}

// Paint hides the colour below it, and is neither metal nor glass.
HALATION_LOOP void apply_decal(const StageDecal& decal, TextureFilter filter, const Surface& surface,
                               const DecorValues& values, int i) {
    const Spot spot =
        Spot{surface.position, surface.position_dx, surface.position_dy}.mapped(affine_of(decal.to_box));
    const Float3 widths = spot.widths();
    const auto within = [](Float x, Float width) {
        width = max(width, 1e-4f);
        return saturate((min(0.5f - abs(x), 0.5f * width) + min(0.5f + abs(x), 0.5f * width)) / width);
    };
    // It fades out on faces that turn away, where it would be drawn out into streaks.
    const Float share = within(spot.at.x, widths.x) * within(spot.at.y, widths.y) *
                        within(spot.at.z, widths.z) *
                        saturate(6.f * dot(surface.normal, splat(decal.backward)) - 0.3f) * decal.alpha;
    if (!any(share > 0.f)) return;
    const TexturePoint point{
        {spot.at.x + 0.5f, 0.5f - spot.at.y}, {spot.dx.x, -spot.dx.y}, {spot.dy.x, -spot.dy.y}};
    const Float4 paint = filter_as(filter, decal.map, point, with_w(splat(0.f), 0.f), [](Int texel) {
        const auto byte = [&](int shift) { return to_float(texel >> shift & 0xff) * (1.f / 0xff); };
        return Float4{square(byte(0)), square(byte(8)), square(byte(16)), byte(24)};
    });
    const Float left = 1.f - saturate(paint.w) * share;
    values.color[i] = values.color[i] * left +
                      each(xyz(paint), [](Float x) { return saturate(x); }) * splat(decal.color) * share;
    values.metallic[i] *= left, values.transmission[i] *= left;
}

HALATION_LOOP Float3 baked_light_at(const Map& map, TextureFilter filter, const Surface& surface) {
    const Float3 light = filter_as(filter, map, surface.texture_points[map.uv_slot], splat(0.f),
                                   [](Int texel) { return shared_exponent_color(texel); });
    return each(light, [](Float x) { return max(x, 0.f); });
}

}  // namespace

HALATION_SHARED void decorate(const StageMaterial& material, TextureFilter filter, Surface* surfaces,
                              int count, const DecorValues& values) {
    const Decor& decor = *material.decor;
    for (int i = 0; i < count; ++i) {
        Surface& surface = surfaces[i];
        Float2 rise = apply_patterns(decor, surface, values, i);
        for (int k = 0; k < decor.places->decal_count; ++k)
            apply_decal(decor.places->decals[k], filter, surface, values, i);
        if (decor.bump_map.texels) rise = rise + mapped_rise(decor, filter, surface);
        if (any(rise.x != 0.f || rise.y != 0.f))
            surface.normal = bumped_normal(surface, rise * decor.bump_height);
        if (!decor.light_map.texels) continue;
        values.baked_light[i] *= baked_light_at(decor.light_map, filter, surface);
        if (material.unlit) values.color[i] *= values.baked_light[i];
    }
}

}  // namespace halation::HALATION_TARGET
