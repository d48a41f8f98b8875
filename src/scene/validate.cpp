#include "scene/validate.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <stdexcept>

#include "core/parallel.h"
#include "scene/scan.h"

namespace halation {
namespace {

bool is_finite(double value) { return std::isfinite(value); }

// A vector or a matrix.
template <class T>
    requires requires { T::length(); }
bool is_finite(const T& value) {
    for (int i = 0; i < T::length(); ++i) {
        if (!is_finite(value[i])) return false;
    }
    return true;
}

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
    void check_index(std::string_view member, size_t value, size_t count, std::string_view things) const {
        if (value >= count) fail("{} refers to {}[{}], but there are {}", member, things, value, count);
    }
};

void check(const Item& item, const Node& node, const Scene& scene) {
    if (node.parent && *node.parent >= item.index)
        item.fail("parent is {}, not an earlier node", *node.parent);
    item.check_finite("transform", node.transform);
    if (glm::transpose(node.transform)[3] != Vec4d(0, 0, 0, 1)) {
        item.fail("transform is not affine: its last row must be 0, 0, 0, 1");
    }
    for (const uint32_t mesh : node.meshes) item.check_index("meshes", mesh, scene.meshes.size(), "meshes");
}

void check_vertices(const Item& item, const Mesh& mesh) {
    const size_t count = mesh.positions.size();
    item.check_finite("origin", mesh.origin);
    if (const auto at = find_non_finite(components_of(mesh.positions)))
        item.fail("positions[{}] is not finite", *at / 3);

    const auto check_length = [&](std::string_view member, size_t length, size_t expected) {
        if (length != 0 && length != expected) {
            item.fail("{} has {} values, but {} positions need {}", member, length, count, expected);
        }
    };
    check_length("normals", mesh.normals.size(), count);
    check_length("tangents", mesh.tangents.size(), count);
    check_length("colors", mesh.colors.size(), count);
    for (size_t i = 0; i < mesh.uv_sets.size(); ++i) {
        check_length(fmt::format("uv_sets[{}]", i), mesh.uv_sets[i].size(), count);
    }
    for (size_t i = 0; i < mesh.attributes.size(); ++i) {
        const Attribute& attribute = mesh.attributes[i];
        if (attribute.components < 1) item.fail("attributes[{}].components must be at least 1", i);
        check_length(fmt::format("attributes[{}].values", i), attribute.values.size(),
                     count * attribute.components);
    }
}

void check_faces(const Item& item, const Mesh& mesh) {
    const auto check_indices = [&](std::string_view member, std::span<const uint32_t> indices, size_t each) {
        if (const auto at = find_out_of_range(indices, mesh.positions.size())) {
            item.fail("{}[{}] uses vertex {}, but there are {} positions", member, *at / each, indices[*at],
                      mesh.positions.size());
        }
    };
    check_indices("triangles", components_of(mesh.triangles), 3);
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
    item.check_finite("color", material.color);
    item.check_finite("alpha", material.alpha);
    item.check_finite("metallic", material.metallic);
    item.check_finite("roughness", material.roughness);
    item.check_finite("specular", material.specular);
    item.check_finite("ior", material.ior);
    item.check_finite("transmission", material.transmission);
    item.check_finite("attenuation_color", material.attenuation_color);
    item.check_finite("attenuation_distance", material.attenuation_distance);
    item.check_finite("specular_color", material.specular_color);
    item.check_finite("sheen_color", material.sheen_color);
    item.check_finite("sheen_roughness", material.sheen_roughness);
    item.check_finite("emission", material.emission);
    item.check_finite("normal_scale", material.normal_scale);
    item.check_finite("occlusion_strength", material.occlusion_strength);
    item.check_finite("alpha_cutoff", material.alpha_cutoff);

    const auto check_texture = [&](std::string_view member, const std::optional<Texture>& texture) {
        if (!texture) return;
        item.check_index(member, texture->image, scene.images.size(), "images");
        if (!is_finite(texture->uv_transform)) item.fail("{}.uv_transform is not finite", member);
    };
    check_texture("color_texture", material.color_texture);
    check_texture("alpha_texture", material.alpha_texture);
    check_texture("metallic_texture", material.metallic_texture);
    check_texture("roughness_texture", material.roughness_texture);
    check_texture("occlusion_texture", material.occlusion_texture);
    check_texture("normal_texture", material.normal_texture);
    check_texture("emission_texture", material.emission_texture);
    check_texture("transmission_texture", material.transmission_texture);
    check_texture("specular_texture", material.specular_texture);
    check_texture("specular_color_texture", material.specular_color_texture);
    check_texture("sheen_color_texture", material.sheen_color_texture);
    check_texture("sheen_roughness_texture", material.sheen_roughness_texture);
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

}  // namespace

// Every comparison here is written so that NaN fails it.
std::optional<std::string_view> fault_of(const Camera& camera) {
    const bool has_angle = camera.fov > 0 && camera.fov < 180;
    const bool has_height = camera.height > 0 && is_finite(camera.height);
    if (!camera.orthographic && !has_angle) return "fov must be between 0 and 180 degrees";
    if (camera.orthographic && !has_height) return "height must be positive and finite";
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
    if (light.kind != LightKind::spot) return std::nullopt;
    if (!(light.outer_angle <= std::numbers::pi_v<float> / 2)) return "outer_angle must be at most pi / 2";
    const bool nested = light.inner_angle >= 0 && light.inner_angle <= light.outer_angle;
    if (!nested) return "inner_angle must be from 0 to outer_angle";
    return std::nullopt;
}

void validate(const Scene& scene) {
    constexpr size_t many = 8192;
    check_all("nodes", scene.nodes, many, scene);
    check_all("meshes", scene.meshes, 1, scene);
    check_all("materials", scene.materials, many, scene);
    check_all("cameras", scene.cameras, many, scene);
    check_all("lights", scene.lights, many, scene);
}

}  // namespace halation
