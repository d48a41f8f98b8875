// Follows the 3MF Core Specification, chapter 5, and the Materials and Properties Extension, chapters 2 to 6.
#include "formats/3mf/palette.h"

#include <fmt/format.h>

#include <algorithm>

#include "color/srgb.h"
#include "formats/mesh_builder.h"
#include "formats/text.h"

namespace halation::three_mf {
namespace {

constexpr size_t max_layers = 16;

Vec4f read_color(const Element& element, std::string_view attribute) {
    const std::string_view text = element.text(attribute);
    uint32_t bits = 0;
    if ((text.size() != 7 && text.size() != 9) || text[0] != '#' ||
        std::from_chars(text.begin() + 1, text.end(), bits, 16).ptr != text.end())
        element.fail_expecting(attribute, "#RRGGBB or #RRGGBBAA");
    if (text.size() == 7) bits = bits << 8 | 0xFF;
    const auto channel = [&](int shift) { return (bits >> shift & 0xFF) / 255.0; };
    return {srgb_to_linear(channel(24)), srgb_to_linear(channel(16)), srgb_to_linear(channel(8)), channel(0)};
}

Wrap wrap_of(std::string_view style) {
    if (style == "mirror") return Wrap::mirror;
    return style == "clamp" || style == "none" ? Wrap::clamp : Wrap::repeat;
}

const Paint& paint_of(const Element& user, const PropertyGroup& group, uint32_t index) {
    if (index >= group.paints.size())
        user.fail(fmt::format("uses property {} of a group that has {}", index, group.paints.size()));
    return group.paints[index];
}

}  // namespace

Palette::Palette(Source& source, ZipPackage& package, const Element& resources)
    : source_(source), package_(package) {
    for (const Element& element : resources.children()) {
        if (element.name() != "object") elements_.emplace(element.index_or("id", no_group), element);
    }
    elements_.erase(no_group);
}

const PropertyGroup* Palette::group(uint32_t id) {
    if (const auto known = groups_.find(id); known != groups_.end()) return &known->second;
    const auto element = elements_.find(id);
    if (element == elements_.end()) return nullptr;
    return &groups_.emplace(id, read_group(element->second)).first->second;
}

PropertyGroup Palette::read_group(const Element& element) {
    if (!element.text("displaypropertiesid").empty())
        source_.warn("display properties (gloss, metal and translucency) are ignored");
    if (element.name() == "texture2dgroup") return read_texture_group(element);
    if (element.name() == "compositematerials") return read_composites(element);
    if (element.name() == "multiproperties") return read_layers(element);
    PropertyGroup group;
    if (element.name() == "basematerials") {
        for (const Element& base : element.children("base")) {
            group.paints.push_back({read_color(base, "displaycolor")});
            group.names.push_back(base.text("name"));
        }
    } else {
        for (const Element& color : element.children("color"))
            group.paints.push_back({read_color(color, "color")});
    }
    return group;
}

std::optional<Texture> Palette::read_texture(uint32_t id) {
    const auto found = elements_.find(id);
    if (found == elements_.end()) {
        source_.warn(fmt::format("a texture is left out: there is no texture {}", id));
        return std::nullopt;
    }
    const Element& element = found->second;
    const std::string_view path = element.text("path");
    if (!package_.has(path)) {
        source_.warn(fmt::format("a texture is left out: the archive has no {}", in_quotes(path)));
        return std::nullopt;
    }
    std::vector<EncodedImage>& images = source_.scene.images;
    const auto [image, is_new] = images_.emplace(ZipPackage::key_of(path), uint32_t(images.size()));
    if (is_new) {
        const Buffer<char> content = package_.read(path);
        const std::span bytes = std::as_bytes(std::span(content));
        images.push_back({std::string(path), {bytes.begin(), bytes.end()}});
    }
    return Texture{.image = image->second,
                   .wrap_u = wrap_of(element.text("tilestyleu")),
                   .wrap_v = wrap_of(element.text("tilestylev")),
                   .pixelated = element.text("filter") == "nearest"};
}

PropertyGroup Palette::read_texture_group(const Element& element) {
    PropertyGroup group{.texture = read_texture(element.index("texid"))};
    const Vec4f color(group.texture ? Vec3f(1) : Material().color, 1);
    for (const Element& uv : element.children("tex2coord"))
        group.paints.push_back({color, from_bottom_left(uv.number("u"), uv.number("v"))});
    return group;
}

// Layers may hold composites, and composites base materials, so there can be no cycle.
const PropertyGroup& Palette::ingredient(const Element& user, uint32_t id) {
    const auto found = elements_.find(id);
    const std::string_view kind = found == elements_.end() ? "" : found->second.name();
    const bool allowed =
        user.name() == "multiproperties" ? !kind.empty() && kind != user.name() : kind == "basematerials";
    if (!allowed)
        user.fail(fmt::format("<{}> uses group {}, which is missing or of the wrong kind", user.name(), id));
    return *group(id);
}

PropertyGroup Palette::read_composites(const Element& element) {
    const PropertyGroup& bases = ingredient(element, element.index("matid"));
    const std::vector<uint32_t> indices = element.indices("matindices");
    if (indices.empty() || indices.size() > 64) element.fail_expecting("matindices", "1 to 64 indices");
    PropertyGroup group;
    for (const Element& composite : element.children("composite")) {
        std::vector<double> shares = composite.numbers("values");
        shares.resize(indices.size());
        if (std::ranges::max(shares) <= 0) shares.assign(indices.size(), 1);
        Vec4d sum(0);
        for (size_t i = 0; i < indices.size(); ++i)
            sum += std::max(0.0, shares[i]) * Vec4d(Vec3d(paint_of(element, bases, indices[i]).color), 1);
        group.paints.push_back({Vec4f(sum / sum.w)});
    }
    return group;
}

// Colours are blended at the corners. Of the textures, only the top one shows, and it hides what it is mixed
// with.
PropertyGroup Palette::read_layers(const Element& element) {
    const std::vector<uint32_t> ids = element.indices("pids");
    if (ids.size() > max_layers) element.fail_expecting("pids", fmt::format("at most {} groups", max_layers));
    const std::vector<std::string_view> methods = element.words("blendmethods");
    PropertyGroup group;
    std::vector<const PropertyGroup*> layers;
    for (const uint32_t id : ids) {
        layers.push_back(&ingredient(element, id));
        if (layers.back()->texture) group.texture = layers.back()->texture;
    }
    if (group.texture && layers.size() > 1)
        source_.warn("layers of textures are simplified: the top one is shown as opaque");
    for (const Element& multi : element.children("multi")) {
        std::vector<uint32_t> indices = multi.indices("pindices");
        indices.resize(layers.size());
        Paint& blend = group.paints.emplace_back();
        for (size_t i = 0; i < layers.size(); ++i) {
            const Paint& paint = paint_of(multi, *layers[i], indices[i]);
            const bool multiplies = i > 0 && i <= methods.size() && methods[i - 1] == "multiply";
            blend.color = multiplies ? blend.color * paint.color
                                     : mix(blend.color, paint.color, i == 0 ? 1 : paint.color.a);
            if (layers[i]->texture) blend.uv = paint.uv;
        }
    }
    return group;
}

uint32_t Palette::material(uint32_t id, uint32_t index) {
    const PropertyGroup* properties = group(id);
    const bool is_base = properties != nullptr && !properties->names.empty();
    std::vector<Material>& materials = source_.scene.materials;
    const auto [entry, is_new] =
        materials_.try_emplace({id, is_base ? index : 0}, uint32_t(materials.size()));
    if (!is_new) return entry->second;

    package_.spend(2 * sizeof(Material), "materials");
    Material& material = materials.emplace_back();
    if (is_base) {
        const Vec4f color = properties->paints[index].color;
        material.name = properties->names[index];
        material.color = color;
        // Some programs leave alpha at zero, and nobody prints an invisible part.
        if (color.a > 0) material.alpha = color.a;
        if (material.alpha < 1) material.alpha_mode = AlphaMode::blend;
    } else if (properties != nullptr) {
        material.color = Vec3f(1);
        material.color_texture = properties->texture;
    }
    return entry->second;
}

}  // namespace halation::three_mf
