#include "stage/parts.h"

#include <halation/transform.h>

#include <algorithm>

#include "core/parallel.h"
#include "geometry/edges.h"
#include "geometry/fibres.h"
#include "stage/fibre.h"

namespace halation {
namespace {

constexpr float sharp_degrees = 35;
constexpr float largest_disc = 0.025f;  // Its radius, as a share of its cloud's diagonal.

const Material ink{.name = "ink", .color = Vec3f(0.02f), .unlit = true};

// Without normals, glTF leaves points and lines unlit, and a scan's colours already hold their light. But
// bare points would then be a silhouette, so they get normals.
bool needs_normals(const Mesh& mesh, const Material& material) {
    return mesh.normals.empty() && mesh.colors.empty() && mesh.lines.empty() && !mesh.flat &&
           !material.color_texture;
}

Material for_strokes(Material material, bool unlit) {
    if (material.fibre) material = as_dyed(material);
    material.double_sided = true, material.solid = false;
    if (unlit && !material.unlit) {
        material.unlit = true;
        if (!material.emission_texture) material.color += material.emission;
    }
    return material;
}

const Material& stroke_material(const Mesh& mesh, const Material& source, Parts& parts) {
    const bool unlit = mesh.normals.empty() && !needs_normals(mesh, source) && !has_fibres(mesh);
    return parts.stroke_materials.try_emplace({&source, unlit}, for_strokes(source, unlit)).first->second;
}

void plan_parts(const Mesh& mesh, const Material& material, Parts& parts) {
    const Drawing drawing = parts.drawing;
    if (!mesh.triangles.empty() && drawing.faces) parts.plans.push_back(plan_vertices(mesh, material, true));
    if (!mesh.triangles.empty() && drawing.edges != Edges::none) {
        parts.strokes[parts.plans.size()].is_ink = true;
        parts.plans.push_back({&mesh, &ink, false});
    }
    if (!mesh.points.empty() || !mesh.lines.empty()) {
        parts.strokes[parts.plans.size()].is_ink = false;
        parts.plans.push_back(plan_vertices(mesh, stroke_material(mesh, material, parts), false));
    }
}

// Discs that closed the gaps of a sparse cloud would hide its shape, so its points are small beads instead.
void size_points(const Mesh& mesh, bool find_normals, Strokes& strokes) {
    if (mesh.points.empty()) return;
    std::vector<Vec3f> positions;
    positions.reserve(mesh.points.size());
    Box3f whole;
    for (const uint32_t vertex : mesh.points) whole.add(positions.emplace_back(mesh.positions[vertex]));
    const Box3f bounds = bounds_without_strays(positions);
    const bool has_strays = bounds.size() != whole.size() && mesh.lines.empty() && mesh.triangles.empty();
    strokes.without_strays = has_strays ? std::optional(bounds) : std::nullopt;

    Splats& splats = strokes.splats = size_splats(positions, find_normals);
    const float size = length(bounds.size());
    const auto too_large =
        std::ranges::count_if(splats.radii, [&](float radius) { return radius > largest_disc * size; });
    if (4 * size_t(too_large) > positions.size())
        splats = {std::vector(positions.size(), bead_radius * size), {}};
    for (float& radius : splats.radii) radius = std::min(radius, largest_disc * size);
}

}  // namespace

void Parts::find_strokes(uint32_t plan) {
    const Mesh& mesh = *plans[plan].mesh;
    Strokes& found = strokes.at(plan);
    found.on_faces = !mesh.triangles.empty();
    if (found.is_ink) {
        found.lines = drawing.edges == Edges::all ? polygon_edges(mesh) : sharp_edges(mesh, sharp_degrees);
        return;
    }
    found.points = mesh.points;
    if (!has_fibres(mesh)) found.lines = mesh.lines;
    size_points(mesh, !plans[plan].material->unlit && mesh.normals.empty(), found);
}

bool Parts::follow_materials(size_t count) {
    for (auto& [source, material] : stroke_materials) material = for_strokes(*source.first, source.second);
    return std::ranges::all_of(std::span(plans).first(count), [](const VertexPlan& plan) {
        const VertexPlan now = plan_vertices(*plan.mesh, *plan.material, plan.faces);
        return plan.material == &ink ||
               (now.layout.stride == plan.layout.stride && now.layout.tangent == plan.layout.tangent &&
                now.uv_sets == plan.uv_sets && now.tangent_source == plan.tangent_source &&
                now.tangent_map == plan.tangent_map);
    });
}

bool can_show(const Pose& pose, const Instance& instance) {
    const Material& material = pose.materials[pose.meshes[instance.mesh]->material];
    return normal_matrix(instance.to_world) != Mat3d(0) &&
           (material.alpha_mode != AlphaMode::blend || material.alpha > 0);
}

Parts find_parts(const Pose& pose, Drawing drawing) {
    Parts parts{.drawing = drawing};
    parts.plans_of.resize(pose.meshes.size());
    for (const Instance& instance : pose.instances) {
        if (parts.plans_of[instance.mesh] || !can_show(pose, instance)) continue;
        const Mesh& mesh = *pose.meshes[instance.mesh];
        const auto first = uint32_t(parts.plans.size());
        plan_parts(mesh, pose.materials[mesh.material], parts);
        for (VertexPlan& plan : std::span(parts.plans).subspan(first))
            plan.deformed = pose.deformed_at(instance.mesh);
        parts.plans_of[instance.mesh] = {first, uint32_t(parts.plans.size())};
    }
    if (parts.strokes.empty()) return parts;
    parallel_for(parts.plans.size(), [&](size_t i) {
        if (!parts.plans[i].faces) parts.find_strokes(i);
    });
    return parts;
}

}  // namespace halation
