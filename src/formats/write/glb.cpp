// Writes a scene's hierarchy as glTF's. Nodes keep their indices, and whatever one glTF node cannot say goes
// into children added after them.
#include <halation/error.h>
#include <halation/transform.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "formats/write/glb_animations.h"
#include "formats/write/glb_fixtures.h"
#include "scene/properties.h"
#include "scene/scan.h"

namespace halation::writing {
namespace {

// A matrix as EXT_mesh_gpu_instancing has it.
struct SplitMatrix {
    Vec3f translation;
    Vec4f rotation;
    Vec3f scale;
};

// Nothing if floats would move the copy, or it is sheared or flattened.
std::optional<SplitMatrix> decompose(const Mat4d& copy) {
    const Vec3d scale =
        Vec3d(length(copy[0]), length(copy[1]), length(copy[2])) * glm::sign(determinant(copy));
    if (scale.x == 0 || Vec4d(Vec4f(copy[3])) != copy[3]) return std::nullopt;
    const Mat4d rigid = copy * scaling(1.0 / scale);
    if (classify(rigid, 1e-5).kind != MapKind::rigid) return std::nullopt;
    const Quat turn = quaternion(rigid);
    return SplitMatrix{copy[3], Vec4d(turn.x, turn.y, turn.z, turn.w), scale};
}

// glTF forbids a matrix on a node that moves. But parts cannot say a shear, and the rest pose matters more.
void set_transform(JsonObject& node, const Mat4d& transform, bool moves) {
    if (transform == Mat4d(1)) return;
    if (moves) {
        const TransformParts parts = take_apart(transform);
        const Mat4d again = put_together(parts);
        const auto is_same = [&](int i) {
            return distance(again[i], transform[i]) <= 1e-4 * length(transform[i]);
        };
        if (is_same(0) && is_same(1) && is_same(2)) {
            const Quat& turn = parts.rotation;
            node.set("translation", parts.translation).set("rotation", Vec4d(turn.x, turn.y, turn.z, turn.w));
            node.set("scale", parts.scale);
            return;
        }
    }
    node.set("matrix", std::vector(&transform[0][0], &transform[0][0] + 16));
}

class HierarchyWriter {
public:
    HierarchyWriter(const Scene& scene, const AnimatedPaths& animated, GlbFile& file, Warnings& warnings)
        : scene_(scene),
          animated_(animated),
          file_(file),
          warnings_(warnings),
          primitives_(scene.meshes.size()) {}

    void write(const Mat4d& top, JsonObject& root) {
        std::vector<size_t> roots;
        for (const Node& node : scene_.nodes) {
            const size_t index = add_node(node.name, node.transform, node.parent);
            if (!node.parent) roots.push_back(index);
            if (!node.visible || animated_.pass(Subject::node, index, "visible"))
                file_.extend(nodes_[index].extensions, "KHR_node_visibility",
                             JsonObject().set("visible", node.visible));
        }
        for (size_t i = 0; i < scene_.nodes.size(); ++i) attach_meshes(i);
        attach_cameras(root);
        attach_lights(root);
        add_skins(root);
        if (top != Mat4d(1)) {
            const size_t index = add_node("upright", top, std::nullopt);
            nodes_[index].children = std::exchange(roots, {index});
        }

        std::vector<JsonObject> nodes;
        nodes.reserve(nodes_.size());
        for (GltfNode& node : nodes_) {
            node.json.set_if_any("children", node.children).set_if_any("extensions", node.extensions);
            nodes.push_back(std::move(node.json));
        }
        root.set("scene", 0).set("scenes", std::vector{JsonObject().set_if_any("nodes", roots)});
        root.set_if_any("nodes", nodes).set_if_any("meshes", meshes_);
    }

    std::multimap<uint32_t, MorphHolder> morph_holders;

private:
    struct GltfNode {
        JsonObject json, extensions;
        std::vector<size_t> children;
    };

    size_t add_node(std::string_view name, const Mat4d& transform, std::optional<size_t> parent) {
        if (parent) nodes_[*parent].children.push_back(nodes_.size());
        const bool moves = animated_.pass(Subject::node, nodes_.size(), "");
        set_transform(nodes_.emplace_back().json.set_if_any("name", name), transform, moves);
        return nodes_.size() - 1;
    }

    // The primitives of one glTF mesh share a place, a skin and their number of morph targets.
    std::vector<std::vector<uint32_t>> group_meshes(const Node& node) {
        std::map<std::tuple<double, double, double, bool, size_t>, size_t> places;
        std::vector<std::vector<uint32_t>> groups;
        for (const uint32_t index : node.meshes) {
            const Mesh& mesh = scene_.meshes[index];
            if (primitives_[index].empty()) primitives_[index] = add_primitives(mesh, file_, warnings_);
            if (primitives_[index].empty()) continue;
            const auto [place, is_new] =
                places.try_emplace({mesh.origin.x, mesh.origin.y, mesh.origin.z, mesh.influences.empty(),
                                    mesh.morph_targets.size()},
                                   groups.size());
            if (is_new) groups.emplace_back();
            groups[place->second].push_back(index);
        }
        return groups;
    }

    size_t add_mesh(const std::vector<uint32_t>& group, std::string_view name) {
        const auto [entry, is_new] = mesh_indices_.try_emplace(group, meshes_.size());
        if (!is_new) return entry->second;
        std::vector<JsonObject> primitives;
        for (const uint32_t mesh : group)
            std::ranges::copy(primitives_[mesh], std::back_inserter(primitives));
        std::vector<std::string_view> target_names;
        for (const MorphTarget& target : scene_.meshes[group.front()].morph_targets)
            target_names.push_back(target.name);
        JsonObject json;
        json.set_if_any("name", name).set("primitives", primitives);
        if (!std::ranges::all_of(target_names, &std::string_view::empty))
            json.set("extras", JsonObject().set("targetNames", target_names));
        return append(meshes_, json);
    }

