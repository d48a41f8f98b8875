#pragma once

#include "image/video/video.h"

namespace halation {

// Fills `planes` with luma, then blue and red chroma at half the width and height, then alpha if the shape
// has it: BT.709, in the limited range. The shape may be a pixel larger than the image, whose edge then
// repeats.
void to_yuv420(const ColorImage& image, const VideoShape& shape, std::vector<uint8_t>& planes);

}  // namespace halation
