#include "stage/vertex_plan.h"

#include <halation/measured.h>

#include <algorithm>
#include <utility>

#include "stage/maps.h"

namespace halation {

VertexPlan plan_vertices(const Mesh& mesh, const Material& material, bool faces) {
    VertexPlan plan{&mesh, &material, faces};
    const auto use = [&](uint32_t set) {
        if (std::ranges::count(plan.uv_sets, set) == 0 && plan.uv_sets.size() < max_uv_slots)
            plan.uv_sets.push_back(set);
    };
    for (const Texture* texture : textures_of(material)) use(texture->uv_set);
    if (std::ranges::count(material.patterns, PatternSpace::uv, &Pattern::space) > 0) use(0);
    const auto four_more_words = [&] { return std::exchange(plan.layout.stride, plan.layout.stride + 4); };
    // Flat faces need no smooth tangents: shading finds each one's own.
    const Texture* oriented = oriented_texture(material);
    static const Texture along_u;
    const bool is_brushed = material.anisotropy > 0 && mesh.tangents.empty() && has_uv_set(mesh, 0);
    if (!oriented && (is_brushed || (material.measured && material.measured->is_anisotropic())))
        oriented = &along_u, use(0);
    if (oriented && faces && mesh.tangents.empty() && has_uv_set(mesh, oriented->uv_set) &&
        !(mesh.flat && mesh.normals.empty()))
        plan.tangent_source = oriented, plan.tangent_map = glm::mat2(oriented->uv_transform);
    if (plan.tangent_source || ((oriented || material.anisotropy > 0) && !mesh.tangents.empty()))
        plan.layout.tangent = four_more_words();
    if (!mesh.colors.empty()) plan.layout.color = four_more_words();
    if (plan.uv_sets.size() > 1) plan.layout.more_uvs = four_more_words();
    if (plan.uv_sets.size() > 3) four_more_words();
    return plan;
}

}  // namespace halation
