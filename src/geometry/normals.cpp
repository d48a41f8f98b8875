// Corner 3 t + k is vertex k of triangle t. A site's fan is the corners there.
#include "geometry/normals.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/buffer.h"
#include "core/parallel.h"
#include "geometry/buckets.h"
#include "geometry/large_vector.h"
#include "geometry/sites.h"
#include "geometry/vectors.h"

namespace halation {
namespace {

constexpr size_t normal_grain = 4096;

struct Face {
    Vec3f normal{0};   // Zero if the face has no area.
    Vec3f weights{0};  // Each corner's say in its vertex's normal.
};

// Weights are area times angle. Area keeps a large flat face flat beside a fillet's narrow strips; angle
// makes it irrelevant which diagonal cuts a quad. Doubles hold the fourth power of any float length.
Face measure_face(const Vec3d& a, const Vec3d& b, const Vec3d& c) {
    const Vec3d normal = cross(b - a, c - a);
    const double area = length(normal);
    if (area == 0) return {};
    // 1 - cos / (|cos| + sin) follows the angle, in right angles, to within 5 degrees. Like the angle, it
    // sums to 1 over the two parts of a right angle. Here cos and sin both carry the lengths of the corner's
    // edges.
    const Vec3d cosines{dot(b - a, c - a), dot(c - b, a - b), dot(a - c, b - c)};
    const Vec3d angles = 1.0 - cosines / (abs(cosines) + area);
    return {normal * (1 / area), angles * std::min(area, 1e37)};
}

Buffer<Face> measure_faces(std::span<const Vec3f> positions, std::span<const Triangle> triangles) {
    Buffer<Face> faces(triangles.size());
    parallel_ranges(triangles.size(), normal_grain, [&](size_t begin, size_t end) {
        for (size_t t = begin; t < end; ++t) {
            const auto [a, b, c] = triangles[t];
            faces[t] = measure_face(positions[a], positions[b], positions[c]);
        }
    });
    return faces;
}

Buckets<uint32_t> find_fans(const Sites& sites, std::span<const Triangle> triangles) {
    return {sites.size(), triangles.size(), [&](size_t begin, size_t end, const auto& put) {
                auto corner = uint32_t(3 * begin);
                for (const Triangle& triangle : triangles.subspan(begin, end - begin)) {
                    for (const uint32_t vertex : triangle) put(sites.of_vertex[vertex], corner++);
                }
            }};
}

// The vertices that creases add, numbered from 0, and the corners that move to them.
struct Copies {
    std::vector<uint32_t> source_vertices;
    std::vector<Vec3f> normals;
    std::vector<std::pair<uint32_t, uint32_t>> moves;  // A corner, and its copy.
};

// Gives normals to one fan after another.
class FanSmoother {
public:
    FanSmoother(std::span<const Triangle> triangles, std::span<const Face> faces,
                std::span<const uint32_t> sites, float crease_degrees)
        : triangles_(triangles),
          faces_(faces),
          sites_(sites),
          cos_crease_(std::cos(glm::radians(crease_degrees))),
          cos_half_crease_(std::cos(glm::radians(crease_degrees / 2))) {}

    void smooth(std::span<const uint32_t> fan, std::span<Vec3f> normals, Copies& copies) {
        Vec3d sum{0};
        for (const uint32_t corner : fan) sum += weighted_normal(corner);
        const Vec3f mean = direction_or(sum, Vec3f(0));
        // Faces within half the crease angle of their mean can have no crease between them.
        const auto near_mean = [&](uint32_t corner) {
            return dot(face_normal(corner), mean) >= cos_half_crease_;
        };
        if (std::ranges::all_of(fan, near_mean)) {
            for (const uint32_t corner : fan) normals[vertex(corner)] = mean;
            return;
        }
        collect_wedges(fan);
        join_across_smooth_edges();
        average_groups();
        assign_vertices(normals, copies);
    }

private:
    // A corner of a face that has area.
    struct Wedge {
        uint32_t corner;
        uint32_t vertex;
        uint32_t parent;  // In a union-find forest, whose trees are the groups that share a normal.
        Vec3f normal;
        Vec3d group_sum;
    };

    [[nodiscard]] uint32_t vertex(uint32_t corner, uint32_t ahead = 0) const {
        return triangles_[corner / 3][(corner + ahead) % 3];
    }
    [[nodiscard]] Vec3f face_normal(uint32_t corner) const { return faces_[corner / 3].normal; }
    [[nodiscard]] Vec3d weighted_normal(uint32_t corner) const {
        return face_normal(corner) * faces_[corner / 3].weights[int(corner % 3)];
    }

    uint32_t group_of(uint32_t wedge) {
        while (wedges_[wedge].parent != wedge)
            wedge = wedges_[wedge].parent = wedges_[wedges_[wedge].parent].parent;
        return wedge;
    }

    void collect_wedges(std::span<const uint32_t> fan) {
        wedges_.clear();
        for (const uint32_t corner : fan) {
            if (face_normal(corner) == Vec3f(0)) continue;
            wedges_.push_back(
                {corner, vertex(corner), uint32_t(wedges_.size()), face_normal(corner), Vec3d(0)});
        }
    }

