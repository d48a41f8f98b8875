#pragma once

#include "render/field_triangle.h"
#include "render/ray_queue.h"
#include "render/strand_triangle.h"
#include "shade/batch.h"
#include "shade/scatter.h"
#include "shade/terminator.h"
#include "stage/coverage.h"

namespace halation::HALATION_TARGET {

// Rays that hit one material, with their surfaces made ready for scattering.
class TracedBatch : public ShadingBatch {
public:
    // `order` lists `ray_count` of the queue's rays, and has room for a SIMD load after them. See cone_of for
    // `dense`.
    HALATION_INLINE TracedBatch(const StageData& data, int material_index, const RayQueue& queue,
                                const Hit* hits, const int32_t* order, int ray_count, bool dense)
        : ShadingBatch(data, material_index, (ray_count + lane_count - 1) / lane_count),
          narrows_(dense && data.texture_filter == TextureFilter::trilinear) {
        fetch(queue, hits, order, ray_count);
        prepare();
    }

    // One ray, in every lane.
    HALATION_INLINE TracedBatch(const StageData& data, const Flight& flight, const Hit& hit, bool dense)
        : ShadingBatch(data, data.instances[hit.instance].material, 1),
          narrows_(dense && data.texture_filter == TextureFilter::trilinear) {
        flights[0] = flight, active[0] = lane_index() == 0, distances[0] = hit.distance;
        store(Int(hit.instance), instances), store(Int(hit.triangle), triangles);
        prepare();
    }

    [[nodiscard]] HALATION_INLINE Int instance(int i) const { return load(instances + i * lane_count); }
    [[nodiscard]] HALATION_INLINE Int triangle(int i) const { return load(triangles + i * lane_count); }
    [[nodiscard]] HALATION_INLINE Scatterer scatterer(int i, Float hue = 0.f) const {
        return {stage, material, surfaces[i], bsdf(i), views[i], hue, material.fibre ? &fibres_[i] : nullptr};
    }

    // The light that the surface itself sends along the ray. A single-sided face glows from its front only.
    [[nodiscard]] HALATION_INLINE Float3 emitted(int i) const {
        const bool back_glows = material.double_sided || material.unlit;
        return glow(i) *
               (alphas[i] * select(surfaces[i].side < 0.f, Float(back_glows ? 1.f : 0.f), Float(1.f)));
    }

    // The share of light that goes straight through.
    [[nodiscard]] HALATION_INLINE Float3 passing(int i) const {
        const Float3 through_glass = material.has_glass
                                         ? GlassLobes(material, surfaces[i], bsdf(i)).passing(views[i].cosine)
                                         : splat(0.f);
        return splat(1.f - alphas[i]) + through_glass * alphas[i];
    }

    // The same ray, from just beyond the surface.
    [[nodiscard]] HALATION_INLINE Flight passed(int i, Float3 share) const {
        Flight flight = flights[i];
        flight.near = distances[i] + coincidence_margin(flight.ray.origin, distances[i]);
        flight.weight *= share;
        return flight;
    }

    // What is left of a ray's weight after the glass that it has come through.
    [[nodiscard]] HALATION_INLINE Float3 arriving_weight(int i) const {
        return absorbed(flights[i].weight, flights[i].absorption, distances[i]);
    }

    // Likewise of the light from a point that is in the same glass as the surface, if any.
    [[nodiscard]] HALATION_INLINE Float3 light_from(int i, Float3 point, Float3 light) const {
        const Float3 offset = point - surfaces[i].position;
        return absorbed(light, absorption_towards(i, offset), sqrt(dot(offset, offset)));
    }

    // Where a ray in this direction starts: clear of its own face, and of any that coincides with it.
    [[nodiscard]] HALATION_INLINE Float3 exit_point(int i, Float3 direction) const {
        const Surface& surface = surfaces[i];
        if (material.fibre) return beyond_fibre(surface, direction);
        const Float3 outwards = surface.face_normal * surface.side;
        const Mask reflected = dot(surface.normal, direction) > 0.f;
        return surface.position + select(reflected,
                                         outwards * slacks_[i] + lifts_[i] * grazing(outwards, direction),
                                         outwards * -slacks_[i]);
    }

    // A ray that leaves in this direction, in whatever glass lies that way. A rough lobe widens its cone.
    [[nodiscard]] HALATION_INLINE Flight scattered(int i, Float3 direction, Float3 weight,
                                                   Float widening) const {
        Flight flight = flights[i];
        flight.ray = {exit_point(i, direction), direction};
        flight.near = 0.f, flight.far = INFINITY;
        flight.weight = weight;
        flight.width += flight.spread * distances[i];
        flight.spread += widening;
        flight.absorption = absorption_towards(i, direction);
        return flight;
    }

    Flight flights[max_count];
    Mask active[max_count];
    Float distances[max_count], alphas[max_count];
    alignas(Int) int32_t instances[max_count * lane_count], triangles[max_count * lane_count];

private:
    HALATION_INLINE void prepare() {
        if (material.on_field) {
            find_surfaces_on_fields();
        } else if (material.on_strands) {
            find_surfaces_on_strands();
        } else {
            find_surfaces_on_triangles();
        }
        finishes.find(stage, material, surfaces, count);
        for (int i = 0; i < count; ++i) surfaces[i].normal = facing(surfaces[i].normal, surfaces[i].to_eye);
        make_bsdfs();
        for (int i = 0; material.fibre && i < count; ++i) {
            fibres_[i] = FibreLobes(*material.fibre, xyz(surfaces[i].tangent), surfaces[i].to_eye,
                                    surfaces[i].face_normal, finishes.at(base_color, i));
        }
    }