    // Empty unless the extension can say exactly where every copy is.
    JsonObject add_copies(std::span<const Mat4d> copies) {
        std::vector<Vec3f> translations, scales;
        std::vector<Vec4f> rotations;
        for (const Mat4d& copy : copies) {
            const std::optional<SplitMatrix> split = decompose(copy);
            if (!split) return {};
            translations.push_back(split->translation);
            rotations.push_back(split->rotation);
            scales.push_back(split->scale);
        }
        const auto add = [&]<class Vector>(std::vector<Vector>& values) {
            return file_.add_accessor(components_of(file_.keep(std::move(values))), Vector::length(),
                                      Target::other);
        };
        JsonObject attributes;
        attributes.set("TRANSLATION", add(translations))
            .set("ROTATION", add(rotations))
            .set("SCALE", add(scales));
        return JsonObject().set("attributes", attributes);
    }

    void attach_group(const Node& node, const std::vector<uint32_t>& group, size_t holder) {
        const Mesh& first = scene_.meshes[group.front()];
        JsonObject& json = nodes_[holder].json.set("mesh", add_mesh(group, node.name));
        if (node.skin && !first.influences.empty()) {
            json.set("skin", *node.skin);
            if (first.origin != Vec3d(0))
                throw Error("glTF cannot hold a skinned mesh that has its own origin");
        }
        std::vector<float> weights = node.morph_weights;
        weights.resize(first.morph_targets.size());
        json.set_if_any("weights", weights);
        if (!weights.empty())
            morph_holders.emplace(&node - scene_.nodes.data(), MorphHolder{holder, weights.size()});
    }

    void attach_meshes(size_t index) {
        const Node& node = scene_.nodes[index];
        const auto groups = group_meshes(node);
        for (const std::vector<uint32_t>& group : groups) {
            const Mat4d offset = translation(scene_.meshes[group.front()].origin);
            const bool in_place = offset == Mat4d(1);
            const JsonObject copies =
                in_place && !node.copies.empty() ? add_copies(node.copies) : JsonObject();
            if (!node.copies.empty() && copies.empty()) {
                for (const Mat4d& copy : node.copies)
                    attach_group(node, group, add_node(node.name, copy * offset, index));
                continue;
            }
            const size_t holder = in_place && groups.size() == 1 ? index : add_node(node.name, offset, index);
            attach_group(node, group, holder);
            if (!copies.empty()) file_.extend(nodes_[holder].extensions, "EXT_mesh_gpu_instancing", copies);
        }
    }

    // A glTF node has room for one camera, and one light.
    GltfNode& holder_of(const auto& fixture, std::set<size_t>& taken) {
        const bool is_free = taken.insert(fixture.node).second;
        return nodes_[is_free ? fixture.node : add_node(fixture.name, Mat4d(1), fixture.node)];
    }

    void attach_cameras(JsonObject& root) {
        std::vector<JsonObject> cameras;
        std::set<size_t> taken;
        for (const SceneCamera& camera : scene_.cameras)
            holder_of(camera, taken)
                .json.set("camera",
                          append(cameras, camera_json(camera, animated_.pass(Subject::camera, cameras.size(),
                                                                             "zfar"))));
        root.set_if_any("cameras", cameras);
    }

    void attach_lights(JsonObject& root) {
        constexpr std::string_view name = "KHR_lights_punctual";
        std::vector<JsonObject> lights;
        std::set<size_t> taken;
        for (const Light& light : scene_.lights) {
            if (light.kind == LightKind::area)
                warnings_.emplace("glTF has no area lights; they become wide spots");
            const size_t index = append(lights, light_json(light));
            file_.extend(holder_of(light, taken).extensions, name, JsonObject().set("light", index));
        }
        if (!lights.empty())
            root.set("extensions", JsonObject().set(name, JsonObject().set("lights", lights)));
    }

    void add_skins(JsonObject& root) {
        std::vector<JsonObject> skins;
        for (const Skin& skin : scene_.skins) {
            const auto& matrices =
                file_.keep(std::vector<glm::mat4>(skin.mesh_to_joint.begin(), skin.mesh_to_joint.end()));
            const std::span numbers(reinterpret_cast<const float*>(matrices.data()), 16 * matrices.size());
            JsonObject& json = skins.emplace_back().set("joints", skin.joints);
            json.set("inverseBindMatrices", file_.add_accessor(numbers, 16, Target::other));
        }
        root.set_if_any("skins", skins);
    }

    const Scene& scene_;
    const AnimatedPaths& animated_;
    GlbFile& file_;
    Warnings& warnings_;
    std::vector<GltfNode> nodes_;
    std::vector<std::vector<JsonObject>> primitives_;  // Of each of the scene's meshes.
    std::vector<JsonObject> meshes_;
    std::map<std::vector<uint32_t>, size_t> mesh_indices_;
};

}  // namespace

Buffer<std::byte> encode_glb(const Scene& scene, std::span<const Animation> animations, const Mat4d& root,
                             Warnings& warnings, std::optional<uint32_t> unmipped) {
    GlbFile file;
    Pictures pictures(scene, warnings);
    pictures.unmipped = unmipped;
    JsonObject json;
    const AnimatedPaths animated(animations);
    HierarchyWriter hierarchy(scene, animated, file, warnings);
    hierarchy.write(root, json);
    add_materials(scene, animated, pictures, file, json, warnings);
    add_animations(scene, animations, hierarchy.morph_holders, file, json, warnings);
    return file.finish(std::move(json));
}

}  // namespace halation::writing
