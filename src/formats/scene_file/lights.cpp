#include "formats/scene_file/lights.h"

#include <halation/photometry.h>

#include <fmt/format.h>

#include <algorithm>

#include "formats/scene_file/fixtures.h"
#include "formats/scene_file/sky.h"
#include "formats/scene_file/tracks.h"

namespace halation::scene_file {
namespace {

constexpr double pi = std::numbers::pi;
constexpr Number brightness{0, 1e15};

struct LightDraft {
    Light light;
    Aim aim;
    Action action;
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
    const bool has_watts = key.has("watts") || draft.action.has("watts");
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
        (placed || draft.action.first("translation")))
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
    key("animate", draft.action, ActionForm{light_animation, draft.action}, "See [animation](#animation).");
    key.kinds("kind", draft, kinds, "Which kind of light it is.");
    key.require({"kind"});
    if (key.has("kelvin")) key.find("kelvin")->fail(R"(a temperature is a colour, as in color = "2700K")");
    if (const auto color = key.find("color"); color && !draft.env) {
        if (const auto* grey = std::get_if<double>(&color->value.content); grey && *grey >= 500)
            color->fail(fmt::format(R"(a temperature needs its unit, as in color = "{:g}K")", *grey));
    }
    if (draft.env && key.has("animate")) draft.action.place.fail("an environment cannot be animated");
    draft.action.start_from(key, light_keyframe);
    draft.aim.start_from(draft.action, key.has("position"), key.has("target") || key.has("direction"));
    if (draft.aim.target == draft.aim.position)
        key.table().fail("a light's target must differ from its position");
}
constexpr TableOf<LightDraft> light_table{"light", declare_light};

// The last light of the scene.
void animate_light(LightDraft draft, Scene& scene) {
    Action& action = draft.action;
    for (Keyframe& key : action.keys) {
        for (const std::string_view unit : light_unit_names) {
            if (const auto given = key.values.find(unit); given != key.values.end())
                key.values["intensity"] = {intensity_from(draft, given->second.front(), unit, action.place)};
        }
    }
    Animation animation;
    add_aimed_motion(animation, action, draft.aim, scene.lights.back().node);
    for (const char* property : {"color", "intensity", "inner_angle", "outer_angle", "size"})
        add_track(animation, action, {Subject::light, uint32_t(scene.lights.size() - 1), property});
    play(std::move(animation), action, scene.animations);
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

}  // namespace

constinit const Custom<Lighting> lights_form{
    read_lights, [](Reference& reference) { return members_type(light_table.type(reference)); }};

}  // namespace halation::scene_file
