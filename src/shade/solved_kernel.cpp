// A radiosity solution holds the light of the matte lobes. The other lobes depend on the view, and are worked
// out here: highlights are shadowed as the solution is, and reflections show the sky as far as that is in
// sight, and else the surroundings' mean light.
#include "shade/solved.h"

#include "shade/direct.h"
#include "shade/patch_light.h"

namespace halation::HALATION_TARGET {
namespace {

constexpr int most_highlights = 64;

// How far a line along the cell's borders darkens a pixel. `step` leads to the next pixel across, and down.
float border_shade(const PatchLight& light, int32_t cell, bool back, const Vec2f& point, const Vec4f& step) {
    const CellFrame& frame = light.frames[cell];
    const Vec3f weights = frame.at(point), across = frame.change({step.x, step.y}),
                down = frame.change({step.z, step.w});
    float pixels = 1;
    for (int edge = 0; edge < 3; ++edge) {
        const int apex = (edge + 2) % 3;
        if (light.cells[2 * cell + int(back)].borders >> edge & 1)
            pixels = std::min(pixels, weights[apex] / std::hypot(across[apex], down[apex]));
    }
    return 0.3f + 0.7f * std::max(pixels, 0.f);
}

class SolvedShader : DirectShader {
public:
    // `without_sky` is `whole` but for its environment.
    HALATION_INLINE SolvedShader(const StageData& whole, const StageData& without_sky, const ShadowData& none,
                                 const PatchLight& light, const HitBatch& hits)
        : DirectShader(without_sky, none, hits), whole_(whole), light_(light) {}

    HALATION_INLINE void shade(const RayGrid& rays, Float3* radiance, Float* alpha) {
        find_surfaces(
            hits_.instance, hits_.triangle, [&](int i, const PlacedTriangle& triangle, Surface& surface) {
                const PixelRay ray =
                    camera_ray(rays, load(&hits_.x[i * lane_count]), load(&hits_.y[i * lane_count]));
                note_place(i, triangle, ray,
                           interpolate_surface(material, triangle, ray, material.double_sided, surface));
            });
        for (int i = 0; i < count; ++i) unbent_normals_[i] = surfaces[i].normal;
        finishes.find(stage, material, surfaces, count);
        for (int i = 0; i < count; ++i) radiance[i] = glow(i), alpha[i] = 1.f;
        if (material.unlit) return;
        make_bsdfs();
        for (int i = 0; i < count; ++i) look_up_light(i), radiance[i] = radiance[i] * through_coat(i);
        for (int i = 0; material.has_baked_light && i < count; ++i) radiance[i] += baked(i);
        if (material.shows_scenery) add_scenery(radiance, alpha);
        add_matte(radiance);
        if (stage.light_count > 0 && stage.light_count <= most_highlights) add_highlights(radiance);
        add_reflections(radiance);
        if (material.probe) add_probe(radiance);
        for (int i = 0; light_.has_borders && i < count; ++i) radiance[i] = radiance[i] * found_[i].shade;
    }

private:
    struct Found {
        Float3 whole, ambient;
        Float of_lights, open, shade;
    };

    // The point is moved a little towards the eye, so that at the foot of a wall it is on the near side.
    HALATION_LOOP void note_place(int i, const PlacedTriangle& triangle, const PixelRay& ray,
                                  const Meeting& meeting) {
        const Float3 across = ray.dx.origin + ray.dx.direction * meeting.distance;
        const Float3 back = normalize(ray.ray.direction) * (-0.25f * sqrt(dot(across, across)));
        points_[i] =
            meeting.point + Float2{dot(back, triangle.towards_second), dot(back, triangle.towards_third)};
        if (!light_.has_borders) return;
        const Float2 dx = meeting_change(triangle, ray.ray, meeting, ray.dx),
                     dy = meeting_change(triangle, ray.ray, meeting, ray.dy);
        steps_[i] = {dx.x, dx.y, dy.x, dy.y};
    }

