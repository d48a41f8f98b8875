#include "stage/fields.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/parallel.h"
#include "scene/media.h"
#include "stage/emitters.h"

namespace halation {
namespace {

// Lights are sampled on triangles, and a field knows nothing of what was added to its mesh's vertices.
bool needs_triangles(const VertexPlan& plan, const StageMaterial& material) {
    const Mesh& mesh = *plan.mesh;
    if (plan.material->medium && !radius_of_ball(mesh)) return true;  // The medium fills the triangles.
    return emits(material) || !mesh.colors.empty() || !mesh.attributes.empty() ||
           (material.layout.tangent && !mesh.tangents.empty()) ||
           std::ranges::any_of(plan.uv_sets, [](uint32_t set) { return set != 0; });
}

// A part may have been too small to get triangles, and so has no material. It borrows one, or it would be a
// hole.
void relabel_lost_parts(CompiledField& field, const std::set<uint32_t>& with_meshes) {
    for (FieldNode& node : field.nodes) {
        if (!with_meshes.contains(node.part)) node.part = *with_meshes.begin();
    }
}

}  // namespace

StageFields stage_fields(const Scene& scene, std::span<const VertexPlan> plans, StageMaterials& materials) {
    // One part that needs triangles takes the others with it, or there would be cracks between them.
    std::set<const Field*> meshed;
    for (size_t i = 0; i < plans.size(); ++i) {
        if (plans[i].mesh->field && plans[i].faces &&
            needs_triangles(plans[i], materials.materials[materials.of_mesh[i]]))
            meshed.insert(plans[i].mesh->field.get());
    }

    StageFields staged;
    std::vector<const Field*> fields;
    std::map<const Field*, int32_t> numbers;
    std::map<int32_t, int32_t> twins;
    for (size_t i = 0; i < plans.size(); ++i) {
        const Field* field = plans[i].mesh->field.get();
        if (field == nullptr || !plans[i].faces || meshed.contains(field)) continue;
        const auto [number, is_new_field] = numbers.try_emplace(field, int32_t(fields.size()));
        if (is_new_field) fields.push_back(field);
        const auto [twin, is_new_twin] =
            twins.try_emplace(materials.of_mesh[i], int32_t(materials.materials.size()));
        if (is_new_twin) {
            materials.materials.push_back(materials.materials[twin->first]);
            materials.materials.back().on_field = true;
        }
        staged.of_mesh.resize(plans.size());
        staged.of_mesh[i] = {number->second, plans[i].mesh->field_part, twin->second};
    }
    if (fields.empty()) return staged;
    staged.compiled.resize(fields.size());
    std::map<const Field*, std::set<uint32_t>> parts;
    for (const Mesh& mesh : scene.meshes) {
        if (!mesh.triangles.empty()) parts[mesh.field.get()].insert(mesh.field_part);
    }
    parallel_for(fields.size(), [&](size_t i) {
        staged.compiled[i] = compile(*fields[i]);
        relabel_lost_parts(staged.compiled[i], parts.at(fields[i]));
    });
    for (const CompiledField& field : staged.compiled) staged.data.push_back(field.data());
    return staged;
}

void StageFields::place(size_t index, StageInstance& instance, const Mat4d& to_stage) {
    if (of_mesh.empty()) return;
    FieldPlacement& placement = placements[index];
    const std::optional<OfMesh>& exact = of_mesh[instance.mesh];
    const Mat3d axes(to_stage);
    const double longest = std::max({length(axes[0]), length(axes[1]), length(axes[2])});
    // A field that is squashed flat has no inside, but its triangles still show.
    if (!exact || !(std::abs(determinant(axes / longest)) > 1e-9)) return;
    const Mat3d rows = transpose(inverse(axes));
    for (int i = 0; i < 3; ++i) placement.to_field[i] = {rows[i], to_stage[3][i]};
    placement.field = exact->field, placement.part = exact->part;
    instance.material = exact->material;
}

}  // namespace halation
