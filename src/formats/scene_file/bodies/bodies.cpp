#include "formats/scene_file/bodies/bodies.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "formats/fluid_start.h"
#include "formats/scene_file/bodies/kinds.h"
#include "formats/scene_file/description.h"
#include "formats/text.h"
#include "scene/bodies.h"

namespace halation::scene_file {

template <>
Kind<Body> kind_of_body<body::Drain>() {
    return {"drain", "Any fluid that gets into it is gone.", declare_as<body::Drain>};
}

template <>
Kind<Body> kind_of_body<body::Fixed>() {
    return {"fixed", "An obstacle with its own friction and bounce, even if it is hidden.",
            declare_as<body::Fixed>};
}

template <>
Kind<Body> kind_of_body<body::None>() {
    return {"none", "Nothing collides with it.", declare_as<body::None>};
}

namespace {

template <class... Settings>
std::span<const Kind<Body>> kinds_of(const std::variant<Settings...>& /*any*/) {
    static const Kind<Body> all[]{kind_of_body<Settings>()...};
    return all;
}

constexpr std::string_view side_names[]{"right", "top", "front", "left", "bottom", "back"};

std::vector<Vec3d> read_sides(const Given& given) {
    std::vector<Vec3d> sides;
    std::istringstream words(Words::read(given));
    for (std::string word; words >> word;) {
        SceneValue one = given.value;
        one.content = word;
        const size_t index = index_among(given.item(one), side_names);
        sides.emplace_back(0)[int(index % 3)] = index < 3 ? 1 : -1;
    }
    return sides;
}

void declare_pin(Keys& key, Pin& pin) {
    declare_region(key, pin);
    key("to", pin.to, any_text, "The object that they follow. Default: its own `animate`, if any.");
}
constexpr TableOf<Pin> pin_table{"pin", declare_pin, true};

void declare_body_table(Keys& key, Body& body) {
    key.kinds("kind", body, kinds_of(body.kind), "");
    key.require({"kind"});
    key("mass", body.mass, number, "In kg.");
    key("density", body.density, number,
        "In place of `mass`: in kg/m³, or kg/m² for cloth and kg/m for a rope. Each kind has a default.");
    key("friction", body.friction, number,
        "Coulomb's coefficient. Between two bodies, their geometric mean.");
    key("bounce", body.bounce, number, "The share of its speed that it keeps in a collision.");
    key("drag", body.drag, number, "In a second, its speed through the air falls by exp(-`drag`).");
    key("velocity", body.velocity, point, "At first, in m/s.");
    if (key("spin", body.spin, point, "At first, in degrees a second about each axis."))
        body.spin = radians(body.spin);
    key("pin", body.pins, OneOrMore<Pin>{pin_table}, "What holds it. Not for rigid bodies or particles.");
}
constexpr TableOf<Body> body_table{"body", declare_body_table, true};

void declare_physics_table(Keys& key, Physics& physics) {
    key("gravity", physics.gravity, point, "In m/s². Default: [0, -9.81, 0].");
    key("wind", physics.wind, point, "In m/s. It moves bodies that have `drag`.");
    key("walls", physics.walls, two_corners, "A closed, unseen box.");
    if (!key.finish()) return;
    if (const auto fault = fault_of(physics)) key.table().fail(*fault);
}
constexpr TableOf<Physics> physics_table{"simulation", declare_physics_table};

}  // namespace

void declare_region(Keys& key, Pin& pin) {
    key("side", pin.sides,
        Custom<std::vector<Vec3d>>{read_sides, [](Reference& /*unused*/) { return Words::type(); }},
        R"(Its outermost points: "left" or "right" along X, "bottom" or "top" along Y, "back" or "front" along Z. "top left" is a corner.)");
    key("box", pin.box, two_corners, "Its points in this box.");
    key("near", pin.near, point, "Its one point nearest to here.");
    key.require({"side", "box", "near"});
}

Box3d Corners::read(const Given& given) {
    const std::vector<Vec3d> both = ListOf{point, 2}.read(given);
    if (both.size() != 2) given.must_be("two corners");
    return {min(both[0], both[1]), max(both[0], both[1])};
}

void declare_body(Keys& key, std::shared_ptr<const Body>& body, std::string_view name) {
    Body read;
    if (!key("body", read, body_table, "It is [simulated](simulation.md). Each copy of an array is a body."))
        return;
    if (const auto fault = fault_of(read))
        key.find("body")->fail(fmt::format("the body {}: {}", in_quotes(name), *fault));
    body = std::make_shared<Body>(std::move(read));
}

void read_start(const Given& object, std::shared_ptr<const Body>& body, std::string_view name) {
    const Keys keys(object, "object");
    const std::optional<Given> table = keys.find("body");
    const std::optional<Given> start = table ? Keys(*table, "body").find("start") : std::nullopt;
    if (!start || object.scope.library.source.only_files) return;
    if (keys.has("array")) start->fail("the copies of an array cannot share a start");
    Body started = *body;
    const bool is_smoke = std::holds_alternative<body::Smoke>(started.kind);
    std::visit(
        [&](auto& kind) {
            if constexpr (requires { kind.fluid; })
                at(start->place(), [&] { read_fluid_start(Path::read(*start), name, is_smoke, kind.fluid); });
        },
        started.kind);
    body = std::make_shared<Body>(std::move(started));
}

std::string_view kind_name(const Body& body) { return kinds_of(body.kind)[body.kind.index()].name; }

void declare_physics(Keys& key, std::shared_ptr<const Physics>& physics) {
    if (Physics read; key("simulation", read, physics_table, "What all bodies share."))
        physics = std::make_shared<Physics>(read);
}

}  // namespace halation::scene_file
