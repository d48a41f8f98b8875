#include "geometry/simplifier.h"

#include <halation/refine.h>

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/loops.h"
#include "geometry/object.h"
#include "geometry/vectors.h"
#include "geometry/vertices.h"
#include "geometry/weld.h"

namespace halation {
namespace {

// Of vertices that differ only in their normals, the one that suits a face best. A few dozen are choice
// enough.
uint32_t best_facing(const Mesh& mesh, std::span<const uint32_t> vertices, const Vec3f& front) {
    uint32_t best = vertices.front();
    for (size_t i = 1; i < vertices.size() && !mesh.normals.empty(); i += vertices.size() / 64 + 1) {
        if (dot(mesh.normals[vertices[i]], front) > dot(mesh.normals[best], front)) best = vertices[i];
    }
    return best;
}

double collapse(std::vector<Triangle>& triangles, std::span<const Vec3f> all_positions, size_t triangle_count,
                double max_error, unsigned options) {
    const std::span<uint32_t> corners = corners_of(triangles);
    // meshoptimizer spends time on every vertex that it is given, in use or not.
    const std::vector<WeldKey> used =
        weld(corners, triangles.size() / 2, [&](size_t i) { return WeldKey{corners[i]}; });
    std::vector<Vec3f> positions(used.size());
    for (size_t i = 0; i < used.size(); ++i) positions[i] = all_positions[used[i][0]];
    // meshoptimizer measures errors in the object's size.
    const double size = meshopt_simplifyScale(&positions.front().x, positions.size(), sizeof(Vec3f));
    float error = 0;
    const size_t kept = meshopt_simplify(corners.data(), corners.data(), corners.size(), &positions.front().x,
                                         positions.size(), sizeof(Vec3f), 3 * triangle_count,
                                         float(std::min(max_error / size, 1e3)), options, &error);
    triangles.resize(kept / 3);
    for (uint32_t& corner : corners_of(triangles)) corner = used[corner][0];
    return error * size;
}

}  // namespace

Simplifier::Simplifier(std::span<const Mesh> meshes) : meshes_(meshes) {
    constexpr uint32_t unused = UINT32_MAX;
    size_t vertex_count = 0, face_count = 0;
    for (const Mesh& mesh : meshes)
        vertex_count += mesh.positions.size(), face_count += mesh.triangles.size();
    positions_ = reserved_vector<Vec3f>(vertex_count), mesh_of_ = reserved_vector<uint32_t>(vertex_count);
    triangles_ = reserved_vector<Triangle>(face_count);
    auto memberships = reserved_vector<std::pair<uint32_t, uint32_t>>(vertex_count);
    for (uint32_t index = 0; index < meshes.size(); ++index) {
        const Mesh& mesh = meshes[index];
        const std::vector<uint32_t> alike = first_alike(mesh, Normals::ignored);
        std::vector<uint32_t> joined(alike.size(), unused);
        const auto join = [&](uint32_t vertex) {
            uint32_t& place = joined[alike[vertex]];
            if (place == unused) {
                place = uint32_t(positions_.size());
                positions_.push_back(mesh.positions[vertex]), mesh_of_.push_back(index);
            }
            return place;
        };
        for (const auto& [a, b, c] : mesh.triangles) {
            const std::vector<Vec3f>& at = mesh.positions;
            if (at[a] != at[b] && at[b] != at[c] && at[c] != at[a])
                triangles_.push_back({join(a), join(b), join(c)});
        }
        for (uint32_t vertex = 0; vertex < alike.size(); ++vertex) {
            if (joined[alike[vertex]] != unused) memberships.emplace_back(joined[alike[vertex]], vertex);
        }
    }
    members_ = Buckets<uint32_t>(positions_.size(), [&](const auto& put) {
        for (const auto& [joined, vertex] : memberships) put(joined, vertex);
    });
}

double Simplifier::reduce(size_t triangle_count, double max_error) {
    if (triangle_count >= triangles_.size()) return 0;
    return collapse(triangles_, positions_, triangle_count, max_error, 0);
}

double Simplifier::halve(double max_error) {
    constexpr size_t run_length = 1 << 15;
    if (triangles_.size() < 2 * run_length) return reduce(triangles_.size() / 2, max_error);
    std::vector<std::vector<Triangle>> runs((triangles_.size() + run_length - 1) / run_length);
    std::vector<double> errors(runs.size());
    parallel_ranges(triangles_.size(), run_length, [&](size_t begin, size_t end) {
        std::vector<Triangle>& run = runs[begin / run_length];
        std::ranges::copy(std::span(triangles_).subspan(begin, end - begin), std::back_inserter(run));
        errors[begin / run_length] =
            collapse(run, positions_, run.size() / 2, max_error, meshopt_SimplifyLockBorder);
    });
    const size_t before = triangles_.size();
    triangles_.clear();
    for (const std::vector<Triangle>& run : runs) triangles_.insert(triangles_.end(), run.begin(), run.end());
    // Runs of scattered or loose triangles are mostly border.
    return std::ranges::max(errors) +
           (triangles_.size() > before * 5 / 8 ? reduce(before / 2, max_error) : 0);
}

double Simplifier::area() const {
    return sum_over(triangles_.size(),
                    [&](size_t i) { return length(area_vector(positions_, triangles_[i])); });
}

double Simplifier::longest_edge() const {
    float longest = 0;
    for (const Triangle& triangle : triangles_) {
        for (int k = 0; k < 3; ++k)
            longest = std::max(longest, distance(positions_[triangle[k]], positions_[triangle[(k + 1) % 3]]));
    }
    return longest;
}

std::vector<std::vector<Triangle>> Simplifier::triangles() const {
    std::vector<Triangle> own = triangles_;
    for_each_index(own.size(), [&](size_t i) {
        const Mesh& mesh = meshes_[mesh_of_[own[i][0]]];
        const Vec3f front = area_vector(positions_, own[i]);
        for (uint32_t& vertex : own[i]) vertex = best_facing(mesh, members_[vertex], front);
    });
    std::vector<std::vector<Triangle>> of_mesh(meshes_.size());
    for (size_t i = 0; i < own.size(); ++i) of_mesh[mesh_of_[triangles_[i][0]]].push_back(own[i]);
    return of_mesh;
}

std::vector<Mesh> simplify(std::span<const Mesh> meshes, const SimplifyOptions& options) {
    if (!(options.ratio >= 0 && options.ratio <= 1)) throw std::invalid_argument("ratio must be from 0 to 1");
    if (!(options.max_error >= 0)) throw std::invalid_argument("max_error must be at least 0");
    if (options.ratio == 0 && std::isinf(options.max_error))
        throw std::invalid_argument("a ratio of 0 needs a max_error, or nothing would be left");

    std::vector<Mesh> result = copies_to_reshape(meshes);
    Simplifier simplifier(result);
    simplifier.reduce(size_t(std::ceil(options.ratio * double(simplifier.triangle_count()))),
                      options.max_error);
    std::vector<std::vector<Triangle>> triangles = simplifier.triangles();
    for (size_t i = 0; i < result.size(); ++i) {
        result[i].triangles = std::move(triangles[i]);
        result[i].polygon_sizes.clear(), result[i].polygon_vertices.clear();
        drop_unused_vertices(result[i]);
    }
    return result;
}

}  // namespace halation
