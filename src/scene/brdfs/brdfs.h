#pragma once

#include <halation/brdf.h>

#include <span>

namespace halation {

struct BrdfParameter {
    std::string_view name;
    double usual, least, most;
    std::string_view help;
};

struct NamedBrdf {
    std::string_view name, help;
    std::vector<BrdfParameter> parameters;
    BrdfFormula (*formula)(std::span<const double> values);  // One for each parameter.
};

// The one list of them. Each has a file in this folder.
NamedBrdf lommel_seeliger(), oren_nayar();
inline constexpr std::array all_brdfs{lommel_seeliger, oren_nayar};

}  // namespace halation
