#pragma once

// A camera's lens keys are render options that count only when it is the one in use. Such a setting is named
// as "camera_2_f-number", which no key of [render] can be, since those lose their underscores.
#include <halation/scene.h>

#include <charconv>

namespace halation::scene_file {

inline constexpr std::string_view camera_prefix = "camera_";

// Takes the camera's index off the name, if it has one.
[[nodiscard]] inline std::optional<size_t> take_camera(Setting& setting) {
    std::string& name = setting.name;
    if (!name.starts_with(camera_prefix)) return std::nullopt;
    size_t camera = 0;
    const char* end =
        std::from_chars(name.data() + camera_prefix.size(), name.data() + name.size(), camera).ptr;
    if (*end != '_') return std::nullopt;
    name.erase(0, end + 1 - name.data());
    return camera;
}

// `camera` adds to any index that it has.
[[nodiscard]] inline Setting for_camera(Setting setting, size_t camera) {
    camera += take_camera(setting).value_or(0);
    setting.name = std::string(camera_prefix).append(std::to_string(camera)).append("_").append(setting.name);
    return setting;
}

}  // namespace halation::scene_file
