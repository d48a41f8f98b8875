#include "simulate/cloth/net.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/parallel.h"
#include "core/sorting.h"
#include "geometry/buckets.h"
#include "geometry/vertices.h"
#include "simulate/finer_mesh.h"

namespace halation::simulate::cloth {
namespace {

constexpr int usual_resolution = 64;
constexpr size_t most_points_kept = 70'000;  // Of an even mesh, if no resolution is asked for.

std::vector<Mesh> faces_of(const Matter& body) {
    std::vector<Mesh> meshes = body.meshes();
    std::erase_if(meshes, [](const Mesh& mesh) { return mesh.triangles.empty(); });
    for (Mesh& mesh : meshes) {
        mesh.lines.clear(), mesh.points.clear(), mesh.polygon_sizes.clear(), mesh.polygon_vertices.clear();
        mesh.flat = false;
        drop_unused_vertices(mesh);
    }
    return meshes;
}

// A model of very many long slivers is left coarser than asked.
void refine(std::span<Mesh> meshes, double longest, double most_triangles) {
    const auto add_cost = [&](double sum, const Mesh& mesh) { return sum + cost_of_halving(mesh, longest); };
    while (std::accumulate(meshes.begin(), meshes.end(), 0.0, add_cost) > most_triangles) longest *= 1.25;
    for (Mesh& mesh : meshes) halve_long_edges(mesh, longest);
}

// The shortest edge sets the cost of a simulation, and the longest its coarseness.
bool is_even(const Surface& surface) {
    float lowest = INFINITY, longest = 0;
    for (const Triangle& triangle : surface.triangles) {
        const auto& [a, b, c] = triangle;
        const std::vector<Vec3f>& at = surface.points;
        const float base = std::max({distance(at[a], at[b]), distance(at[b], at[c]), distance(at[c], at[a])});
        longest = std::max(longest, base), lowest = std::min(lowest, 2 * area_of(at, triangle) / base);
    }
    return lowest > longest / 6;
}

// Points at least `apart` from each other, and no further from any other. Pins, corners and borders go first.
std::vector<uint32_t> spread_points(const Surface& surface, std::span<const Held> held, float apart) {
    std::vector<float> angles(surface.points.size());
    for (const Triangle& triangle : surface.triangles) {
        for (int i = 0; i < 3; ++i) angles[triangle[i]] += angle_at(surface.points, triangle, i);
    }
    for (const Held& pin : held) angles[pin.point] -= 100;
    std::vector<uint32_t> order(angles.size()), chosen;
    std::iota(order.begin(), order.end(), 0);
    sort_stably(order, [&](uint32_t i) { return std::lround(angles[i]); });
    const BoxTree tree = BoxTree::over(surface.points);
    std::vector<bool> is_covered(order.size());
    for (const uint32_t i : order) {
        if (is_covered[i]) continue;
        chosen.push_back(i);
        const Vec3f& center = surface.points[i];
        tree.search(
            center, [&](const Box3f& box) { return squared_distance(box, center) <= apart * apart; },
            [&](uint32_t j) {
                is_covered[j] = is_covered[j] || distance(surface.points[j], center) <= apart;
            });
    }
    return chosen;
}

// As the leaves of a k-d tree, whose left halves hold a power of two.
void sort_by_place(std::span<uint32_t> chosen, std::span<const Vec3f> points) {
    if (chosen.size() <= 1) return;
    Box3f box;
    for (const uint32_t i : chosen) box.add(points[i]);
    const Vec3f size = box.size();
    const int axis = std::ranges::max({0, 1, 2}, {}, [&](int i) { return size[i]; });
    const size_t half = std::bit_floor(chosen.size() - 1);
    std::ranges::nth_element(chosen, chosen.begin() + ptrdiff_t(half), {},
                             [&](uint32_t i) { return std::pair(points[i][axis], i); });
    sort_by_place(chosen.first(half), points), sort_by_place(chosen.subspan(half), points);
}

std::vector<uint32_t> nearest_among(std::span<const Vec3f> sites, std::span<const Vec3f> points) {
    const BoxTree tree = BoxTree::over(sites);
    std::vector<uint32_t> nearest(points.size());
    parallel_ranges(points.size(), 4096, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            float best = INFINITY;
            tree.search(
                points[i], [&](const Box3f& box) { return squared_distance(box, points[i]) < best; },
                [&](uint32_t site) {
                    const float far = squared_distance({sites[site], sites[site]}, points[i]);
                    if (far < best) best = far, nearest[i] = site;
                });
        }
    });
    return nearest;
}

