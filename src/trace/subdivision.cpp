#include "trace/subdivision.h"

namespace halation {
namespace {

Envelope envelope_of(const Soup& soup) {
    Box3f box;
    for (size_t i = 0; i < soup.triangles.size(); ++i) box.add(box_around(soup.corners(i)));
    if (box.empty()) box.add(Vec3f(0));
    const double margin = 2 * FLT_EPSILON * length(Vec3d(max(-box.min, box.max))) + FLT_MIN;
    return {grown(box, 2 * margin), margin};
}

}  // namespace

Subdivision::Subdivision(const Soup& soup)
    : envelope_(envelope_of(soup)),
      facets_(soup.triangles.size()),
      sources_(soup.sources.begin(), soup.sources.end()) {
    for (size_t i = 0; i < facets_.size(); ++i) facets_[i] = make_facet(soup.corners(i));
}

void Subdivision::closest(const Rays& rays, Query query, Hit* hits) const {
    const auto goal = query == Query::fronts_only ? Goal::closest_front : Goal::closest;
    for (size_t i = 0; i < rays.count; ++i) hits[i] = find(rays.origins[i], rays.directions[i], goal);
}

void Subdivision::blocked(const Rays& rays, uint8_t* blocked) const {
    for (size_t i = 0; i < rays.count; ++i) {
        blocked[i] = find(rays.origins[i], rays.directions[i], Goal::any).instance != Hit::nothing;
    }
}

Subdivision::Leaf Subdivision::add_leaf(std::span<const uint32_t> triangles) {
    const Leaf leaf{uint32_t(list_.size()), uint32_t(triangles.size())};
    list_.insert(list_.end(), triangles.begin(), triangles.end());
    return leaf;
}

Hit Subdivision::find(const Vec4f& origin, const Vec4f& direction, Goal goal) const {
    if (!can_hit(origin, direction)) return {};
    Search search(facets_.data(), origin, direction, goal);
    walk(search);
    const Hit& hit = search.hit();
    if (hit.instance == Hit::nothing) return {};
    const auto [instance, triangle] = sources_[hit.triangle];
    return {instance, triangle, hit.distance, hit.front};
}

}  // namespace halation
