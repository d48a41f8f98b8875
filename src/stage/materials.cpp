#include "stage/materials.h"

#include <halation/error.h>

#include <fmt/format.h>
#include <glm/exponential.hpp>

#include <algorithm>

#include "scene/material_list.h"
#include "scene/patterns.h"
#include "stage/decorator.h"
#include "stage/lobe_tables.h"
#include "stage/own_lobes.h"

namespace halation {
namespace {

StageMaterial with_factors(const Material& material) {
    StageMaterial staged{};
    for (const MaterialValue& value : material_values) {
        if (const auto* slot = std::get_if<ColorSlot>(&value.slot))
            staged.colors[*slot] = material.*std::get<Vec3f Material::*>(value.member);
        if (const auto* slot = std::get_if<ScalarSlot>(&value.slot))
            staged.scalars[*slot] = material.*std::get<float Material::*>(value.member);
    }
    staged.colors[plastic_f0] *= std::pow((material.ior - 1) / (material.ior + 1), 2.f);
    staged.scalars[occlusion] = staged.scalars[grain_x] = 1;
    staged.alpha = material.alpha;
    staged.alpha_cutoff = material.alpha_cutoff;
    staged.normal_scale = material.normal_scale;
    staged.coat_normal_scale = material.clearcoat_normal_scale;
    staged.grain_turn = {std::cos(material.anisotropy_rotation), std::sin(material.anisotropy_rotation)};
    staged.film_ior = std::max(material.iridescence_ior, 1.f);
    staged.double_sided = material.double_sided;
    staged.unlit = material.unlit;
    return staged;
}

void add_glass(const Material& material, Glass glass, StageMaterial& staged) {
    (glass == Glass::traced ? staged.has_glass : staged.shows_scenery) = true;
    staged.solid = material.solid;
    staged.ior = material.ior < 1 ? 1e3f : std::max(material.ior, 1.001f);  // To glTF, 0 means infinite.
    // Half the spread from red to blue, which is (ior - 1) over the Abbe number.
    if (material.solid)
        staged.dispersion = (staged.ior - 1) * std::clamp(material.dispersion / 40, 0.f, 0.6f);
    staged.absorption = -log2(clamp(material.attenuation_color, 1e-6f, 1.f)) /
                        std::max(material.attenuation_distance, 1e-20f);
    staged.see_through |=
        !material.solid && (material.roughness < clear_glass_roughness || staged.has_roughness_map);
}

StageMaterial stage_material(const VertexPlan& plan, const StageMaterials& all, Glass glass, bool unlit,
                             std::set<std::string>& warnings) {
    const Material& material = *plan.material;
    StageMaterial staged = with_factors(material);
    staged.layout = plan.layout;
    staged.uv_slot_count = int(plan.uv_sets.size());
    add_maps(plan, all.images, staged, warnings);
    // Exporters mark many opaque materials as blended, and opaque ones are much quicker to draw.
    const bool alpha_varies = staged.alpha_map.texels || staged.layout.color;
    const float solid_from = material.alpha_mode == AlphaMode::mask ? material.alpha_cutoff : 1;
    staged.alpha_mode = alpha_varies || material.alpha < solid_from ? material.alpha_mode : AlphaMode::opaque;
    if (staged.alpha_mode == AlphaMode::opaque) staged.alpha = 1;
    staged.see_through = staged.alpha_mode != AlphaMode::opaque;
    staged.unlit |= unlit;
    all.decorator->decorate(plan, staged, warnings);
    if (staged.unlit) return staged;

    staged.has_classic = material.classic.has_value(),
    staged.classic = material.classic.value_or(ClassicTerms());
    staged.ambient_is_mapped =
        material.color_texture || staged.layout.color || has_pattern(material, PatternTarget::color);
    staged.has_tangent = staged.layout.tangent || staged.tangent_map.texels;
    if (material.anisotropy > 0) lay_grain_along_u(plan, staged);
    staged.has_metal = material.metallic > 0;
    staged.has_sheen = material.sheen_color != Vec3f(0);
    staged.has_coat = material.clearcoat > 0;
    staged.has_film = material.iridescence > 0;
    staged.has_grain = material.anisotropy > 0 && staged.has_tangent;
    if (material.anisotropy > 0 && !staged.has_tangent)
        warnings.insert(fmt::format(
            "material '{}': anisotropy is left out: a mesh has no tangents or texture coordinates",
            material.name));
    if (material.transmission > 0) add_glass(material, glass, staged);
    return staged;
}

}  // namespace

StageMaterials stage_materials(const Scene& scene, std::span<const VertexPlan> plans, Glass glass, bool unlit,
                               StageMaterials earlier, std::vector<std::string>& warnings) {
    std::set<std::string> distinct_warnings;
    StageMaterials staged{.images =
                              decode_images(scene, plans, std::move(earlier.images), distinct_warnings)};
    staged.decorator = std::make_shared<Decorator>(scene, staged.images, distinct_warnings);

    // Meshes share a material if they also have the same attributes for it.
    std::map<std::pair<const Material*, std::vector<int>>, int32_t> known;
    for (const VertexPlan& plan : plans) {
        std::vector<int> attributes{plan.layout.tangent, plan.layout.color};
        for (const uint32_t set : plan.uv_sets) attributes.push_back(has_uv_set(*plan.mesh, set) ? 1 : 0);
        const auto [entry, is_new] =
            known.emplace(std::pair(plan.material, attributes), int32_t(staged.materials.size()));
        if (is_new) {
            StageMaterial material = stage_material(plan, staged, glass, unlit, distinct_warnings);
            add_own_lobes(plan, earlier, staged, material, distinct_warnings);
            staged.materials.push_back(material);
        }
        staged.of_mesh.push_back(entry->second);
    }
    for (StageMaterial& material : staged.materials) {
        if (!material.has_glass) continue;
        const auto only_roughness =
            material.has_roughness_map ? std::nullopt : std::optional(material.scalars[roughness]);
        const std::tuple arguments(material.ior, material.solid, only_roughness);
        staged.glass_tables.insert(earlier.glass_tables.extract(arguments));
        std::vector<Vec4f>& table = staged.glass_tables[arguments];
        if (table.empty()) table = tabulate_glass(material.ior, material.solid, only_roughness);
        material.glass_table = &table.front().x;
    }
    for (const std::string& warning : distinct_warnings) warnings.push_back(printable(warning));
    return staged;
}

}  // namespace halation
