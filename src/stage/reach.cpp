#include <algorithm>

#include "core/loops.h"
#include "stage/stage.h"

namespace halation {
namespace {

constexpr auto farther = [](const auto& a, const auto& b) { return max(a, b); };

// The rows of `along` take a stored position to its dot product with each direction.
Vec4d reach_of_mesh(const Stage& stage, uint32_t index, const Mat4d& along) {
    const StageMesh& mesh = stage.meshes.meshes[index];
    const auto strokes = stage.parts.strokes.find(index);
    const Box3f framed = strokes == stage.parts.strokes.end()
                             ? mesh.bounds
                             : strokes->second.without_strays.value_or(mesh.bounds);
    const bool has_strays = framed.size() != mesh.bounds.size();
    const Vec4f x = along[0], y = along[1], z = along[2];
    const auto of_vertices = [&](size_t begin, size_t end) {
        Vec4f farthest(-INFINITY);
        for (size_t i = begin; i < end; ++i) {
            const Vec3f position = stage.meshes.position(mesh, int32_t(i));
            if (has_strays && clamp(position, framed.min, framed.max) != position) continue;
            farthest = max(farthest, x * position.x + y * position.y + z * position.z);
        }
        return farthest;
    };
    return Vec4d(reduce_ranges<Vec4f>(mesh.vertex_count, items_in_a_task, of_vertices, farther)) + along[3];
}

}  // namespace

Vec4d reach(const Stage& stage, const std::array<Vec3d, 4>& directions) {
    const Mat4d dot_with_each =
        transpose(Mat4d({directions[0], 0}, {directions[1], 0}, {directions[2], 0}, {directions[3], 0}));
    const auto of_instances = [&](size_t begin, size_t end) {
        Vec4d farthest(-INFINITY);
        for (size_t index = begin; index < end; ++index) {
            if (stage.unframed[index]) continue;
            const StageInstance& instance = stage.instances[index];
            const Box3f& box = stage.meshes.meshes[instance.mesh].bounds;
            const Mat4d along = dot_with_each * to_stage(instance);
            const Vec3d half = box.size() / 2.f;
            const Vec4d box_reach = along * Vec4d(box.center(), 1) + abs(along[0]) * half.x +
                                    abs(along[1]) * half.y + abs(along[2]) * half.z;
            if (!all(lessThanEqual(box_reach, farthest)))
                farthest = max(farthest, reach_of_mesh(stage, instance.mesh, along));
        }
        return farthest;
    };
    return reduce_ranges<Vec4d>(stage.fixed_instances, 2048, of_instances, farther);
}

}  // namespace halation
