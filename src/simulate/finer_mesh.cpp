#include "simulate/finer_mesh.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "geometry/object.h"
#include "geometry/vertices.h"

namespace halation::simulate {
namespace {

// Appends a weighted sum of the mesh's vertices.
uint32_t add_blend(Mesh& mesh, std::initializer_list<Influence> parts) {
    const auto blend = [&]<class T>(std::vector<T>& values, size_t stride = 1, size_t component = 0) {
        if (values.empty()) return;
        T sum(0);
        for (const auto& [vertex, weight] : parts) sum += weight * values[vertex * stride + component];
        values.push_back(sum);
    };
    blend(mesh.positions), blend(mesh.normals), blend(mesh.colors), blend(mesh.widths);
    for (std::vector<Vec2f>& uvs : mesh.uv_sets) blend(uvs);
    const uint32_t nearest = std::ranges::max(parts, {}, &Influence::weight).joint;
    for (auto& [name, components, values, discrete] : mesh.attributes) {
        for (int i = 0; i < components; ++i)
            discrete ? values.push_back(values[nearest * components + i]) : blend(values, components, i);
    }
    return mesh.positions.size() - 1;
}

std::optional<std::array<uint32_t, 4>> corners_of_quad(const Mesh& mesh) {
    if (mesh.triangles.size() != 2) return std::nullopt;
    const std::vector<uint32_t> alike = first_alike(mesh, Normals::ignored);
    const Triangle &one = mesh.triangles[0], &other = mesh.triangles[1];
    for (int i = 0; i < 3; ++i) {
        for (int j = 0; j < 3; ++j) {
            if (alike[one[i]] == alike[other[(j + 1) % 3]] && alike[one[(i + 1) % 3]] == alike[other[j]])
                return std::array{one[(i + 2) % 3], one[i], other[(j + 2) % 3], other[j]};
        }
    }
    return std::nullopt;
}

// Turned so that its longest edge comes first.
Triangle from_longest_edge(const Mesh& mesh, Triangle triangle) {
    const auto side = [&](int i) {
        return distance(mesh.positions[triangle[i]], mesh.positions[triangle[(i + 1) % 3]]);
    };
    std::ranges::rotate(triangle, triangle.begin() + std::ranges::max({0, 1, 2}, {}, side));
    return triangle;
}

}  // namespace

std::optional<Mesh> grid_over_quad(const Mesh& mesh, double spacing) {
    const auto corners = corners_of_quad(mesh);
    if (!corners) return std::nullopt;
    const auto [a, b, c, d] = *corners;
    const std::vector<Vec3f>& at = mesh.positions;
    const Vec3f across = (at[b] - at[a] + at[c] - at[d]) / 2.f, along = (at[d] - at[a] + at[c] - at[b]) / 2.f;
    const float taper = length(at[a] - at[b] + at[c] - at[d]), width = length(across), height = length(along);
    if (taper > std::min(width, height) / 2 || std::abs(dot(across, along)) > width * height / 2)
        return std::nullopt;
    if (std::min(width, height) < spacing / 2) return std::nullopt;

    const auto columns = uint32_t(std::lround(width / spacing)),
               rows = uint32_t(std::lround(height / spacing));
    Mesh grid = mesh;
    grid.triangles.clear();
    for (uint32_t row = 0; row <= rows; ++row) {
        for (uint32_t column = 0; column <= columns; ++column) {
            const float u = float(column) / float(columns), v = float(row) / float(rows);
            const uint32_t last =
                add_blend(grid, {{a, (1 - u) * (1 - v)}, {b, u * (1 - v)}, {c, u * v}, {d, (1 - u) * v}});
            if (row == 0 || column == 0) continue;
            std::array cell{last - columns - 2, last - columns - 1, last, last - 1};
            std::ranges::rotate(cell, cell.begin() + (row + column) % 2);
            grid.triangles.push_back({cell[0], cell[1], cell[2]});
            grid.triangles.push_back({cell[0], cell[2], cell[3]});
        }
    }
    drop_unused_vertices(grid);
    return grid;
}

void halve_long_edges(Mesh& mesh, double longest) {
    std::unordered_map<uint64_t, uint32_t> middles;
    const auto is_short = [&](uint32_t a, uint32_t b) {
        return distance(mesh.positions[a], mesh.positions[b]) <= longest;
    };
    const auto middle_of = [&](uint32_t a, uint32_t b) {
        const auto [middle, is_new] = middles.try_emplace(uint64_t{std::min(a, b)} << 32 | std::max(a, b));
        if (is_new) middle->second = add_blend(mesh, {{a, 0.5}, {b, 0.5}});
        return middle->second;
    };
    const auto add_triangle = [&](const Triangle& triangle, const auto& add) -> void {
        const auto [a, b, c] = from_longest_edge(mesh, triangle);
        if (is_short(a, b)) return mesh.triangles.push_back(triangle);
        const uint32_t middle = middle_of(a, b);
        add(Triangle{a, middle, c}, add), add(Triangle{middle, b, c}, add);
    };
    const auto add_line = [&](uint32_t a, uint32_t b, const auto& add) -> void {
        if (is_short(a, b)) return mesh.lines.push_back({a, b});
        const uint32_t middle = middle_of(a, b);
        add(a, middle, add), add(middle, b, add);
    };
    for (const Triangle& triangle : std::exchange(mesh.triangles, {})) add_triangle(triangle, add_triangle);
    for (const auto& [a, b] : std::exchange(mesh.lines, {})) add_line(a, b, add_line);
    mesh.polygon_sizes.clear(), mesh.polygon_vertices.clear();
}

// However thin a triangle is, halving its length makes three of it.
double cost_of_halving(const Mesh& mesh, double longest) {
    double cost = 0;
    for (const Triangle& triangle : mesh.triangles) {
        const auto [a, b, c] = from_longest_edge(mesh, triangle);
        const double parts = distance(mesh.positions[a], mesh.positions[b]) / longest;
        if (parts > 1) cost += std::pow(parts, std::log2(3));
    }
    return cost;
}

}  // namespace halation::simulate
