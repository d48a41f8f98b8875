#pragma once

#include "formats/scene_file/description.h"
#include "scene/material_list.h"

namespace halation::scene_file {

// The file's [material.NAME] tables. It gives their number.
extern const Custom<size_t> named_materials;

// A name or a table. It gives an index into the scene's materials.
extern const Custom<uint32_t> material_form;

extern const Custom<std::vector<MaterialChange>> material_changes;

// The forms of one of a material's values, if it is a number or a colour.
[[nodiscard]] Number number_form(const ValueRange& range);
[[nodiscard]] Color color_form(const ValueRange& range);

// The index of what the change makes of the scene's material `original`.
[[nodiscard]] uint32_t changed(uint32_t original, const MaterialChange& change);

}  // namespace halation::scene_file
