#pragma once

#include <halation/scene.h>

#include <map>

#include "formats/3mf/xml.h"

namespace halation::three_mf {

inline constexpr uint32_t no_group = UINT32_MAX;

// What a property gives one corner of a triangle.
struct Paint {
    Vec4f color{1};  // Linear.
    Vec2f uv{0};
};

// Base materials, colours, texture coordinates, or mixtures or layers of those.
struct PropertyGroup {
    std::vector<Paint> paints;
    std::optional<Texture> texture;
    std::vector<std::string_view> names;  // Only of base materials, which do not blend across a triangle.
};

// The property groups of one model part, read when first used.
class Palette {
public:
    Palette(Source& source, ZipPackage& package, const Element& resources);

    // Null if there is no such group.
    const PropertyGroup* group(uint32_t id);

    // An index into the scene's materials. Unless the group is of base materials, `index` does not matter,
    // and the vertices must bring the colours. With no_group it is plain grey.
    uint32_t material(uint32_t id, uint32_t index);

private:
    PropertyGroup read_group(const Element& element);
    PropertyGroup read_texture_group(const Element& element);
    PropertyGroup read_composites(const Element& element);
    PropertyGroup read_layers(const Element& element);
    const PropertyGroup& ingredient(const Element& user, uint32_t id);
    std::optional<Texture> read_texture(uint32_t id);

    Source& source_;
    ZipPackage& package_;
    std::map<uint32_t, Element> elements_;
    std::map<uint32_t, PropertyGroup> groups_;
    std::map<std::string, uint32_t> images_;
    std::map<std::pair<uint32_t, uint32_t>, uint32_t> materials_;
};

}  // namespace halation::three_mf
