#include "simulate/fingerprint.h"

#include <halation/body.h>
#include <halation/field.h>

#include <isa-l/crc64.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/members.h"

namespace halation::simulate {
namespace {

template <class T>
concept Unpadded = std::is_arithmetic_v<T> || std::is_enum_v<T> || requires { T::length(); } ||
                   std::same_as<T, Triangle> || std::same_as<T, Line>;

// A running checksum of plain data, however it is nested.
struct DeepDigest {
    uint64_t value = 0;
    std::set<std::string_view> texts;  // All that it has met.

    void operator()(const auto&... things) { (add(things), ...); }

    template <class T>
    void add(const T& thing) {
        if constexpr (Unpadded<T>) {
            add_run(&thing, 1);
        } else if constexpr (std::ranges::range<T>) {
            if constexpr (std::same_as<T, std::string>) texts.insert(thing);
            add(uint64_t(thing.size()));
            add_run(thing.data(), thing.size());
        } else if constexpr (requires { thing.valueless_by_exception(); }) {
            add(uint64_t(thing.index()));
            std::visit([this](const auto& chosen) { this->add(chosen); }, thing);
        } else if constexpr (requires { *thing; }) {
            add(bool(thing));
            if (thing) add(*thing);
        } else {
            with_members(thing, [this](const auto&... members) { (*this)(members...); });
        }
    }

    template <class T>
    void add_run(const T* first, size_t count) {
        if constexpr (Unpadded<T>) {
            value = checksum_of({reinterpret_cast<const char*>(first), count * sizeof(T)}, value);
        } else {
            for (const T& each : std::span(first, count)) add(each);
        }
    }
};

// Whether each node is matter, is one of the `named`, or moves such a node.
std::vector<bool> nodes_that_count(const Scene& scene, const Animation& animation,
                                   const std::set<std::string_view>& named) {
    std::vector<bool> counts(scene.nodes.size()), is_nothing(scene.nodes.size());
    const auto count_with_ancestors = [&](std::optional<uint32_t> node) {
        for (; node && !counts[*node]; node = scene.nodes[*node].parent) counts[*node] = true;
    };
    for (uint32_t i = 0; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        is_nothing[i] = node.body ? std::holds_alternative<body::None>(node.body->kind)
                                  : node.parent && is_nothing[*node.parent];
        const bool is_matter = !is_nothing[i] && (node.body || !node.meshes.empty());
        if (is_matter || (!node.name.empty() && named.contains(node.name))) count_with_ancestors(i);
        if (is_matter && node.skin)
            std::ranges::for_each(scene.skins[*node.skin].joints, count_with_ancestors);
    }
    for (const IkChain& chain : animation.chains)
        count_with_ancestors(chain.tip), count_with_ancestors(chain.target);
    return counts;
}

uint64_t digest_of_shape(const Mesh& mesh, const Material& material) {
    DeepDigest digest;
    digest(mesh.origin, mesh.positions, mesh.normals, mesh.widths, mesh.influences, mesh.triangles,
           mesh.lines, mesh.points, mesh.polygon_sizes, mesh.field, !material.medium || material.solid);
    for (const MorphTarget& target : mesh.morph_targets) digest(target.positions);
    return digest.value;
}

// A node's rank among those that count stands for its index, which a new light or camera would change.
using Ranks = std::vector<std::optional<uint32_t>>;

void add_ranked_nodes(const Scene& scene, const Ranks& ranks, DeepDigest& digest) {
    std::vector<std::optional<uint64_t>> shapes(scene.meshes.size());
    for (size_t i = 0; i < scene.nodes.size(); ++i) {
        if (!ranks[i]) continue;
        const Node& node = scene.nodes[i];
        digest(node.name, node.parent ? ranks[*node.parent] : std::nullopt, node.transform, node.copies,
               node.morph_weights, node.visible, node.body, node.meshes.size());
        for (const uint32_t index : node.meshes) {
            const Mesh& mesh = scene.meshes[index];
            if (!shapes[index]) shapes[index] = digest_of_shape(mesh, scene.materials[mesh.material]);
            digest(shapes[index]);
        }
        if (!node.skin) continue;
        digest(scene.skins[*node.skin].mesh_to_joint);
        for (const uint32_t joint : scene.skins[*node.skin].joints) digest(ranks[joint]);
    }
}

void add_ranked_motions(const Animation& animation, const Ranks& ranks, DeepDigest& digest) {
    for (const Track& track : animation.tracks) {
        if (track.subject != Subject::node || !ranks[track.index]) continue;
        digest(ranks[track.index], track.property, track.interpolation, track.times, track.values,
               track.timing);
    }
    for (PathMotion path : animation.paths) {
        if (const auto rank = ranks[std::exchange(path.node, 0)]) digest(rank, path);
    }
    for (const IkChain& chain : animation.chains) {
        digest(ranks[chain.tip], chain.tip_offset, ranks[chain.target], chain.method);
        for (const Hinge& hinge : chain.hinges) digest(ranks[hinge.node], hinge.axis, hinge.min, hinge.max);
    }
}

}  // namespace

uint64_t checksum_of(std::string_view bytes, uint64_t of_earlier_bytes) {
    return crc64_ecma_refl(of_earlier_bytes, reinterpret_cast<const unsigned char*>(bytes.data()),
                           bytes.size());
}

uint64_t fingerprint_of(const Scene& scene, uint32_t animation) {
    static const Animation still;
    const Animation& played = animation < scene.animations.size() ? scene.animations[animation] : still;
    Physics physics = scene.physics ? *scene.physics : Physics();
    physics.saved.clear();

    DeepDigest bodies;  // Pins and joints name the nodes that they follow, which may be lights or cameras.
    for (const Node& node : scene.nodes) bodies(node.body);
    Ranks ranks;
    for (uint32_t next = 0; const bool counts : nodes_that_count(scene, played, bodies.texts))
        ranks.push_back(counts ? std::optional(next++) : std::nullopt);

    DeepDigest digest;
    digest(physics, scene.up);
    add_ranked_nodes(scene, ranks, digest);
    add_ranked_motions(played, ranks, digest);
    return digest.value;
}

}  // namespace halation::simulate
