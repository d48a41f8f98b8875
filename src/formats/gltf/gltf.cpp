// Reads glTF 2.0, from the default scene down: nodes, their meshes, those meshes' accessors and materials.
#include <map>

#include "formats/gltf/animations.h"
#include "formats/gltf/copies.h"
#include "formats/gltf/fixtures.h"
#include "formats/gltf/hierarchy.h"
#include "formats/gltf/meshes.h"
#include "formats/gltf/skins.h"
#include "formats/source.h"

namespace halation::gltf {
namespace {

class SceneReader {
public:
    explicit SceneReader(Document& document)
        : document_(document),
          scene_(document.source().scene),
          buffers_(document),
          accessors_(document, buffers_),
          meshes_(document, buffers_, accessors_),
          cameras_(document.root()["cameras"]),
          lights_(document.root()["extensions"]["KHR_lights_punctual"]["lights"]) {}

    void read() {
        const Table nodes(document_.root()["nodes"]);
        document_.spend(nodes.items().size() * (sizeof(Node) + sizeof(PlacedNode)),
                        document_.root()["nodes"]);
        const std::vector<PlacedNode> placed = flatten_scene(nodes, document_);
        scene_.nodes.reserve(placed.size());
        for (const PlacedNode& node : placed) add_node(node);
        for (auto& [index, camera] : placed_cameras_) {
            note_copy(Subject::camera, index, scene_.cameras.size());
            scene_.cameras.push_back(std::move(camera));
        }
        meshes_.build();
        read_skins(nodes, placed, accessors_, document_);
        if (document_.root()["animations"]) {
            for (size_t i = 0; i < placed.size(); ++i)
                note_copy(Subject::node, placed[i].json - nodes.items().data(), i);
            for (const auto& [index, copy] : meshes_.materials().added())
                note_copy(Subject::material, index, copy);
            read_animations(copies_, accessors_, document_);
        }
        if (scene_.meshes.empty())
            document_.source().warn("the file's scene has no triangles, lines or points");
    }

private:
    void note_copy(Subject subject, uint64_t in_file, size_t in_scene) {
        copies_[size_t(subject)].emplace(in_file, in_scene);
    }

    void add_node(const PlacedNode& placed) {
        const Json& json = *placed.json;
        document_.warn_of_unread_extensions(json);
        Node& node = scene_.nodes.emplace_back();
        node.name = json["name"].text_or("");
        node.parent = placed.parent;
        node.transform = placed.transform;
        if (const Json visible = json["extensions"]["KHR_node_visibility"]["visible"])
            node.visible = visible.is_true();
        if (const Json mesh = json["mesh"]) attach(meshes_.request(mesh), json);
        if (const Json reference = json["camera"]) {
            const auto& camera =
                cameras_.get(reference, [&](const Json& item) { return read_camera(item, document_); });
            if (camera) placed_cameras_.emplace(reference.integer(), at_last_node(*camera, json));
        }
        if (const Json reference = json["extensions"]["KHR_lights_punctual"]["light"]) {
            const auto& light =
                lights_.get(reference, [&](const Json& item) { return read_light(item, document_); });
            if (!light) return;
            note_copy(Subject::light, reference.integer(), scene_.lights.size());
            scene_.lights.push_back(at_last_node(*light, json));
        }
    }

    void attach(const MeshGroup& group, const Json& json) {
        Node& node = scene_.nodes.back();
        node.meshes = group.meshes;
        if (node.name.empty()) node.name = group.name;
        node.morph_weights = json["weights"] ? read_morph_weights(json["weights"]) : group.morph_weights;
        if (const Json instancing = json["extensions"]["EXT_mesh_gpu_instancing"])
            node.copies = read_copies(instancing["attributes"], accessors_, document_);

        // A renderer keeps at least a matrix for each instance.
        const size_t instances = node.meshes.size() * std::max<size_t>(node.copies.size(), 1);
        document_.spend(
            group.name.size() + node.morph_weights.size() * sizeof(float) + instances * sizeof(Mat4d), json);
    }

    template <class Fixture>
    Fixture at_last_node(Fixture fixture, const Json& json) {
        document_.spend(fixture.name.size(), json);
        fixture.node = uint32_t(scene_.nodes.size() - 1);
        if (fixture.name.empty()) fixture.name = scene_.nodes.back().name;
        return fixture;
    }

    Document& document_;
    Scene& scene_;
    Buffers buffers_;
    Accessors accessors_;
    Meshes meshes_;
    LazyTable<std::optional<SceneCamera>> cameras_;
    LazyTable<std::optional<Light>> lights_;
    std::multimap<uint64_t, SceneCamera> placed_cameras_;  // By their index in the file.
    Copies copies_;
};

}  // namespace
}  // namespace halation::gltf

void halation::read_gltf(Source& source) {
    gltf::Document document(source);
    gltf::SceneReader(document).read();
}
