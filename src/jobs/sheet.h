#pragma once

#include <halation/render.h>

namespace halation {

// Of a sheet whose cells have this size.
[[nodiscard]] Size sheet_size(Size cell, size_t count);

// The frames in one or two rows, each with its view's name in a strip below it. Only the images are filled.
[[nodiscard]] Frame contact_sheet(std::span<const Frame> frames, std::span<const NamedView> views,
                                  const RenderOptions& options);

}  // namespace halation
