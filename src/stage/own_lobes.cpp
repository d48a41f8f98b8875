#include "stage/own_lobes.h"

#include <fmt/format.h>

#include <algorithm>

#include "stage/conductor.h"
#include "stage/measured.h"

namespace halation {
namespace {

const PreparedBrdf* staged_table(const std::shared_ptr<const MeasuredBrdf>& source,
                                 const StageMaterials& earlier, StageMaterials& all) {
    std::shared_ptr<const PreparedBrdf>& table = all.measured_tables[source.get()];
    if (const auto kept = earlier.measured_tables.find(source.get()); kept != earlier.measured_tables.end())
        table = kept->second;
    if (!table) table = std::make_shared<PreparedBrdf>(source);
    return table.get();
}

}  // namespace

void add_own_lobes(const VertexPlan& plan, const StageMaterials& earlier, StageMaterials& all,
                   StageMaterial& staged, std::set<std::string>& warnings) {
    const Material& material = *plan.material;
    const auto warn = [&](std::string_view cause) {
        warnings.insert(fmt::format("material '{}': {}", material.name, cause));
    };
    if (staged.unlit) return;
    if (!material.measured) {
        staged.has_conductor = material.conductor && staged.has_metal;
        staged.conductor = material.conductor.value_or(Conductor());
        if (material.conductor && !staged.has_metal) warn("its conductor does not show, since metallic is 0");
        return;
    }
    staged.measured = staged_table(material.measured, earlier, all);
    staged.has_metal = true;  // Shading looks for own lobes only on metals, so that others pay nothing.
    // Only animation can have given it layers.
    staged.has_sheen = staged.has_coat = staged.has_film = staged.has_grain = false;
    staged.has_glass = staged.shows_scenery = staged.solid = false;
    staged.dispersion = 0;
    staged.see_through = staged.alpha_mode != AlphaMode::opaque;
    staged.scalars[metallic] = staged.measured->stand_in.metallic();
    staged.scalars[roughness] = staged.measured->stand_in.roughness;
    staged.scalars[transmission] = 0;
    if (!material.measured->is_anisotropic()) return;
    lay_grain_along_u(plan, staged);
    if (!staged.has_tangent) warn("a mesh has no tangents or texture coordinates, so its grain runs round Y");
}

std::optional<Scene> with_plain_materials(const Scene& scene) {
    if (std::ranges::none_of(scene.materials, [](const Material& m) { return m.conductor || m.measured; }))
        return std::nullopt;
    Scene plain = scene;
    std::map<std::shared_ptr<const MeasuredBrdf>, StandIn> fits;
    for (Material& material : plain.materials) {
        if (material.measured && !material.unlit) {
            const auto [entry, is_new] = fits.try_emplace(material.measured);
            if (is_new) entry->second = PreparedBrdf(material.measured).stand_in;
            material.color *= entry->second.color();
            material.metallic = entry->second.metallic(), material.roughness = entry->second.roughness;
        } else if (material.conductor && !material.unlit) {
            const auto [red, green, blue] = scalar::conductor_reflectance(*material.conductor, 1);
            material.color *= mix(Vec3f(1), Vec3f(red, green, blue), material.metallic);
        }
        material.measured = nullptr, material.conductor.reset();
    }
    return plain;
}

}  // namespace halation
