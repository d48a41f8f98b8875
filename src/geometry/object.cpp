#include "geometry/object.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "geometry/normals.h"
#include "geometry/sites.h"
#include "geometry/vertices.h"

namespace halation {
namespace {

bool are_alike(const Mesh& mesh, uint32_t a, uint32_t b, Normals normals) {
    const auto same = [&](const auto& values) {
        const size_t each = values.size() / mesh.positions.size();
        return std::ranges::equal(std::as_bytes(std::span(values).subspan(a * each, each)),
                                  std::as_bytes(std::span(values).subspan(b * each, each)));
    };
    const auto same_shape = [&](const auto& shape) {
        return same(shape.colors) && std::ranges::all_of(shape.uv_sets, same) &&
               (normals == Normals::ignored || (same(shape.normals) && same(shape.tangents)));
    };
    return same_shape(mesh) && same(mesh.influences) && same(mesh.widths) &&
           std::ranges::all_of(mesh.attributes, same, &Attribute::values) &&
           std::ranges::all_of(mesh.morph_targets, [&](const MorphTarget& target) {
               return same(target.positions) && same_shape(target);
           });
}

// Each polygon takes the vertices that its own triangles now have.
void follow_triangles(std::span<const Triangle> before, Mesh& mesh) {
    if (mesh.polygon_vertices.size() != before.size() + 2 * mesh.polygon_sizes.size()) return;
    std::vector<uint32_t> renamed(mesh.positions.size());
    std::iota(renamed.begin(), renamed.end(), 0U);
    size_t triangle = 0, corner = 0;
    for (const uint32_t size : mesh.polygon_sizes) {
        for (uint32_t i = 2; i < size && triangle < before.size(); ++i, ++triangle) {
            for (int k = 0; k < 3; ++k) renamed[before[triangle][k]] = mesh.triangles[triangle][k];
        }
        for (uint32_t& vertex : std::span(mesh.polygon_vertices).subspan(corner, size))
            vertex = renamed[vertex];
        corner += size;
    }
}

// `triangles` are this mesh's share of the creased ones, and its vertices start at `first` among all.
void take_normals(const CreasedNormals& creased, std::span<const Triangle> triangles, uint32_t first,
                  Mesh& mesh) {
    const size_t count = mesh.positions.size();
    std::vector<uint32_t> copies;  // Those that this mesh uses.
    std::vector<Triangle> own(triangles.begin(), triangles.end());
    for (const uint32_t vertex : corners_of(own)) {
        if (creased.source_vertices[vertex] != vertex) copies.push_back(vertex);
    }
    std::ranges::sort(copies);
    copies.erase(std::ranges::unique(copies).begin(), copies.end());
    for (uint32_t& vertex : corners_of(own)) {
        const bool is_copy = vertex - first >= count;
        vertex =
            is_copy ? count + (std::ranges::lower_bound(copies, vertex) - copies.begin()) : vertex - first;
    }

    mesh.flat = false;
    mesh.tangents.clear();
    mesh.normals.assign(creased.normals.begin() + first, creased.normals.begin() + first + ptrdiff_t(count));
    if (copies.empty()) return;
    std::vector<uint32_t> chosen(count);
    std::iota(chosen.begin(), chosen.end(), 0U);
    for (const uint32_t copy : copies) chosen.push_back(creased.source_vertices[copy] - first);
    choose_vertices(mesh, chosen);
    for (size_t i = 0; i < copies.size(); ++i) mesh.normals[count + i] = creased.normals[copies[i]];
    follow_triangles(std::exchange(mesh.triangles, std::move(own)), mesh);
}

// A morph target turns each normal as far as it turns the smooth one there.
void renew_morph_normals(std::span<Mesh> meshes, const Joined& joined) {
    size_t targets = 0;
    for (const Mesh& mesh : meshes) targets = std::max(targets, mesh.morph_targets.size());
    if (targets == 0) return;
    const std::vector<Vec3f> at_rest = creased_normals(joined.positions, joined.triangles, 180).normals;
    for (size_t target = 0; target < targets; ++target) {
        const auto for_each_mesh = [&](const auto& visit) {
            for (size_t i = 0; i < meshes.size(); ++i) {
                if (target < meshes[i].morph_targets.size() && !meshes[i].triangles.empty())
                    visit(meshes[i].morph_targets[target], joined.first_vertex[i]);
            }
        };
        std::vector<Vec3f> positions = joined.positions;
        for_each_mesh([&](const MorphTarget& morph, size_t first) {
            for (size_t v = 0; v < morph.positions.size(); ++v) positions[first + v] += morph.positions[v];
        });
        const std::vector<Vec3f> turned = creased_normals(positions, joined.triangles, 180).normals;
        for_each_mesh([&](MorphTarget& morph, size_t first) {
            morph.tangents.clear();
            morph.normals.resize(morph.positions.size());
            for (size_t v = 0; v < morph.normals.size(); ++v)
                morph.normals[v] = turned[first + v] - at_rest[first + v];
        });
    }
}

}  // namespace

std::vector<Mesh> copies_to_reshape(std::span<const Mesh> meshes) {
    std::vector<Mesh> copies(meshes.begin(), meshes.end());
    for (Mesh& mesh : copies) {
        const Vec3d shift = mesh.origin - meshes.front().origin;
        for (Vec3f& position : mesh.positions) position = Vec3d(position) + shift;
        mesh.origin = meshes.front().origin;
        mesh.field.reset();
    }
    return copies;
}

Joined::Joined(std::span<const Mesh> meshes) : first_vertex{0} {
    for (const Mesh& mesh : meshes) {
        const uint32_t first = first_vertex.back();
        const size_t earlier = triangles.size();
        positions.insert(positions.end(), mesh.positions.begin(), mesh.positions.end());
        triangles.insert(triangles.end(), mesh.triangles.begin(), mesh.triangles.end());
        for (uint32_t& vertex : corners_of(std::span(triangles).subspan(earlier))) vertex += first;
        first_vertex.push_back(uint32_t(positions.size()));
    }
}

std::vector<uint32_t> first_alike(const Mesh& mesh, Normals normals) {
    // Each site keeps a list of its distinct vertices, newest first. A pole may have thousands, so only the
    // front of the list is searched.
    constexpr uint32_t none = UINT32_MAX;
    constexpr int most_tries = 16;
    const Sites sites(mesh.positions);
    std::vector<uint32_t> alike(mesh.positions.size()), newest(sites.size(), none), older(alike.size());
    for (uint32_t vertex = 0; vertex < alike.size(); ++vertex) {
        uint32_t& front = newest[sites.of_vertex[vertex]];
        alike[vertex] = vertex;
        for (uint32_t other = front, tries = 0; other != none && tries < most_tries;
             other = older[other], ++tries) {
            if (are_alike(mesh, vertex, other, normals)) alike[vertex] = other;
        }
        if (alike[vertex] == vertex) older[vertex] = std::exchange(front, vertex);
    }
    return alike;
}

void renew_normals(std::span<Mesh> meshes, float crease_degrees) {
    const Joined joined(meshes);
    renew_morph_normals(meshes, joined);
    const CreasedNormals creased = creased_normals(joined.positions, joined.triangles, crease_degrees);
    for (size_t i = 0, first = 0; i < meshes.size(); first += meshes[i++].triangles.size()) {
        const std::span own = std::span(creased.triangles).subspan(first, meshes[i].triangles.size());
        if (!own.empty()) take_normals(creased, own, joined.first_vertex[i], meshes[i]);
    }
}

}  // namespace halation
