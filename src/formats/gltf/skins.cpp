// The glTF 2.0 specification, section 3.7.3.
#include "formats/gltf/skins.h"

#include <fmt/format.h>

#include "scene/scan.h"
#include "scene/validate.h"

namespace halation::gltf {
namespace {

std::vector<Mat4d> read_inverse_binds(const Json& reference, size_t joints, Accessors& accessors) {
    std::vector<Mat4d> matrices(joints, Mat4d(1));
    if (!reference) return matrices;
    const Accessor accessor = with_components(accessors.get(reference), 16, 16, reference);
    if (accessor.count < joints) {
        reference.fail(fmt::format("accessors[{}] has {} matrices, but there are {} joints",
                                   reference.integer(), accessor.count, joints));
    }
    const auto stored = read_vectors<glm::mat4>(accessor, {joints, {}});
    for (size_t i = 0; i < joints; ++i) {
        if (find_non_finite({&stored[i][0][0], 16}))
            reference.fail(fmt::format("matrix {} is not finite", i));
        matrices[i] = made_affine(Mat4d(stored[i]), reference);
    }
    return matrices;
}

class SkinReader {
public:
    SkinReader(const Table& nodes, std::span<const PlacedNode> placed, Accessors& accessors,
               Document& document)
        : nodes_(nodes),
          accessors_(accessors),
          document_(document),
          scene_(document.source().scene),
          skins_(document.root()["skins"]),
          place_of_(nodes.items().size()),
          joints_needed_(joints_needed(scene_)) {
        for (uint32_t i = 0; i < placed.size(); ++i) place_of_[placed[i].json - nodes.items().data()] = i;
    }

    void attach(const Json& reference, Node& node) {
        node.skin = skins_.get(reference, [&](const Json& json) { return add(json); });
        if (!node.skin) return;
        const size_t joints = scene_.skins[*node.skin].joints.size();
        for (const uint32_t mesh : node.meshes) {
            if (joints_needed_[mesh] > joints) {
                reference.fail(fmt::format("skins[{}] has {} joints, but the node's mesh uses joint {}",
                                           reference.integer(), joints, joints_needed_[mesh] - 1));
            }
        }
    }

private:
    std::optional<uint32_t> add(const Json& json) {
        Skin skin;
        for (const Json& joint : json["joints"].items()) {
            const std::optional<uint32_t> node = place_of_[nodes_.index(joint)];
            if (!node) {
                document_.warn(joint, "is not in the scene, so this skin's meshes are drawn as stored");
                return std::nullopt;
            }
            skin.joints.push_back(*node);
        }
        document_.spend(skin.joints.size() * sizeof(Mat4d), json);
        skin.mesh_to_joint = read_inverse_binds(json["inverseBindMatrices"], skin.joints.size(), accessors_);
        scene_.skins.push_back(std::move(skin));
        return uint32_t(scene_.skins.size() - 1);
    }

    const Table& nodes_;
    Accessors& accessors_;
    Document& document_;
    Scene& scene_;
    LazyTable<std::optional<uint32_t>> skins_;
    std::vector<std::optional<uint32_t>> place_of_;  // For each of the file's nodes.
    std::vector<size_t> joints_needed_;
};

}  // namespace

void read_skins(const Table& nodes, std::span<const PlacedNode> placed, Accessors& accessors,
                Document& document) {
    SkinReader reader(nodes, placed, accessors, document);
    for (size_t i = 0; i < placed.size(); ++i) {
        Node& node = document.source().scene.nodes[i];
        if (node.meshes.empty()) continue;
        if (const Json reference = (*placed[i].json)["skin"]) reader.attach(reference, node);
    }
}

}  // namespace halation::gltf
