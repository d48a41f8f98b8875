#include "scene/validate.h"

#include <fmt/format.h>
#include <halation/field.h>

#include <cmath>
#include <numeric>
#include <set>
#include <stdexcept>

#include "core/limits.h"
#include "core/parallel.h"
#include "geometry/fibres.h"
#include "scene/bodies.h"
#include "scene/material_list.h"
#include "scene/media.h"
#include "scene/own_lobes.h"
#include "scene/patterns.h"
#include "scene/scan.h"

namespace halation {
namespace {

// The element of one of the scene's arrays that is being checked.
struct Item {
    std::string_view array;
    size_t index;

    template <class... Args>
    [[noreturn]] void fail(fmt::format_string<Args...> fault, Args&&... args) const {
        throw std::invalid_argument(
            fmt::format("scene.{}[{}].{}", array, index, fmt::format(fault, std::forward<Args>(args)...)));
    }
    void check_finite(std::string_view member, const auto& value) const {
        if (!is_finite(value)) fail("{} is not finite", member);
    }
    void check_affine(std::string_view member, const Mat4d& map) const {
        check_finite(member, map);
        if (glm::transpose(map)[3] != Vec4d(0, 0, 0, 1))
            fail("{} is not affine: its last row must be 0, 0, 0, 1", member);
    }
    // For an array that may also be empty.
    void check_length(std::string_view member, size_t length, size_t vertices, size_t each = 1) const {
        if (length != 0 && length != vertices * each)
            fail("{} has {} values, but {} positions need {}", member, length, vertices, vertices * each);
    }
    void check_index(std::string_view member, size_t value, size_t count, std::string_view things) const {
        if (value >= count) fail("{} refers to {}[{}], but there are {}", member, things, value, count);
    }
};

void check(const Item& item, const Node& node, const Scene& scene) {
    if (node.parent && *node.parent >= item.index)
        item.fail("parent is {}, not an earlier node", *node.parent);
    item.check_affine("transform", node.transform);
    for (const uint32_t mesh : node.meshes) item.check_index("meshes", mesh, scene.meshes.size(), "meshes");
    for (const Mat4d& copy : node.copies) item.check_affine("copies", copy);
    for (const float weight : node.morph_weights) item.check_finite("morph_weights", weight);
    if (node.skin) item.check_index("skin", *node.skin, scene.skins.size(), "skins");
}

void check(const Item& item, const Skin& skin, const Scene& scene) {
    for (const uint32_t joint : skin.joints) item.check_index("joints", joint, scene.nodes.size(), "nodes");
    if (skin.mesh_to_joint.size() != skin.joints.size()) {
        item.fail("mesh_to_joint has {} matrices, but there are {} joints", skin.mesh_to_joint.size(),
                  skin.joints.size());
    }
    for (const Mat4d& matrix : skin.mesh_to_joint) item.check_affine("mesh_to_joint", matrix);
}

// The arrays that a mesh and its morph targets have in common.
void check_arrays(const Item& item, const std::string& prefix, const auto& shape, size_t count) {
    if (const auto at = find_non_finite(components_of(shape.positions)))
        item.fail("{}positions[{}] is not finite", prefix, *at / 3);
    item.check_length(prefix + "positions", shape.positions.size(), count);
    item.check_length(prefix + "normals", shape.normals.size(), count);
    item.check_length(prefix + "tangents", shape.tangents.size(), count);
    item.check_length(prefix + "colors", shape.colors.size(), count);
    for (size_t i = 0; i < shape.uv_sets.size(); ++i)
        item.check_length(fmt::format("{}uv_sets[{}]", prefix, i), shape.uv_sets[i].size(), count);
}

void check_vertices(const Item& item, const Mesh& mesh) {
    const size_t count = mesh.positions.size();
    item.check_finite("origin", mesh.origin);
    check_arrays(item, "", mesh, count);
    item.check_length("widths", mesh.widths.size(), count);
    if (const auto fault = fault_of_widths(mesh.widths)) item.fail("{}", *fault);
    for (size_t i = 0; i < mesh.morph_targets.size(); ++i)
        check_arrays(item, fmt::format("morph_targets[{}].", i), mesh.morph_targets[i], count);
    for (size_t i = 0; i < mesh.attributes.size(); ++i) {
        const Attribute& attribute = mesh.attributes[i];
        if (attribute.components < 1) item.fail("attributes[{}].components must be at least 1", i);
        item.check_length(fmt::format("attributes[{}].values", i), attribute.values.size(), count,
                          attribute.components);
    }
    const size_t influences = mesh.influences.size();
    if (influences != 0 && (count == 0 || influences % count != 0))
        item.fail("influences has {} values, which {} positions cannot share equally", influences, count);
    for (const Influence& influence : mesh.influences) item.check_finite("influences", influence.weight);
}

void check_faces(const Item& item, const Mesh& mesh) {
    const auto check_indices = [&](std::string_view member, std::span<const uint32_t> indices, size_t each) {
        if (const auto at = find_out_of_range(indices, mesh.positions.size())) {
            item.fail("{}[{}] uses vertex {}, but there are {} positions", member, *at / each, indices[*at],
                      mesh.positions.size());
        }
    };
    check_indices("triangles", components_of(mesh.triangles), 3);
    check_indices("lines", components_of(mesh.lines), 2);
    check_indices("points", mesh.points, 1);
    check_indices("polygon_vertices", mesh.polygon_vertices, 1);
    const size_t corners = std::accumulate(mesh.polygon_sizes.begin(), mesh.polygon_sizes.end(), size_t{0});
    if (corners != mesh.polygon_vertices.size()) {
        item.fail("polygon_sizes add up to {}, but there are {} polygon_vertices", corners,
                  mesh.polygon_vertices.size());
    }
}

void check(const Item& item, const Mesh& mesh, const Scene& scene) {
    check_vertices(item, mesh);
    check_faces(item, mesh);
    item.check_index("material", mesh.material, scene.materials.size(), "materials");
}

void check(const Item& item, const Material& material, const Scene& scene) {
    for (const MaterialValue& value : material_values)
        value.in(material, [&](const auto& held) { item.check_finite(value.name, held); });
    if (material.light_intensity < 0) item.fail("light_intensity must not be negative");
    if (const auto fault = material.conductor ? fault_of(*material.conductor) : std::nullopt)
        item.fail("conductor.{}", *fault);
    if (material.measured) {
        if (const auto fault = fault_of(*material.measured)) item.fail("measured.{}", *fault);
        Material bare = material;
        if (const auto layers = remove_layers(bare); !layers.empty())
            item.fail("{}: {}", layers.front(), why_not_measured(layers.front()));
    }
    if (const auto fault = material.fibre ? fault_of(*material.fibre) : std::nullopt)
        item.fail("fibre.{}", *fault);
    if (const auto fault = material.medium ? fault_of(*material.medium) : std::nullopt)
        item.fail("medium.{}", *fault);
    if (material.classic) {
        item.check_finite("classic.ambient", material.classic->ambient);
        item.check_finite("classic.specular", material.classic->specular);
        item.check_finite("classic.shininess", material.classic->shininess);
    }

    for (const MaterialTexture& slot : material_textures) {
        const std::optional<Texture>& texture = material.*slot.member;
        if (!texture) continue;
        item.check_index(slot.name, texture->image, scene.images.size(), "images");
        if (!is_finite(texture->uv_transform)) item.fail("{}.uv_transform is not finite", slot.name);
        if (scene.images[texture->image].picture && slot.channel == MapChannel::other)
            item.fail("{} cannot be a camera's picture", slot.name);
    }
    for (size_t i = 0; i < material.patterns.size(); ++i) {
        if (const auto fault = fault_of(material.patterns[i], scene)) item.fail("patterns[{}].{}", i, *fault);
    }
}

void check(const Item& item, const EncodedImage& image, const Scene& scene) {
    if (!image.picture) return;
    const auto [camera, width, height] = *image.picture;
    item.check_index("picture.camera", camera, scene.cameras.size(), "cameras");
    if (std::min(width, height) < 1 || std::max(width, height) > limits::image_side)
        item.fail("picture is {} x {}, but each side must be from 1 to {}", width, height,
                  limits::image_side);
}

void check(const Item& item, const Decal& decal, const Scene& scene) {
    item.check_index("node", decal.node, scene.nodes.size(), "nodes");
    if (const auto fault = fault_of(decal, scene)) item.fail("{}", *fault);
}

// A camera or a light.
void check(const Item& item, const auto& fixture, const Scene& scene) {
    item.check_index("node", fixture.node, scene.nodes.size(), "nodes");
    if (const auto fault = fault_of(fixture)) item.fail("{}", *fault);
}

template <class T>
void check_all(std::string_view name, const std::vector<T>& array, size_t grain, const Scene& scene) {
    parallel_ranges(array.size(), grain, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) check(Item{name, i}, array[i], scene);
    });
}

