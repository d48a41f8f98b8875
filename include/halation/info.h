#pragma once

#include <halation/render.h>

namespace halation {

struct ObjectInfo {
    std::string name;
    int id = 0;
    uint64_t triangles = 0;
    Box3d bounds;
    bool visible = true;  ///< Otherwise the file hides it, and it has no triangles or bounds here.
};

/// Counts include every instance. Bounds are exact, posed, and in the file's coordinates.
struct SceneInfo {
    uint64_t triangles = 0;
    uint64_t lines = 0;
    uint64_t points = 0;
    Box3d bounds;
    std::vector<ObjectInfo> objects;
    std::vector<std::string> groups;      ///< The names of the other nodes that have objects below them.
    std::vector<std::string> attributes;  ///< The names of the custom vertex attributes.
    std::vector<std::string> patterns;    ///< The kinds of pattern that its materials have.
    std::vector<std::string> materials, images, cameras, lights, decals;  ///< Their names, in order.
};

/// Without a moment, at rest. Throws std::invalid_argument for a scene that makes no sense, and Error if its
/// bodies cannot be simulated until then, or if `on_progress` stops that.
[[nodiscard]] SceneInfo info(const Scene& scene, const std::optional<Moment>& moment = {},
                             const OnProgress& on_progress = {});

/// As the `up` option spells it.
[[nodiscard]] std::string name_of(Axis axis);

}  // namespace halation
