#include "radiosity/cells.h"

#include <halation/error.h>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/loops.h"
#include "geometry/buckets.h"
#include "geometry/weld.h"

namespace halation {
namespace {

constexpr uint64_t most_faces = 10'000'000, bytes_per_face = 390;

float middle_value(std::vector<float> values, double share) {
    const auto nth = values.begin() + ptrdiff_t(share * double(values.size() - 1));
    std::ranges::nth_element(values, nth);
    return *nth;
}

}  // namespace

int Cell::longest_edge() const {
    const float a = dot(edge(0), edge(0)), b = dot(edge(1), edge(1)), c = dot(edge(2), edge(2));
    return a >= b && a >= c ? 0 : b >= c ? 1 : 2;
}

CellFrame Cell::frame() const {
    const Vec2f a = weights[1] - weights[0], b = weights[2] - weights[0];
    const double area = double(a.x) * b.y - double(a.y) * b.x;
    const float scale = std::abs(area) > 1e-30 ? float(1 / area) : 0;
    return {weights[0], Vec2f(b.y, -b.x) * scale, Vec2f(-a.y, a.x) * scale};
}

CellMesh::CellMesh(const Stage& stage) {
    uint64_t count = 0;
    for (const StageInstance& instance : std::span(stage.instances).first(stage.fixed_instances)) {
        const StageMesh& mesh = stage.meshes.meshes[instance.mesh];
        offsets.push_back(int32_t(count) - mesh.first_triangle);
        slacks_.push_back(std::max({instance.slack.x, instance.slack.y, instance.slack.z}));
        count += mesh.triangle_count;
    }
    if (count > most_faces) {
        throw Error(
            fmt::format("radiosity takes at most {} triangles, counting every instance; these {} would "
                        "need about {:.1f} GB",
                        most_faces, count, double(count * bytes_per_face) / 1e9));
    }
    // Moving millions of cells, to make room for a few halves, would take longer than making them.
    faces = large_vector<PlacedFace>(count), cells = reserved_vector<Cell>(2 * count);
    touch_pages(cells.data(), count * sizeof(Cell));
    cells.resize(count), forks.reserve(2 * count), owners.reserve(2 * count), forks.resize(count);
    owners.resize(count, {Cell::none, Cell::none});
    place_faces(stage);
    join_faces(stage);
    find_bulk();
}

void CellMesh::place_faces(const Stage& stage) {
    for (int32_t instance = 0; instance < std::ssize(offsets); ++instance) {
        const StageMesh& mesh = stage.meshes.meshes[stage.instances[instance].mesh];
        for (int32_t i = mesh.first_triangle; i < mesh.first_triangle + mesh.triangle_count; ++i)
            faces[face_of(instance, i)] = {instance, i, Vec3f(0), Vec3f(0)};
    }
    parallel_ranges(faces.size(), 4096, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            PlacedFace& face = faces[i];
            Cell& cell = cells[i];
            cell = {.corners = corners_of(stage, face.instance, face.triangle),
                    .weights = {Vec2f(0, 0), Vec2f(1, 0), Vec2f(0, 1)},
                    .face = int32_t(i)};
            if (stage.instances[face.instance].handedness < 0)
                std::swap(cell.corners[1], cell.corners[2]), std::swap(cell.weights[1], cell.weights[2]);
            if (!(cell.area() > 1e-30f)) continue;
            face.normal = normalize(cross(Vec3d(cell.edge(0)), Vec3d(cell.edge(1))));
            const auto [a, b, c] = normals_of(stage, face.instance, face.triangle);
            face.smooth = dot(a + b + c, face.normal) > 0.1f ? normalize(a + b + c) : face.normal;
        }
    });
}

// Faces join where they share an edge, even between meshes, and the surface does not bend much there.
void CellMesh::join_faces(const Stage& stage) {
    std::vector<uint32_t> vertices(3 * faces.size());
    const size_t vertex_count =
        weld(vertices, faces.size(), [&](size_t i) { return weld_key(cells[i / 3].corners[i % 3]); }).size();
    const auto end_of = [&](int32_t edge) { return vertices[3 * (edge / 4) + (edge % 4 + 1) % 3]; };
    Buckets<int32_t> leaving(vertex_count, vertices.size(), [&](size_t begin, size_t end, const auto& put) {
        for (auto i = int32_t(begin); i < int32_t(end); ++i) {
            if (has_area(i / 3)) put(vertices[i], 4 * (i / 3) + i % 3);
        }
    });
    parallel_ranges(vertex_count, 4096, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i)
            std::ranges::sort(leaving[i], {}, [&](int32_t edge) { return std::pair(end_of(edge), edge); });
    });
    const auto normal_at = [&](const PlacedFace& face, int corner) {
        return normals_of(
            stage, face.instance,
            face.triangle)[stage.instances[face.instance].handedness < 0 ? (3 - corner) % 3 : corner];
    };
    const auto is_smooth = [&](int32_t edge, int32_t other) {
        const PlacedFace &a = faces[edge / 4], &b = faces[other / 4];
        const float cosine = dot(a.normal, b.normal);
        return cosine > 0.85f ||
               (cosine > 0.3f && dot(normal_at(a, edge % 4), normal_at(b, (other % 4 + 1) % 3)) > 0.99f);
    };
    // Each edge is left to its lower vertex.
    for_each_index(vertex_count, [&](uint32_t start) {
        for (const int32_t edge : leaving[start]) {
            if (end_of(edge) < start) continue;
            const auto back = std::ranges::equal_range(leaving[end_of(edge)], start, {}, end_of);
            for (const int32_t other : std::span(back).first(std::min<size_t>(back.size(), 8))) {
                if (cells[other / 4].across[other % 4] != Cell::none || !is_smooth(edge, other)) continue;
                join(edge, other);
                break;
            }
        }
    });
}

