#pragma once

#include <halation/field.h>

#include "geometry/field/data.h"

namespace halation {

// A field, ready for geometry/field/evaluate.h. It is in floats, so move a field that is far from the origin
// there first.
struct CompiledField {
    std::vector<FieldNode> nodes;
    std::vector<FormulaStep> steps;
    std::vector<float> heights;
    // Around the solid, which may touch it. It is not always tight, and is empty if the solid surely is.
    Box3d bounds;
    std::vector<uint32_t> parts;  // In order, each once.
    bool fills_room = false;      // Some formula takes its bounds from the rest of the field.

    [[nodiscard]] FieldData data() const;
};

// Throws what `check` does.
[[nodiscard]] CompiledField compile(const Field& field);

// Adds a shape's heights and their pyramid to `table`, and tells `node` of them.
void add_heights(const shape::Heights& heights, FieldNode& node, std::vector<float>& table);

}  // namespace halation
