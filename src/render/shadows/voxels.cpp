#include "render/shadows/voxels.h"

#include <halation/transform.h>

#include <atomic>
#include <bit>
#include <numeric>

#include "core/limits.h"
#include "core/parallel.h"
#include "stage/coverage.h"

namespace halation {
namespace {

using Corners = std::array<Vec3f, 3>;

// Marks the cells that triangles touch. Positions are in cells. Each thread has its own.
class CellMarker {
public:
    CellMarker(const Kernels& kernels, const Casters& casters, const Mat4d& to_cells, glm::ivec3 counts)
        : words((size_t(counts.x) * counts.y * counts.z + 63) / 64),
          kernels_(kernels),
          casters_(casters),
          stage_(casters.stage.data()),
          to_cells_(to_cells),
          from_cells_(inverse(to_cells)),
          counts_(counts) {}

    // Returns about how many points that took.
    int64_t mark(int32_t instance, std::span<const Cluster> clusters) {
        const StageInstance& placed = stage_.instances[instance];
        const StageMeshes& meshes = casters_.stage.meshes;
        const StageMesh& mesh = meshes.meshes[placed.mesh];
        const glm::mat4x3 to_cells(to_cells_ * to_stage(placed));
        const glm::mat3 spread(abs(to_cells[0]), abs(to_cells[1]), abs(to_cells[2]));
        const CellMarking marking{casters_.clusters, stage_.vertices + placed.first_vertex_word,
                                  mesh.stride,       to_cells,
                                  counts_,           words.data()};
        material_ = &stage_.materials[placed.material];
        const bool opaque = material_->alpha_mode == AlphaMode::opaque;
        points_ = 0;
        for (const Cluster& cluster : clusters) {
            const Vec3f middle = to_cells * Vec4f(cluster.center, 1), reach = spread * cluster.half_size;
            if (misses({middle - reach, middle + reach})) continue;
            const auto vertex = [&](int i) {
                return to_cells * Vec4f(meshes.position(mesh, cluster.vertices[i]), 1);
            };
            if (opaque && all(lessThan(reach, Vec3f(0.5f)))) {
                mark_cell(marking, vertex(0));
                continue;
            }
            if (const Cluster* next = &cluster + 1; &cluster != &clusters.back()) {
                for (int i = 0; i < next->vertex_count; ++i)
                    __builtin_prefetch(meshes.row(mesh, next->vertices[i]));
            }
            int32_t left[Cluster::max_triangles];
            const int count =
                opaque ? kernels_.mark_small_triangles(marking, cluster, left) : cluster.triangle_count;
            if (!opaque) std::iota(left, left + count, cluster.first_triangle);
            const auto& at = casters_.clusters.corners;
            for (const int32_t i : std::span(left, count)) {
                if (!opaque) scalar::load_triangle(stage_, *material_, instance, i, triangle_);
                mark_triangle(marking, {vertex(at[0][i]), vertex(at[1][i]), vertex(at[2][i])});
            }
        }
        return points_;
    }

    std::vector<uint64_t> words;

private:
    static float length2(const Corners& corners, int edge) {
        const Vec3f along = corners[(edge + 1) % 3] - corners[edge];
        return dot(along, along);
    }

    [[nodiscard]] bool misses(const Box3f& box) const {
        return any(lessThan(box.max, Vec3f(0))) || any(greaterThan(box.min, Vec3f(counts_)));
    }

    void mark_cell(const CellMarking& marking, const Vec3f& p) const {
        const Vec3f end = counts_;
        if (!(p.x >= 0 && p.y >= 0 && p.z >= 0 && p.x < end.x && p.y < end.y && p.z < end.z)) return;
        marking.mark((int(p.z) * counts_.y + int(p.y)) * counts_.x + int(p.x));
    }

    // Most of a floor lies outside the grid.
    [[nodiscard]] std::pair<int, int> steps_inside(const Vec3f& start, const Vec3f& step, int count) const {
        float first = 0, end = float(count);
        for (int axis = 0; axis < 3 && count > 8; ++axis) {
            const float per_step = 1 / (std::abs(step[axis]) > 1e-9f ? step[axis] : 1e-9f);
            const float low = (-0.01f - start[axis]) * per_step,
                        high = (float(counts_[axis]) + 0.01f - start[axis]) * per_step;
            first = std::max(first, std::min(low, high)), end = std::min(end, std::max(low, high) + 1);
        }
        return first < end ? std::pair(int(first), int(end)) : std::pair(0, 0);
    }

    // In rows along its longest edge. One that is far larger than the grid is halved first.
    void mark_triangle(const CellMarking& marking, Corners corners) {
        while (length2(corners, 0) < std::max(length2(corners, 1), length2(corners, 2)))
            std::ranges::rotate(corners, corners.begin() + 1);
        const auto [a, b, c] = corners;
        if (misses({min(a, min(b, c)), max(a, max(b, c))})) return;
        const float longest = std::max(distance(a, b), 1e-6f);
        if (longest > 512) {
            mark_triangle(marking, {a, (a + b) / 2.f, c}), mark_triangle(marking, {(a + b) / 2.f, b, c});
            return;
        }
        constexpr float per_cell = 1.3f;
        const int rows = int(length(cross(b - a, c - a)) / longest * per_cell) + 1;
        for (int row = 0; row < rows; ++row) {
            const float up = (float(row) + 0.3f) / float(rows);
            const int count = int(longest * (1 - up) * per_cell) + 1;
            const Vec3f step = (b - a) * ((1 - up) / float(count));
            const Vec3f start = mix(a, c, up) + step / 2.f;
            const auto [first, end] = steps_inside(start, step, count);
            for (int i = first; i < end; ++i) {
                const Vec3f point = start + step * float(i);
                if (material_->alpha_mode == AlphaMode::opaque || is_solid_at(point))
                    mark_cell(marking, point);
            }
            points_ += count;
        }
    }

