#include "formats/scene_file/settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "color/srgb.h"
#include "formats/scene_file/sky.h"

namespace halation::scene_file {
namespace {

// As a flag would spell it.
std::string flag_text(const Given& given) {
    if (const auto* text = given.as<std::string>()) return *text;
    if (given.as<SceneValue::Table>() != nullptr) given.must_be("text, a number or a list");
    const auto* list = given.as<SceneValue::List>();
    if (list == nullptr) return text_of(given.value);
    std::vector<std::string> items;
    for (const SceneValue& item : *list) items.push_back(flag_text(given.item(item)));
    const bool is_size = given.name == "size" || given.name == "sensor" || given.name.ends_with("field");
    return fmt::format("{}", fmt::join(items, is_size ? "x" : ","));
}

// A file becomes a path that the scene may read, and a colour three numbers.
std::string env_text(const Given& given) {
    const auto* text = given.as<std::string>();
    if (text == nullptr || is_color_text(*text)) {
        const Vec3d color = radiance.read(given);
        return fmt::format("{},{},{}", color.r, color.g, color.b);
    }
    if (text->find_first_not_of("0123456789., ") == std::string::npos)
        given.must_be("a list, such as [1, 1, 1], to be a colour");
    return *text == "studio" || *text == "none" ? *text : SkyPath::read(given).string();
}

// The flags for colours have fewer forms than a scene file has.
std::string option_text(std::string_view name, const Given& given) {
    if (name == "env") return env_text(given);
    const auto* text = given.as<std::string>();
    const bool is_color = text != nullptr ? is_color_text(*text) : given.as<SceneValue::Table>() != nullptr;
    if (is_color && name == "white-balance") return env_text(given);
    const bool is_list = given.as<SceneValue::List>() != nullptr;
    if (!(is_color || is_list) || name != "background") return flag_text(given);
    const Vec3d color = reflectance.read(given);
    const auto byte = [](double linear) { return std::lround(255 * linear_to_srgb(linear)); };
    return fmt::format("#{:02X}{:02X}{:02X}", byte(color.r), byte(color.g), byte(color.b));
}

std::vector<Setting> read_settings(const Given& given) {
    if (given.as<SceneValue::Table>() == nullptr) given.must_be("a table");
    std::vector<Setting> settings;
    for (const auto& [key, value] : *given.as<SceneValue::Table>()) {
        const Given option{value, key, given.scope};
        std::string name = key;
        std::ranges::replace(name, '_', '-');
        const auto* list = option.as<SceneValue::List>();
        if (list != nullptr && (name == "show" || name == "hide")) {  // Their patterns may hold commas.
            for (const SceneValue& item : *list)
                settings.push_back({name, flag_text(option.item(item)), option.place().words()});
        } else if (name == "lens") {
            settings.push_back({name, Path::read(option).string(), option.place().words()});
        } else {
            settings.push_back({name, option_text(name, option), option.place().words()});
        }
    }
    return settings;
}

}  // namespace

constinit const Custom<std::vector<Setting>> settings_form{
    read_settings, [](Reference& /*unused*/) { return table_type("render"); }};

}  // namespace halation::scene_file
