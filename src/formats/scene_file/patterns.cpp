#include "formats/scene_file/patterns.h"

#include "core/limits.h"
#include "formats/scene_file/textures.h"
#include "scene/patterns.h"

namespace halation::scene_file {
namespace {

using List = SceneValue::List;
using Table = SceneValue::Table;

constexpr std::string_view pattern_spaces[]{"object", "world", "uv"},
    pattern_targets[]{"color", "emission", "roughness", "metallic", "bump"};

void declare_stop(Keys& key, RampStop& stop) {
    key("at", stop.at, share, "The pattern's number there. Two stops at the same one make a sharp step.");
    key("color", stop.color, tint, "");
    key.require({"at"}), key.require({"color"});
}
constexpr TableOf<RampStop> stop_table{"stop", declare_stop};

std::vector<RampStop> read_ramp(const Given& given) {
    const List& items = items_of(given, 2);
    const bool has_stops =
        std::holds_alternative<Table>(items.front().content) && !is_color_table(items.front());
    std::vector<RampStop> ramp;
    for (const SceneValue& item : items) {
        const float evenly = float(ramp.size()) / float(items.size() - 1);
        ramp.push_back(has_stops ? stop_table.read(given.item(item))
                                 : RampStop{evenly, tint.read(given.item(item))});
    }
    return ramp;
}
constexpr Custom<std::vector<RampStop>> ramp_form{
    read_ramp, [](Reference& reference) {
        return either({ListOf<Color>{tint}.type(reference), list_type(stop_table.type(reference))});
    }};

void declare_pattern(Keys& key, Pattern& pattern) {
    using enum PatternKind;
    key("kind", pattern.kind, Choice<PatternKind>{pattern_kinds}, "See [patterns](textures.md#patterns).");
    key("target", pattern.target, Choice<PatternTarget>{pattern_targets},
        "What it multiplies, which is then 1 unless given. A bump's is `bump_height`.");
    key("ramp", pattern.ramp, ramp_form,
        "Evenly spaced colours or numbers, or stops. Default: the kind's own colours, or else from 0 to 1.");
    key("space", pattern.space, Choice<PatternSpace>{pattern_spaces},
        "Whether it moves with each object, stays where it is, or lies on the first UV set.");
    key("size", pattern.size, extent, "Of a square, of a whole gradient or volume, or of ten rings of wood.");
    key("position", pattern.position, point, "Of its middle.");
    key("axis", pattern.axis, direction, "Along a gradient or a trunk, and across marble's veins.");
    key("velocity", pattern.velocity, point, "It drifts this far in a second.");
    const PatternKind kind = pattern.kind;
    if (key.opens(kind == clouds || kind == marble || kind == wood))
        key("turbulence", pattern.turbulence, Number{0, 1000},
            "How far noise bends clouds, veins and rings.");
    if (key.opens(kind == noise || kind == clouds || kind == marble || kind == wood)) {
        key("octaves", pattern.octaves, whole(1, most_octaves), "Layers of ever finer noise.");
        key("seed", pattern.seed, whole(0, UINT32_MAX), "Chooses another noise.");
    }
    key.require({"kind"});
    if (key.opens(kind == volume)) {
        key("file", pattern.image, image_form, "A volume's slices, one below the other, from -Z to +Z.");
        key("slices", pattern.slices, whole(0, limits::image_side), "How many; 0 if they are square.");
        key.require({"file"});
    }
    if (!key.finish()) return;
    if (const auto fault = fault_of(pattern, key.table().scope.library.source.scene))
        key.table().fail(*fault);
}
constexpr TableOf<Pattern> pattern_table{"pattern", declare_pattern, true};

std::vector<Pattern> read_patterns(const Given& given) {
    return OneOrMore<Pattern>{pattern_table}.read(given);
}

}  // namespace

constinit const Custom<std::vector<Pattern>> patterns_form{
    read_patterns, [](Reference& reference) {
        const Type one = pattern_table.type(reference);
        return Type{"a kind, a [pattern](#patterns) table, or a list of those",
                    either({one, list_type(one)}).schema};
    }};

}  // namespace halation::scene_file
