#include "radiosity/near_links.h"

#include <algorithm>

#include "radiosity/form_factor.h"

namespace halation {
namespace {

constexpr float large_form_factor = 0.1f;

bool is_plain(const SurfacePatch& patch) { return patch.member_count <= 2 && patch.bend() < 2e-3f; }

std::array<Vec3d, 3> triangle_of(const Cell& cell, bool back) {
    return {cell.corners[0], cell.corners[back ? 2 : 1], cell.corners[back ? 1 : 2]};
}

double unoccluded_form_factor(const PatchTree& tree, const SurfacePatch& from, const SurfacePatch& to) {
    double sum = 0;
    for (const int32_t a : tree.members_of(from)) {
        for (const int32_t b : tree.members_of(to))
            sum += exchange_area(triangle_of(tree.mesh.cells[a], from.back),
                                 triangle_of(tree.mesh.cells[b], to.back));
    }
    return sum / from.area;
}

// The share of the rays that would have met the source, but for something else.
float hidden_share(const PatchTree& tree, const SurfacePatch& source, const PatchRays& own,
                   std::span<const uint32_t> glimpses) {
    float hidden = 0;
    for (const int32_t member : tree.members_of(source)) {
        const Cell& cell = tree.mesh.cells[member];
        const Vec3f normal = tree.mesh.faces[cell.face].normal;
        for (const uint32_t index : glimpses) {
            const Glimpse& glimpse = own.rays.glimpses[index];
            const Feeler& feeler = own.rays.feelers[glimpse.feeler];
            const float further =
                dot(cell.corners[0] - glimpse.position, normal) / dot(feeler.direction, normal);
            const bool is_source = tree.mesh.face_of(glimpse.instance, glimpse.triangle) == cell.face;
            if (!glimpse.first || is_source || !(further > 1e-3f * glimpse.distance)) continue;
            const Vec3f point = glimpse.position + feeler.direction * further;
            const auto is_inside = [&](int edge) {
                return dot(cross(normal, cell.edge(edge)), point - cell.corners[edge]) > 0;
            };
            if (is_inside(0) && is_inside(1) && is_inside(2)) hidden += feeler.share;
        }
    }
    return hidden / float(own.fan_count);
}

}  // namespace

void use_closed_forms(const PatchTree& tree, int32_t patch, const PatchRays& own,
                      std::span<const uint32_t> glimpses, std::span<FoundLink> links) {
    const SurfacePatch& receiver = tree.patches[patch];
    const auto is_flat = [](const Fan& fan) { return dot(fan.from.normal, fan.from.face_normal) > 0.9999f; };
    if (!is_plain(receiver) ||
        !std::ranges::all_of(std::span(own.rays.fans).subspan(own.first_fan, own.fan_count), is_flat))
        return;
    // With few rays, a link may be large by chance.
    const float least = std::max(large_form_factor, 12 / float(own.fan_count * own.rays.rays));
    std::vector<std::pair<FoundLink*, float>> exact;
    float by_rays = 0, by_formula = 0;
    for (FoundLink& found : links) {
        const SurfacePatch& source = tree.patches[found.link.source];
        if (found.form_factor < least || !is_plain(source)) continue;
        const float in_sight =
            found.form_factor / (found.form_factor + hidden_share(tree, source, own, glimpses));
        exact.emplace_back(&found, float(unoccluded_form_factor(tree, receiver, source)) * in_sight);
        by_rays += found.form_factor, by_formula += exact.back().second;
    }
    // They differ by more if glass or a smooth normal has misled the count.
    if (exact.empty() || std::abs(by_formula - by_rays) > 1e-3f + 0.3f * (1 - by_rays)) return;
    const float rest = by_rays < 0.99f ? (1 - by_formula) / (1 - by_rays) : 1;
    for (FoundLink& found : links) found.link.share *= rest;
    for (const auto& [found, form_factor] : exact)
        found->link.share *= form_factor / (found->form_factor * rest);
}

}  // namespace halation
