#include "formats/scene_file/animation.h"

#include <halation/transform.h>

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <set>

#include "core/sorting.h"
#include "formats/scene_file/materials.h"
#include "scene/properties.h"

namespace halation::scene_file {
namespace {

constexpr std::string_view interpolations[]{"step", "linear", "cubic", "ease", "ease-in", "ease-out"},
    methods[]{"damped-least-squares", "gradient-descent"};
constexpr Number seconds{0, 1e6}, lead_or_lag{-1e6, 1e6};

std::vector<double> numbers_of(double value) { return {value}; }
std::vector<double> numbers_of(std::vector<double> values) { return values; }
template <int count>
std::vector<double> numbers_of(const glm::vec<count, double>& value) {
    return {&value.x, &value.x + count};
}

// A keyframe's keys, each of which may be missing.
struct Keyed {
    Keys& key;
    Keyframe& frame;

    Keyed(Keys& keys, Keyframe& keyframe) : key(keys), frame(keyframe) {
        key("time", frame.time, seconds, "In seconds.");
        key.require({"time"});
    }

    // A key with no help means what it does outside a keyframe.
    template <class Form>
    void operator()(std::string_view name, const Form& form, std::string_view property = {},
                    std::string_view help = {}, double factor = 1) const {
        std::optional<std::decay_t<decltype(form.read(key.table()))>> value;
        if (!key(name, value, form, help)) return;
        std::vector<double>& numbers = frame.values[std::string(property.empty() ? name : property)];
        for (double& x : numbers = numbers_of(*value)) x *= factor;
    }
};

void declare_rotation(Keys& key, Keyframe& frame) {
    Mat4d map(1);
    if (!key("rotation", map, rotation_form, "Angles count whole turns: from 0 to 360 is one.")) return;
    const Quat quaternion = quat_cast(map);
    frame.values["rotation"] = {quaternion.x, quaternion.y, quaternion.z, quaternion.w};
    const Given given = *key.find("rotation");
    if (const auto* list = given.as<SceneValue::List>(); list == nullptr) {
        frame.values["turn"] = numbers_of(turn_table.read(given).vector());
    } else if (list->size() == 3) {
        const std::vector<double>& angles = frame.values["angles"] = numbers_of(point.read(given));
        if (std::ranges::count(angles, 0) >= 2) frame.values["turn"] = angles;
    }
}

void declare_object_keyframe(Keys& key, Keyframe& frame) {
    const Keyed keyed(key, frame);
    keyed("position", point, "translation");
    declare_rotation(key, frame);
    keyed("scale", Vector<3>{number, true});
    keyed("visible", flag);
    keyed("morph_weights", ListOf<Number>(), {}, "One for each of a model's morph targets.");
}

void declare_camera_keyframe(Keys& key, Keyframe& frame) {
    const Keyed keyed(key, frame);
    keyed("eye", point, "translation");
    keyed("target", point);
    keyed("fov", Number{0.01, 179});
    keyed("height", positive);
}

void declare_light_keyframe(Keys& key, Keyframe& frame) {
    const Keyed keyed(key, frame);
    keyed("position", point, "translation");
    keyed("target", point);
    keyed("direction", direction);
    keyed("color", radiance);
    for (const char* unit : {"candela", "lux", "nits", "lumens", "watts", "intensity"})
        keyed(unit, Number{0, 1e15});
    for (const char* angle : {"inner_angle", "outer_angle"})
        keyed(angle, Number{0, 90}, {}, {}, glm::radians(1.0));
    keyed("size", Vector<2>{positive, true});
}

void declare_material_keyframe(Keys& key, Keyframe& frame) {
    const Keyed keyed(key, frame);
    for (const MaterialValue& value : material_values) {
        if (!value.is_animatable()) continue;
        if (std::holds_alternative<Vec3f Material::*>(value.member)) {
            keyed(value.name, color_form(value.range));
        } else {
            keyed(value.name, number_form(value.range), {}, {}, value.range.is_angle ? glm::radians(1.0) : 1);
        }
    }
    keyed("emission_strength", amount);
    keyed("texture_offset", Vector<2>(), {}, "The `offset` of all its textures.");
}

void declare_path(Keys& key, PathMotion& motion) {
    std::vector<Vec3d> points;
    std::optional<size_t> degree;
    double length = motion.end;
    key("points", points, ListOf<Vector<3>>{point, 2}, "The control points of a Bézier curve.");
    key("degree", degree, whole(1, 1000), "As for a tube; 1 joins the points by straight lines.");
    key("start", motion.start, seconds, "When it sets out, in seconds.");
    key("duration", length, Number{0, seconds.high, true}, "How long it takes, in seconds.");
    key("pace", motion.pace, Choice<Interpolation>{interpolations},
        R"("linear" is a constant speed; or an eased kind.)");
    key("faces_along", motion.faces_along, flag, "Turn its front the way that it goes.");
    key.require({"points"});
    if (!key.finish()) return;
    if (motion.pace == Interpolation::step || motion.pace == Interpolation::cubic)
        key.find("pace")->must_be(R"("linear", "ease", "ease-in" or "ease-out")");
    motion.end = motion.start + length;
    motion.path =
        at(key.table().place(), [&] { return bezier_chain(points, degree.value_or(points.size() - 1)); });
}

void declare_joint(Keys& key, JointDraft& joint) {
    key("name", joint.name, any_text, "Of a model's node, or of a group's member.");
    key("axis", joint.axis, direction, "Its hinge, in its own space. Without one, it turns about all three.");
    key("min", joint.min, number, "How far it may turn from its pose, in degrees.");
    key("max", joint.max, number, "The same, the other way.");
    key.require({"name"});
    if (joint.min > joint.max) key.table().fail("min must not be above max");
}

void declare_chain(Keys& key, ChainDraft& draft) {
    key("joints", draft.joints, ListOf<TableOf<JointDraft>>{{"joint", declare_joint, true}},
        "From the root down.");
    key("tip", draft.tip, any_text, "The node or member that reaches.");
    key("tip_offset", draft.chain.tip_offset, point, "Which point of it does, in its own space.");
    key("target", draft.target, any_text, "The object that it reaches for, which may be hidden.");
    key("method", draft.chain.method, Choice<IkMethod>{methods}, "How the angles are found.");
    for (const char* needed : {"joints", "tip", "target"}) key.require({needed});
    if (key.finish()) draft.place = key.table().place();
}

std::vector<ChainDraft> read_chains(const Given& given) {
    constexpr TableOf<ChainDraft> table{"ik", declare_chain};
    if (given.as<SceneValue::List>() == nullptr) return {table.read(given)};
    return ListOf<TableOf<ChainDraft>>{table}.read(given);
}

Type chains_type(Reference& reference) {
    const Type one = TableOf<ChainDraft>{"ik", declare_chain}.type(reference);
    return either({one, {"several", list_type(one).schema}});
}

std::optional<std::string> read_animation(const Given& given) {
    if (const bool* plays = given.as<bool>()) return *plays ? std::optional<std::string>("") : std::nullopt;
    return given.as<double>() != nullptr ? text_of(given.value) : Words::read(given);
}

Type animation_type(Reference& /*unused*/) {
    return either({Words::type(), whole(0, 1e6).type(), Flag::type()});
}

void declare_timing(Keys& key, Action& action, const TableOf<Keyframe>& keyframe) {
    key.heading("animate");
    key("keys", action.keys, ListOf<TableOf<Keyframe>>{keyframe}, "Each gives a time, and any values.");
    sort_stably(action.keys, &Keyframe::time);
    key("interpolation", action.interpolation, Choice<Interpolation>{interpolations},
        R"(Between keys. "cubic" is a smooth curve through them; "ease" comes to rest at each.)");
    key("loop", action.loop, flag, "Start again at the end. Default: only a model's animation does.");
    key("delay", action.delay, lead_or_lag, "In seconds. If negative, it has a head start.");
    key("speed", action.speed, Number{1e-3, 1e3}, "2 takes half the time.");
}

void declare_travel(Keys& key, Action& action, const TableOf<Keyframe>& keyframe) {
    declare_timing(key, action, keyframe);
    key("path", action.path, TableOf<PathMotion>{"path", declare_path, true},
        "A curve to travel along. Not for materials.");
    if (action.path && action.has("translation"))
        key.table().fail("a path cannot be combined with keys that say where it is");
}

void declare_object_animation(Keys& key, Action& action) {
    declare_travel(key, action, object_keyframe);
    key.heading("animate-object");
    key("animation", action.animation, Custom<std::optional<std::string>>{read_animation, animation_type},
        "Which of a model's animations it plays, or false for none. Default: the first.");
    key("stagger", action.stagger, lead_or_lag, "How much later each copy of an array is than the last.");
    key("ik", action.chains, Custom<std::vector<ChainDraft>>{read_chains, chains_type},
        "Joints that turn, to reach for another object.");
}

// Some properties are different ways to write one value.
std::string_view value_named(std::string_view property) {
    if (property == "angles" || property == "turn") return "rotation";
    for (const std::string_view unit : {"candela", "lux", "nits", "lumens", "watts"}) {
        if (property == unit) return "intensity";
    }
    return property;
}

// Returns whether `from` has it.
bool copy_value(std::string_view name, const Keyframe& from, Keyframe& to) {
    const size_t before = to.values.size();
    for (const auto& entry : from.values) {
        if (value_named(entry.first) == name) to.values.insert(entry);
    }
    return to.values.size() > before;
}

}  // namespace

constinit const TableOf<Keyframe> object_keyframe{"object-keyframe", declare_object_keyframe},
    camera_keyframe{"camera-keyframe", declare_camera_keyframe},
    light_keyframe{"light-keyframe", declare_light_keyframe},
    material_keyframe{"material-keyframe", declare_material_keyframe};

constinit const TableOf<Action> object_animation{"object-animation", declare_object_animation, true},
    camera_animation{"camera-animation",
                     [](Keys& key, Action& action) { declare_travel(key, action, camera_keyframe); }, true},
    light_animation{"light-animation",
                    [](Keys& key, Action& action) { declare_travel(key, action, light_keyframe); }, true},
    material_animation{"material-animation",
                       [](Keys& key, Action& action) { declare_timing(key, action, material_keyframe); },
                       true};

bool Action::has(std::string_view property) const {
    return std::ranges::any_of(keys, [&](const Keyframe& key) { return key.values.contains(property); });
}

std::optional<Vec3d> Action::first(std::string_view property) const {
    if (path && property == "translation") return path->path.segments.front().points.front();
    for (const Keyframe& key : keys) {
        if (const auto found = key.values.find(property); found != key.values.end())
            return Vec3d(found->second[0], found->second[1], found->second[2]);
    }
    return std::nullopt;
}

std::optional<Mat4d> Action::first_rotation() const {
    for (const Keyframe& key : keys) {
        if (const auto found = key.values.find("rotation"); found != key.values.end())
            return rotation(unit_quaternion(found->second));
    }
    return std::nullopt;
}

void Action::start_from(const Keys& owner, const TableOf<Keyframe>& keyframe, const Keyframe& defaults) {
    std::map<std::string_view, std::set<double>> times;
    for (const Keyframe& key : keys) {
        for (const auto& entry : key.values) times[value_named(entry.first)].insert(key.time);
    }
    std::erase_if(times, [](const auto& entry) { return entry.second.contains(0); });
    if (times.empty()) return;

    Keyframe own, start;
    Keys as_keyframe(owner.table(), keyframe.name);
    keyframe.declare(as_keyframe, own);
    for (const auto& [name, when] : times) {
        if (copy_value(name, own, start)) continue;
        const bool needs_start = when.size() == 1 || name == "visible";
        if (needs_start && !copy_value(name, defaults, start)) {
            place.fail(
                fmt::format("its {} has one keyframe, and nothing to change from; give it at time 0 too",
                            name == "translation" ? "position" : name));
        }
    }
    keys.insert(keys.begin(), std::move(start));
}

void Action::shift(const Vec3d& offset) {
    for (Keyframe& key : keys) {
        const auto found = key.values.find("translation");
        for (int i = 0; found != key.values.end() && i < 3; ++i) found->second[i] += offset[i];
    }
    if (!path) return;
    for (BezierCurve& segment : path->path.segments) {
        for (Vec3d& control : segment.points) control += offset;
    }
}

Keyframe keyframe_at_rest(const TransformParts& rest, bool visible) {
    const Quat& facing = rest.rotation;
    Keyframe frame{.values = {{"translation", numbers_of(rest.translation)},
                              {"rotation", {facing.x, facing.y, facing.z, facing.w}},
                              {"scale", numbers_of(rest.scale)},
                              {"visible", {double(visible)}},
                              {"morph_weights", {0}}}};
    if (std::abs(facing.w) == 1) frame.values["angles"] = frame.values["turn"] = {0, 0, 0};
    return frame;
}

Action ActionForm::read(const Given& given) const {
    Action action = start;
    table.read_into(given, action);
    action.place = given.place();
    return action;
}

}  // namespace halation::scene_file
