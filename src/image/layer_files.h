#pragma once

// A layer as a file of its own, beside its picture. docs/layers.md has the table.
#include <halation/layer.h>

#include <span>
#include <string_view>

namespace halation {

// Whether there is a usual way to keep this layer in a 16-bit PNG.
[[nodiscard]] bool has_png_form(std::string_view layer);

// Throws Error if a value does not fit. Flow is the exception: it takes flow_png.
[[nodiscard]] std::string layer_png(const Layer& layer, double depth_scale);

// As KITTI has it. `covered` says for each pixel whether it shows anything.
[[nodiscard]] std::string flow_png(const Layer& flow, const std::vector<bool>& covered,
                                   std::vector<std::string>& warnings);

}  // namespace halation