// By the number of faces and not their area, so that a vast floor under a model does not count.
void CellMesh::find_bulk() {
    std::vector<const Cell*> some;
    for (size_t i = 0; i < faces.size(); i += faces.size() / 4096 + 1) {
        if (has_area(int32_t(i))) some.push_back(&cells[i]);
    }
    if (some.empty()) return;
    const auto quantile = [&](double share, const auto& value) {
        std::vector<float> values(some.size());
        std::ranges::transform(some, values.begin(), value);
        return middle_value(std::move(values), share);
    };
    for (int axis = 0; axis < 3; ++axis)
        bulk_center_[axis] = quantile(0.5, [&](const Cell* cell) { return cell->center()[axis]; });
    bulk_radius_ = quantile(
        0.75, [&](const Cell* cell) { return distance(cell->center(), bulk_center_) + cell->size() / 2; });
}

Vec2f CellMesh::weights_at(int32_t face, const Vec3f& point) const {
    const Cell& root = cells[face];
    const Vec3f &normal = faces[face].normal, offset = point - root.corners[0];
    const Vec3f inwards2 = cross(normal, root.edge(2)), inwards0 = cross(normal, root.edge(0));
    const float per_area = 1 / dot(inwards2, root.edge(0));
    const float second = dot(offset, inwards2) * per_area, third = dot(offset, inwards0) * per_area;
    return root.weights[1] * second + root.weights[2] * third;
}

void CellMesh::join(int32_t one, int32_t other) {
    cells[one / 4].across[one % 4] = other;
    if (other != Cell::none) cells[other / 4].across[other % 4] = one;
}

// Each half has the point in the place of one of the edge's ends, and the first keeps its start.
int32_t CellMesh::halve(int32_t cell, int edge, float along, const Vec3f& point) {
    const auto first = int32_t(cells.size());
    const Cell whole = cells[cell];
    const int start = edge, end = (edge + 1) % 3, apex = (edge + 2) % 3;
    const Vec2f middle = mix(whole.weights[start], whole.weights[end], along),
                cut = whole.weights[apex] - middle;
    Vec2f normal(cut.y, -cut.x);
    if (dot(normal, whole.weights[end] - whole.weights[start]) < 0) normal = -normal;
    forks[cell] = {normal, dot(normal, middle), first};
    for (const auto& [moved, inner] : {std::pair(end, end), std::pair(start, apex)}) {
        Cell& half = cells.emplace_back(whole);
        half.corners[moved] = point;
        half.weights[moved] = middle;
        for (uint8_t& walls : half.walls) walls &= uint8_t(~(1 << inner));
        forks.emplace_back(), owners.push_back(owners[cell]);
    }
    join(4 * first + end, 4 * (first + 1) + apex);
    join(4 * first + apex, whole.across[apex]);
    join(4 * (first + 1) + end, whole.across[end]);
    return first;
}

void CellMesh::split(int32_t cell, int edge, float along) {
    const Vec3f point = cells[cell].corners[edge] + cells[cell].edge(edge) * along;
    const int32_t other = cells[cell].across[edge], halves = halve(cell, edge, along, point);
    if (other == Cell::none) return;
    const int32_t others = halve(other / 4, other % 4, 1 - along, point);
    join(4 * halves + edge, 4 * (others + 1) + other % 4);
    join(4 * (halves + 1) + edge, 4 * others + other % 4);
}

// A neighbour that has a longer edge is halved first, which keeps the cells' shapes from getting worse
// (Rivara 1997, "New Longest-Edge Algorithms for the Refinement and/or Improvement of Unstructured
// Triangulations").
bool CellMesh::bisect(int32_t cell) {
    if (is_whole(cell) && cells[cell].size() < 32 * slack_of(cells[cell].face)) return false;
    std::vector<int32_t> waiting;
    for (int32_t next = cell; is_whole(cell);) {
        const int edge = cells[next].longest_edge();
        const int32_t other = cells[next].across[edge];
        if (other != Cell::none && cells[other / 4].size() > cells[next].size()) {
            waiting.push_back(std::exchange(next, other / 4));
            continue;
        }
        split(next, edge, 0.5f);
        for (; !is_whole(next) && !waiting.empty(); waiting.pop_back()) next = waiting.back();
    }
    return true;
}

}  // namespace halation
