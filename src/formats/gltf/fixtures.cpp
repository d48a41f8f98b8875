#include "formats/gltf/fixtures.h"

#include <fmt/format.h>

#include "scene/validate.h"

namespace halation::gltf {
namespace {

template <class Fixture>
std::optional<Fixture> if_usable(Fixture fixture, const Json& json, const Document& document) {
    if (const auto fault = fault_of(fixture)) {
        document.warn(json, fmt::format("is left out: its {}", *fault));
        return std::nullopt;
    }
    fixture.name = json["name"].text_or("");
    return fixture;
}

// Exporters write 0 for "no limit", although the specification forbids it.
double read_reach(const Json& json) {
    const double reach = json.number_or(0);
    return reach == 0 ? std::numeric_limits<double>::infinity() : reach;
}

}  // namespace

std::optional<SceneCamera> read_camera(const Json& json, const Document& document) {
    const std::string_view type = json["type"].text();
    const Json lens = json[type];
    SceneCamera camera;
    if (type == "perspective") {
        camera.fov = glm::degrees(lens["yfov"].number());
        camera.aspect = lens["aspectRatio"].number_or(0);
    } else if (type == "orthographic") {
        camera.ortho = true;
        camera.height = 2 * lens["ymag"].number();
        if (camera.height > 0) camera.aspect = 2 * lens["xmag"].number_or(0) / camera.height;
    } else {
        json["type"].fail(fmt::format("must be perspective or orthographic, not \"{:.20}\"", type));
    }
    camera.near = document.clamp(lens["znear"], lens["znear"].number_or(0), 0, unbounded);
    camera.far = read_reach(lens["zfar"]);
    return if_usable(camera, json, document);
}

// KHR_lights_punctual.
std::optional<Light> read_light(const Json& json, const Document& document) {
    const std::string_view type = json["type"].text();
    Light light;
    if (type == "directional") {
        light.kind = LightKind::sun;
    } else if (type == "spot") {
        const Json outer = json["spot"]["outerConeAngle"];
        const Json inner = json["spot"]["innerConeAngle"];
        light.kind = LightKind::spot;
        light.outer_angle =
            float(document.clamp(outer, outer.number_or(light.outer_angle), 0, std::numbers::pi / 2));
        light.inner_angle = float(document.clamp(inner, inner.number_or(0), 0, light.outer_angle));
    } else if (type != "point") {
        document.warn(json, fmt::format("is left out: \"{:.20}\" is not a kind of light", type));
        return std::nullopt;
    }
    light.color = json["color"].numbers_or(Vec3d(1));
    light.intensity = float(json["intensity"].number_or(1));
    if (light.kind != LightKind::sun) light.range = float(read_reach(json["range"]));
    return if_usable(light, json, document);
}

}  // namespace halation::gltf
