#include "geometry/atlas/seams.h"

#include <algorithm>
#include <numeric>

#include "geometry/vertices.h"
#include "geometry/weld.h"

namespace halation::atlas {
namespace {

// Renumbers the triangles' corners, and returns each vertex's source. A vertex keeps its index in the first
// chart that uses it, so lines and points need no change.
std::vector<uint32_t> copy_shared_vertices(std::span<Triangle> triangles, std::span<const uint32_t> charts,
                                           size_t vertex_count) {
    const std::span<uint32_t> corners = corners_of(triangles);
    std::vector<uint32_t> home(vertex_count);
    for (size_t i = corners.size(); i-- > 0;) home[corners[i]] = charts[i / 3];
    std::vector<size_t> abroad;
    for (size_t i = 0; i < corners.size(); ++i) {
        if (home[corners[i]] != charts[i / 3]) abroad.push_back(i);
    }
    std::vector<uint32_t> copies(abroad.size()), sources(vertex_count);
    std::iota(sources.begin(), sources.end(), 0);
    const auto key_of = [&](size_t i) { return WeldKey{corners[abroad[i]], charts[abroad[i] / 3], 0}; };
    for (const WeldKey& key : weld(copies, copies.size() / 2, key_of)) sources.push_back(key[0]);
    for (size_t i = 0; i < abroad.size(); ++i) corners[abroad[i]] = uint32_t(vertex_count) + copies[i];
    return sources;
}

void carry_polygons(const Mesh& from, UnwrappedMesh& unwrapped) {
    Mesh& to = unwrapped.mesh;
    const std::vector<uint32_t> polygons = polygons_of_triangles(from);
    std::vector<size_t> starts(from.polygon_sizes.size());
    std::exclusive_scan(from.polygon_sizes.begin(), from.polygon_sizes.end(), starts.begin(), size_t{0});
    std::vector<uint32_t> copy(from.positions.size());
    const auto add = [&](std::span<const uint32_t> vertices) {
        to.polygon_sizes.push_back(uint32_t(vertices.size()));
        for (const uint32_t vertex : vertices) to.polygon_vertices.push_back(copy[vertex]);
    };
    for (size_t first = 0, end = 0; first < polygons.size(); first = end) {
        const uint32_t polygon = polygons[first];
        bool is_cut = false;
        for (; end < polygons.size() && polygons[end] == polygon; ++end)
            is_cut |= unwrapped.charts[end] != unwrapped.charts[first];
        const bool is_whole =
            !is_cut && polygon < starts.size() && from.polygon_sizes[polygon] == end - first + 2;
        for (size_t t = first; t < end; ++t) {
            for (int k = 0; k < 3; ++k) copy[from.triangles[t][k]] = to.triangles[t][k];
            if (!is_whole) add(from.triangles[t]);
        }
        if (is_whole) add(std::span(from.polygon_vertices).subspan(starts[polygon], end - first + 2));
    }
    if (to.polygon_sizes.size() < to.triangles.size()) return;
    to.polygon_sizes.clear();
    to.polygon_vertices.clear();
}

}  // namespace

std::vector<uint32_t> polygons_of_triangles(const Mesh& mesh) {
    std::vector<uint32_t> polygons;
    polygons.reserve(mesh.triangles.size());
    std::vector<uint32_t> last_user(mesh.polygon_sizes.empty() ? 0 : mesh.positions.size(), UINT32_MAX);
    std::span rest(mesh.polygon_vertices);
    uint32_t polygon = 0;
    for (const uint32_t size : mesh.polygon_sizes) {
        for (const uint32_t vertex : rest.first(size)) last_user[vertex] = polygon;
        rest = rest.subspan(size);
        // A polygon that repeats a vertex may have made fewer triangles than usual.
        const auto is_own = [&](uint32_t vertex) { return last_user[vertex] == polygon; };
        for (uint32_t i = 2; i < size && polygons.size() < mesh.triangles.size(); ++i) {
            if (std::ranges::all_of(mesh.triangles[polygons.size()], is_own)) polygons.push_back(polygon);
        }
        ++polygon;
    }
    while (polygons.size() < mesh.triangles.size()) polygons.push_back(polygon++);
    return polygons;
}

UnwrappedMesh cut_seams(const Mesh& mesh, std::vector<uint32_t> charts,
                        std::span<const std::array<Vec2f, 3>> uvs, size_t uv_set) {
    Mesh faces{.triangles = mesh.triangles,
               .lines = mesh.lines,
               .points = mesh.points,
               .flat = mesh.flat,
               .material = mesh.material};
    std::vector<uint32_t> sources = copy_shared_vertices(faces.triangles, charts, mesh.positions.size());
    UnwrappedMesh result{with_vertices(std::move(faces), mesh, sources), std::move(sources),
                         std::move(charts)};
    if (!mesh.polygon_sizes.empty()) carry_polygons(mesh, result);

    Mesh& cut = result.mesh;
    cut.uv_sets.resize(std::max(cut.uv_sets.size(), uv_set + 1));
    cut.uv_sets[uv_set].assign(cut.positions.size(), Vec2f(0));
    for (size_t t = 0; t < uvs.size(); ++t) {
        for (int k = 0; k < 3; ++k) cut.uv_sets[uv_set][cut.triangles[t][k]] = uvs[t][k];
    }
    for (size_t set = 0; set < uv_set; ++set) {
        if (cut.uv_sets[set].empty()) cut.uv_sets[set] = cut.uv_sets[uv_set];
    }
    for (MorphTarget& target : cut.morph_targets) {
        if (uv_set < target.uv_sets.size()) target.uv_sets[uv_set].clear();
    }
    return result;
}

}  // namespace halation::atlas
