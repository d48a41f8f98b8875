#pragma once

// BRDFs that are formulas. Each becomes a table, which all renderers take. See docs/materials.md.
#include <halation/measured.h>

#include <functional>
#include <map>
#include <string_view>

namespace halation {

/// Per steradian, for two directions of unit length above a surface that faces +Z. Threads share it.
using BrdfFormula = std::function<Vec3f(const Vec3f& to_eye, const Vec3f& to_light)>;

/// In MERL's layout, so the formula must not change as the surface turns about its normal.
[[nodiscard]] MeasuredBrdf tabulate(const BrdfFormula& formula);

/// Such as "oren-nayar", with {{"slope", 30}}. Throws std::invalid_argument for a name or a parameter that is
/// not listed, and for a value out of range.
[[nodiscard]] MeasuredBrdf brdf_named(std::string_view name,
                                      const std::map<std::string, double>& parameters = {});

}  // namespace halation
