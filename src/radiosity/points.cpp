#include "radiosity/points.h"

#include "geometry/vectors.h"

namespace halation {
namespace {

Vec3f placed_vector(const StageInstance& instance, const Vec3f& v) {
    return {dot(Vec3f(instance.to_stage[0]), v), dot(Vec3f(instance.to_stage[1]), v),
            dot(Vec3f(instance.to_stage[2]), v)};
}

}  // namespace

std::array<Vec3f, 3> corners_of(const Stage& stage, int32_t instance, int32_t triangle) {
    const StageInstance& placed = stage.instances[instance];
    const Vec3f shift(placed.to_stage[0].w, placed.to_stage[1].w, placed.to_stage[2].w);
    const auto corner = [&](int i) {
        const auto vertex = int32_t(stage.meshes.triangles[triangle][i]);
        return placed_vector(placed, stage.meshes.position(stage.meshes.meshes[placed.mesh], vertex)) + shift;
    };
    return {corner(0), corner(1), corner(2)};
}

std::array<Vec3f, 3> normals_of(const Stage& stage, int32_t instance, int32_t triangle) {
    const StageInstance& placed = stage.instances[instance];
    const StageMesh& mesh = stage.meshes.meshes[placed.mesh];
    const auto normal = [&](int i) {
        const float* row =
            &stage.meshes
                 .vertices[mesh.first_vertex_word + stage.meshes.triangles[triangle][i] * mesh.stride];
        const Vec3f own(row[4], row[5], row[6]);
        return direction_or(
            {dot(placed.normal_row_x, own), dot(placed.normal_row_y, own), dot(placed.normal_row_z, own)},
            Vec3f(0));
    };
    return {normal(0), normal(1), normal(2)};
}

// The lift is that of shade/terminator.h.
Receptor receptor_at(const Stage& stage, const SurfacePoint& point) {
    const StageInstance& instance = stage.instances[point.instance];
    const std::array<Vec3f, 3> corners = corners_of(stage, point.instance, point.triangle),
                               normals = normals_of(stage, point.instance, point.triangle);
    const Vec3f weights(1 - point.weights.x - point.weights.y, point.weights);
    const Vec3f edge1 = corners[1] - corners[0], edge2 = corners[2] - corners[0];
    const Vec3f position = corners[0] + edge1 * weights.y + edge2 * weights.z;
    const float side = point.back ? -1 : 1;
    const Vec3f face = direction_or(cross(edge1, edge2), {0, 1, 0}) * (instance.handedness * side);
    Vec3f smooth(0), lift(0);
    for (int i = 0; i < 3; ++i) {
        const Vec3f normal = normals[i] * side;
        smooth += normal * weights[i];
        lift += normal * (weights[i] * std::max(dot(corners[i] - position, normal), 0.f));
    }
    const bool agrees = dot(smooth, face) > 0;
    return {position + face * dot(abs(face), instance.slack), agrees ? direction_or(smooth, face) : face,
            agrees ? lift : Vec3f(0), face};
}

}  // namespace halation
