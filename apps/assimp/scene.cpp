// Cameras and lights are left out. They are nearly always a modelling program's defaults, in units that each
// program chooses, and a file's first camera would replace the view that frames the model.
#include <halation/error.h>
#include <halation/transform.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/files.h"
#include "formats/mesh_builder.h"
#include "formats/phong.h"
#include "import.h"

namespace halation::assimp {
namespace {

// For the formats whose Z is up, assimp turns the root, or else leaves that to its caller.
void restore_axes(const aiScene& from, std::string_view extension, Scene& scene) {
    Mat4d& root = scene.nodes.front().transform;
    const Mat4d z_to_y = basis({1, 0, 0}, {0, 0, -1}, {0, 1, 0});
    const bool turned =
        distance(normalize(root[2]), z_to_y[2]) < 1e-6 && distance(normalize(root[1]), z_to_y[1]) < 1e-6;
    if (turned && is_one_of(extension, {".3ds", ".ase", ".dae", ".dxf", ".ifc", ".ifczip", ".zae"})) {
        root = transpose(z_to_y) * root;
        scene.up = Axis::z;
    }
    if (is_one_of(extension, {".amf", ".blend", ".cob", ".hmp", ".ogex", ".q3o", ".q3s", ".scn", ".smd",
                              ".ter", ".vta"}))
        scene.up = Axis::z;

    // From version 5.4, assimp puts an FBX file's axes and unit into the root itself.
    if (extension != ".fbx" || from.mMetaData == nullptr || root != Mat4d(1)) return;
    int32_t axis = 1;
    float centimetres = 100;
    from.mMetaData->Get("UpAxis", axis);
    from.mMetaData->Get("UnitScaleFactor", centimetres);
    if (axis == 2) scene.up = Axis::z;
    if (std::isnormal(centimetres)) root = scaling(Vec3d(std::abs(centimetres) / 100.0));
}

class SceneImporter {
public:
    SceneImporter(const aiScene& from, Source& source)
        : from_(from), source_(source), scene_(source.scene), materials_(from, source) {}

    void import() {
        add_nodes();
        scene_.nodes.emplace_back();  // add_mesh gives each mesh to the last node.
        for (uint32_t node = 0; node < originals_.size(); ++node) attach_meshes(node);
        scene_.nodes.pop_back();
        if (has_sound_bones()) import_animations(from_, by_name_, source_);
    }

private:
    // assimp's bones for a Half-Life model pull it apart, though its vertices are right.
    [[nodiscard]] bool has_sound_bones() const { return extension_of(source_.file()) != ".mdl"; }

    // Keeps its own stack, since the file chooses the depth.
    void add_nodes() {
        std::vector<std::pair<const aiNode*, std::optional<uint32_t>>> stack{{from_.mRootNode, std::nullopt}};
        while (!stack.empty()) {
            const auto [node, parent] = stack.back();
            stack.pop_back();
            if (node == nullptr) continue;
            const auto index = uint32_t(originals_.size());
            originals_.push_back(node);
            scene_.nodes.push_back({text_of(node->mName), parent, matrix_of(node->mTransformation)});
            by_name_.try_emplace(scene_.nodes.back().name, index);
            for (unsigned i = node->mNumChildren; i-- > 0;) stack.emplace_back(node->mChildren[i], index);
        }
    }

    std::optional<uint32_t> add(const aiMesh& from, const JointOf& joint_of = {}) {
        Mesh mesh = import_mesh(from, joint_of);
        // assimp gives a .blend file's flat faces smooth normals.
        if (extension_of(source_.file()) == ".blend") mesh.normals.clear();
        mesh.material = materials_.index_of(from.mMaterialIndex, mesh);
        prefer_texture_to_colors(scene_.materials[mesh.material], mesh);
        const auto index = uint32_t(scene_.meshes.size());
        add_mesh(source_, std::move(mesh));
        if (scene_.meshes.size() == index) return std::nullopt;
        weld_equal_vertices(scene_.meshes.back());
        return index;
    }

