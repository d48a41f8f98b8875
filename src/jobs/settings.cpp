// How the render options of a scene file join the caller's.
#include "jobs/settings.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>

#include "core/spelling.h"

namespace halation {
namespace {

// The first, if the caller gives it, makes the file's second meaningless, though not contradictory.
constexpr std::pair<std::string_view, std::string_view> replacements[] = {
    {"camera", "view"}, {"camera", "ortho"}, {"camera", "eye"},        {"camera", "target"},
    {"camera", "fov"},  {"view", "target"},  {"env", "env-intensity"}, {"env", "env-rotation"}};

const std::vector<OptionInfo>& all_options() {
    static const std::vector<OptionInfo> options = describe_options();
    return options;
}

// TOML's true and false also serve where a flag takes a word, as in `shadows = false`.
std::string spelt_for(const OptionInfo& option, const std::string& text) {
    for (const char* off : {"off", "none"}) {
        if (option.syntax.find(off) == std::string::npos) continue;
        if (text == "false") return off;
        if (text == "true")
            return option.implied.empty() ? option.syntax.substr(0, option.syntax.find('|')) : option.implied;
    }
    return text;
}

void apply(const Setting& setting, RenderOptions& options) {
    const auto found = std::ranges::find(all_options(), setting.name, &OptionInfo::name);
    if (found == all_options().end()) {
        std::vector<std::string_view> names;
        for (const OptionInfo& option : all_options()) names.emplace_back(option.name);
        throw std::invalid_argument(fmt::format(R"(there is no render option "{}"{})", setting.name,
                                                suggestion(setting.name, names)));
    }
    if (found->writes)
        throw std::invalid_argument(fmt::format("{} writes a file, so a scene may not set it", setting.name));
    found->set(options, spelt_for(*found, setting.text));
}

bool makes_sense(const RenderOptions& options) try {
    check(options);
    return true;
} catch (const std::invalid_argument&) {
    return false;
}

// Those that others depend on come first, so that each can be checked as it is added.
std::vector<Setting> in_order(const std::vector<Setting>& settings) {
    std::vector<Setting> ordered;
    ordered.reserve(settings.size());
    for (const Setting& setting : settings) {
        const bool leads = setting.name == "renderer" || setting.name == "bounces" || setting.name == "aa";
        ordered.insert(leads ? ordered.begin() : ordered.end(), setting);
    }
    return ordered;
}

}  // namespace

void check_settings(const Scene& scene) {
    RenderOptions options;
    for (const Setting& setting : in_order(scene.settings)) {
        try {
            apply(setting, options);
            check(options);
        } catch (const std::invalid_argument& error) {
            if (setting.place.empty()) throw Error(error.what());
            throw FileError(scene.files.empty() ? "<input>" : scene.files.front(), setting.place,
                            error.what());
        }
    }
}

RenderOptions with_settings(const Scene& scene, RenderOptions options) {
    if (scene.settings.empty()) return options;
    check_settings(scene);
    const std::vector<std::string> chosen = chosen_options(options);
    const auto is_chosen = [&](std::string_view name) { return std::ranges::count(chosen, name) > 0; };
    for (const Setting& setting : in_order(scene.settings)) {
        const auto replaces = [&](const auto& pair) {
            return pair.second == setting.name && is_chosen(pair.first);
        };
        if (is_chosen(setting.name)) continue;
        options.given.push_back(setting.name);  // So that a second call changes nothing.
        if (std::ranges::any_of(replacements, replaces)) continue;
        RenderOptions tried = options;
        apply(setting, tried);
        if (makes_sense(tried) || !makes_sense(options)) options = std::move(tried);
    }
    return options;
}

RenderOptions with_own_camera(RenderOptions options) {
    options.given.emplace_back("camera");
    return options;
}

}  // namespace halation
