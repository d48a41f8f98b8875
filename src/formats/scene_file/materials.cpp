#include "formats/scene_file/materials.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include <halation/spelling.h>
#include "formats/scene_file/media.h"
#include "formats/scene_file/own_lobes.h"
#include "formats/scene_file/patterns.h"
#include "formats/scene_file/textures.h"
#include "formats/scene_file/tracks.h"
#include "formats/text.h"
#include "scene/media.h"
#include "scene/patterns.h"

namespace halation::scene_file {
namespace {

using Table = SceneValue::Table;

constexpr std::string_view alpha_modes[]{"opaque", "mask", "blend"};

uint32_t material_named(const Given& given, std::string_view name);

void declare_value(Keys& key, const MaterialValue& value, Vec3f& color) {
    key(value.name, color, color_form(value.range), value.help);
}

void declare_value(Keys& key, const MaterialValue& value, bool& on) { key(value.name, on, flag, value.help); }

void declare_value(Keys& key, const MaterialValue& value, float& held) {
    if (key(value.name, held, number_form(value.range), value.help) && value.range.is_angle)
        held = glm::radians(held);
}

void declare_values(Keys& key, Material& m) {
    for (const MaterialValue& value : material_values)
        value.in(m, [&](auto& held) { declare_value(key, value, held); });
    if (key.has("transmission") && !key.has("solid")) m.solid = true;
    if (float strength = 1; key("emission_strength", strength, amount,
                                "Multiplies `emission`, which is then white unless given."))
        m.emission = min((m.emission == Vec3f(0) && !key.has("emission") ? Vec3f(1) : m.emission) * strength,
                         float(largest_number));
    key("alpha_mode", m.alpha_mode, Choice<AlphaMode>{alpha_modes},
        R"("blend" if it has an `alpha` below 1 or an `alpha_texture`, and "mask" if an `alpha_cutoff`.)");
    key("medium", m.medium, medium_form,
        "[What fills](#media) a closed shape, which then has no surface unless it is solid glass.");
}

// What a texture or a pattern multiplies is 1 unless it is given too, so that it shows as it is.
void lift(const Keys& key, const MaterialValue& factor, Material& m) {
    if (key.has(factor.name) || (factor.range.glows && !factor.is_default(m))) return;
    factor.in(m, []<class T>(T& held) { held = T(1); });
}

void declare_textures(Keys& key, Material& m) {
    constexpr std::string_view channels[]{"The red channel.",
                                          "The green channel.",
                                          "The blue channel.",
                                          "The alpha channel.",
                                          "sRGB.",
                                          "In tangent space; green points up the image."};
    key.heading("maps");
    for (const MaterialTexture& slot : material_textures) {
        std::optional<Texture>& texture = m.*slot.member;
        const bool is_given =
            key(slot.name, texture, slot.channel == MapChannel::other ? stored_texture_form : texture_form,
                slot.help.empty() ? channels[size_t(slot.channel)] : slot.help);
        if (is_given && texture && slot.factor) lift(key, *slot.factor, m);
    }
    if (key.has("alpha_texture") && m.alpha_texture && !key.has("alpha_from_grey")) m.alpha_from_grey = true;
    if (key.has("glossiness_texture") && m.glossiness_texture && !key.has("roughness")) m.roughness = 0;
}

void declare_patterns(Keys& key, Material& m) {
    if (!key("patterns", m.patterns, patterns_form, "Solid textures, which need no texture coordinates."))
        return;
    using enum PatternTarget;
    constexpr std::pair<PatternTarget, std::string_view> factors[]{
        {color, "color"}, {emission, "emission"}, {roughness, "roughness"}, {metallic, "metallic"}};
    for (const auto& [target, name] : factors) {
        if (has_pattern(m, target))
            lift(key, *std::ranges::find(material_values, name, &MaterialValue::name), m);
    }
}

Material read_base(const Given& given) {
    const uint32_t index = material_named(given, Words::read(given));
    return given.scope.library.source.scene.materials[index];
}

struct MaterialDraft {
    Material material;
    Action action;
};

void declare_material_animation(Keys& key, MaterialDraft& draft) {
    auto& [material, action] = draft;
    key.heading("material");
    if (!key("animate", action, ActionForm{material_animation, action}, "See [animation](#animation).") ||
        action.keys.empty())
        return;
    action.start_from(key, material_keyframe);
    if (action.has("alpha") && material.alpha_mode == AlphaMode::opaque)
        material.alpha_mode = AlphaMode::blend;
    if (action.has("transmission") && !key.has("solid")) material.solid = true;
    if (action.has("emission") == action.has("emission_strength")) return;

    // The material holds the product of the two, so the one without keys gets a single key.
    auto& first = action.keys.front().values;
    const std::optional<Given> color = key.find("emission"), strength = key.find("emission_strength");
    const Vec3d glow = color                                       ? radiance.read(*color)
                       : strength || material.emission == Vec3f(0) ? Vec3d(1)
                                                                   : Vec3d(material.emission);
    if (!action.has("emission"))
        first["emission"] = {glow.r, glow.g, glow.b};
    else if (strength)
        first["emission_strength"] = {amount.read(*strength)};
}

void declare_material(Keys& key, MaterialDraft& draft) {
    Material& m = draft.material;
    key("base", m, Custom<Material>{read_base, [](Reference& /*unused*/) { return Words::type(); }},
        "The name of a material to start from.");
    key("name", m.name, any_text, "As in `[material.NAME]`.");
    declare_values(key, m);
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
    for (const Keyframe& key : draft.action.keys) {
        for (const auto& entry : key.values) properties.insert(entry.first);
    }
    Animation animation;
    const bool scrolls = properties.erase("texture_offset") > 0;
    for (const std::string& property : properties)
        add_track(animation, draft.action, {Subject::material, index, property});
    for (const MaterialTexture& slot : material_textures) {
        if (scrolls && draft.material.*slot.member && slot.member != &Material::light_texture)
            add_track(animation, draft.action,
                      {Subject::material, index, fmt::format("{}.offset", slot.name)}, "texture_offset");
    }
    play(std::move(animation), draft.action, scope.library.animations);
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

Number number_form(const ValueRange& range) {
    return {std::max(range.usual_low, -largest_number), std::min(range.usual_high, largest_number),
            range.above};
}

Color color_form(const ValueRange& range) { return {std::min(range.high, largest_number), range.glows}; }

uint32_t changed(uint32_t original, const MaterialChange& change) {
    return material_from({*change.value, change.name, *change.scope},
                         fmt::format("{}{}", original, change.recipe),
                         {change.scope->library.source.scene.materials[original]});
}

}  // namespace halation::scene_file
