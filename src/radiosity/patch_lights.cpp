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
        const bool is_even = step.to != Cell::none && ranges[step.to].y < 2.5f * ranges[step.to].x;
        step.footprint = is_even ? tree.patches[step.to].area : INFINITY;
    }
    find_shortcuts();
}

// Going down to a cell and up again from its patch would miss the cache at every step of a large solution.
void PatchLights::find_shortcuts() {
    const CellMesh& mesh = tree.mesh;
    const auto joined = [&](Step a, Step b) {
        while (a.to != b.to && std::max(a.footprint, b.footprint) < INFINITY) {
            Step& later = a.to > b.to ? a : b;
            later = steps_up_[later.to];
        }
        return Step{a.to, std::max(a.footprint, b.footprint)};
    };
    shortcuts_.resize(mesh.cells.size());
    for (auto cell = int32_t(shortcuts_.size()); cell-- > 0;) {
        const int32_t halves = mesh.forks[cell].halves;
        for (int side = 0; side < 2; ++side) {
            const int32_t owner = mesh.owners[cell][side];
            shortcuts_[cell][side] =
                halves != 0 ? joined(shortcuts_[halves][side], shortcuts_[halves + 1][side])
                            : Step{owner, owner == Cell::none ? INFINITY : tree.patches[owner].area};
        }
    }
}

int32_t PatchLights::source_of(const Glimpse& glimpse, const Feeler& feeler) const {
    const CellMesh& mesh = tree.mesh;
    const int32_t face = mesh.face_of(glimpse.instance, glimpse.triangle);
    const float footprint = 12 * feeler.share * glimpse.distance * glimpse.distance;
    const auto has_shortcut = [&](int32_t cell) {
        return size_t(cell) < shortcuts_.size() && shortcuts_[cell][glimpse.back].footprint < footprint;
    };
    int32_t cell = face;
    if (!mesh.is_whole(face)) {
        // A step back along the ray, so that rounding cannot put the point beyond a wall.
        const Vec2f point =
            mesh.weights_at(face, glimpse.position - feeler.direction * (16 * mesh.slack_of(face)));
        while (!mesh.is_whole(cell) && !has_shortcut(cell)) cell = mesh.forks[cell].half_at(point);
    }
    int32_t patch = mesh.is_whole(cell) ? mesh.owners[cell][glimpse.back] : shortcuts_[cell][glimpse.back].to;
    while (patch != Cell::none && steps_up_[patch].footprint < footprint) patch = steps_up_[patch].to;
    return patch;
}

}  // namespace halation
