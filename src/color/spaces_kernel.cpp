#include "color/channel.h"
#include "color/formulas.h"
#include "color/kernels.h"

namespace halation::HALATION_TARGET {
namespace {

template <class T, auto formula, size_t channels = 3>
[[gnu::flatten]] void each_color(const T* in, T* out, size_t count) {
    for (size_t i = 0; i < count; i += color_lane_count<T>) {
        std::array<ColorLanes<T>, channels> color;
        load_channels(in + i * channels, color);
        const auto result = formula(color);
        store_channels(result, out + i * result.size());
    }
}

// For a formula that treats the three channels alike, so that they need not be pulled apart.
template <class T, auto formula>
[[gnu::flatten]] void each_channel(const T* in, T* out, size_t count) {
    for (size_t i = 0; i < 3 * count; i += color_lane_count<T>) {
        std::array<ColorLanes<T>, 1> value;
        load_channels(in + i, value);
        value[0] = formula(value[0]);
        store_channels(value, out + i);
    }
}

// In the order of ColorSpace.
template <class T>
constexpr ColorTree<T> color_tree() {
    using namespace color_formulas;
    using V = ColorLanes<T>;
    using S = ColorSpace;
    return {{
        {S::linear, each_channel<T, decoded_srgb<V>>, each_channel<T, encoded_srgb<V>>},
        {S::linear, nullptr, nullptr},
        {S::linear, each_color<T, linear_from_xyz<V>>, each_color<T, xyz_from_linear<V>>},
        {S::xyz, each_color<T, xyz_from_xyy<V>>, each_color<T, xyy_from_xyz<V>>},
        {S::xyz, each_color<T, xyz_from_lab<V>>, each_color<T, lab_from_xyz<V>>},
        {S::xyz, each_color<T, xyz_from_luv<V>>, each_color<T, luv_from_xyz<V>>},
        {S::srgb, each_color<T, srgb_from_hsv<V>>, each_color<T, hsv_from_srgb<V>>},
        {S::srgb, each_color<T, srgb_from_hsl<V>>, each_color<T, hsl_from_srgb<V>>},
        {S::srgb, each_channel<T, complement<V>>, each_channel<T, complement<V>>},
        {S::srgb, each_color<T, srgb_from_cmyk<V>, 4>, each_color<T, cmyk_from_srgb<V>>},
        {S::srgb, each_color<T, srgb_from_ypbpr<V, Bt601>>, each_color<T, ypbpr_from_srgb<V, Bt601>>},
        {S::srgb, each_color<T, srgb_from_ypbpr<V, Bt709>>, each_color<T, ypbpr_from_srgb<V, Bt709>>},
    }};
}

}  // namespace

extern "C" const ColorKernels HALATION_TABLE{color_tree<float>(), color_tree<double>()};

}  // namespace halation::HALATION_TARGET