    // The meshes of one node share a skin, and mostly their bones too.
    uint32_t add_joint(uint32_t node, const Mat4d& mesh_to_joint) {
        Skin& skin = scene_.skins.back();
        for (uint32_t i = 0; i < skin.joints.size(); ++i) {
            if (skin.joints[i] == node && skin.mesh_to_joint[i] == mesh_to_joint) return i;
        }
        skin.joints.push_back(node);
        skin.mesh_to_joint.push_back(mesh_to_joint);
        return uint32_t(skin.joints.size() - 1);
    }

    [[nodiscard]] bool mirrors(uint32_t node) const {
        bool mirrored = false;
        for (std::optional at = node; at; at = scene_.nodes[*at].parent)
            mirrored ^= determinant(scene_.nodes[*at].transform) < 0;
        return mirrored;
    }

    // In glTF a skinned mesh's own node decides its winding, though only its joints move it.
    [[nodiscard]] bool would_be_inside_out(const Mesh& mesh, uint32_t node) const {
        const Skin& skin = scene_.skins.back();
        const uint32_t joint = mesh.influences.front().joint;
        const bool skin_mirrors = mirrors(skin.joints[joint]) != (determinant(skin.mesh_to_joint[joint]) < 0);
        return skin_mirrors != mirrors(node);
    }

    // What has no bone stays with the mesh's own node.
    std::optional<uint32_t> add_skinned(const aiMesh& from, uint32_t node) {
        if (!scene_.nodes[node].skin) {
            scene_.nodes[node].skin = uint32_t(scene_.skins.size());
            scene_.skins.emplace_back();
        }
        const auto mesh = add(from, [&](uint32_t bone) {
            const auto joint =
                bone < from.mNumBones ? by_name_.find(text_of(from.mBones[bone]->mName)) : by_name_.end();
            if (joint == by_name_.end()) return add_joint(node, Mat4d(1));
            return add_joint(joint->second, matrix_of(from.mBones[bone]->mOffsetMatrix));
        });
        if (mesh && would_be_inside_out(scene_.meshes[*mesh], node)) {
            for (Triangle& triangle : scene_.meshes[*mesh].triangles) std::swap(triangle[1], triangle[2]);
        }
        return mesh;
    }

    void attach_meshes(uint32_t node) {
        for (const unsigned index : std::span(originals_[node]->mMeshes, originals_[node]->mNumMeshes)) {
            if (index >= from_.mNumMeshes) throw Error("a node refers to a mesh that the file lacks");
            const aiMesh& from = *from_.mMeshes[index];
            const bool skinned = from.HasBones() && has_sound_bones();
            if (!skinned && !shared_.contains(index)) shared_[index] = add(from);
            if (const auto mesh = skinned ? add_skinned(from, node) : shared_[index])
                scene_.nodes[node].meshes.push_back(*mesh);
        }
    }

    const aiScene& from_;
    Source& source_;
    Scene& scene_;
    Materials materials_;
    std::vector<const aiNode*> originals_;
    NodesByName by_name_;
    std::map<unsigned, std::optional<uint32_t>> shared_;  // The meshes without bones.
};

}  // namespace

void import_scene(const aiScene& from, Source& source) {
    SceneImporter(from, source).import();
    if (source.scene.meshes.empty()) throw Error("assimp finds no faces, lines or points in it");
    const std::string extension = extension_of(source.file());
    if (extension == ".blend")
        source.warn(
            "assimp leaves out a .blend file's node materials and most modifiers; export a .glb from Blender "
            "to keep them");
    restore_axes(from, extension, source.scene);
    phong::reveal_if_all_invisible(source, AlphaMode::opaque,
                                   "every material is fully transparent, which is taken to mean opaque");
}

}  // namespace halation::assimp
