#include "color/srgb.h"

#include "color/formulas.h"

namespace halation {

double srgb_to_linear(double encoded) { return color_formulas::decoded_srgb(encoded); }
double linear_to_srgb(double linear) { return color_formulas::encoded_srgb(linear); }

}  // namespace halation
