#pragma once

#include <set>
#include <span>
#include <string_view>
#include <unordered_map>

#include "formats/obj/mtl.h"
#include "formats/source.h"

namespace halation::obj {

// Finds an OBJ file's MTL libraries, and adds to the scene those of their materials that are used.
class Materials {
public:
    // `libraries` holds what follows each `mtllib`. `fallback` stands in for a missing material.
    Materials(Source& source, std::span<const std::string_view> libraries, Material fallback);

    // Into the scene's materials. The empty name is that of faces before any `usemtl`.
    uint32_t index_of(std::string_view name);

    // Nobody means a whole model to be invisible, but some programs write `d 0` for "not dissolved".
    void reveal_if_all_invisible();

private:
    void open_library(std::string_view name);
    void open_namesake();

    Source& source_;
    Material fallback_;
    MtlLibrary library_;
    std::set<std::filesystem::path> opened_;
    bool lacks_library_ = false;
    bool tried_namesake_ = false;
    std::unordered_map<std::string_view, uint32_t> indices_;
};

}  // namespace halation::obj
