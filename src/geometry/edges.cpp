#include "geometry/edges.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "core/parallel.h"
#include "geometry/buckets.h"
#include "geometry/sites.h"

namespace halation {
namespace {

constexpr size_t edge_grain = 4096;

// One face's side of an edge, listed under the edge's lower site.
struct Side {
    uint32_t upper;  // The edge's other site.
    uint32_t apex;   // The site that the face goes on to.
    auto operator<=>(const Side&) const = default;
};

// Safe while other threads raise it too.
void raise_to(uint32_t& shared, uint32_t value) {
    const std::atomic_ref highest(shared);
    for (uint32_t seen = highest; seen < value && !highest.compare_exchange_weak(seen, value);) {
    }
}

struct Edges {
    Sites sites;
    std::vector<uint32_t> vertex_at;  // For each site, the last of its vertices that a face uses.
    Buckets<Side> sides;              // Sorted, so that those of one edge are together.

    // face_at(i) gives a face's vertices.
    template <class FaceAt>
    Edges(const Mesh& mesh, size_t face_count, const FaceAt& face_at)
        : sites(mesh.positions), vertex_at(large_vector<uint32_t>(sites.size())) {
        sides = Buckets<Side>(sites.size(), face_count, [&](size_t begin, size_t end, const auto& put) {
            for (size_t i = begin; i < end; ++i) {
                const auto face = face_at(i);
                if (face.size() < 3) continue;
                uint32_t from = sites.of_vertex[face[face.size() - 2]];
                uint32_t to = sites.of_vertex[face.back()];
                for (const uint32_t vertex : face) {
                    const uint32_t apex = sites.of_vertex[vertex];
                    raise_to(vertex_at[apex], vertex);
                    if (from != to) put(std::min(from, to), Side{std::max(from, to), apex});
                    from = std::exchange(to, apex);
                }
            }
        });
        parallel_ranges(sides.size(), edge_grain, [&](size_t begin, size_t end) {
            for (size_t site = begin; site < end; ++site) std::ranges::sort(sides[site]);
        });
    }

    [[nodiscard]] std::span<const Side> between(uint32_t a, uint32_t b) const {
        return std::ranges::equal_range(sides[std::min(a, b)], std::max(a, b), {}, &Side::upper);
    }
};

Edges edges_of_triangles(const Mesh& mesh) {
    return {mesh, mesh.triangles.size(), [&](size_t i) { return mesh.triangles[i]; }};
}

Edges edges_of_polygons(const Mesh& mesh) {
    std::vector<size_t> firsts(mesh.polygon_sizes.size());
    std::exclusive_scan(mesh.polygon_sizes.begin(), mesh.polygon_sizes.end(), firsts.begin(), size_t{0});
    return {mesh, firsts.size(), [&](size_t i) {
                return std::span(mesh.polygon_vertices).subspan(firsts[i], mesh.polygon_sizes[i]);
            }};
}

// The edges for which wanted(lower site, sides) holds.
template <class Wanted>
std::vector<Line> select_edges(const Edges& edges, const Wanted& wanted) {
    std::vector<std::vector<Line>> parts(edges.sides.size() / edge_grain + 1);
    parallel_ranges(edges.sides.size(), edge_grain, [&](size_t begin, size_t end) {
        std::vector<Line> part;
        for (auto lower = uint32_t(begin); lower < end; ++lower) {
            for (std::span<const Side> rest = edges.sides[lower]; !rest.empty();) {
                const uint32_t upper = rest[0].upper;
                const auto others = std::ranges::find_if(rest, [&](Side s) { return s.upper != upper; });
                if (wanted(lower, std::span(rest.begin(), others)))
                    part.push_back({edges.vertex_at[lower], edges.vertex_at[upper]});
                rest = {others, rest.end()};
            }
        }
        parts[begin / edge_grain] = std::move(part);
    });
    size_t count = 0;
    for (const std::vector<Line>& part : parts) count += part.size();
    std::vector<Line> lines = reserved_vector<Line>(count);
    for (const std::vector<Line>& part : parts) lines.insert(lines.end(), part.begin(), part.end());
    return lines;
}

// The distinct directions in which faces leave an edge, like the pages of a book seen along its spine. Unlike
// normals, they do not depend on winding.
class Pages {
public:
    Pages(const Vec3d& start, const Vec3d& end) : start_(start), spine_(end - start) {}

