#include "formats/scene_file/optics.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/units.h"
#include "formats/text.h"

namespace halation::scene_file {
namespace {

// As a flag would spell it.
constexpr Custom<std::string> number_or_words{
    [](const Given& given) {
        return given.as<std::string>() ? *given.as<std::string>() : text_of(given.value);
    },
    [](Reference& /*unused*/) { return either({number.type(), Words::type()}); }};

std::string as_flag(std::string name) {
    std::ranges::replace(name, '_', '-');
    return name;
}

// A number, which may be marked as it is on a lens: "50mm" or "f/2.8".
struct Marked {
    Number range;
    const char* name;

    [[nodiscard]] Type type(const Reference& /*unused*/) const {
        const Type text{"", R"({"type": "string"})"};
        return {range.type().words, either({range.type(), text}).schema};
    }
    [[nodiscard]] double read(const Given& given) const {
        const auto* text = given.as<std::string>();
        const std::optional<double> value =
            text ? parse_number(without_unit(as_flag(name), *text)) : std::nullopt;
        return range.read(value ? Given{{*value, given.value.line}, given.name, given.scope} : given);
    }
};

}  // namespace

void declare_optics(Keys& key, SceneCamera& camera, std::vector<Setting>& settings) {
    const auto set = [&](const std::string& name, std::string text) {
        settings.push_back({as_flag(name), std::move(text), key.find(name)->place().words()});
    };
    const auto declare_number = [&](const char* name, const Number& range, std::string_view help) {
        std::optional<double> value;
        if (key(name, value, Marked{range, name}, help)) set(name, fmt::to_string(*value));
        return value;
    };
    const auto focal_length = declare_number("focal_length", {0.2, 100000},
                                             "In place of `fov`, in millimetres. See [cameras](cameras.md).");
    Vec2d sensor(36, 24);
    if (key("sensor", sensor, Vector<2>{positive}, "Its width and height, in millimetres."))
        set("sensor", fmt::format("{}x{}", sensor.x, sensor.y));
    if (focal_length) camera.fov = glm::degrees(2 * std::atan(sensor.y / (2 * *focal_length)));
    declare_number("f_number", positive, "For depth of field. Default: a pinhole, or `lens` wide open.");
    if (std::string focus; key("focus", focus, number_or_words,
                               "A distance, or an object's name. Default: the middle of the picture."))
        set("focus", focus);
    if (std::string shutter; key("shutter", shutter, number_or_words, "In seconds, as `0.02` or `\"1/50\"`."))
        set("shutter", shutter);
    declare_number("iso", positive, "With `f_number` and `shutter`, it sets the exposure.");
    declare_number("blades", whole(0, 32), "Makes the aperture a polygon.");
    if (std::filesystem::path file;
        key("lens", file, asset, "In place of `fov`: a real lens's prescription."))
        set("lens", file);
    if (bool all_round = false; key("panorama", all_round, flag, "Look all round from `eye`."))
        set("panorama", Flag::print(all_round));
    key.exclude({"fov", "focal_length", "lens"});
    if (camera.ortho && (key.has("focal_length") || key.has("lens")))
        key.find("ortho")->fail("ortho cannot be combined with focal_length or lens");
}

}  // namespace halation::scene_file
