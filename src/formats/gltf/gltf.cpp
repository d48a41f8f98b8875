// Reads glTF 2.0, from the default scene down: nodes, their meshes, those meshes' accessors and materials.
#include <map>

#include "formats/gltf/fixtures.h"
#include "formats/gltf/hierarchy.h"
#include "formats/gltf/meshes.h"
#include "formats/source.h"

namespace halation::gltf {
namespace {

class SceneReader {
public:
    explicit SceneReader(Document& document)
        : document_(document),
          scene_(document.source().scene),
          meshes_(document),
          cameras_(document.root()["cameras"]),
          lights_(document.root()["extensions"]["KHR_lights_punctual"]["lights"]) {}

    void read() {
        const Table nodes(document_.root()["nodes"]);
        const std::vector<PlacedNode> placed = flatten_scene(nodes, document_);
        scene_.nodes.reserve(placed.size());
        for (const PlacedNode& node : placed) add_node(node);
        for (auto& [index, camera] : placed_cameras_) scene_.cameras.push_back(std::move(camera));
        meshes_.build();
        if (scene_.meshes.empty())
            document_.source().warn("the file's scene has no triangles, lines or points");
    }

private:
    void add_node(const PlacedNode& placed) {
        const Json& json = *placed.json;
        document_.warn_of_unread_extensions(json);
        Node& node = scene_.nodes.emplace_back();
        node.name = json["name"].text_or("");
        node.parent = placed.parent;
        node.transform = placed.transform;
        if (const Json mesh = json["mesh"]) attach(meshes_.plan(mesh), json);
        if (const Json reference = json["camera"]) {
            const auto& camera =
                cameras_.get(reference, [&](const Json& item) { return read_camera(item, document_); });
            if (camera) placed_cameras_.emplace(reference.integer(), at_last_node(*camera, json));
        }
        if (const Json reference = json["extensions"]["KHR_lights_punctual"]["light"]) {
            const auto& light =
                lights_.get(reference, [&](const Json& item) { return read_light(item, document_); });
            if (light) scene_.lights.push_back(at_last_node(*light, json));
        }
    }

    void attach(const MeshGroup& group, const Json& json) {
        // A renderer keeps at least a matrix for each instance.
        document_.spend(group.name.size() + group.meshes.size() * sizeof(Mat4d), json);
        Node& node = scene_.nodes.back();
        node.meshes = group.meshes;
        if (node.name.empty()) node.name = group.name;

        Source& source = document_.source();
        if (json["skin"])
            source.warn("skins are not supported: skinned meshes are drawn as stored, without their joints");
        if (const Json weights = json["weights"]; weights ? has_nonzero_weight(weights) : group.is_morphed) {
            source.warn("morph targets are not supported: meshes are drawn without their default weights");
        }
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
    Meshes meshes_;
    LazyTable<std::optional<Camera>> cameras_;
    LazyTable<std::optional<Light>> lights_;
    std::multimap<uint64_t, Camera> placed_cameras_;  // By their index in the file.
};

}  // namespace
}  // namespace halation::gltf

void halation::read_gltf(Source& source) {
    gltf::Document document(source);
    gltf::SceneReader(document).read();
}
