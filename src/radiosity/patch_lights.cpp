#include "radiosity/patch_lights.h"

#include <algorithm>
#include <cmath>

namespace halation {

void PatchLights::grow() {
    for (size_t i = measurements.size(); i < tree.patches.size(); ++i) {
        const SurfacePatch& patch = tree.patches[i];
        const bool is_root = patch.parent == Cell::none;
        measurements.push_back(is_root ? Measurement() : measurements[patch.parent]);
        irradiance.push_back(is_root ? Vec3f(0) : irradiance[patch.parent]);
        equations.nodes.push_back({patch.parent, patch.area});
        equations.direct.push_back(irradiance.back());
        equations.links.emplace_back();
        if (!is_root) equations.links[patch.parent] = std::vector<PatchLink>();
        const bool is_even = !is_root && brightness_of(irradiance.back()) > 0;
        steps_up_.push_back({patch.parent, is_even ? tree.patches[patch.parent].area : INFINITY});
    }
    equations.leaves = tree.leaves();
}

void PatchLights::find_even_patches() {
    std::vector<Vec2f> ranges(tree.patches.size(), Vec2f(INFINITY, 0));
    for (size_t i = ranges.size(); i-- > 0;) {
        if (tree.patches[i].is_leaf) ranges[i] = Vec2f(brightness_of(irradiance[i]));
        if (const int32_t parent = tree.patches[i].parent; parent != Cell::none)
            ranges[parent] = {std::min(ranges[parent].x, ranges[i].x),
                              std::max(ranges[parent].y, ranges[i].y)};
    }
    for (Step& step : steps_up_) {
        const bool is_even =
            step.parent != Cell::none && ranges[step.parent].y < 2.5f * ranges[step.parent].x;
        step.footprint = is_even ? tree.patches[step.parent].area : INFINITY;
    }
}

int32_t PatchLights::source_of(const Glimpse& glimpse, const Feeler& feeler) const {
    const CellMesh& mesh = tree.mesh;
    const int32_t face = mesh.face_of(glimpse.instance, glimpse.triangle);
    // A step back along the ray, so that rounding cannot put the point beyond a wall.
    const int32_t cell =
        mesh.is_whole(face)
            ? face
            : mesh.cell_at(face, glimpse.position - feeler.direction * (16 * mesh.slack_of(face)));
    int32_t patch = mesh.owners[cell][glimpse.back];
    const float footprint = 12 * feeler.share * glimpse.distance * glimpse.distance;
    while (patch != Cell::none && steps_up_[patch].footprint < footprint) patch = steps_up_[patch].parent;
    return patch;
}

}  // namespace halation
