#include "formats/gltf/variants.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>

namespace halation::gltf {
namespace {

constexpr std::string_view extension = "KHR_materials_variants";

// A name comes before an index, since a variant may be called "2".
size_t choose(const std::vector<std::string>& names, const Source& source) {
    const std::string& wanted = source.variant();
    if (const auto found = std::ranges::find(names, wanted); found != names.end())
        return found - names.begin();
    for (size_t i = 0; i < names.size(); ++i) {
        if (std::to_string(i) == wanted) return i;
    }
    throw FileError(source.file(), fmt::format("has no variant \"{}\"; its variants are \"{}\"", wanted,
                                               fmt::join(names, "\", \"")));
}

}  // namespace

Variants::Variants(const Document& document) {
    Source& source = document.source();
    std::vector<std::string>& names = source.scene.variants;
    for (const Json& variant : document.root()["extensions"][extension]["variants"].items())
        names.emplace_back(variant["name"].text_or(std::to_string(names.size())));
    if (!source.variant().empty() && !names.empty()) chosen_ = choose(names, source);
}

Json Variants::material_of(const Json& primitive) const {
    if (!chosen_) return primitive["material"];
    for (const Json& mapping : primitive["extensions"][extension]["mappings"].items()) {
        for (const Json& variant : mapping["variants"].items()) {
            if (variant.integer() == *chosen_) return mapping["material"];
        }
    }
    return primitive["material"];
}

}  // namespace halation::gltf
