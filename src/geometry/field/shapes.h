#pragma once

#include "geometry/field/compile.h"

namespace halation {

// What a shape's node takes from its surroundings.
struct ShapeSetting {
    bool is_enclosed = false;  // Something else limits it, so a plane may go on for ever.
    bool is_blended = false;
    Box3d room;  // In its own space: what an endless formula fills if it is enclosed. It may be empty.
};

// The node of any shape but a combination, as yet in no place. Its steps and heights are added to `tables`.
[[nodiscard]] FieldNode shape_node(const Shape& shape, const ShapeSetting& setting, CompiledField& tables);

}  // namespace halation
