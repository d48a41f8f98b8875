#include "geometry/refinement.h"

#include <cmath>
#include <numbers>

#include "geometry/weld.h"

namespace halation {

VertexMask smooth_mask(Cut cut, size_t valence, bool to_limit) {
    const auto n = double(valence);
    if (cut == Cut::quads) return to_limit ? VertexMask{2 / (n + 5), 4 / (n + 5)} : VertexMask{1 / n, 1 / n};
    const double eigenvalue = 3.0 / 8 + std::cos(2 * std::numbers::pi / n) / 4;
    const double neighbours = 5.0 / 8 - eigenvalue * eigenvalue;
    return {to_limit ? neighbours / (3.0 / 8 + neighbours) : neighbours};
}

RefinementStep::RefinementStep(Faces faces, Cut cut)
    : faces_(std::move(faces)), cut_(cut), edge_leaving_(faces_.corners.size()) {
    const std::vector<uint32_t>& corners = faces_.corners;
    std::vector<uint32_t> next(corners.size());
    for_each_index(faces_.size(), [&](size_t face) {
        std::ranges::rotate_copy(faces_[face], faces_[face].begin() + 1, &next[faces_.starts[face]]);
    });
    const std::vector<WeldKey> keys = weld(edge_leaving_, corners.size() / 2, [&](size_t corner) {
        return WeldKey{std::min(corners[corner], next[corner]), std::max(corners[corner], next[corner]), 0};
    });

    edges_.resize(keys.size());
    for (uint32_t face = 0; face < faces_.size(); ++face) {
        for (size_t corner = faces_.starts[face]; corner < faces_.starts[face + 1]; ++corner) {
            Edge& edge = edges_[edge_leaving_[corner]];
            if (edge.face_count++ == 0) edge.ends = {corners[corner], next[corner]}, edge.faces[0] = face;
            edge.faces[1] = face;
            edge.creased = faces_.creased[corner] != 0;
        }
    }
    edges_at_ = Buckets<uint32_t>(faces_.vertex_count, [&](const auto& put) {
        for (uint32_t edge = 0; edge < keys.size(); ++edge)
            put(keys[edge][0], edge), put(keys[edge][1], edge);
    });
}

Faces RefinementStep::finer_faces() const {
    const auto first_on_edge = uint32_t(faces_.vertex_count),
               first_in_face = uint32_t(first_on_edge + edges_.size());
    const uint32_t sides = cut_ == Cut::quads ? 4 : 3;
    const size_t count = 4 * faces_.corners.size();
    Faces finer{large_vector<uint32_t>(count / sides + 1), large_vector<uint32_t>(count),
                large_vector<uint8_t>(count), first_in_face + (cut_ == Cut::quads ? faces_.size() : 0)};
    for_each_index(finer.starts.size(), [&](size_t face) { finer.starts[face] = uint32_t(face * sides); });
    for_each_index(faces_.size(), [&](size_t face) {
        const size_t begin = faces_.starts[face], end = faces_.starts[face + 1];
        size_t out = 4 * begin;
        const auto put = [&](size_t vertex, uint8_t creased = 0) {
            finer.creased[out] = creased;
            finer.corners[out++] = uint32_t(vertex);
        };
        // Each corner is cut off. What that leaves of a triangle is a fourth one.
        for (size_t corner = begin, before = end - 1; corner < end; before = corner++) {
            put(faces_.corners[corner], faces_.creased[corner]);
            put(first_on_edge + edge_leaving_[corner]);
            if (cut_ == Cut::quads) put(first_in_face + face);
            put(first_on_edge + edge_leaving_[before], faces_.creased[before]);
        }
        if (cut_ == Cut::quads) return;
        for (size_t corner = begin; corner < end; ++corner) put(first_on_edge + edge_leaving_[corner]);
    });
    return finer;
}

std::vector<uint8_t> RefinementStep::find_creases(std::span<const Vec3f> positions, float degrees) const {
    std::vector<Vec3d> normals(faces_.size());
    for_each_index(faces_.size(), [&](size_t face) {
        const auto spoke = [&](size_t corner) {
            return Vec3d(positions[faces_[face][corner]]) - Vec3d(positions[faces_[face][0]]);
        };
        for (size_t corner = 2; corner < faces_[face].size(); ++corner)
            normals[face] += cross(spoke(corner - 1), spoke(corner));
    });
    const double cosine = std::cos(glm::radians(double(degrees))) - 1e-9;
    std::vector<uint8_t> creased(edge_leaving_.size());
    for_each_index(creased.size(), [&](size_t corner) {
        const auto [a, b] = edges_[edge_leaving_[corner]].faces;
        creased[corner] = dot(normals[a], normals[b]) < cosine * length(normals[a]) * length(normals[b]);
    });
    return creased;
}

RefinementStep::Rule RefinementStep::rule_at(size_t vertex, Borders borders, bool to_limit) const {
    const size_t valence = edges_at_[vertex].size();
    size_t sharp = 0;
    for (const uint32_t edge : edges_at_[vertex]) {
        if (borders == Borders::fixed && edges_[edge].is_border()) return {};
        sharp += edges_[edge].is_sharp() ? 1 : 0;
    }
    const bool is_corner = sharp > 2 || sharp == valence || valence < 2;
    if (is_corner) return {};
    if (sharp == 2) return {{to_limit ? 1.0 / 3 : 1.0 / 4}, true};  // A cubic B-spline.
    return {smooth_mask(cut_, valence, to_limit)};
}

}  // namespace halation
