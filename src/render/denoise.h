#pragma once

#include <halation/image.h>

namespace halation {

// A path tracer's estimate, with what it knows about each pixel. All are means over the pixel's samples, and
// so premultiplied: a sample that sees only a transparent background adds zeros.
struct NoisyPicture {
    LinearImage light;         // In nits, at any scale. Denoising leaves alpha as it is.
    LinearImage guide_albedo;  // Red, green and blue of the first surface seen; w is unused.
    LinearImage guide_normal;  // x, y and z of its normal; w is the variance of the pixel's mean luminance.
};

// An edge-avoiding filter that needs nothing installed. The result is the same at any thread count.
[[nodiscard]] LinearImage denoise_builtin(const NoisyPicture& picture);

// Whether Open Image Denoise can be loaded.
[[nodiscard]] bool has_oidn();

// Throws Error, saying how to get the library, if it cannot be loaded.
[[nodiscard]] LinearImage denoise_oidn(const NoisyPicture& picture);

}  // namespace halation
