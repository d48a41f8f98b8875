#include "trace/assembly.h"

#include <fmt/core.h>
#include <halation/error.h>
#include <halation/transform.h>

#include <cfloat>

#include "core/limits.h"
#include "core/parallel.h"
#include "stage/detail.h"
#include "trace/pile_up.h"

namespace halation {
namespace {

constexpr uint64_t always_flattened = 8'000'000;  // Triangles; they take about 100 bytes each.
constexpr size_t assembly_grain = 1 << 15;

// One instance's part of a soup.
struct Piece {
    int32_t instance;
    Mat4d transform;
    bool mirrored;
    size_t first_vertex = 0, first_triangle = 0;
};

void pour(const Stage& stage, const Piece& piece, Soup& soup) {
    const StageMesh& mesh = stage.mesh_of(piece.instance);
    parallel_ranges(mesh.vertex_count, assembly_grain, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            const Vec4d position(stage.meshes.position(mesh, int32_t(i)), 1);
            soup.positions[piece.first_vertex + i] = Vec3d(piece.transform * position);
        }
    });
    parallel_ranges(mesh.triangle_count, assembly_grain, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            Triangle triangle = stage.meshes.triangles[mesh.first_triangle + i];
            for (uint32_t& vertex : triangle) vertex += piece.first_vertex;
            if (piece.mirrored) std::swap(triangle[1], triangle[2]);
            soup.triangles[piece.first_triangle + i] = triangle;
            soup.sources[piece.first_triangle + i] = {piece.instance, int32_t(mesh.first_triangle + i)};
        }
    });
}

Soup make_soup(const Stage& stage, std::vector<Piece> pieces) {
    size_t vertices = 0, triangles = 0;
    for (Piece& piece : pieces) {
        piece.first_vertex = vertices;
        piece.first_triangle = triangles;
        vertices += stage.mesh_of(piece.instance).vertex_count;
        triangles += stage.mesh_of(piece.instance).triangle_count;
    }
    if (triangles > limits::triangles || vertices > limits::vertices) {
        throw Error(fmt::format("{} triangles with {} vertices are too many to trace without instancing",
                                triangles, vertices));
    }
    Soup soup{Buffer<Vec3f>(vertices), Buffer<Triangle>(triangles), Buffer<Soup::Source>(triangles)};
    parallel_for(pieces.size(), [&](size_t i) { pour(stage, pieces[i], soup); });
    refuse_pile_ups(soup);
    return soup;
}

// Whether floats can hold the inverse, and a ray keeps most of its precision on the way through it.
bool is_safely_invertible(const Mat3d& transform) {
    const double volume = std::abs(determinant(transform));
    const double size = length(transform[0]) + length(transform[1]) + length(transform[2]);
    return volume > 1e-30 && volume < 1e30 && volume > 1e-8 * size * size * size;
}

// How many of the instances show each mesh.
std::vector<uint32_t> count_uses(const Stage& stage, std::span<const int32_t> instances) {
    std::vector<uint32_t> uses(stage.meshes.meshes.size());
    for (const int32_t instance : instances) ++uses[stage.instances[instance].mesh];
    return uses;
}

bool sharing_pays(const Stage& stage, std::span<const uint32_t> uses) {
    uint64_t shown = 0, stored = 0, cheap_to_flatten = always_flattened;
    for (size_t mesh = 0; mesh < uses.size(); ++mesh) {
        const uint64_t triangles = stage.meshes.meshes[mesh].triangle_count;
        shown += triangles * uses[mesh];
        if (uses[mesh] > 0) stored += triangles;
        // Levels of detail change from view to view, and are asked for to save time.
        if (uses[mesh] > 0 && is_detail_level(stage, mesh)) cheap_to_flatten = always_flattened / 64;
    }
    return shown > std::clamp(stored + stored / 2, cheap_to_flatten, limits::triangles);
}

}  // namespace

Soup flatten(const Stage& stage, std::span<const int32_t> instances) {
    std::vector<Piece> pieces;
    pieces.reserve(instances.size());
    for (const int32_t index : instances) {
        const StageInstance& instance = stage.instances[index];
        pieces.push_back({index, to_stage(instance), instance.handedness < 0});
    }
    return make_soup(stage, std::move(pieces));
}

Assembly assemble(const Stage& stage, std::span<const int32_t> instances) {
    const std::vector<uint32_t> uses = count_uses(stage, instances);
    if (!sharing_pays(stage, uses)) return {.flat = flatten(stage, instances)};

    Assembly assembly;
    std::vector<int32_t> unshared;
    std::vector<std::optional<uint32_t>> original_of(uses.size());
    for (const int32_t instance : instances) {
        const uint32_t mesh = stage.instances[instance].mesh;
        const Mat4d transform = to_stage(stage.instances[instance]);
        if (uses[mesh] == 1 || !is_safely_invertible(transform)) {
            unshared.push_back(instance);
            continue;
        }
        if (!original_of[mesh]) {
            original_of[mesh] = assembly.originals.size();
            assembly.originals.push_back(make_soup(stage, {{instance, Mat4d(1), false}}));
        }
        assembly.copies.push_back({instance, *original_of[mesh], glm::mat4x3(inverse(transform))});
    }
    refuse_pile_ups(stage, assembly.copies, assembly.originals);
    assembly.flat = flatten(stage, unshared);
    return assembly;
}

Box3f box_around(const Stage& stage, const Copy& copy, const Box3f& original) {
    const Box3d box = transform_box(to_stage(stage.instances[copy.instance]), {original.min, original.max});
    const double rounding = 8 * FLT_EPSILON * length(max(-box.min, box.max));
    return {box.min - rounding, box.max + rounding};
}

}  // namespace halation
