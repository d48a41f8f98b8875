// Morph targets are as in the glTF 2.0 specification, section 3.7.2.2.
#include "animate/deform.h"

#include <halation/error.h>
#include <halation/transform.h>

#include <algorithm>
#include <cmath>

#include "core/parallel.h"
#include "scene/scan.h"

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

// Empty for an array that the mesh lacks.
template <class T>
std::span<T> part_of(std::vector<T>& values, Range range) {
    return values.empty() ? std::span<T>() : std::span(values).subspan(range.begin, range.end - range.begin);
}

void restore(Mesh& mesh, const Mesh& rest, Range range) {
    const auto copy = [&](const auto& from, auto& to) {
        if (!from.empty()) std::copy_n(&from[range.begin], range.end - range.begin, &to[range.begin]);
    };
    copy(rest.positions, mesh.positions), copy(rest.normals, mesh.normals),
        copy(rest.tangents, mesh.tangents);
    if (rest.morph_targets.empty()) return;
    copy(rest.colors, mesh.colors);
    for (size_t i = 0; i < rest.uv_sets.size(); ++i) copy(rest.uv_sets[i], mesh.uv_sets[i]);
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

DeformedMesh::DeformedMesh(const Mesh& rest)
    : rest_(rest),
      mesh_{.positions = rest.positions,
            .normals = rest.normals,
            .tangents = rest.tangents,
            .colors = rest.colors,
            .widths = rest.widths,
            .uv_sets = rest.uv_sets,
            .attributes = rest.attributes,
            .triangles = rest.triangles,
            .lines = rest.lines,
            .points = rest.points,
            .polygon_sizes = rest.polygon_sizes,
            .polygon_vertices = rest.polygon_vertices,
            .flat = rest.flat,
            .material = rest.material} {}

void DeformedMesh::bend(Deformation deformation) {
    change_ = !deformation_ ? Change::all : deformation_ == deformation ? Change::none : Change::vertices;
    if (change_ == Change::none) return;
    deformation_ = std::move(deformation);
    if (const Vertices* given = deformation_->vertices.get()) {
        mesh_.positions = given->positions, mesh_.normals = given->normals;
        return;
    }
    localize_joints();
    parallel_ranges(rest_.positions.size(), grain, [&](size_t begin, size_t end) { bend_range(begin, end); });
    if (find_non_finite(components_of(mesh_.positions)))
        throw Error("a mesh's joints or morph weights move it beyond the range of a float");
}

// The joints, as floats, act on offsets from the first vertex and give offsets from where it goes. So the
// large translations of a model far from the origin have already cancelled, in doubles.
void DeformedMesh::localize_joints() {
    const std::vector<Mat4d>& joints = deformation_->joints;
    joints_.clear();
    mesh_.origin = rest_.origin;
    if (joints.empty()) return;
    const Mat4d from_pivot = translation(rest_.origin + Vec3d(rest_.positions[0]));
    const auto strongest = std::ranges::max_element(
        std::span(rest_.influences).first(rest_.influences.size() / rest_.positions.size()), {},
        &Influence::weight);
    mesh_.origin = joints[strongest->joint] * from_pivot[3];
    for (Mat4d joint : joints) {
        joint[3] = joint * from_pivot[3] - Vec4d(mesh_.origin, 0);
        const Mat4d rows = transpose(joint);
        joints_.push_back({rows[0], rows[1], rows[2]});
    }
}

void DeformedMesh::bend_range(size_t begin, size_t end) {
    const Range range{begin, end};
    restore(mesh_, rest_, range);
    bool morphed = false;
    for_each_morph(rest_, deformation_->morph_weights, [&](const MorphTarget& target, float weight) {
        morph(mesh_, target, weight, range), morphed = true;
    });
    if (joints_.empty() && morphed) normalize_directions(mesh_, range);
    if (joints_.empty()) return;
    const size_t each = rest_.influences.size() / rest_.positions.size();
    fastest<AnimateKernels>().skin(
        {.joints = joints_,
         .pivot = rest_.positions[0],
         .count = end - begin,
         .influences = std::span(rest_.influences).subspan(begin * each, (end - begin) * each),
         .positions = part_of(mesh_.positions, range),
         .normals = part_of(mesh_.normals, range),
         .tangents = part_of(mesh_.tangents, range)});
}

void DeformedMesh::skin_tangents(std::span<const Influence> influences, std::span<Vec4f> tangents) const {
    if (joints_.empty()) return;
    fastest<AnimateKernels>().skin(
        {.joints = joints_, .count = tangents.size(), .influences = influences, .tangents = tangents});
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
