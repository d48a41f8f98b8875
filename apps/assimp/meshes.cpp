#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "formats/mesh_builder.h"
#include "geometry/vertices.h"
#include "geometry/weld.h"
#include "import.h"
#include "scene/scan.h"

namespace halation::assimp {
namespace {

constexpr size_t most_influences = 16;

// Empty if assimp has none.
template <class From, class Convert>
auto converted(const From* values, size_t count, const Convert& convert) {
    std::vector<decltype(convert(*values))> result(values == nullptr ? 0 : count);
    std::transform(values, values + result.size(), result.begin(), convert);
    return result;
}

std::vector<Vec3f> vectors_of(const aiVector3D* values, size_t count) {
    return converted(values, count, [](const aiVector3D& v) { return Vec3f(v.x, v.y, v.z); });
}

void import_vertices(const aiMesh& from, Mesh& mesh) {
    const size_t count = from.mNumVertices;
    mesh.positions = vectors_of(from.mVertices, count);
    mesh.normals = vectors_of(from.mNormals, count);
    // NaN is how assimp marks the normals that a line or point lacks.
    std::ranges::replace_if(mesh.normals, [](const Vec3f& n) { return std::isnan(n.x); }, Vec3f(0));
    for (const aiVector3D* uvs : from.mTextureCoords) {
        if (uvs != nullptr)
            mesh.uv_sets.push_back(
                converted(uvs, count, [](const aiVector3D& uv) { return from_bottom_left(uv.x, uv.y); }));
    }
    set_colors(mesh, converted(from.mColors[0], count,
                               [](const aiColor4D& c) { return Vec4f(c.r, c.g, c.b, c.a); }));
    // A layer of colours that nobody painted.
    if (std::ranges::all_of(mesh.colors, [](const Vec4f& c) { return Vec3f(c) == Vec3f(0); }))
        mesh.colors.clear();
}

void import_faces(const aiMesh& from, Mesh& mesh) {
    for (const aiFace& face : std::span(from.mFaces, from.mNumFaces)) {
        const std::span<const uint32_t> corners(face.mIndices, face.mNumIndices);
        if (const auto at = find_out_of_range(corners, mesh.positions.size())) {
            throw Error(fmt::format("mesh '{}': a face uses vertex {}, but there are {} vertices",
                                    text_of(from.mName), corners[*at], mesh.positions.size()));
        }
        if (corners.size() == 1) mesh.points.push_back(corners[0]);
        if (corners.size() == 2) mesh.lines.push_back({corners[0], corners[1]});
        if (corners.size() < 3) continue;
        mesh.polygon_sizes.push_back(uint32_t(corners.size()));
        mesh.polygon_vertices.insert(mesh.polygon_vertices.end(), corners.begin(), corners.end());
    }
    if (from.mNumFaces == 0) make_point_cloud(mesh);
}

// assimp holds whole shapes, and gives weight 1 to some that the file gives none, so its weights are not
// used.
void import_morph_targets(const aiMesh& from, Mesh& mesh) {
    const auto differences = [](std::vector<Vec3f> shape, const std::vector<Vec3f>& base) {
        if (shape.size() != base.size()) return std::vector<Vec3f>();
        std::ranges::transform(shape, base, shape.begin(), std::minus());
        return find_non_finite(components_of(shape)) ? std::vector<Vec3f>() : shape;
    };
    for (const aiAnimMesh* shape : std::span(from.mAnimMeshes, from.mNumAnimMeshes)) {
        mesh.morph_targets.push_back(
            {.name = text_of(shape->mName),
             .positions = differences(vectors_of(shape->mVertices, shape->mNumVertices), mesh.positions),
             .normals = differences(vectors_of(shape->mNormals, shape->mNumVertices), mesh.normals)});
    }
}

// Calls visit(vertex, bone, weight) for each weight that moves a vertex.
void for_each_weight(const aiMesh& from, const auto& visit) {
    for (uint32_t bone = 0; bone < from.mNumBones; ++bone) {
        for (const aiVertexWeight& w :
             std::span(from.mBones[bone]->mWeights, from.mBones[bone]->mNumWeights)) {
            if (w.mVertexId < from.mNumVertices && w.mWeight > 0 && std::isfinite(w.mWeight))
                visit(w.mVertexId, bone, w.mWeight);
        }
    }
}

void import_influences(const aiMesh& from, const JointOf& joint_of, Mesh& mesh) {
    if (!joint_of || mesh.positions.empty()) return;
    std::vector<uint32_t> joints(from.mNumBones), counts(mesh.positions.size());
    for (uint32_t bone = 0; bone < from.mNumBones; ++bone) joints[bone] = joint_of(bone);
    for_each_weight(from, [&](uint32_t vertex, uint32_t /*bone*/, float /*weight*/) { ++counts[vertex]; });
    const size_t each = std::clamp<size_t>(std::ranges::max(counts), 1, most_influences);
    mesh.influences.resize(each * mesh.positions.size());
    const auto influences_on = [&](size_t vertex) {
        return std::span(mesh.influences).subspan(each * vertex, each);
    };
    for_each_weight(from, [&](uint32_t vertex, uint32_t bone, float weight) {
        Influence& weakest = *std::ranges::min_element(influences_on(vertex), {}, &Influence::weight);
        if (weight > weakest.weight) weakest = {joints[bone], weight};
    });
    for (size_t vertex = 0; vertex < counts.size(); ++vertex) {
        if (counts[vertex] == 0) influences_on(vertex).front() = {joint_of(from.mNumBones), 1};
        float sum = 0;
        for (const Influence& influence : influences_on(vertex)) sum += influence.weight;
        for (Influence& influence : influences_on(vertex)) influence.weight /= sum;
    }
}

}  // namespace

Mesh import_mesh(const aiMesh& from, const JointOf& joint_of) {
    Mesh mesh;
    import_vertices(from, mesh);
    import_faces(from, mesh);
    import_morph_targets(from, mesh);
    import_influences(from, joint_of, mesh);
    return mesh;
}

// Each pair of words in turn splits the classes of vertices that were equal so far.
void weld_equal_vertices(Mesh& mesh) {
    const size_t count = mesh.positions.size();
    std::vector<uint32_t> classes(count), split(count);
    size_t class_count = count / 4;
    const auto split_by = [&]<class T>(const std::vector<T>& values) {
        const size_t words = sizeof(T) / 4 * values.size() / count;
        for (size_t word = 0; word < words; word += 2) {
            const auto key_of = [&](size_t vertex) {
                WeldKey key{classes[vertex]};
                const auto* bytes = reinterpret_cast<const std::byte*>(values.data());
                std::memcpy(&key[1], bytes + 4 * (vertex * words + word), word + 1 < words ? 8 : 4);
                return key;
            };
            class_count = weld(split, class_count, key_of).size();
            classes.swap(split);
        }
    };
    split_by(mesh.positions);
    split_by(mesh.normals);
    split_by(mesh.colors);
    split_by(mesh.influences);
    for (const std::vector<Vec2f>& uvs : mesh.uv_sets) split_by(uvs);
    for (const MorphTarget& target : mesh.morph_targets) split_by(target.positions);

    std::vector<uint32_t> delegates(class_count);
    for (uint32_t vertex = count; vertex-- > 0;) delegates[classes[vertex]] = vertex;
    for (const std::span<uint32_t> indices : {components_of(mesh.triangles), components_of(mesh.lines),
                                              std::span(mesh.points), std::span(mesh.polygon_vertices)}) {
        for (uint32_t& vertex : indices) vertex = delegates[classes[vertex]];
    }
    drop_unused_vertices(mesh);
}

}  // namespace halation::assimp
