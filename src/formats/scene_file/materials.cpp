#include "formats/scene_file/materials.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/spelling.h"
#include "formats/scene_file/media.h"
#include "formats/scene_file/own_lobes.h"
#include "formats/scene_file/textures.h"
#include "formats/scene_file/tracks.h"
#include "formats/text.h"
#include "scene/media.h"
#include "scene/patterns.h"
#include "scene/texture_slots.h"

namespace halation::scene_file {
namespace {

using Table = SceneValue::Table;

constexpr std::string_view alpha_modes[]{"opaque", "mask", "blend"};

uint32_t material_named(const Given& given, std::string_view name);

void declare_surface(Keys& key, Material& m) {
    key("color", m.color, reflectance, "White if it has a texture or is glass.");
    key("metallic", m.metallic, share, "1 for a metal.");
    key("roughness", m.roughness, share, "0 is polished.");
    key("specular", m.specular, share, "Scales a non-metal's highlight; 0 leaves it matte.");
    key("specular_color", m.specular_color, tint, "Tints that highlight, seen head-on.");
    key("ior", m.ior, Number{1, 100}, "The index of refraction.");
    key("emission", m.emission, radiance, "How it glows, in nits.");
    if (float strength = 1; key("emission_strength", strength, amount,
                                "Multiplies `emission`, which is then white unless given."))
        m.emission = min((m.emission == Vec3f(0) && !key.has("emission") ? Vec3f(1) : m.emission) * strength,
                         float(largest_number));
    key("unlit", m.unlit, flag, "Show `color` as it is, whatever the light.");
    key("alpha", m.alpha, share, "How much it covers what is behind it.");
    key("alpha_mode", m.alpha_mode, Choice<AlphaMode>{alpha_modes},
        R"("blend" if it has an `alpha` below 1 or an `alpha_texture`, and "mask" if an `alpha_cutoff`.)");
    key("alpha_cutoff", m.alpha_cutoff, share, "In a mask, less alpha than this is a hole.");
    key("double_sided", m.double_sided, flag, "Otherwise the camera sees through back faces.");
}

void declare_layers(Keys& key, Material& m) {
    if (key("transmission", m.transmission, share, "The share of a non-metal that is glass.")) m.solid = true;
    key("solid", m.solid, flag,
        "The glass fills a closed shape, and refracts; true if `transmission` is given. Otherwise it is a "
        "thin wall.");
    key("attenuation_color", m.attenuation_color, reflectance,
        "What white light becomes after `attenuation_distance` in solid glass.");
    key("attenuation_distance", m.attenuation_distance, positive, "In scene units.");
    key("thickness", m.thickness, amount,
        "Of solid glass, in the mesh's units. Only the rasterizer needs to be told.");
    key("dispersion", m.dispersion, amount, "Of solid glass: 20 over its Abbe number.");
    key("medium", m.medium, medium_form,
        "[What fills](#media) a closed shape, which then has no surface unless it is solid glass.");
    key("sheen_color", m.sheen_color, reflectance, "Of a layer of fine fibres, as on velvet.");
    key("sheen_roughness", m.sheen_roughness, share, "Of those fibres.");
    key("clearcoat", m.clearcoat, share, "The strength of a layer of varnish.");
    key("clearcoat_roughness", m.clearcoat_roughness, share, "Of that varnish.");
    key("anisotropy", m.anisotropy, share, "How far highlights stretch along U.");
    if (float degrees = 0; key("anisotropy_rotation", degrees, number, "Turns that direction, in degrees."))
        m.anisotropy_rotation = glm::radians(degrees);
    key("iridescence", m.iridescence, share, "The strength of a thin film, as on a soap bubble.");
    key("iridescence_ior", m.iridescence_ior, Number{1, 100}, "Of that film.");
    key("iridescence_min_thickness", m.iridescence_min_thickness, amount,
        "In nanometres, where its texture is 0.");
    key("iridescence_max_thickness", m.iridescence_max_thickness, amount,
        "Where its texture is 1, or if there is none.");
}

void declare_textures(Keys& key, Material& m) {
    const auto map = [&](std::string_view name, std::optional<Texture>& slot, std::string_view help) {
        return key(name, slot, texture_form, help) && slot.has_value();
    };
    // A texture multiplies a factor, so unless that is given too, the texture shows as it is.
    const auto map_of = [&]<class T>(std::string_view name, std::optional<Texture>& slot, T& factor,
                                     std::string_view help) {
        if (map(name, slot, help) && !key.has(name.substr(0, name.rfind('_')))) factor = T(1);
    };
    key.heading("maps");
    map_of("color_texture", m.color_texture, m.color, "sRGB.");
    if (map("alpha_texture", m.alpha_texture, "The alpha channel.")) m.alpha_from_grey = true;
    key("alpha_from_grey", m.alpha_from_grey, flag,
        "If that image has no alpha channel, use its green; true if `alpha_texture` is given.");
    map_of("metallic_texture", m.metallic_texture, m.metallic, "The blue channel.");
    map_of("roughness_texture", m.roughness_texture, m.roughness, "The green channel.");
    if (map("glossiness_texture", m.glossiness_texture, "The alpha channel multiplies 1 - `roughness`.") &&
        !key.has("roughness"))
        m.roughness = 0;
    map("normal_texture", m.normal_texture, "In tangent space; green points up the image.");
    key("normal_scale", m.normal_scale, number, "The strength of that texture.");
    map("occlusion_texture", m.occlusion_texture, "The red channel.");
    key("occlusion_strength", m.occlusion_strength, share, "The strength of that texture.");
    if (map("emission_texture", m.emission_texture, "sRGB.") && !key.has("emission") &&
        m.emission == Vec3f(0))
        m.emission = Vec3f(1);
    map("specular_texture", m.specular_texture, "The alpha channel.");
    map("specular_color_texture", m.specular_color_texture, "sRGB.");
    map_of("transmission_texture", m.transmission_texture, m.transmission, "The red channel.");
    map_of("thickness_texture", m.thickness_texture, m.thickness, "The green channel.");
    map_of("sheen_color_texture", m.sheen_color_texture, m.sheen_color, "sRGB.");
    map_of("sheen_roughness_texture", m.sheen_roughness_texture, m.sheen_roughness, "The alpha channel.");
    map_of("clearcoat_texture", m.clearcoat_texture, m.clearcoat, "The red channel.");
    map_of("clearcoat_roughness_texture", m.clearcoat_roughness_texture, m.clearcoat_roughness,
           "The green channel.");
    map("clearcoat_normal_texture", m.clearcoat_normal_texture, "As `normal_texture`.");
    key("clearcoat_normal_scale", m.clearcoat_normal_scale, number, "The strength of that texture.");
    map_of("anisotropy_texture", m.anisotropy_texture, m.anisotropy,
           "A direction in red and green, and the strength in blue.");
    map_of("iridescence_texture", m.iridescence_texture, m.iridescence, "The red channel.");
    map("iridescence_thickness_texture", m.iridescence_thickness_texture, "The green channel.");
    key("bump_texture", m.bump_texture, stored_texture_form, "Heights, in a grey image.");
    key("bump_height", m.bump_height, number, "Of white over black, in scene units.");
    key("light_texture", m.light_texture, stored_texture_form,
        "[Baked light](textures.md#light-maps): sRGB, or linear in a file of floats.");
    key("light_intensity", m.light_intensity, amount, "The nits that 1 in that texture stands for.");
}

// As with a texture, what a pattern multiplies is 1 unless it is given too.
void declare_patterns(Keys& key, Material& m) {
    if (!key("patterns", m.patterns, patterns_form, "Solid textures, which need no texture coordinates."))
        return;
    if (has_pattern(m, PatternTarget::color) && !key.has("color")) m.color = Vec3f(1);
    if (has_pattern(m, PatternTarget::emission) && !key.has("emission") && m.emission == Vec3f(0))
        m.emission = Vec3f(1);
    if (has_pattern(m, PatternTarget::roughness) && !key.has("roughness")) m.roughness = 1;
    if (has_pattern(m, PatternTarget::metallic) && !key.has("metallic")) m.metallic = 1;
}

Material read_base(const Given& given) {
    const uint32_t index = material_named(given, Words::read(given));
    return given.scope.library.source.scene.materials[index];
}

struct MaterialDraft {
    Material material;
    Animation animation;
};

void declare_material_animation(Keys& key, MaterialDraft& draft) {
    auto& [material, animation] = draft;
    key.heading("material");
    if (!key("animate", animation, AnimationForm{material_animation, animation},
             "See [animation](#animation).") ||
        animation.keys.empty())
        return;
    animation.start_from(key, material_keyframe);
    if (animation.has("alpha") && material.alpha_mode == AlphaMode::opaque)
        material.alpha_mode = AlphaMode::blend;
    if (animation.has("transmission") && !key.has("solid")) material.solid = true;
    if (animation.has("emission") == animation.has("emission_strength")) return;

    // The material holds the product of the two, so the one without keys gets a single key.
    auto& first = animation.keys.front().values;
    const std::optional<Given> color = key.find("emission"), strength = key.find("emission_strength");
    const Vec3d glow = color                                       ? radiance.read(*color)
                       : strength || material.emission == Vec3f(0) ? Vec3d(1)
                                                                   : Vec3d(material.emission);
    if (!animation.has("emission"))
        first["emission"] = {glow.r, glow.g, glow.b};
    else if (strength)
        first["emission_strength"] = {amount.read(*strength)};
}

void declare_material(Keys& key, MaterialDraft& draft) {
    Material& m = draft.material;
    key("base", m, Custom<Material>{read_base, [](Reference& /*unused*/) { return Words::type(); }},
        "The name of a material to start from.");
    key("name", m.name, any_text, "As in `[material.NAME]`.");
    declare_surface(key, m);
    declare_layers(key, m);
    declare_fibre(key, m);
    declare_textures(key, m);
    declare_patterns(key, m);
    declare_own_lobes(key, m);
    declare_material_animation(key, draft);
    if (key.has("color") && key.has("medium") && is_surfaceless(m))
        key.find("color")->fail("a medium has no surface to colour; put color inside medium");
    if (m.transmission > 0 && !key.has("color") && m.color == Material().color) m.color = Vec3f(1);
    if (key.has("alpha_mode")) return;
    const bool fades = (key.has("alpha") && m.alpha < 1) || (key.has("alpha_texture") && m.alpha_texture);
    if (fades) m.alpha_mode = AlphaMode::blend;
    if (key.has("alpha_cutoff")) m.alpha_mode = AlphaMode::mask;
}

constexpr TableOf<MaterialDraft> material_table{"material", declare_material};

uint32_t add(Scope& scope, MaterialDraft draft) {
    std::vector<Material>& materials = scope.library.source.scene.materials;
    const auto index = uint32_t(materials.size());
    std::set<std::string> properties;
    for (const Keyframe& key : draft.animation.keys) {
        for (const auto& entry : key.values) properties.insert(entry.first);
    }
    Clip clip;
    const bool scrolls = properties.erase("texture_offset") > 0;
    for (const std::string& property : properties)
        add_track(clip, draft.animation, {Subject::material, index, property});
    for (const auto& [name, member] : texture_slots) {
        if (scrolls && draft.material.*member && member != &Material::light_texture)
            add_track(clip, draft.animation, {Subject::material, index, fmt::format("{}.offset", name)},
                      "texture_offset");
    }
    play(std::move(clip), draft.animation, scope.library.clips);
    materials.push_back(std::move(draft.material));
    return index;
}

// One that the scene had before this was added to it.
uint32_t earlier_material(const Given& given, std::string_view name) {
    const Library& library = given.scope.library;
    if (library.earlier_names != nullptr && library.earlier_names->contains(name))
        return library.earlier_names->find(name)->second;
    std::vector<std::string_view> names;
    for (size_t i = library.earlier_materials; i-- > 0;) {
        if (names.emplace_back(library.source.scene.materials[i].name) == name) return i;
    }
    for (const auto& entry : given.scope.materials) names.push_back(entry.first);
    std::ranges::sort(names);
    given.fail(fmt::format("there is no material {}{}", in_quotes(name), suggestion(name, names)));
}

uint32_t material_named(const Given& given, std::string_view name) {
    const auto found = given.scope.materials.find(name);
    if (found == given.scope.materials.end()) return earlier_material(given, name);
    auto& named = found->second;
    if (named.result) return *named.result;
    if (std::exchange(named.being_read, true))
        given.fail(fmt::format("the material {} is its own base", in_quotes(name)));
    const Deeper deeper(given);
    MaterialDraft draft = material_table.read({*named.value, "material", given.scope});
    draft.material.name = name;
    return *(named.result = add(given.scope, std::move(draft)));
}

size_t read_named_materials(const Given& given) {
    std::vector<Member> members = members_of(given);
    for (Member& member : members) {
        const Given table = given.item(*member.value);
        if (member.name.empty()) {
            const std::optional<Given> name = Keys(table, "material").find("name");
            if (!name) table.fail("a material needs a name, as in [material.gold]");
            member.name = Words::read(*name);
        }
        if (!given.scope.materials.try_emplace(member.name, Scope::Named<uint32_t>{member.value}).second)
            table.fail(fmt::format("there is already a material {}", in_quotes(member.name)));
    }
    for (const Member& member : members) material_named(given.item(*member.value), member.name);
    return members.size();
}

// Equal tables give one material, so that their objects can share meshes.
uint32_t material_from(const Given& given, const std::string& recipe, MaterialDraft start) {
    if (const auto* name = given.as<std::string>()) return material_named(given, *name);
    if (given.as<Table>() == nullptr) given.must_be("a material's name or a table");
    auto& known = given.scope.unnamed_materials;
    if (const auto found = known.find(recipe); found != known.end()) return found->second;
    material_table.read_into(given, start);
    return known[recipe] = add(given.scope, std::move(start));
}

uint32_t read_material(const Given& given) { return material_from(given, text_of(given.value), {}); }

Type material_type(Reference& reference) {
    return either({{"a name", Words::type().schema}, material_table.type(reference)});
}

std::vector<MaterialChange> read_changes(const Given& given) {
    if (given.as<Table>() == nullptr) given.must_be(R"(a table, such as { fabric = "velvet" })");
    std::vector<MaterialChange> changes;
    for (const SceneEntry& entry : *given.as<Table>()) {
        (void)read_material(
            {entry.value, entry.key, given.scope});  // To find its mistakes and its files now.
        changes.insert(entry.key == "*" ? changes.begin() : changes.end(),
                       {entry.key, &entry.value, &given.scope, text_of(entry.value)});
    }
    return changes;
}

}  // namespace

constinit const Custom<size_t> named_materials{
    read_named_materials, [](Reference& reference) { return members_type(material_table.type(reference)); }};

constinit const Custom<uint32_t> material_form{read_material, material_type};

constinit const Custom<std::vector<MaterialChange>> material_changes{
    read_changes, [](Reference& reference) {
        return Type{"a table", fmt::format(R"({{"type": "object", "additionalProperties": {}}})",
                                           material_type(reference).schema)};
    }};

uint32_t changed(uint32_t original, const MaterialChange& change) {
    return material_from({*change.value, change.name, *change.scope},
                         fmt::format("{}{}", original, change.recipe),
                         {change.scope->library.source.scene.materials[original]});
}

}  // namespace halation::scene_file
