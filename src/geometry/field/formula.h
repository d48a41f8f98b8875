#pragma once

#include <string_view>
#include <vector>

#include "geometry/field/data.h"

namespace halation {

// The steps that compute `text`, in the notation of docs/shapes.md.
// Throws std::invalid_argument, which reads as "column 7: there is no function \"sine\"".
[[nodiscard]] std::vector<FormulaStep> parse_formula(std::string_view text);

}  // namespace halation