    // Returns false for a sliver, whose apex is on the spine's line as far as floats can tell.
    bool add(const Vec3d& apex) {
        const Vec3d reach = apex - start_;
        const Vec3d page = cross(spine_, reach);
        const double area2 = dot(page, page);
        const double spine2 = dot(spine_, spine_);
        const double rounding2 = 1e-12 * std::max(dot(start_, start_), dot(apex, apex));
        if (area2 <= spine2 * std::min(rounding2, 1e-6 * std::max(spine2, dot(reach, reach)))) return false;
        // The two copies of a doubled face differ a little if it is bent and they are cut differently.
        constexpr double cos_same = 0.985;
        const Vec3d direction = page * (1 / std::sqrt(area2));
        const auto same = [&](const Vec3d& other) { return dot(other, direction) > cos_same; };
        if (count_ < directions_.size() &&
            std::none_of(directions_.begin(), directions_.begin() + count_, same))
            directions_[count_++] = direction;
        return true;
    }

    [[nodiscard]] size_t count() const { return count_; }
    [[nodiscard]] double cos_bend() const { return -dot(directions_[0], directions_[1]); }

private:
    Vec3d start_, spine_;
    std::array<Vec3d, 3> directions_{};
    size_t count_ = 0;
};

// A sliver stitches a long edge to two short ones, so the faces along all three are neighbours. Returns false
// if they are not all found, as where one sliver leads to another.
bool add_faces_beyond(const Edges& edges, const Triangle& sliver, Pages& pages) {
    constexpr size_t most_sides = 8;
    bool found = true;
    for (const size_t end : {0, 1}) {
        const std::span<const Side> sides = edges.between(sliver[end], sliver[2]);
        if (sides.size() > most_sides) return false;
        for (const Side& side : sides) {
            if (std::ranges::count(sliver, side.apex) == 0)
                found &= pages.add(edges.sites.position(side.apex));
        }
    }
    return found;
}

bool is_sharp(const Edges& edges, uint32_t lower, std::span<const Side> sides, double cos_crease) {
    const uint32_t upper = sides[0].upper;
    Pages pages(edges.sites.position(lower), edges.sites.position(upper));
    bool has_face = false;
    bool all_known = true;
    for (const Side& side : sides) {
        if (pages.add(edges.sites.position(side.apex))) {
            has_face = true;
        } else if (side.apex != lower && side.apex != upper) {
            all_known &= add_faces_beyond(edges, {lower, upper, side.apex}, pages);
        }
    }
    if (!has_face) return false;
    return pages.count() == 1 ? all_known : pages.count() > 2 || pages.cos_bend() < cos_crease;
}

}  // namespace

std::vector<Line> polygon_edges(const Mesh& mesh) {
    return select_edges(mesh.polygon_sizes.empty() ? edges_of_triangles(mesh) : edges_of_polygons(mesh),
                        [](uint32_t, std::span<const Side>) { return true; });
}

std::vector<Line> sharp_edges(const Mesh& mesh, float degrees) {
    const Edges edges = edges_of_triangles(mesh);
    // Rounding must not pick among edges that bend by just that angle, as a regular prism's may.
    const double cos_crease = std::cos(glm::radians(degrees + 0.05));
    return select_edges(edges, [&](uint32_t lower, std::span<const Side> sides) {
        return is_sharp(edges, lower, sides, cos_crease);
    });
}

}  // namespace halation