void check_fields(const Scene& scene) {
    std::set<const Field*> seen;
    for (size_t i = 0; i < scene.meshes.size(); ++i) {
        const Field* field = scene.meshes[i].field.get();
        try {
            if (field != nullptr && seen.insert(field).second) halation::check(*field);
        } catch (const std::invalid_argument& error) {
            Item{"meshes", i}.fail("field.{}", error.what());
        }
    }
}

// A mesh's influences mean something only with the skin of a node that holds it.
void check_joints(const Scene& scene) {
    const std::vector<size_t> needed = joints_needed(scene);
    for (size_t i = 0; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        if (!node.skin) continue;
        const size_t joints = scene.skins[*node.skin].joints.size();
        for (const uint32_t mesh : node.meshes) {
            if (needed[mesh] > joints) {
                Item{"nodes", i}.fail("skin has {} joints, but meshes[{}] needs {}", joints, mesh,
                                      needed[mesh]);
            }
        }
    }
}

}  // namespace

// Every comparison here is written so that NaN fails it.
std::optional<std::string_view> fault_of(const SceneCamera& camera) {
    const bool has_angle = camera.fov > 0 && camera.fov < 180;
    const bool has_height = camera.height > 0 && is_finite(camera.height);
    if (!camera.ortho && !has_angle) return "fov must be between 0 and 180 degrees";
    if (camera.ortho && !has_height) return "height must be positive and finite";
    if (!(camera.near >= 0)) return "near must not be negative";
    if (!(camera.far > camera.near)) return "far must be beyond near";
    return std::nullopt;
}

