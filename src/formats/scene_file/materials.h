#pragma once

#include "formats/scene_file/description.h"

namespace halation::scene_file {

// The file's [material.NAME] tables. It gives their number.
extern const Custom<size_t> named_materials;

// A name or a table. It gives an index into the scene's materials.
extern const Custom<uint32_t> material_form;

extern const Custom<std::vector<MaterialChange>> material_changes;

// The index of what the change makes of the scene's material `original`.
[[nodiscard]] uint32_t changed(uint32_t original, const MaterialChange& change);

}  // namespace halation::scene_file
