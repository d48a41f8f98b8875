// How the render options of a scene file join the caller's.
#include "jobs/settings.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include <halation/spelling.h>
#include "formats/scene_file/camera_settings.h"
#include "jobs/camera_options.h"

namespace halation {
namespace {

// The first, if the caller gives it, makes the file's second meaningless, though not contradictory.
constexpr std::pair<std::string_view, std::string_view> replacements[] = {
    {"camera", "view"},         {"camera", "ortho"}, {"camera", "eye"},        {"camera", "target"},
    {"camera", "fov"},          {"view", "target"},  {"env", "env-intensity"}, {"env", "env-rotation"},
    {"camera", "focal-length"}, {"camera", "lens"},  {"camera", "panorama"},   {"iso", "exposure"}};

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
    check_together(options);
    return true;
} catch (const std::invalid_argument&) {
    return false;
}

// Others depend on these.
bool leads(const Setting& setting) {
    return setting.name == "renderer" || setting.name == "bounces" || setting.name == "aa" ||
           setting.name == "iso";
}

// Those come first, so that each can be checked as it is added.
std::vector<Setting> in_order(const std::vector<Setting>& settings) {
    std::vector<Setting> ordered;
    ordered.reserve(settings.size());
    for (const Setting& setting : settings)
        ordered.insert(leads(setting) ? ordered.begin() : ordered.end(), setting);
    return ordered;
}

struct SortedSettings {
    std::vector<Setting> general;
    std::map<size_t, std::vector<Setting>> of_camera;

    explicit SortedSettings(const Scene& scene) {
        for (Setting setting : scene.settings) {
            const std::optional<size_t> camera = scene_file::take_camera(setting);
            (camera ? of_camera[*camera] : general).push_back(std::move(setting));
        }
    }
};

void check_each(const Scene& scene, const std::vector<Setting>& settings) {
    RenderOptions options;
    for (const Setting& setting : in_order(settings)) {
        try {
            apply(setting, options);
            check_together(options);
        } catch (const std::invalid_argument& error) {
            if (setting.place.empty()) throw Error(error.what());
            throw FileError(scene.files.empty() ? "<input>" : scene.files.front(), setting.place,
                            error.what());
        }
    }
}

// A camera's `own` settings win over the `general` ones.
RenderOptions joined(RenderOptions options, const std::vector<Setting>& own,
                     const std::vector<Setting>& general) {
    const std::vector<std::string> chosen = chosen_options(options);
    const auto is_chosen = [&](std::string_view name) { return std::ranges::count(chosen, name) > 0; };
    const auto is_own = [&](const Setting& setting) {
        return std::ranges::count(own, setting.name, &Setting::name) > 0;
    };
    std::vector<Setting> all = own;
    std::ranges::remove_copy_if(general, std::back_inserter(all), is_own);
    for (const Setting& setting : in_order(all)) {
        const auto replaces = [&](const auto& pair) {
            return pair.second == setting.name && is_chosen(pair.first);
        };
        // Merely counting bounces as given would contradict the caller's iterations.
        if (is_chosen(setting.name) || (setting.name == "bounces" && is_chosen("iterations"))) continue;
        options.given.push_back(setting.name);  // So that a second call changes nothing.
        if (!is_own(setting) && std::ranges::any_of(replacements, replaces)) continue;
        RenderOptions tried = options;
        apply(setting, tried);
        if (makes_sense(tried) || !makes_sense(options)) {
            options = std::move(tried);
        } else if (setting.name == "renderer") {
            options.given.pop_back();  // See has_lost_renderer.
        }
    }
    return options;
}

}  // namespace

void check_settings(const Scene& scene) {
    SortedSettings settings(scene);
    check_each(scene, settings.general);
    for (auto& [camera, own] : settings.of_camera) {
        std::ranges::copy_if(settings.general, std::back_inserter(own), [](const Setting& setting) {
            return setting.name == "iso" || (setting.name == "renderer" && setting.text == "path");
        });
        check_each(scene, own);
    }
}

bool is_from_file(const Scene& scene, std::string_view option) {
    return std::ranges::any_of(scene.settings, [&](Setting setting) {
        (void)scene_file::take_camera(setting);
        return setting.name == option;
    });
}

bool has_lost_renderer(const Scene& scene, const RenderOptions& options) {
    return is_from_file(scene, "renderer") && std::ranges::count(chosen_options(options), "renderer") == 0;
}

RenderOptions with_settings(const Scene& scene, RenderOptions options) {
    if (scene.settings.empty()) return with_camera_defaults(std::move(options));
    check_settings(scene);
    const SortedSettings settings(scene);
    RenderOptions all = joined(options, {}, settings.general);
    const bool has_own_camera = !all.camera && std::ranges::count(options.given, "camera") > 0;
    const std::optional<size_t> camera = has_own_camera ? std::nullopt : camera_index(scene.cameras, all);
    if (camera && settings.of_camera.contains(*camera))
        all = joined(std::move(options), settings.of_camera.at(*camera), settings.general);
    return with_camera_defaults(std::move(all));
}

RenderOptions with_own_camera(RenderOptions options) {
    options.given.emplace_back("camera");
    return options;
}

}  // namespace halation
