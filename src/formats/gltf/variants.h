#pragma once

#include "formats/gltf/document.h"

namespace halation::gltf {

// KHR_materials_variants.
class Variants {
public:
    // Lists them in the scene. Throws FileError if the one that the user asked for is not among them.
    explicit Variants(const Document& document);

    // The reference to the primitive's material, which may be absent.
    [[nodiscard]] Json material_of(const Json& primitive) const;

private:
    std::optional<size_t> chosen_;
};

}  // namespace halation::gltf
