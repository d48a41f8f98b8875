// Lights, cameras and render options.
#include "formats/scene_file/fixtures.h"

#include <halation/photometry.h>
#include <halation/transform.h>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "color/srgb.h"
#include "formats/scene_file/optics.h"
#include "formats/scene_file/sky.h"
#include "formats/scene_file/tracks.h"
#include "scene/validate.h"

namespace halation::scene_file {
namespace {

constexpr double pi = std::numbers::pi;
constexpr Number brightness{0, 1e15};

struct LightDraft {
    Light light;
    Aim aim;
    Animation animation;
    std::optional<double> efficacy;
    std::optional<std::string> env;
    double rotation = 0;
};

double intensity_from(const LightDraft& draft, double amount, std::string_view unit, const Place& place) {
    const auto known = LightUnit(std::ranges::find(light_unit_names, unit) - light_unit_names.begin());
    return at(place, [&] { return intensity_for(draft.light, amount, known, draft.efficacy); });
}

void declare_total_power(Keys& key, LightDraft& draft) {
    std::optional<double> total;
    key("lumens", total, brightness, "In place of that: all the light that it sends out.");
    key("watts", total, brightness, "Or all the [power](color.md#watts) that it radiates, visible or not.");
    const bool has_watts = key.has("watts") || draft.animation.has("watts");
    if (key("efficacy", draft.efficacy, Number{0, 683, true},
            "Lumens for each watt. Default: that of its colour's temperature or spectrum, or else 95.")) {
        if (!has_watts) key.find("efficacy")->fail("efficacy needs watts");
    } else if (has_watts && key.has("color")) {
        draft.efficacy = Color::efficacy(*key.find("color"));
    }
}

// After its size and cone, on which its lumens depend.
void declare_power(Keys& key, LightDraft& draft, std::string_view unit, std::string_view help) {
    Light& light = draft.light;
    key("color", light.color, radiance, "It multiplies the brightness.");
    key(unit, light.intensity, brightness, help);
    key("intensity", light.intensity, brightness, "The same.");
    if (light.kind != LightKind::sun) declare_total_power(key, draft);
    for (const std::string_view name : light_unit_names) {
        if (const std::optional<Given> given = key.find(name))
            light.intensity = float(intensity_from(draft, brightness.read(*given), name, given->place()));
    }
    key.exclude({unit, "intensity", "lumens", "watts"});
}

void declare_aim(Keys& key, LightDraft& draft) {
    auto& [position, aim, up, target] = draft.aim;
    const bool is_sun = draft.light.kind == LightKind::sun;
    const bool placed = key("position", position, point,
                            is_sun ? "It shines from there towards the origin, or towards `target`." : "");
    key("target", target, point, "A point that it shines towards.");
    if (!key("direction", aim, direction, "In place of `target`: the way that it shines.") && is_sun &&
        (placed || draft.animation.first("translation")))
        target = target.value_or(Vec3d(0));
    if (draft.light.kind == LightKind::area) key("up", up, direction, "Which way its height runs.");
    key.exclude({"target", "direction"});
}

void declare_range(Keys& key, Light& light) {
    key("range", light.range, positive, "It fades to nothing at this distance.");
}

void declare_point(Keys& key, LightDraft& draft) {
    key("position", draft.aim.position, point, "");
    draft.aim.direction = {0, 0, -1};
    declare_power(key, draft, "candela", "");
    declare_range(key, draft.light);
}

void declare_spot(Keys& key, LightDraft& draft) {
    Light& light = draft.light;
    light.kind = LightKind::spot;
    declare_aim(key, draft);
    double inner = 0, outer = 45;
    key("outer_angle", outer, Number{0, 90, true}, "From its axis to the edge of its light, in degrees.");
    key("inner_angle", inner, Number{0, 90}, "To where it starts to fade; `outer_angle` at most.");
    if (inner > outer) key.find("inner_angle")->must_be("outer_angle at most");
    light.inner_angle = float(glm::radians(inner)), light.outer_angle = float(glm::radians(outer));
    declare_power(key, draft, "candela", "On its axis.");
    declare_range(key, light);
}

void declare_sun(Keys& key, LightDraft& draft) {
    draft.light.kind = LightKind::sun;
    declare_aim(key, draft);
    declare_power(key, draft, "lux", "On a surface that faces it.");
}

void declare_area(Keys& key, LightDraft& draft) {
    Light& light = draft.light;
    light.kind = LightKind::area;
    declare_aim(key, draft);
    key("size", light.size, Vector<2>{positive, true}, "Its width and height.");
    declare_power(key, draft, "nits", "");
}

void declare_environment(Keys& key, LightDraft& draft) {
    draft.env = "studio";
    if (std::filesystem::path file;
        key("file", file, SkyPath(), "An equirectangular image, or a [skybox](techniques.md#skyboxes)."))
        draft.env = file;
    Vec3d color(1);
    key("color", color, radiance,
        "In place of a file: an even sky, in nits. With neither, it is the studio.");
    key("intensity", draft.light.intensity, brightness, "Multiplies its light.");
    if (std::optional<double> nits; key("nits", nits, brightness, "The same, for an even sky."))
        draft.light.intensity = float(*nits);
    if (std::optional<double> lux; key("lux", lux, brightness, "Or what an even sky casts on open ground."))
        draft.light.intensity = float(*lux / pi);
    key("rotation", draft.rotation, number, "About the up axis, in degrees.");
    for (const char* even : {"color", "nits", "lux"}) {
        key.exclude({"file", even});
        if (key.has(even)) draft.env = fmt::format("{},{},{}", color.r, color.g, color.b);
    }
    key.exclude({"intensity", "nits", "lux"});
    for (const char* unit : {"candela", "lumens", "watts"}) {
        if (key.has(unit))
            key.find(unit)->fail(fmt::format("a sky is measured in nits or lux, not {}", unit));
    }
}

void declare_light(Keys& key, LightDraft& draft) {
    static constexpr Kind<LightDraft> kinds[]{
        {"point", "", declare_point},
        {"spot", "", declare_spot},
        {"sun", "Parallel light.", declare_sun},
        {"area", "A rectangle that shines from one side. Reflections show it, but the camera does not.",
         declare_area},
        {"environment", "It sets the render options `env`, `env-intensity` and `env-rotation`.",
         declare_environment}};
    key("name", draft.light.name, any_text, "");
    key("animate", draft.animation, AnimationForm{light_animation, draft.animation},
        "See [animation](#animation).");
    key.kinds("kind", draft, kinds, "Which kind of light it is.");
    key.require({"kind"});
    if (key.has("kelvin")) key.find("kelvin")->fail(R"(a temperature is a colour, as in color = "2700K")");
    if (const auto color = key.find("color"); color && !draft.env) {
        if (const auto* grey = std::get_if<double>(&color->value.content); grey && *grey >= 500)
            color->fail(fmt::format(R"(a temperature needs its unit, as in color = "{:g}K")", *grey));
    }
    if (draft.env && key.has("animate")) draft.animation.place.fail("an environment cannot be animated");
    draft.animation.start_from(key, light_keyframe);
    draft.aim.start_from(draft.animation, key.has("position"), key.has("target") || key.has("direction"));
    if (draft.aim.target == draft.aim.position)
        key.table().fail("a light's target must differ from its position");
}
constexpr TableOf<LightDraft> light_table{"light", declare_light};

// Gives a camera or a light a node.
template <class Fixture>
Fixture mounted(Fixture fixture, const Mat4d& transform, const Given& given, Scene& scene) {
    if (const auto fault = fault_of(fixture)) given.fail(*fault);
    fixture.node = scene.nodes.size();
    scene.nodes.push_back({.name = fixture.name, .transform = transform});
    return fixture;
}

// The last light of the scene.
void animate_light(LightDraft draft, Scene& scene) {
    Animation& animation = draft.animation;
    for (Keyframe& key : animation.keys) {
        for (const std::string_view unit : light_unit_names) {
            if (const auto given = key.values.find(unit); given != key.values.end())
                key.values["intensity"] = {
                    intensity_from(draft, given->second.front(), unit, animation.place)};
        }
    }
    Clip clip;
    add_aimed_motion(clip, animation, draft.aim, scene.lights.back().node);
    for (const char* property : {"color", "intensity", "inner_angle", "outer_angle", "size"})
        add_track(clip, animation, {Subject::light, uint32_t(scene.lights.size() - 1), property});
    play(std::move(clip), animation, scene.clips);
}

Lighting read_lights(const Given& given) {
    Lighting all;
    for (const Member& member : members_of(given)) {
        const Given table = given.item(*member.value);
        LightDraft draft{.light = {.name = std::string(member.name)}};
        light_table.read_into(table, draft);
        if (!draft.env) {
            all.lights.lights.push_back(mounted(draft.light, draft.aim.transform(), table, all.lights));
            animate_light(std::move(draft), all.lights);
            continue;
        }
        if (!all.environment.empty()) table.fail("there is already an environment light");
        const std::string place = table.place().words();
        all.environment = {{"env", *draft.env, place},
                           {"env-intensity", fmt::to_string(draft.light.intensity), place},
                           {"env-rotation", fmt::to_string(draft.rotation), place}};
    }
    return all;
}

struct CameraDraft {
    Camera camera;
    Aim aim{.target = Vec3d(0)};
    Animation animation;
    std::vector<Setting> optics;
};

void declare_camera(Keys& key, CameraDraft& draft) {
    Camera& camera = draft.camera;
    key("name", camera.name, any_text, "For `--camera`.");
    if (std::optional<Vec3d> eye;
        key("eye", eye, point, "Where it is. For automatic framing, give no camera."))
        draft.aim.position = *eye;
    key("target", *draft.aim.target, point, "What it looks at.");
    key("up", draft.aim.up, direction, "Towards the top of the picture.");
    key("fov", camera.fov, Number{0.01, 179}, "The vertical field of view, in degrees.");
    key("ortho", camera.orthographic, flag, "Project without perspective.");
    std::optional<double> height;
    if (key("height", height, positive,
            "Of the view without perspective, in scene units. Default: what `fov` spans at the target.") &&
        !camera.orthographic)
        key.find("height")->fail("height needs ortho = true");
    key("aspect", camera.aspect, amount,
        "The shot's width over its height. A narrower picture shows more height, rather than crop it.");
    key("near", camera.near, amount, "Nothing closer is drawn.");
    key("far", camera.far, positive, "Nor anything farther.");
    key("animate", draft.animation, AnimationForm{camera_animation, draft.animation},
        "See [animation](#animation).");
    declare_optics(key, camera, draft.optics);
    if (draft.animation.has("fov") && (key.has("focal_length") || key.has("lens")))
        draft.animation.place.fail("fov cannot be animated beside a focal_length or a lens");
    draft.animation.start_from(key, camera_keyframe);
    if (!draft.animation.first("translation")) key.require({"eye"});
    draft.aim.start_from(draft.animation, key.has("eye"), key.has("target"));
    if (!key.finish()) return;
    key.exclude({"height", "fov"});
    if (camera.orthographic && draft.aim.target)
        camera.height =
            2 * distance(draft.aim.position, *draft.aim.target) * std::tan(glm::radians(camera.fov) / 2);
    camera.height = height.value_or(camera.height);
    if (draft.aim.target == draft.aim.position) key.table().fail("eye and target must differ");
}
constexpr TableOf<CameraDraft> camera_table{"camera", declare_camera};

Scene read_cameras(const Given& given) {
    Scene all;
    for (const Member& member : members_of(given)) {
        const Given table = given.item(*member.value);
        CameraDraft draft{.camera = {.name = std::string(member.name)}};
        camera_table.read_into(table, draft);
        for (const Setting& setting : draft.optics)
            all.settings.push_back(for_camera(setting, all.cameras.size()));
        all.cameras.push_back(mounted(draft.camera, draft.aim.transform(), table, all));
        Clip clip;
        add_aimed_motion(clip, draft.animation, draft.aim, all.cameras.back().node);
        for (const char* property : {"fov", "height"})
            add_track(clip, draft.animation, {Subject::camera, uint32_t(all.cameras.size() - 1), property});
        play(std::move(clip), draft.animation, all.clips);
    }
    return all;
}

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

constinit const Custom<Lighting> lights_form{
    read_lights, [](Reference& reference) { return members_type(light_table.type(reference)); }};

constinit const Custom<Scene> cameras_form{
    read_cameras, [](Reference& reference) { return members_type(camera_table.type(reference)); }};

constinit const Custom<std::vector<Setting>> settings_form{
    read_settings, [](Reference& /*unused*/) { return table_type("render"); }};

}  // namespace halation::scene_file
