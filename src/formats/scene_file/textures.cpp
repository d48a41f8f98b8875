// Images on surfaces, patterns and decals.
#include "formats/scene_file/textures.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/limits.h"
#include "core/spelling.h"
#include "formats/scene_file/tracks.h"
#include "formats/text.h"
#include "image/codecs.h"
#include "scene/patterns.h"

namespace halation::scene_file {
namespace {

using List = SceneValue::List;
using Table = SceneValue::Table;

constexpr std::string_view wraps[]{"repeat", "clamp", "mirror"}, pattern_spaces[]{"object", "world", "uv"},
    pattern_targets[]{"color", "emission", "roughness", "metallic", "bump"};

uint32_t read_image(const Given& given) {
    (void)Path::read(given);  // A missing file is an error here, where in a model it is a warning.
    Source& source = given.scope.library.source;
    const std::optional<uint32_t> image = source.add_image(Words::read(given), given.scope.folder);
    if (!image) given.fail(fmt::format("cannot read the image {}", in_quotes(Words::read(given))));
    return *image;
}

// Textures that ask for the same picture share it.
uint32_t add_picture(const Given& camera, const Vec2d& size) {
    Library& library = camera.scope.library;
    std::vector<EncodedImage>& images = library.source.scene.images;
    const auto [entry, is_new] = library.pictures.try_emplace({Words::read(camera), int(size.x), int(size.y)},
                                                              uint32_t(images.size()), camera.place());
    if (is_new) {
        images.push_back({fmt::format("camera {}", in_quotes(Words::read(camera))),
                          {},
                          CameraPicture{0, int(size.x), int(size.y)}});
    }
    return entry->second.first;
}

void declare_texture(Keys& key, Texture& texture) {
    Vec2d scale(1), offset(0), size(CameraPicture().width, CameraPicture().height);
    double degrees = 0;
    key("file", texture.image, image_form, "The image.");
    if (std::string name; key.opens(key(
            "camera", name, any_text, "In place of `file`: the name of a camera, whose picture it shows."))) {
        key("size", size, Vector<2>{whole(1, limits::image_side), true},
            "With `camera`: that picture's width and height, in pixels.");
        if (key.has("camera")) texture.image = add_picture(*key.find("camera"), size);
    }
    key("scale", scale, Vector<2>{number, true}, "How many times it repeats along U and V.");
    key("rotation", degrees, number, "Then turns the coordinates by so many degrees.");
    key("offset", offset, Vector<2>(), "Then shifts them.");
    if (key.has("camera")) texture.wrap_u = texture.wrap_v = Wrap::clamp;
    if (key("wrap", texture.wrap_u, Choice<Wrap>{wraps},
            R"(What lies beyond the image's edges; "clamp" with `camera`.)"))
        texture.wrap_v = texture.wrap_u;
    key("wrap_u", texture.wrap_u, Choice<Wrap>{wraps}, "The same, to the left and right only.");
    key("wrap_v", texture.wrap_v, Choice<Wrap>{wraps}, "Above and below only.");
    key("pixelated", texture.pixelated, flag, "Magnify by the nearest texel.");
    key("uv_set", texture.uv_set, whole(0, 7), "Which of the mesh's sets of coordinates it uses.");
    key.exclude({"file", "camera"});
    key.require({"file", "camera"});
    // As in KHR_texture_transform.
    const double cosine = std::cos(glm::radians(degrees)), sine = std::sin(glm::radians(degrees));
    texture.uv_transform =
        glm::dmat3x2(scale.x * Vec2d(cosine, -sine), scale.y * Vec2d(sine, cosine), offset);
}

void declare_stored_texture(Keys& key, Texture& texture) {
    if (const std::optional<Given> camera = key.find("camera"))
        camera->fail("a camera's picture cannot be a bump map or a light map");
    declare_texture(key, texture);
}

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
    if (given.as<List>() == nullptr) return {pattern_table.read(given)};
    return ListOf<TableOf<Pattern>>{pattern_table, 0}.read(given);
}

struct DecalDraft {
    Decal decal;
    Aim aim{.direction = {0, 0, -1}};
};

// One number is the longer side, and the image's shape gives the other.
Vec2d shaped_like(const EncodedImage& image, double longer) {
    const auto [width, height] = image_size(image.bytes);
    return width == 0 ? Vec2d(longer) : Vec2d(width, height) * (longer / double(std::max(width, height)));
}

void declare_decal(Keys& key, DecalDraft& draft) {
    auto& [decal, aim] = draft;
    Vec2d size(1);
    std::optional<double> depth;
    key("file", decal.image, image_form, "The image. Where it is clear, the surface shows.");
    key("name", decal.name, any_text, "");
    key("position", aim.position, point, "Of its middle, on or near the surface.");
    key("direction", aim.direction, direction, "The way that it is cast, onto the surface.");
    key("target", aim.target, point, "In place of `direction`: a point that it is cast towards.");
    key("up", aim.up, direction, "Towards the top of the image.");
    key("size", size, Vector<2>{positive, true}, "Its longer side, or its width and height.");
    key("depth", depth, positive,
        "Of the box that it paints, half before `position` and half beyond. Default: its longer side.");
    key("color", decal.color, reflectance, "Multiplies the image.");
    key("alpha", decal.alpha, share, "Multiplies its alpha.");
    key.exclude({"target", "direction"});
    key.require({"file"});
    if (!key.finish()) return;
    if (aim.target == aim.position) key.table().fail("a decal's target must differ from its position");
    const Scene& scene = key.table().scope.library.source.scene;
    if (!key.has("size") || key.find("size")->as<List>() == nullptr)
        size = shaped_like(scene.images[decal.image], size.x);
    decal.size = {size, depth.value_or(std::max(size.x, size.y))};
    if (const auto fault = fault_of(decal, scene)) key.table().fail(*fault);
}
constexpr TableOf<DecalDraft> decal_table{"decal", declare_decal};

Scene read_decals(const Given& given) {
    Scene all;
    for (const Member& member : members_of(given)) {
        DecalDraft draft{.decal = {std::string(member.name), uint32_t(all.nodes.size())}};
        decal_table.read_into(given.item(*member.value), draft);
        all.nodes.push_back({.name = draft.decal.name, .transform = draft.aim.transform()});
        all.decals.push_back(std::move(draft.decal));
    }
    return all;
}

}  // namespace

