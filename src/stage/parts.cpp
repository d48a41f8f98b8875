#include "stage/parts.h"

#include <halation/transform.h>

#include "core/parallel.h"
#include "geometry/edges.h"

namespace halation {
namespace {

constexpr float sharp_degrees = 35;
constexpr float largest_disc = 0.025f;  // Its radius, as a share of its cloud's diagonal.

const Material ink{.name = "ink", .color = Vec3f(0.02f), .unlit = true};

// Files hide things by a scale or an alpha of 0, and those must not count in the framing.
bool is_hidden(const Instance& instance, const Material& material) {
    return normal_matrix(instance.to_world) == Mat3d(0) ||
           (material.alpha_mode == AlphaMode::blend && material.alpha <= 0);
}

// Without normals, glTF leaves points and lines unlit, and a scan's colours already hold their light. But
// bare points would then be a silhouette, so they get normals.
bool needs_normals(const Mesh& mesh, const Material& material) {
    return mesh.normals.empty() && mesh.colors.empty() && mesh.lines.empty() && !mesh.flat &&
           !material.color_texture;
}

const Material& stroke_material(const Mesh& mesh, const Material& source, Parts& parts) {
    const bool unlit = mesh.normals.empty() && !needs_normals(mesh, source);
    const auto [entry, is_new] = parts.stroke_materials.try_emplace({&source, unlit}, source);
    Material& material = entry->second;
    material.double_sided = true;
    if (is_new && unlit && !source.unlit) {
        material.unlit = true;
        if (!source.emission_texture) material.color += source.emission;
    }
    return material;
}

void plan_parts(const Mesh& mesh, const Material& material, Drawing drawing, Parts& parts) {
    if (!mesh.triangles.empty() && drawing.faces) parts.plans.push_back(plan_vertices(mesh, material, true));
    if (!mesh.triangles.empty() && drawing.edges != Edges::none) {
        parts.strokes[parts.plans.size()].on_faces = true;
        parts.plans.push_back({&mesh, &ink, false});
    }
    if (!mesh.points.empty() || !mesh.lines.empty()) {
        parts.strokes[parts.plans.size()].on_faces = false;
        parts.plans.push_back(plan_vertices(mesh, stroke_material(mesh, material, parts), false));
    }
}

// Discs that closed the gaps of a sparse cloud would hide its shape, so its points are small beads instead.
Splats size_points(const Mesh& mesh, bool find_normals) {
    if (mesh.points.empty()) return {};
    std::vector<Vec3f> positions;
    positions.reserve(mesh.points.size());
    Box3f bounds;
    for (const uint32_t vertex : mesh.points) bounds.add(positions.emplace_back(mesh.positions[vertex]));
    Splats splats = size_splats(positions, find_normals);
    const float size = length(bounds.size());
    const auto too_large =
        std::ranges::count_if(splats.radii, [&](float radius) { return radius > largest_disc * size; });
    if (4 * size_t(too_large) > positions.size())
        return {std::vector(positions.size(), bead_radius * size), {}};
    for (float& radius : splats.radii) radius = std::min(radius, largest_disc * size);
    return splats;
}

void find_strokes(const VertexPlan& plan, Edges edges, Strokes& strokes) {
    const Mesh& mesh = *plan.mesh;
    if (strokes.on_faces) {
        strokes.lines = edges == Edges::all ? polygon_edges(mesh) : sharp_edges(mesh, sharp_degrees);
        return;
    }
    strokes = {mesh.points, size_points(mesh, !plan.material->unlit && mesh.normals.empty()), mesh.lines,
               !mesh.triangles.empty()};
}

}  // namespace

Parts find_parts(const Scene& scene, const Pose& pose, Drawing drawing) {
    Parts parts;
    std::vector<std::optional<std::pair<uint32_t, uint32_t>>> plans_of(pose.meshes.size());
    for (const Instance& instance : pose.instances) {
        const Mesh& mesh = *pose.meshes[instance.mesh];
        const Material& material = scene.materials[mesh.material];
        if (is_hidden(instance, material)) continue;
        auto& range = plans_of[instance.mesh];
        if (!range) {
            const size_t first = parts.plans.size();
            plan_parts(mesh, material, drawing, parts);
            range.emplace(first, parts.plans.size());
        }
        for (uint32_t plan = range->first; plan < range->second; ++plan)
            parts.placed.push_back({plan, &instance});
    }
    if (parts.strokes.empty()) return parts;
    parallel_for(parts.plans.size(), [&](size_t i) {
        if (!parts.plans[i].faces) find_strokes(parts.plans[i], drawing.edges, parts.strokes.at(i));
    });
    return parts;
}

}  // namespace halation