    HALATION_LOOP void look_up_light(int i) {
        alignas(Float) Vec4f points[lane_count], normals[lane_count], steps[lane_count];
        alignas(Float) Vec4f wholes[lane_count], ambients[lane_count], shades[lane_count] = {};
        store_interleaved({points_[i].x, points_[i].y, surfaces[i].side, 0.f}, &points[0].x);
        store_interleaved(with_w(surfaces[i].normal, 0.f), &normals[0].x);
        if (light_.has_borders) store_interleaved(steps_[i], &steps[0].x);
        for (int lane = 0, hit = i * lane_count; lane < lane_count; ++lane, ++hit) {
            const bool back = points[lane].z < 0;
            const int32_t cell = light_.cell_at(hits_.instance[hit], hits_.triangle[hit], points[lane]);
            if (light_.has_borders)
                shades[lane].x = border_shade(light_, cell, back, points[lane], steps[lane]);
            const VertexLight light = light_.at(cell, back, points[lane]);
            wholes[lane] = {light.whole.facing(normals[lane]),
                            brightness_of(light.whole.light - light.ambient)};
            ambients[lane] = {light.ambient, light.open};
        }
        const Gather lanes(lane_index() << 2);
        const Float4 whole = lanes(&wholes[0].x), ambient = lanes(&ambients[0].x);
        found_[i] = {xyz(whole), xyz(stage.light_count > most_highlights ? whole : ambient), whole.w,
                     ambient.w, lanes(&shades[0].x).x};
    }

    HALATION_LOOP void add_matte(Float3* __restrict radiance) {
        for (int i = 0; i < count; ++i) radiance[i] += matte_albedo(i) * found_[i].whole * (1 / pi);
        remove_matte();
    }

    // The share of the lights that arrives is what the solution has of them, over what would without shadows.
    HALATION_LOOP void add_highlights(Float3* __restrict radiance) const {
        Float3 highlights[max_count];
        Float unshadowed[max_count];
        for (int i = 0; i < count; ++i) highlights[i] = splat(0.f), unshadowed[i] = 1e-30f;
        if (material.has_coat) add_coat(highlights);
        for (int index = 0; index < stage.light_count; ++index) {
            const StageLight& light = stage.lights[index];
            light.kind == LightKind::area ? add_area_light(index, highlights) : add_light(index, highlights);
            for (int i = 0; i < count; ++i) {
                const auto [to_light, strength] = arrival(light, surfaces[i].position);
                const Float share = light.kind == LightKind::area
                                        ? pi * covered_share(light, surfaces[i].position,
                                                             Axes(unbent_normals_[i]), {1.f, 1.f})
                                        : strength * saturate(dot(unbent_normals_[i], to_light));
                unshadowed[i] += share * brightness_of(light.intensity);
            }
        }
        for (int i = 0; i < count; ++i)
            radiance[i] += highlights[i] * saturate(found_[i].of_lights / unshadowed[i]);
    }

    HALATION_LOOP void add_reflections(Float3* __restrict radiance) const {
        const StageEnvironment& sky = whole_.environment;
        for (int i = 0; i < count; ++i) {
            const Found& found = found_[i];
            const auto [glossy, broad] = albedo_of(material, bsdf(i), views[i]);
            const Float3 mean = found.ambient * (1 / pi);
            radiance[i] += broad * mean;
            if (material.probe) continue;
            const Float sharp = sky.texels ? square(found.open) * found.open : Float(0.f);
            radiance[i] += (glossy + splat(1.f - through_coat(i))) * mean * (1.f - sharp);
            if (!any(sharp > 0.f)) continue;
            Float3 mirrored =
                reflect_environment(sky, material, surfaces[i], bsdf(i), views[i], splat(1.f), splat(0.f));
            if (material.has_coat) mirrored += environment_on_coat(sky, surfaces[i], bsdf(i));
            radiance[i] += mirrored * sharp;
        }
    }

    const StageData& whole_;
    const PatchLight& light_;

    Float2 points_[max_count];
    Float4 steps_[max_count];  // Only with borders.
    Float3 unbent_normals_[max_count];
    Found found_[max_count];
};

}  // namespace

void shade_solved(const StageData& stage, const PatchLight& light, const HitBatch& hits, const RayGrid& rays,
                  Float3* radiance, Float* alpha) {
    StageData without_sky = stage;
    // Glass still shows the sky behind it, and has no coat to speak of.
    if (!stage.materials[hits.material].shows_scenery) without_sky.environment.texels = nullptr;
    const ShadowData none{};
    SolvedShader(stage, without_sky, none, light, hits).shade(rays, radiance, alpha);
}

}  // namespace halation::HALATION_TARGET
