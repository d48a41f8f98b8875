#pragma once

#include <halation/image.h>

#include <array>
#include <variant>

namespace halation {

using DeepImage = Image<std::array<uint16_t, 4>>;  // As ColorImage, in 16 bits.

// A picture with all the precision that its file has.
using StoredPicture = std::variant<ColorImage, DeepImage, LinearImage>;

// Reads any texture or environment, and whatever `save` writes. Throws FileError.
[[nodiscard]] StoredPicture load_picture(const std::filesystem::path& file);

}  // namespace halation
