#include <halation/compose.h>

#include <algorithm>
#include <utility>

#include "scene/graft.h"
#include "scene/material_list.h"

namespace halation {
namespace {

// Each of these calls visit(index) for every reference to one kind of thing.
constexpr auto references_to_meshes = [](Scene& scene, const auto& visit) {
    for (Node& node : scene.nodes) std::ranges::for_each(node.meshes, visit);
};
constexpr auto references_to_skins = [](Scene& scene, const auto& visit) {
    for (Node& node : scene.nodes) {
        if (node.skin) visit(*node.skin);
    }
};
constexpr auto references_to_materials = [](Scene& scene, const auto& visit) {
    for (Mesh& mesh : scene.meshes) visit(mesh.material);
    for (Animation& animation : scene.animations) {
        for (Track& track : animation.tracks) {
            if (track.subject == Subject::material) visit(track.index);
        }
    }
};
constexpr auto references_to_images = [](Scene& scene, const auto& visit) {
    for (Material& material : scene.materials) {
        for (const MaterialTexture& slot : material_textures) {
            if (auto& texture = material.*slot.member) visit(texture->image);
        }
        for (Pattern& pattern : material.patterns) {
            if (pattern.image) visit(*pattern.image);
        }
    }
    for (Decal& decal : scene.decals) visit(decal.image);
};

template <class T>
void move_all(std::vector<T>& to, std::vector<T>& from) {
    std::ranges::move(from, std::back_inserter(to));
    from = {};
}

template <class T>
void keep_used(Scene& scene, std::vector<T>& things, const auto& references) {
    std::vector<bool> is_used(things.size());
    references(scene, [&](uint32_t& index) { is_used[index] = true; });
    std::vector<uint32_t> new_index(things.size());
    std::vector<T> kept;
    for (size_t i = 0; i < things.size(); ++i) {
        new_index[i] = kept.size();
        if (is_used[i]) kept.push_back(std::move(things[i]));
    }
    references(scene, [&](uint32_t& index) { index = new_index[index]; });
    things = std::move(kept);
}

}  // namespace

Mat3d upright(Axis up) {
    const Vec3d x(1, 0, 0), y(0, 1, 0), z(0, 0, 1);
    const std::array<Mat3d, 6> frames{
        {{-y, x, z}, {x, y, z}, {x, z, -y}, {y, -x, z}, {-x, -y, z}, {x, -z, y}}};
    return frames.at(size_t(up));
}

void move_assets(Scene& scene, Scene& from) {
    const auto past = [](const auto& things) {
        return [&things](uint32_t& index) { index += things.size(); };
    };
    references_to_meshes(from, past(scene.meshes));
    references_to_materials(from, past(scene.materials));
    references_to_images(from, past(scene.images));
    move_all(scene.meshes, from.meshes);
    move_all(scene.materials, from.materials);
    move_all(scene.images, from.images);
}

Animation grafted(Animation animation, const Scene& scene, bool with_cameras) {
    const uint32_t first_node = scene.nodes.size();
    std::erase_if(animation.tracks,
                  [&](const Track& track) { return track.subject == Subject::camera && !with_cameras; });
    for (Track& track : animation.tracks) {
        if (track.subject == Subject::node) track.index += first_node;
        if (track.subject == Subject::camera) track.index += scene.cameras.size();
        if (track.subject == Subject::light) track.index += scene.lights.size();
    }
    for (PathMotion& path : animation.paths) path.node += first_node;
    for (IkChain& chain : animation.chains) {
        chain.tip += first_node, chain.target += first_node;
        for (Hinge& hinge : chain.hinges) hinge.node += first_node;
    }
    return animation;
}

void merge(Animation& animation, Animation more) {
    move_all(animation.tracks, more.tracks), move_all(animation.paths, more.paths),
        move_all(animation.chains, more.chains);
}

void graft(Scene& scene, const Scene& from, std::optional<uint32_t> parent) {
    const uint32_t first_node = scene.nodes.size(), first_skin = scene.skins.size();
    for (Node node : from.nodes) {
        node.parent = node.parent ? *node.parent + first_node : parent;
        if (node.skin) *node.skin += first_skin;
        scene.nodes.push_back(std::move(node));
    }
    for (const Skin& skin : from.skins) {
        for (uint32_t& joint : scene.skins.emplace_back(skin).joints) joint += first_node;
    }
    for (const Light& light : from.lights) scene.lights.emplace_back(light).node += first_node;
    for (const Decal& decal : from.decals) scene.decals.emplace_back(decal).node += first_node;
}

uint32_t append(Scene& scene, Scene other, const Mat4d& transform) {
    const uint32_t group = scene.nodes.size();
    scene.nodes.push_back({.transform = transform});
    bool with_cameras = false;
    for (EncodedImage& image : other.images) {
        if (image.picture) image.picture->camera += scene.cameras.size(), with_cameras = true;
    }
    move_assets(scene, other);
    for (size_t i = 0; i < other.animations.size(); ++i) {
        if (i == scene.animations.size()) scene.animations.push_back({.name = other.animations[i].name});
        merge(scene.animations[i], grafted(std::move(other.animations[i]), scene, with_cameras));
    }
    if (!with_cameras) other.cameras.clear();
    for (const SceneCamera& camera : other.cameras)
        scene.cameras.emplace_back(camera).node += scene.nodes.size();
    graft(scene, other, group);
    for (const auto& file : other.files) {
        if (std::ranges::count(scene.files, file) == 0) scene.files.push_back(file);
    }
    return group;
}

uint32_t add_shape(Scene& scene, const Field& field, std::span<const Material> materials,
                   const MeshingOptions& options) {
    std::vector<Mesh> meshes = mesh_field(field, options, &scene.warnings);
    const size_t first_material = scene.materials.size();
    scene.materials.insert(scene.materials.end(), materials.begin(), materials.end());
    if (materials.empty()) scene.materials.emplace_back();
    Node& node = scene.nodes.emplace_back();
    for (Mesh& mesh : meshes) {
        mesh.material = std::min(first_material + mesh.field_part, scene.materials.size() - 1);
        node.meshes.push_back(scene.meshes.size());
        scene.meshes.push_back(std::move(mesh));
    }
    return scene.nodes.size() - 1;
}

void drop_unused(Scene& scene) {
    keep_used(scene, scene.skins, references_to_skins);
    keep_used(scene, scene.meshes, references_to_meshes);
    keep_used(scene, scene.materials, references_to_materials);
    keep_used(scene, scene.images, references_to_images);
}

}  // namespace halation
