#include "editing.h"

#include <glm/gtc/matrix_inverse.hpp>

#include <algorithm>

namespace halation::python {
namespace {

using Renumbering = std::map<uint32_t, uint32_t>;

std::vector<uint32_t> count_users(const Scene& scene) {
    std::vector<uint32_t> users(scene.meshes.size());
    for (const Node& node : scene.nodes) {
        for (const uint32_t mesh : node.meshes) ++users[mesh];
    }
    return users;
}

// From a node's space to that of its ancestor `top`, or else to the world.
Mat4d map_up_to(const Scene& scene, std::optional<uint32_t> node, std::optional<uint32_t> top) {
    Mat4d map(1);
    for (; node && node != top; node = scene.nodes[*node].parent) map = scene.nodes[*node].transform * map;
    return map;
}

// A parent always comes before its child.
std::optional<uint32_t> common_ancestor(const Scene& scene, std::optional<uint32_t> a,
                                        std::optional<uint32_t> b) {
    while (a != b) {
        std::optional<uint32_t>& later = a > b ? a : b;
        later = scene.nodes[*later].parent;
    }
    return a;
}

void copy_motions(Animation& animation, const Renumbering& copies) {
    const auto renumber = [&](uint32_t& node) {
        if (!copies.contains(node)) return false;
        node = copies.at(node);
        return true;
    };
    const auto copy_those = [](auto& motions, const auto& adapt) {
        for (auto motion : std::vector(motions)) {
            if (adapt(motion)) motions.push_back(std::move(motion));
        }
    };
    copy_those(animation.tracks, [&](Track& track) {
        return track.subject == Subject::node && track.property != "morph_weights" && renumber(track.index);
    });
    copy_those(animation.paths, [&](PathMotion& path) { return renumber(path.node); });
    copy_those(animation.chains, [&](IkChain& chain) {
        return renumber(chain.tip) &&
               std::ranges::all_of(chain.hinges, [&](Hinge& hinge) { return renumber(hinge.node); });
    });
}

template <class Fixture>
void remove_from(std::vector<Fixture>& fixtures, Subject subject, std::vector<Animation>& animations,
                 const std::function<bool(uint32_t)>& chosen) {
    for (size_t i = fixtures.size(); i-- > 0;) {
        if (!chosen(fixtures[i].node)) continue;
        fixtures.erase(fixtures.begin() + ptrdiff_t(i));
        for (Animation& animation : animations) {
            std::erase_if(animation.tracks,
                          [&](const Track& track) { return track.subject == subject && track.index == i; });
            for (Track& track : animation.tracks)
                track.index -= track.subject == subject && track.index > i ? 1 : 0;
        }
    }
}

}  // namespace

uint32_t end_of_object(const Scene& scene, uint32_t node) {
    uint32_t end = node + 1;
    while (scene.nodes.at(node).one_object && end < scene.nodes.size() && scene.nodes[end].parent >= node)
        ++end;
    return end;
}

std::vector<Piece> pieces_of(const Scene& scene, uint32_t node) {
    std::vector<Piece> pieces;
    for (uint32_t i = node, end = end_of_object(scene, node); i < end; ++i) {
        const Node& piece = scene.nodes[i];
        for (const uint32_t mesh : piece.meshes) {
            const bool bends = i > node && piece.skin && !scene.meshes[mesh].influences.empty();
            const Skin* skin = bends ? &scene.skins[*piece.skin] : nullptr;
            pieces.push_back(
                {mesh, bends ? map_up_to(scene, skin->joints.front(), node) * skin->mesh_to_joint.front()
                             : map_up_to(scene, i, node)});
        }
    }
    return pieces;
}

bool shares_meshes(const Scene& scene, uint32_t node) {
    const std::vector<uint32_t> users = count_users(scene);
    return std::ranges::any_of(pieces_of(scene, node),
                               [&](const Piece& piece) { return users[piece.mesh] > 1; });
}

void unshare_meshes(Scene& scene, uint32_t node) {
    std::vector<uint32_t> users = count_users(scene);
    for (uint32_t i = node, end = end_of_object(scene, node); i < end; ++i) {
        for (uint32_t& mesh : scene.nodes[i].meshes) {
            if (--users[mesh] == 0) continue;
            scene.meshes.push_back(scene.meshes[mesh]);
            mesh = scene.meshes.size() - 1;
        }
    }
}

void attach_joints(Scene& scene, uint32_t node) {
    if (!scene.nodes[node].skin) return;
    Skin skin = scene.skins[*scene.nodes[node].skin];
    // What lies above both the node and the skeleton moves them alike, so it needs no copy.
    std::optional<uint32_t> top = scene.nodes[node].parent;
    for (const uint32_t joint : skin.joints) top = common_ancestor(scene, top, scene.nodes[joint].parent);
    const Mat4d node_to_top = map_up_to(scene, node, top);
    if (determinant(node_to_top) == 0) return;

    Renumbering copies;
    for (std::optional<uint32_t> bone : skin.joints) {
        while (bone != top && copies.try_emplace(*bone).second) bone = scene.nodes[*bone].parent;
    }
    const uint32_t root = scene.nodes.size();
    scene.nodes.push_back({.parent = node, .transform = affineInverse(node_to_top)});
    for (auto& [original, copy] : copies) {
        const Node& bone = scene.nodes[original];
        copy = scene.nodes.size();
        scene.nodes.push_back({.name = bone.name,
                               .parent = bone.parent == top ? root : copies.at(*bone.parent),
                               .transform = bone.transform});
    }
    for (uint32_t& joint : skin.joints) joint = copies.at(joint);
    for (Animation& animation : scene.animations) copy_motions(animation, copies);
    scene.nodes[node].skin = scene.skins.size();
    scene.skins.push_back(std::move(skin));
}

void remove_decals(Scene& scene, const std::function<bool(uint32_t)>& chosen) {
    std::erase_if(scene.decals, [&](const Decal& decal) {
        std::optional<uint32_t> node = decal.node;
        while (node && !chosen(*node)) node = scene.nodes[*node].parent;
        return node.has_value();
    });
}

void remove_fixtures(Scene& scene, const std::function<bool(uint32_t)>& chosen) {
    // A picture whose camera goes becomes an empty image, which is left out with a warning.
    const auto goes = [&](const SceneCamera& camera) { return chosen(camera.node); };
    for (EncodedImage& image : scene.images) {
        if (image.picture && goes(scene.cameras[image.picture->camera])) image.picture.reset();
        if (image.picture)
            image.picture->camera -=
                std::ranges::count_if(std::span(scene.cameras).first(image.picture->camera), goes);
    }
    remove_decals(scene, chosen);
    remove_from(scene.lights, Subject::light, scene.animations, chosen);
    remove_from(scene.cameras, Subject::camera, scene.animations, chosen);
}

void remove_motions(Scene& scene, const std::function<bool(uint32_t)>& chosen) {
    for (Animation& animation : scene.animations) {
        std::erase_if(animation.tracks, [&](const Track& track) {
            return track.subject == Subject::node && chosen(track.index);
        });
        std::erase_if(animation.paths, [&](const PathMotion& path) { return chosen(path.node); });
        std::erase_if(animation.chains,
                      [&](const IkChain& chain) { return chosen(chain.tip) || chosen(chain.target); });
    }
}

void drop_unused_but(Scene& scene, MaterialNames& names) {
    std::erase_if(names,
                  [](const auto& entry) { return entry.first.starts_with('\0'); });  // For one call only.
    Node& holder = scene.nodes.emplace_back();
    for (const auto& [name, material] : names) {
        holder.meshes.push_back(scene.meshes.size());
        scene.meshes.push_back({.material = material});
    }
    drop_unused(scene);
    auto mesh = holder.meshes.begin();
    for (auto& [name, material] : names) material = scene.meshes[*mesh++].material;
    scene.meshes.resize(scene.meshes.size() - names.size());  // The last node's meshes come last.
    scene.nodes.pop_back();
}

}  // namespace halation::python