    // Two wedges share an edge if one leaves for the site that the other arrives from.
    void join_across_smooth_edges() {
        leaving_.clear();
        for (uint32_t w = 0; w < wedges_.size(); ++w) {
            leaving_.push_back(uint64_t(sites_[vertex(wedges_[w].corner, 1)]) << 32 | w);
        }
        std::ranges::sort(leaving_);
        for (uint32_t w = 0; w < wedges_.size(); ++w) {
            const uint64_t from = sites_[vertex(wedges_[w].corner, 2)];
            auto edge = std::ranges::lower_bound(leaving_, from << 32);
            // A doubled surface has two candidates. The limit keeps a book of countless pages from going
            // quadratic.
            for (int tries = 0; tries < 8 && edge != leaving_.end() && *edge >> 32 == from; ++tries, ++edge) {
                const auto other = uint32_t(*edge);
                if (dot(wedges_[w].normal, wedges_[other].normal) < cos_crease_) continue;
                const uint32_t group = group_of(other);
                wedges_[group_of(w)].parent = group;
            }
        }
    }

    void average_groups() {
        for (uint32_t w = 0; w < wedges_.size(); ++w)
            wedges_[group_of(w)].group_sum += weighted_normal(wedges_[w].corner);
        for (uint32_t w = 0; w < wedges_.size(); ++w) {
            const Vec3f mean = direction_or(wedges_[group_of(w)].group_sum, Vec3f(0));
            // Many gentle edges can add up to a sharp turn, as at a cone's tip, where the mean suits no face.
            if (dot(mean, wedges_[w].normal) >= cos_crease_) wedges_[w].normal = mean;
        }
    }

    // A vertex keeps the first of its normals, and is copied for each of the others.
    void assign_vertices(std::span<Vec3f> normals, Copies& copies) {
        std::ranges::sort(wedges_, {}, [](const Wedge& w) {
            return std::tie(w.vertex, w.normal.x, w.normal.y, w.normal.z);
        });
        for (size_t w = 0; w < wedges_.size(); ++w) {
            const Wedge& wedge = wedges_[w];
            if (w == 0 || wedge.vertex != wedges_[w - 1].vertex) normals[wedge.vertex] = wedge.normal;
            if (wedge.normal == normals[wedge.vertex]) continue;
            if (wedge.normal != wedges_[w - 1].normal) {
                copies.source_vertices.push_back(wedge.vertex);
                copies.normals.push_back(wedge.normal);
            }
            copies.moves.emplace_back(wedge.corner, copies.normals.size() - 1);
        }
    }

    std::span<const Triangle> triangles_;
    std::span<const Face> faces_;
    std::span<const uint32_t> sites_;
    float cos_crease_;
    float cos_half_crease_;
    std::vector<Wedge> wedges_;
    std::vector<uint64_t> leaving_;  // The site that each wedge leaves for, above the wedge's index.
};

void append(const Copies& copies, CreasedNormals& result) {
    const auto first = uint32_t(result.normals.size());
    for (const auto& [corner, copy] : copies.moves) result.triangles[corner / 3][corner % 3] = first + copy;
    result.normals.insert(result.normals.end(), copies.normals.begin(), copies.normals.end());
    result.source_vertices.insert(result.source_vertices.end(), copies.source_vertices.begin(),
                                  copies.source_vertices.end());
}

// The input as it is, with zero normals and room for some copies.
CreasedNormals without_creases(size_t vertex_count, std::span<const Triangle> triangles) {
    CreasedNormals result{reserved_vector<Triangle>(triangles.size()),
                          reserved_vector<uint32_t>(2 * vertex_count),
                          reserved_vector<Vec3f>(2 * vertex_count)};
    result.triangles.assign(triangles.begin(), triangles.end());
    result.normals.resize(vertex_count);
    result.source_vertices.resize(vertex_count);
    std::iota(result.source_vertices.begin(), result.source_vertices.end(), 0U);
    return result;
}

}  // namespace

CreasedNormals creased_normals(std::span<const Vec3f> positions, std::span<const Triangle> triangles,
                               float crease_degrees) {
    Sites sites;
    Buckets<uint32_t> fans;
    Buffer<Face> faces;
    CreasedNormals result;
    parallel_for(3, [&](size_t task) {
        if (task == 0) {
            sites = Sites(positions);
            fans = find_fans(sites, triangles);
        }
        if (task == 1) result = without_creases(positions.size(), triangles);
        if (task == 2) faces = measure_faces(positions, triangles);
    });

    std::vector<Copies> copies(fans.size() / normal_grain + 1);
    parallel_ranges(fans.size(), normal_grain, [&](size_t begin, size_t end) {
        FanSmoother smoother(triangles, faces, sites.of_vertex, crease_degrees);
        for (size_t site = begin; site < end; ++site)
            smoother.smooth(fans[site], result.normals, copies[begin / normal_grain]);
    });
    for (const Copies& some : copies) append(some, result);
    return result;
}

}  // namespace halation
