#pragma once

#include <assimp/scene.h>

#include <functional>
#include <map>

#include "formats/source.h"
#include "formats/text.h"

// From assimp's scene to ours. The Source has no bytes: it names the model, and takes the scene and warnings.
namespace halation::assimp {

[[nodiscard]] inline std::string text_of(const aiString& text) { return {text.data, text.length}; }

// aiMatrix4x4 lists its rows.
[[nodiscard]] inline Mat4d matrix_of(const aiMatrix4x4& m) {
    return {m.a1, m.b1, m.c1, 0, m.a2, m.b2, m.c2, 0, m.a3, m.b3, m.c3, 0, m.a4, m.b4, m.c4, 1};
}

// Adds materials, and their images, as meshes come to need them.
class Materials {
public:
    Materials(const aiScene& from, Source& source) : from_(from), source_(source) {}

    // Into the scene's materials: `original`, without the textures that `mesh` has no coordinates for.
    uint32_t index_of(unsigned original, const Mesh& mesh);

private:
    Material convert(const aiMaterial& from, const Mesh& mesh);
    std::optional<Texture> texture(const aiMaterial& from, std::initializer_list<aiTextureType> types,
                                   const Mesh& mesh);
    std::optional<uint32_t> add_image(const std::string& reference);

    const aiScene& from_;
    Source& source_;
    std::map<std::tuple<unsigned, size_t, bool>, uint32_t> indices_;
    std::map<std::string, std::optional<uint32_t>> images_;
};

// The skin's joint for one of a mesh's bones, or, past the last bone, for the vertices that none moves.
using JointOf = std::function<uint32_t(uint32_t bone)>;

// Without `joint_of` it has no influences. Throws Error if an index is out of range.
[[nodiscard]] Mesh import_mesh(const aiMesh& from, const JointOf& joint_of);

// Joins vertices that are equal in every way, since most of assimp's readers give each corner its own.
void weld_equal_vertices(Mesh& mesh);

using NodesByName = std::map<std::string, uint32_t>;

// Once the scene has its nodes and meshes.
void import_animations(const aiScene& from, const NodesByName& nodes, Source& source);

void import_scene(const aiScene& from, Source& source);

}  // namespace halation::assimp