    [[nodiscard]] bool is_solid_at(const Vec3f& point) const {
        const scalar::Ray ray{scalar::splat(from_cells_ * Vec4f(point, 1)), -triangle_.face_normal};
        const scalar::Ray step{scalar::normalize(triangle_.position.to_second) * from_cells_[0].x, {}};
        return scalar::coverage(stage_, *material_, triangle_, {ray, step, step}) >= 0.5f;
    }

    const Kernels& kernels_;
    const Casters& casters_;
    const StageData stage_;
    const Mat4d to_cells_;
    const glm::mat4x3 from_cells_;
    const glm::ivec3 counts_;
    const StageMaterial* material_ = nullptr;
    scalar::PlacedTriangle triangle_{};  // Only if it has holes.
    int64_t points_ = 0;
};

// A bit for each cell.
std::vector<uint64_t> mark_cells(const Kernels& kernels, const Casters& casters, const Mat4d& to_cells,
                                 glm::ivec3 counts) {
    constexpr size_t clusters_per_task = 64;
    std::vector<size_t> firsts{0};
    const auto clusters_of = [&](size_t i) {
        return std::span(casters.clusters.of_mesh[casters.stage.instances[i].mesh].clusters);
    };
    for (size_t i = 0; i < casters.left_out.size(); ++i)
        firsts.push_back(firsts.back() + (casters.left_out[i] ? 0 : clusters_of(i).size()));

    std::vector<std::optional<CellMarker>> markers(thread_count());
    markers[0].emplace(kernels, casters, to_cells, counts);
    std::atomic<int64_t> points = 0;
    parallel_ranges(
        firsts.back(), std::min(clusters_per_task, firsts.back() / 64 + 1), [&](size_t begin, size_t end) {
            std::optional<CellMarker>& marker = markers[thread_index()];
            if (!marker) marker.emplace(kernels, casters, to_cells, counts);
            for (size_t i = std::ranges::upper_bound(firsts, begin) - firsts.begin() - 1; firsts[i] < end;
                 ++i) {
                const size_t first = std::max(begin, firsts[i]), count = std::min(end, firsts[i + 1]) - first;
                points += marker->mark(int32_t(i), clusters_of(i).subspan(first - firsts[i], count));
                if (points > int64_t{limits::layers} << 19) refuse_layers();
            }
        });
    std::vector<uint64_t>& all = markers[0]->words;
    for (const auto& marker : std::span(markers).subspan(1)) {
        if (marker) std::ranges::transform(all, marker->words, all.begin(), std::bit_or());
    }
    return std::move(all);
}

// The point that the grid is fixed to. Faces often lie at zero; but zero means nothing to a model in survey
// coordinates, which looks as it would with its corner there.
Vec3d anchor_of(const Stage& stage) {
    const VertexPlan& first = stage.parts.plans.front();
    if (first.deformed || first.mesh->origin == Vec3d(0)) return Vec3d(0);
    return first.mesh->origin + Vec3d(stage.meshes.meshes.front().bounds.min);
}

}  // namespace

Voxels voxelize(const Kernels& kernels, const Casters& casters, const Box3d& bounds, int across) {
    const double size = std::exp2(std::round(4 * std::log2(length(bounds.size()) / across)) / 4);
    const Vec3d origin = casters.stage.origin - anchor_of(casters.stage);
    // The anchor is a cell's middle.
    const Vec3d corner = (floor((origin + bounds.min) / size + 0.49) - 0.5) * size - origin;
    const glm::ivec3 counts = floor((bounds.max - corner) / size + 1.01);
    const std::vector<uint64_t> words =
        mark_cells(kernels, casters, scaling(Vec3d(1 / size)) * translation(-corner), counts);

    Voxels voxels{
        {corner, corner + Vec3d(counts) * size}, float(size), origin + corner + Vec3d(counts) * (size / 2)};
    const size_t count =
        std::transform_reduce(words.begin(), words.end(), size_t{0}, std::plus(), std::popcount<uint64_t>);
    for (Buffer<float>& coordinates : voxels.middles) coordinates = Buffer<float>(count);
    for (size_t word = 0; word < words.size(); ++word) {
        for (uint64_t bits = words[word]; bits != 0; bits &= bits - 1, ++voxels.count) {
            const int cell = int(64 * word) + std::countr_zero(bits), row = cell / counts.x;
            const glm::ivec3 at(cell % counts.x, row % counts.y, row / counts.y);
            for (int c = 0; c < 3; ++c)
                voxels.middles[c][voxels.count] = voxels.bounds.min[c] + (float(at[c]) + 0.5f) * voxels.size;
        }
    }
    return voxels;
}

}  // namespace halation
