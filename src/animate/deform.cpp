// Morph targets and linear blend skinning, as in the glTF 2.0 specification, sections 3.7.2.2 and 3.7.3.
#include "animate/deform.h"

#include <halation/transform.h>

#include <cmath>

#include "core/parallel.h"

namespace halation {
namespace {

// A range of this many vertices stays in the cache from the first morph target to the joints.
constexpr size_t grain = 2048;

struct Range {
    size_t begin, end;
};

// Calls visit(target, weight) for each target that counts.
void for_each_morph(const Mesh& mesh, std::span<const float> weights, const auto& visit) {
    for (size_t i = 0; i < std::min(weights.size(), mesh.morph_targets.size()); ++i) {
        if (weights[i] != 0) visit(mesh.morph_targets[i], weights[i]);
    }
}

// A tangent's offset has three components, and leaves its handedness alone.
template <class Value, class Offset>
void add(std::vector<Value>& values, const std::vector<Offset>& offsets, float weight, Range range) {
    if (values.empty() || offsets.empty()) return;
    for (size_t i = range.begin; i < range.end; ++i) {
        for (int c = 0; c < Offset::length(); ++c) values[i][c] += weight * offsets[i][c];
    }
}

void morph(Mesh& mesh, const MorphTarget& target, float weight, Range range) {
    add(mesh.positions, target.positions, weight, range);
    add(mesh.normals, target.normals, weight, range);
    add(mesh.tangents, target.tangents, weight, range);
    add(mesh.colors, target.colors, weight, range);
    for (size_t i = 0; i < std::min(mesh.uv_sets.size(), target.uv_sets.size()); ++i)
        add(mesh.uv_sets[i], target.uv_sets[i], weight, range);
}

// Joints as floats. They act on offsets from one of the mesh's vertices and give offsets from where it goes,
// so the large translations of a model far from the origin have already cancelled, in doubles.
struct LocalJoints {
    Vec3f pivot{0};
    Vec3d origin{0};
    std::vector<glm::mat4> matrices;
};

LocalJoints localize(const Mesh& mesh, std::span<const Mat4d> joints) {
    LocalJoints local{.pivot = mesh.positions[0]};
    const Mat4d from_pivot = translation(mesh.origin + Vec3d(local.pivot));
    const auto strongest = std::ranges::max_element(
        std::span(mesh.influences).first(mesh.influences.size() / mesh.positions.size()), {},
        &Influence::weight);
    local.origin = joints[strongest->joint] * from_pivot[3];
    local.matrices.reserve(joints.size());
    for (const Mat4d& joint : joints)
        local.matrices.emplace_back(translation(-local.origin) * (joint * from_pivot));
    return local;
}

void skin(Mesh& mesh, std::span<const Influence> influences, const LocalJoints& joints, Range range) {
    const size_t each = influences.size() / mesh.positions.size();
    for (size_t i = range.begin; i < range.end; ++i) {
        glm::mat4 blend(0);
        for (const auto [joint, weight] : influences.subspan(i * each, each)) {
            if (weight != 0) blend += weight * joints.matrices[joint];
        }
        mesh.positions[i] = blend * Vec4f(mesh.positions[i] - joints.pivot, 1);

        // The cofactors are the inverse transpose times the determinant, and need no division.
        const glm::mat3 linear(blend);
        const glm::mat3 cofactors(cross(linear[1], linear[2]), cross(linear[2], linear[0]),
                                  cross(linear[0], linear[1]));
        const float handedness = dot(linear[0], cofactors[0]) < 0 ? -1.f : 1.f;
        if (!mesh.normals.empty()) mesh.normals[i] = cofactors * mesh.normals[i] * handedness;
        if (!mesh.tangents.empty())
            mesh.tangents[i] = Vec4f(linear * Vec3f(mesh.tangents[i]), mesh.tangents[i].w * handedness);
    }
}

Vec3f unit_or_zero(const Vec3f& vector) {
    const float size = length(vector);
    return size > 0 && std::isfinite(size) ? vector / size : Vec3f(0);
}

void normalize_directions(Mesh& mesh, Range range) {
    for (size_t i = range.begin; i < range.end; ++i) {
        if (!mesh.normals.empty()) mesh.normals[i] = unit_or_zero(mesh.normals[i]);
        if (!mesh.tangents.empty())
            mesh.tangents[i] = Vec4f(unit_or_zero(mesh.tangents[i]), mesh.tangents[i].w);
    }
}

uint64_t size_of(const auto&... arrays) { return (std::span(arrays).size_bytes() + ...); }

// Of a Mesh or a MorphTarget.
uint64_t size_of_vertices(const auto& shape) {
    uint64_t size =
        sizeof shape + size_of(shape.positions, shape.normals, shape.tangents, shape.colors, shape.uv_sets);
    for (const auto& uvs : shape.uv_sets) size += size_of(uvs);
    return size;
}

}  // namespace

Mesh deform(const Mesh& mesh, const Deformation& deformation) {
    Mesh bent{.origin = mesh.origin,
              .positions = mesh.positions,
              .normals = mesh.normals,
              .tangents = mesh.tangents,
              .colors = mesh.colors,
              .uv_sets = mesh.uv_sets,
              .attributes = mesh.attributes,
              .triangles = mesh.triangles,
              .lines = mesh.lines,
              .points = mesh.points,
              .polygon_sizes = mesh.polygon_sizes,
              .polygon_vertices = mesh.polygon_vertices,
              .flat = mesh.flat,
              .material = mesh.material};
    const bool is_skinned = !deformation.joints.empty();
    const LocalJoints joints = is_skinned ? localize(mesh, deformation.joints) : LocalJoints{};
    if (is_skinned) bent.origin = joints.origin;
    parallel_ranges(mesh.positions.size(), grain, [&](size_t begin, size_t end) {
        for_each_morph(mesh, deformation.morph_weights, [&](const MorphTarget& target, float weight) {
            morph(bent, target, weight, {begin, end});
        });
        if (is_skinned) skin(bent, mesh.influences, joints, {begin, end});
        normalize_directions(bent, {begin, end});
    });
    return bent;
}

uint64_t cost_of_deforming(const Mesh& mesh, std::span<const float> morph_weights) {
    uint64_t cost = size_of_vertices(mesh) + size_of(mesh.influences, mesh.triangles, mesh.lines, mesh.points,
                                                     mesh.polygon_sizes, mesh.polygon_vertices);
    for (const Attribute& attribute : mesh.attributes) cost += size_of(attribute.name, attribute.values);
    for_each_morph(mesh, morph_weights,
                   [&](const MorphTarget& target, float /*weight*/) { cost += size_of_vertices(target); });
    return cost;
}

}  // namespace halation