// Each of the surface's points merges into its owner (Rossignac and Borrel's vertex clustering).
void connect(const Surface& surface, std::span<const uint32_t> owners, Net& net) {
    for (const auto& [a, b, c] : surface.triangles) {
        const Triangle merged{owners[a], owners[b], owners[c]};
        int sides = 0;
        for (int side = 0; side < 3; ++side) {
            if (const Line edge = edge_of(merged, side); edge[0] != edge[1])
                net.edges.push_back(edge), ++sides;
        }
        if (sides == 3) net.triangles.push_back(merged);
    }
    const auto drop_repeats = [](auto& items, const auto& key) {
        std::ranges::sort(items, {}, key);
        items.erase(std::ranges::unique(items, {}, key).begin(), items.end());
    };
    drop_repeats(net.edges, [](const Line& edge) { return uint64_t{edge[0]} << 32 | edge[1]; });
    drop_repeats(net.triangles, [](const Triangle& corners) {
        const auto [low, high] = std::ranges::minmax(corners);
        return std::pair(uint64_t{low} << 32 | high, corners[0] ^ corners[1] ^ corners[2]);
    });
}

// Each point and its neighbours.
Buckets<uint32_t> rings_of(const Net& net) {
    return {net.points.size(), [&](const auto& put) {
                for (uint32_t i = 0; i < net.points.size(); ++i) put(i, i);
                for (const auto& [a, b] : net.edges) put(a, b), put(b, a);
            }};
}

Triangle wide_triangle(std::span<const uint32_t> ring, std::span<const Vec3f> points) {
    const auto farthest_from = [&](uint32_t from) {
        return std::ranges::max(ring, {}, [&](uint32_t i) { return distance(points[i], points[from]); });
    };
    const uint32_t a = farthest_from(ring.back()), b = farthest_from(a);
    return {a, b, std::ranges::max(ring, {}, [&](uint32_t c) { return area_of(points, {a, b, c}); })};
}

glm::mat3 axes_of(std::span<const Vec3f> points, const Triangle& facet) {
    const Vec3f along = unit_or(points[facet[1]] - points[facet[0]], {1, 0, 0}),
                rise = cross(along, unit_or(points[facet[2]] - points[facet[0]], along)),
                normal = length(rise) > 1e-3f ? normalize(rise) : square_to(along);
    return {along, cross(normal, along), normal};
}

