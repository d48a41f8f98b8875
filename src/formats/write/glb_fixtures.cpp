#include "formats/write/glb_fixtures.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace halation::writing {

JsonObject camera_json(const SceneCamera& camera, bool far_is_animated) {
    // glTF demands a near plane beyond the eye in perspective, and a far plane otherwise.
    constexpr double nearest = 1e-9, farthest = 1e10;
    JsonObject lens;
    if (camera.ortho) {
        lens.set("xmag", (camera.aspect > 0 ? camera.aspect : 1) * camera.height / 2)
            .set("ymag", camera.height / 2);
        lens.set("znear", camera.near).set("zfar", std::isinf(camera.far) ? farthest : camera.far);
    } else {
        lens.set("yfov", glm::radians(camera.fov)).set("znear", std::max(camera.near, nearest));
        if (far_is_animated || std::isfinite(camera.far))
            lens.set("zfar", std::isinf(camera.far) ? farthest : camera.far);
        lens.set_unless("aspectRatio", camera.aspect, 0);
    }
    const std::string_view type = camera.ortho ? "orthographic" : "perspective";
    return JsonObject().set_if_any("name", camera.name).set("type", type).set(type, lens);
}

// glTF's colours stop at 1, where a temperature's do not. An area light becomes a spot that is as bright on
// its axis, from afar.
float file_scale_of(const Light& light, std::string_view property) {
    const float peak = std::max({light.color.r, light.color.g, light.color.b, 1.f});
    if (property == "color") return 1 / peak;
    if (property != "intensity") return 1;
    return light.kind == LightKind::area ? peak * light.size.x * light.size.y : peak;
}

JsonObject light_json(Light light) {
    light.intensity =
        std::min(light.intensity * file_scale_of(light, "intensity"), std::numeric_limits<float>::max());
    light.color = min(light.color * file_scale_of(light, "color"), 1.f);
    if (light.kind == LightKind::area) {
        light.kind = LightKind::spot;
        light.inner_angle = std::numbers::pi_v<float> / 6, light.outer_angle = std::numbers::pi_v<float> / 2;
    }
    constexpr std::array types{"point", "spot", "directional"};
    JsonObject json;
    json.set_if_any("name", light.name).set("type", types[size_t(light.kind)]);
    json.set("color", light.color).set("intensity", light.intensity);
    if (light.kind != LightKind::sun) json.set_unless("range", light.range, INFINITY);
    if (light.kind == LightKind::spot) {
        // The inner angle must be the smaller.
        const float inner = std::min(light.inner_angle, std::nextafter(light.outer_angle, 0.f));
        json.set("spot", JsonObject().set("innerConeAngle", inner).set("outerConeAngle", light.outer_angle));
    }
    return json;
}

}  // namespace halation::writing