    // A fibre's lobes account for all that happens inside it, so a ray that crosses it starts on its far
    // side.
    static HALATION_INLINE Float3 beyond_fibre(const Surface& surface, Float3 direction) {
        const Float across = max(1.f - square(dot(xyz(surface.tangent), direction)), 0.02f);
        const Float chord = max(-2.f * dot(surface.face_normal, direction), 0.f) / across;
        return surface.position + direction * ((chord + 0.01f) * surface.tangent.w);
    }

    // Beer and Lambert's law.
    static HALATION_INLINE Float3 absorbed(Float3 light, Float3 absorption, Float distance) {
        if (!any(largest(absorption) > 0.f)) return light;
        return light * each(absorption, [&](Float rate) { return power_of_two(-rate * distance); });
    }

    [[nodiscard]] HALATION_INLINE Float3 absorption_towards(int i, Float3 direction) const {
        if (!material.has_glass || !material.solid) return flights[i].absorption;
        return select(dot(surfaces[i].normal, direction) * surfaces[i].side < 0.f, splat(material.absorption),
                      splat(0.f));
    }

    HALATION_LOOP void fetch(const RayQueue& queue, const Hit* hits, const int32_t* order,
                             int ray_count) __restrict {
        for (int i = 0, first = 0; i < count; ++i, first += lane_count) {
            active[i] = lane_index() < ray_count - first;
            const Gather rays(select(active[i], load(order + first), Int(order[0])) << 2);
            queue.fetch(rays, flights[i]);
            const Float4 hit = rays(&hits->instance);
            store(bits_of(hit.x), instances + first), store(bits_of(hit.y), triangles + first);
            distances[i] = hit.z;
        }
    }

    HALATION_INLINE void find_surfaces_on_triangles() {
        find_surfaces(instances, triangles, [&](int i, const PlacedTriangle& placed, Surface& surface) {
            const Meeting meeting =
                interpolate_surface(material, placed, cone_of(flights[i], placed.face_normal), true, surface);
            lifts_[i] = lift_to_smooth_surface(placed, meeting, surface);
            slacks_[i] = slack_of(i, placed);
        });
        for (int i = 0; i < count; ++i) {
            alphas[i] = material.alpha_mode == AlphaMode::opaque
                            ? Float(1.f)
                            : coverage(stage, material, instance(i), triangle(i),
                                       cone_of(flights[i], surfaces[i].face_normal));
        }
    }

    HALATION_LOOP void find_surfaces_on_fields() {
        for (int i = 0; i < count; ++i) {
            PlacedTriangle placed;
            slacks_[i] =
                load_field_triangle(stage, material, lane_index() > -1, instance(i), triangle(i),
                                    flights[i].ray, distances[i], material.uv_slot_count > 0, placed);
            slacks_[i] += slack_of(i, placed), lifts_[i] = splat(0.f);
            meet_stand_in(i, placed);
        }
    }

    // With a fibre, each surface's tangent is the fibre's direction and its radius.
    HALATION_LOOP void find_surfaces_on_strands() {
        for (int i = 0; i < count; ++i) {
            PlacedTriangle placed;
            const Float4 axis =
                load_strand_triangle(stage, material, instance(i), triangle(i), flights[i].ray, placed);
            slacks_[i] = slack_of(i, placed), lifts_[i] = splat(0.f);
            meet_stand_in(i, placed);
            if (material.fibre) surfaces[i].tangent = axis;
        }
    }

    HALATION_LOOP void meet_stand_in(int i, const PlacedTriangle& placed) {
        const PixelRay cone = cone_of(flights[i], placed.face_normal);
        interpolate_surface(material, placed, cone, true, surfaces[i]);
        normalize_surface(surfaces[i]);
        alphas[i] =
            material.alpha_mode == AlphaMode::opaque ? Float(1.f) : coverage(stage, material, placed, cone);
    }

    [[nodiscard]] HALATION_INLINE Float slack_of(int i, const PlacedTriangle& placed) const {
        const Float3 slack = xyz(look_up(reinterpret_cast<const float*>(stage.instances) + 24,
                                         instance(i) * int(sizeof(StageInstance) / sizeof(float))));
        return dot(slack, each(placed.face_normal, [](Float x) { return abs(x); }));
    }

    // A cone as ray differentials (Akenine-Moller et al. 2019, "Texture Level of Detail Strategies for
    // Real-Time Ray Tracing"). On a slanted face it covers an ellipse, which a trilinear filter blurs by its
    // length. Dense samples filter along that themselves, so their cones are narrowed until the length is the
    // width.
    [[nodiscard]] HALATION_INLINE PixelRay cone_of(const Flight& flight, Float3 face_normal) const {
        if (material.uv_slot_count == 0 && !material.decor) return {flight.ray, {}, {}};
        // Upright, as most cameras are, so that a camera ray's footprint is that of its pixel.
        const Float3 d = flight.ray.direction;
        const Float3 across = normalize(Float3{d.z, 1e-6f * d.z, -d.x - 1e-6f * d.y}),
                     down = cross(d, across);
        const Float scale = narrows_ ? abs(dot(d, face_normal)) : Float(1.f);
        const Float width = flight.width * scale, spread = flight.spread * scale;
        return {flight.ray, {across * width, across * spread}, {down * width, down * spread}};
    }

    const bool narrows_;
    Float slacks_[max_count];
    Float3 lifts_[max_count];
    FibreLobes fibres_[max_count];  // Only if the material has a fibre.
};

}  // namespace halation::HALATION_TARGET
