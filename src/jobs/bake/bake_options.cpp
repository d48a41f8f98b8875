// The options of a bake: their names, help and ranges.
#include "jobs/bake/bake_options.h"

#include <halation/error.h>

#include "jobs/bake/layout.h"
#include "jobs/idle_options.h"
#include "jobs/option_info.h"
#include "jobs/settings.h"

namespace halation {

static constexpr auto names(BakeMode /*type*/) { return std::array{"light", "occlusion"}; }
static constexpr auto names(BakeInto /*type*/) { return std::array{"texture", "vertices"}; }
static constexpr auto names(BakedMaterials /*type*/) { return std::array{"unlit", "keep"}; }
static constexpr auto names(BakedSides /*type*/) { return std::array{"auto", "front", "both"}; }

namespace {

BakeOptionInfo bake_option(auto member, std::string_view name, std::string_view placeholder,
                           std::string_view help) {
    return describe_option(member, {"Baking", name, placeholder, help});
}

std::vector<BakeOptionInfo> own_bake_options() {
    using O = BakeOptions;
    return {
        bake_option(&O::mode, "mode", "",
                    "All the light that falls on the surfaces, or ambient occlusion alone."),
        bake_option(&O::into, "into", "", "A light map, or the vertices' colours."),
        bake_option(&O::materials, "materials", "",
                    "Unlit ones that look lit in any viewer; or the model's own, for an engine that applies "
                    "the light map itself."),
        bake_option(&O::sides, "sides", "",
                    "Which side of a two-sided face is lit: the one that people can see, the front, or both, "
                    "by doubling its triangles."),
        bake_option(&O::resolution, "resolution", "TEXELS",
                    "The light map's side, from 16 to 8192. Default: 1024, or more if the charts need it."),
        bake_option(&O::density, "density", "PER_UNIT",
                    "Instead of a resolution: at least this many texels in a unit of length."),
        bake_option(&O::padding, "padding", "TEXELS",
                    "The gap between charts, from 2 to 64. Default: wider, the fewer they are."),
        bake_option(&O::unwrap, "unwrap", "",
                    "Make new UVs for the light map, even if the model's second set would do."),
        bake_option(&O::texture_size, "texture-size", "TEXELS",
                    "The longest side of a picture that merges a texture with the light, from 16 to 8192."),
        bake_option(&O::distance, "distance", "LENGTH",
                    "For occlusion: only things this near count. Default: a fifth of the scene's diagonal.")};
}

// The render options that count, with any help that differs.
constexpr std::pair<std::string_view, std::string_view> baked_render_options[] = {
    {"env", ""},
    {"env-intensity", ""},
    {"env-rotation", ""},
    {"exposure",
     "Of the unlit materials; auto is metered from the camera, as for a picture. The light map has none. "
     "Default: auto."},
    {"tonemap", "How the unlit materials fit bright light to the display. Default: neutral."},
    {"white-balance", "The light that the unlit materials are to show as white. The light map has none."},
    {"show", ""},
    {"hide", ""},
    {"time", "The moment of the animation to bake. Default: the rest pose."},
    {"animation", ""},
    {"up", "The axis that points up. It turns the sky, and becomes +Y in the GLB. Default: by format."},
    {"camera", "The file's camera that meters the exposure, and tells which sides of faces are seen."},
    {"eye", "A place to do that from instead, such as the middle of a room."},
    {"target", ""},
    {"bounces", "How often light may bounce; 0 is direct light only. Default: until it settles."},
    {"spp", "Samples in each texel; fewer where noise is faint, and more in small charts. Default: 64."},
    {"adaptive", "With off, each texel gets just spp samples. Default: on."},
    {"denoise", "Any but off smooths the light map's noise, though not its sharp shadows. Default: auto."},
    {"patches", ""},
    {"patch-rays", "From a patch of middling size, for its form factors and its direct light. Default: 32."},
    {"seed", ""},
    {"accel", ""},
    {"threads", ""}};

void check_texels(std::string_view name, std::optional<int> value, int least, int most) {
    if (value && (*value < least || *value > most))
        throw std::invalid_argument(
            fmt::format("{} must be from {} to {}, not {}", name, least, most, *value));
}

void check_above_zero(std::string_view name, std::optional<double> value) {
    if (value && !(*value > 0))
        throw std::invalid_argument(fmt::format("{} must be above 0, not {}", name, *value));
}

}  // namespace

std::vector<BakeOptionInfo> describe_bake_options() {
    std::vector<BakeOptionInfo> options = own_bake_options();
    const std::vector<OptionInfo> all = describe_options();
    for (const auto& [name, help] : baked_render_options) {
        const OptionInfo& option = *std::ranges::find(all, name, &OptionInfo::name);
        options.push_back(
            {"As for render", option.name, option.syntax, help.empty() ? option.help : std::string(help),
             option.implied, option.repeats, option.writes,
             [set = option.set](BakeOptions& bake, std::string_view text) { set(bake.render, text); }});
    }
    return options;
}

std::vector<std::string> baking::unheeded_in_bake(const Scene& scene, const BakeOptions& options) {
    // These have no flag, but they shape the picture that is metered, or the solution.
    std::vector<std::string_view> heeded{"size", "view", "ortho",    "fov",     "focal-length", "sensor",
                                         "lens", "iso",  "f-number", "shutter", "iterations",   "solver"};
    for (const auto& [name, help] : baked_render_options) heeded.push_back(name);
    const auto drop = [&](std::initializer_list<std::string_view> names) {
        for (const std::string_view name : names) std::erase(heeded, name);
    };
    const bool has_light = options.mode == BakeMode::light, keeps = options.materials == BakedMaterials::keep;
    if (!has_light || keeps) drop({"white-balance"});
    if ((!has_light || keeps) && options.render.tonemap == Tonemap::aces) drop({"tonemap"});
    if (!has_light)
        drop({"env", "env-intensity", "env-rotation", "exposure", "iso", "bounces", "iterations"});
    return unheeded_in_pose(scene, options.render,
                            !has_light ? "a bake of mode occlusion"
                            : keeps    ? "a bake with materials keep"
                                       : "a bake",
                            heeded);
}

void check(const BakeOptions& options) {
    check_so_far(options.render);
    check_texels("resolution", options.resolution, 16, baking::largest_light_map);
    check_texels("texture-size", options.texture_size, 16, baking::largest_light_map);
    check_texels("padding", options.padding, 2, 64);
    check_above_zero("density", options.density), check_above_zero("distance", options.distance);
    if (options.resolution && options.density)
        throw std::invalid_argument("resolution cannot be combined with density");
    if (options.distance && options.mode != BakeMode::occlusion)
        throw std::invalid_argument("distance needs mode occlusion");
    if (options.into == BakeInto::texture) return;
    if (options.resolution || options.density || options.padding || options.unwrap)
        throw std::invalid_argument(
            "resolution, density, padding and unwrap are for a texture, not for vertices");
    if (options.mode == BakeMode::light && options.materials == BakedMaterials::keep)
        throw std::invalid_argument(
            "light in the vertices needs unlit materials, or a viewer would light it again");
}

}  // namespace halation
