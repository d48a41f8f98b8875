#include "formats/check_limits.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>

#include "core/limits.h"

namespace halation {
namespace {

uint64_t face_count(const Mesh& mesh) {
    return mesh.triangles.size() + mesh.lines.size() + mesh.points.size();
}

uint64_t copy_count(const Node& node) { return std::max<size_t>(node.copies.size(), 1); }

uint64_t depth_of(const std::vector<Node>& nodes) {
    std::vector<uint32_t> depths;
    depths.reserve(nodes.size());
    for (const Node& node : nodes) depths.push_back(node.parent ? depths[*node.parent] + 1 : 1);
    return depths.empty() ? 0 : std::ranges::max(depths);
}

}  // namespace

void check_limits(const Scene& scene, const std::filesystem::path& file) {
    const auto check = [&](uint64_t count, uint64_t limit, std::string_view what) {
        if (count > limit)
            throw FileError(file, fmt::format("has {} {}; the limit is {}", count, what, limit));
    };
    check(scene.nodes.size(), limits::nodes, "nodes");
    check(depth_of(scene.nodes), limits::nesting, "levels of nodes");

    uint64_t vertices = 0;
    uint64_t faces = 0;
    bool only_triangles = true;
    for (const Mesh& mesh : scene.meshes) {
        vertices += mesh.positions.size();
        faces += face_count(mesh);
        only_triangles &= face_count(mesh) == mesh.triangles.size();
    }
    const std::string name = only_triangles ? "triangles" : "triangles, lines and points";
    check(vertices, limits::vertices, "vertices");
    check(faces, limits::triangles, name);

    // These come first, so that the last sum cannot overflow.
    uint64_t instances = 0;
    for (const Node& node : scene.nodes) instances += node.meshes.size() * copy_count(node);
    check(instances, limits::instances, "instances");

    uint64_t instanced = 0;
    for (const Node& node : scene.nodes) {
        for (const uint32_t mesh : node.meshes)
            instanced += face_count(scene.meshes[mesh]) * copy_count(node);
    }
    check(instanced, limits::instanced_triangles, name + ", counting every instance");
}

}  // namespace halation