constinit const Custom<uint32_t> image_form{read_image, [](Reference& /*unused*/) { return Path::type(); }};

constinit const OrNone<Texture> texture_form{{"texture", declare_texture, true}},
    stored_texture_form{{"texture", declare_stored_texture, true}};

constinit const Custom<std::vector<Pattern>> patterns_form{
    read_patterns, [](Reference& reference) {
        const Type one = pattern_table.type(reference);
        return Type{"a kind, a [pattern](#patterns) table, or a list of those",
                    either({one, list_type(one)}).schema};
    }};

constinit const Custom<Scene> decals_form{
    read_decals, [](Reference& reference) { return members_type(decal_table.type(reference)); }};

void find_pictured_cameras(Library& library, std::span<const Camera> more) {
    Scene& scene = library.source.scene;
    std::vector<std::string_view> names;
    for (const std::span<const Camera> cameras : {std::span<const Camera>(scene.cameras), more}) {
        for (const Camera& camera : cameras) names.push_back(camera.name);
    }
    for (const auto& [request, use] : library.pictures) {
        const std::string& name = std::get<std::string>(request);
        const auto newest = std::ranges::find(names.rbegin(), names.rend(), name);
        if (newest == names.rend())
            use.second.fail(fmt::format("there is no camera {}{}", in_quotes(name), suggestion(name, names)));
        scene.images[use.first].picture->camera = uint32_t(names.rend() - newest - 1);
    }
}

}  // namespace halation::scene_file