std::optional<std::string_view> fault_of(const Light& light) {
    const auto is_amount = [](float value) { return value >= 0 && is_finite(value); };
    if (!is_amount(light.color.r) || !is_amount(light.color.g) || !is_amount(light.color.b)) {
        return "color must be finite and not negative";
    }
    if (!is_amount(light.intensity)) return "intensity must be finite and not negative";
    if (!(light.range > 0)) return "range must be positive";
    if (!is_amount(light.size.x) || !is_amount(light.size.y)) return "size must be finite and not negative";
    if (light.kind != LightKind::spot) return std::nullopt;
    if (!(light.outer_angle <= std::numbers::pi_v<float> / 2)) return "outer_angle must be at most pi / 2";
    const bool nested = light.inner_angle >= 0 && light.inner_angle <= light.outer_angle;
    if (!nested) return "inner_angle must be from 0 to outer_angle";
    return std::nullopt;
}

std::vector<size_t> joints_needed(const Scene& scene) {
    std::vector<size_t> needed;
    for (const Mesh& mesh : scene.meshes) {
        const auto last = std::ranges::max_element(mesh.influences, {}, &Influence::joint);
        needed.push_back(mesh.influences.empty() ? 0 : size_t{last->joint} + 1);
    }
    return needed;
}

void validate(const Scene& scene) {
    constexpr size_t many = 8192;
    check_all("nodes", scene.nodes, many, scene);
    check_all("meshes", scene.meshes, 1, scene);
    check_fields(scene);
    check_all("skins", scene.skins, many, scene);
    check_joints(scene);
    check_all("materials", scene.materials, many, scene);
    check_all("cameras", scene.cameras, many, scene);
    check_all("lights", scene.lights, many, scene);
    check_all("images", scene.images, many, scene);
    check_all("decals", scene.decals, many, scene);
    validate_animations(scene);
    validate_bodies(scene);
}

}  // namespace halation
