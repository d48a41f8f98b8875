#pragma once

// One step of subdivision, for values of any type on the vertices of any polygons.
//  - Catmull and Clark 1978, "Recursively Generated B-Spline Surfaces on Arbitrary Topological Meshes".
//  - Loop 1987, "Smooth Subdivision Surfaces Based on Triangles".
//  - Hoppe and others 1994, "Piecewise Smooth Surface Reconstruction", for borders and creases.
#include <halation/math.h>

#include <array>
#include <span>
#include <vector>

#include "core/loops.h"
#include "geometry/buckets.h"

namespace halation {

struct Faces {
    std::vector<uint32_t> starts{0};  // Of each face in `corners`, and then the end.
    std::vector<uint32_t> corners;    // Vertices.
    std::vector<uint8_t> creased;     // For each corner, whether the edge that leaves it stays sharp.
    size_t vertex_count = 0;

    [[nodiscard]] size_t size() const { return starts.size() - 1; }
    [[nodiscard]] std::span<const uint32_t> operator[](size_t face) const {
        return std::span(corners).subspan(starts[face], starts[face + 1] - starts[face]);
    }
};

enum class Cut : uint8_t { triangles, quads };  // As Loop cuts, or as Catmull and Clark do.

// What a vertex keeps of itself, and what it takes from the means of its neighbours and of its faces'
// centres.
struct VertexMask {
    double neighbours = 0, faces = 0;
    [[nodiscard]] double itself() const { return 1 - neighbours - faces; }
};

// For a vertex with `valence` edges, of which none is sharp.
[[nodiscard]] VertexMask smooth_mask(Cut cut, size_t valence, bool to_limit);

enum class Borders : uint8_t { smooth, fixed };

template <int N, class T>
[[nodiscard]] glm::vec<N, T> scaled(const glm::vec<N, T>& value, double weight) {
    return value * T(weight);
}
[[nodiscard]] inline float scaled(float value, double weight) { return value * float(weight); }

// The finer vertices are the old ones, then one on each edge, and then, for quads, one in each face.
// Values need `+`, `scaled` and a T{} that adds nothing.
class RefinementStep {
public:
    RefinementStep(Faces faces, Cut cut);

    // Each face's parts follow each other, with four times its corners.
    [[nodiscard]] Faces finer_faces() const;

    // As Faces::creased, for the edges whose faces' normals differ by more than `degrees`.
    [[nodiscard]] std::vector<uint8_t> find_creases(std::span<const Vec3f> positions, float degrees) const;

    // The finer vertices' values, if the old vertices stay and the new ones lie halfway.
    template <class T>
    [[nodiscard]] std::vector<T> linear(std::vector<T> values) const {
        const size_t first = values.size();
        values.resize(first + edges_.size());
        for_each_index(edges_.size(), [&](size_t e) { values[first + e] = middle(edges_[e], values); });
        if (cut_ == Cut::quads) append_centres(face_centres(values), values);
        return values;
    }

    // The finer vertices' values, by the scheme's weights.
    template <class T>
    [[nodiscard]] std::vector<T> smooth(const std::vector<T>& values, Borders borders) const {
        const std::vector<T> centres = face_centres(values);
        std::vector<T> finer(values.size() + edges_.size());
        for_each_index(values.size(),
                       [&](size_t v) { finer[v] = moved(v, values, centres, borders, false); });
        // With triangles, this comes to Loop's 3/8 of each end and 1/8 of each opposite corner.
        const double inwards = cut_ == Cut::quads ? 0.5 : 0.75;
        for_each_index(edges_.size(), [&](size_t e) {
            const Edge& edge = edges_[e];
            const double pull = edge.is_sharp() ? 0 : inwards;
            finer[values.size() + e] =
                scaled(middle(edge, values), 1 - pull) + scaled(between_faces(edge, centres), pull);
        });
        if (cut_ == Cut::quads) append_centres(centres, finer);
        return finer;
    }

    // Where endless steps would take these vertices. The faces must have been cut at least once.
    template <class T>
    [[nodiscard]] std::vector<T> limit(const std::vector<T>& values, Borders borders) const {
        const std::vector<T> centres = face_centres(values);
        std::vector<T> result(values.size());
        for_each_index(values.size(),
                       [&](size_t v) { result[v] = moved(v, values, centres, borders, true); });
        return result;
    }

private:
    struct Edge {
        std::array<uint32_t, 2> ends{}, faces{};  // At a border, its one face comes twice.
        uint32_t face_count = 0;
        bool creased = false;

        // Where three faces or more meet, each is treated as ending.
        [[nodiscard]] bool is_border() const { return face_count != 2; }
        [[nodiscard]] bool is_sharp() const { return creased || is_border(); }
    };

    struct Rule {
        VertexMask mask;
        bool along_crease = false;  // Only the sharp edges lead to neighbours.
    };
    [[nodiscard]] Rule rule_at(size_t vertex, Borders borders, bool to_limit) const;

    template <class T>
    static T middle(const Edge& edge, const std::vector<T>& values) {
        return scaled(values[edge.ends[0]] + values[edge.ends[1]], 0.5);
    }

    template <class T>
    static T between_faces(const Edge& edge, const std::vector<T>& centres) {
        return scaled(centres[edge.faces[0]] + centres[edge.faces[1]], 0.5);
    }

    template <class T>
    static void append_centres(const std::vector<T>& centres, std::vector<T>& values) {
        values.insert(values.end(), centres.begin(), centres.end());
    }

    template <class T>
    [[nodiscard]] std::vector<T> face_centres(const std::vector<T>& values) const {
        std::vector<T> centres(faces_.size());
        for_each_index(faces_.size(), [&](size_t face) {
            T sum{};
            for (const uint32_t vertex : faces_[face]) sum = sum + values[vertex];
            centres[face] = scaled(sum, 1.0 / double(faces_[face].size()));
        });
        return centres;
    }

    template <class T>
    [[nodiscard]] T moved(size_t vertex, const std::vector<T>& values, const std::vector<T>& centres,
                          Borders borders, bool to_limit) const {
        const auto [mask, along_crease] = rule_at(vertex, borders, to_limit);
        if (mask.itself() == 1) return values[vertex];
        T neighbours{}, faces{};
        double count = 0;
        for (const uint32_t index : edges_at_[vertex]) {
            const Edge& edge = edges_[index];
            if (along_crease && !edge.is_sharp()) continue;
            neighbours = neighbours + values[edge.ends[edge.ends[0] == vertex ? 1 : 0]];
            faces = faces + between_faces(edge, centres);
            ++count;
        }
        return scaled(values[vertex], mask.itself()) + scaled(neighbours, mask.neighbours / count) +
               scaled(faces, mask.faces / count);
    }

    Faces faces_;
    Cut cut_;
    std::vector<Edge> edges_;
    std::vector<uint32_t> edge_leaving_;  // For each corner.
    Buckets<uint32_t> edges_at_;          // For each vertex.
};

}  // namespace halation