// Each vertex rides on the axes of its nearest points (Sumner, Schmid and Pauly's embedded deformation). For
// skin_look, each point becomes four: itself, and the tips of its axes.
Look riding_look(std::vector<Mesh> meshes, const Surface& surface, std::span<const uint32_t> owners,
                 const Net& net, float spacing) {
    constexpr size_t riders = 4;
    const Buckets<uint32_t> rings = rings_of(net);
    std::vector<Influence> influences;
    std::vector<std::pair<float, uint32_t>> nearby;
    for (const uint32_t point : surface.point_of_vertex) {
        const Vec3f& place = surface.points[point];
        nearby.clear();
        for (const uint32_t i : rings[owners[point]]) nearby.emplace_back(distance(place, net.points[i]), i);
        std::ranges::sort(nearby);
        nearby.resize(riders + 1, {nearby.back().first + spacing, owners[point]});
        const auto weight = [&](size_t i) {
            return nearby[riders].first - nearby[i].first + 1e-4f * spacing;
        };
        float total = 0;
        for (size_t i = 0; i < riders; ++i) total += weight(i);
        for (size_t i = 0; i < riders; ++i) {
            const uint32_t site = nearby[i].second;
            const Vec3f local = (place - net.points[site]) * axes_of(net.points, net.facets[site]) / spacing;
            const Vec4f shares = Vec4f(1 - local.x - local.y - local.z, local) * (weight(i) / total);
            for (int tip = 0; tip < 4; ++tip) influences.push_back({4 * site + tip, shares[tip]});
        }
    }
    return [skin = skin_look(std::move(meshes), std::move(influences)), facets = net.facets,
            spacing](std::span<const Vec3f> points) {
        std::vector<Vec3f> tips;
        for (size_t i = 0; i < points.size(); ++i) {
            const glm::mat3 axes = axes_of(points, facets[i]) * spacing;
            tips.insert(tips.end(),
                        {points[i], points[i] + axes[0], points[i] + axes[1], points[i] + axes[2]});
        }
        return skin(tips);
    };
}

// With a spacing of 0, all of the surface's points are kept.
Net net_over(std::vector<Mesh> meshes, const Surface& surface, std::vector<Held> held, float spacing) {
    std::vector<uint32_t> chosen(surface.points.size()), owners(chosen.size());
    std::iota(chosen.begin(), chosen.end(), 0);
    if (spacing > 0) chosen = spread_points(surface, held, 0.8f * spacing);
    sort_by_place(chosen, surface.points);
    Net net;
    for (const uint32_t i : chosen) owners[i] = net.points.size(), net.points.push_back(surface.points[i]);
    if (spacing > 0) owners = nearest_among(net.points, surface.points);
    connect(surface, owners, net);

    for (Held& pin : held) pin.point = owners[pin.point];
    sort_stably(held, &Held::point);
    std::ranges::unique_copy(held, std::back_inserter(net.held), {}, &Held::point);
    const Buckets<uint32_t> rings = rings_of(net);
    for (size_t i = 0; i < rings.size(); ++i) net.facets.push_back(wide_triangle(rings[i], net.points));

    if (spacing > 0) {
        net.look = riding_look(std::move(meshes), surface, owners, net, spacing);
    } else {
        std::vector<Influence> influences;
        influences.reserve(surface.point_of_vertex.size());
        for (const uint32_t point : surface.point_of_vertex) influences.push_back({owners[point], 1});
        net.look = skin_look(std::move(meshes), std::move(influences));
    }
    return net;
}

}  // namespace

Net net_of(const Matter& body, std::optional<int> resolution, const World& world) {
    std::vector<Mesh> meshes = faces_of(body);
    const double area = Surface(meshes).area();
    if (!(area > 0)) body.refuse(R"(cloth needs faces; for lines, use kind = "rope")");
    const double side = resolution.value_or(usual_resolution), spacing = std::sqrt(area) / (side - 1);
    const double most_triangles = std::max(1e6, 8 * side * side);
    if (spacing < 1e-6 * length(abs(body.bounds().center()) + body.bounds().size()))
        body.refuse("it is too small for its resolution, so far from the other bodies");

    std::optional<Mesh> grid = meshes.size() == 1 ? grid_over_quad(meshes[0], spacing) : std::nullopt;
    if (grid) meshes[0] = std::move(*grid);
    if (!grid) refine(meshes, 1.75 * spacing, most_triangles);
    Surface surface(meshes);
    const size_t most_kept = resolution ? size_t(2 * side * side) : most_points_kept;
    const bool serves = grid || (surface.points.size() <= most_kept && is_even(surface));
    if (!serves) refine(meshes, 0.75 * spacing, most_triangles), surface = Surface(meshes);
    return net_over(std::move(meshes), surface, world.pinned(body, surface.points), serves ? 0 : spacing);
}

}  // namespace halation::simulate::cloth
