#include "color/srgb.h"

#include "color/formulas.h"

namespace halation {

double srgb_to_linear(double encoded) { return color_formulas::decoded_srgb(encoded); }
double linear_to_srgb(double linear) { return color_formulas::encoded_srgb(linear); }

const std::array<double, 256>& linear_of_bytes() {
    static const auto table = [] {
        std::array<double, 256> linear{};
        for (size_t i = 0; i < linear.size(); ++i) linear[i] = srgb_to_linear(double(i) / 255);
        return linear;
    }();
    return table;
}

}  // namespace halation
