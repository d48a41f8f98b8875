#pragma once

#include <halation/image.h>

namespace halation {

/// How far two pictures differ. Each is laid over black and over white, so a change of alpha alone counts and
/// a colour under zero alpha does not. Linear pictures go through the sRGB curve, unclipped, with no tone
/// curve.
struct Difference {
    /// In decibels, of the sRGB values over both backgrounds; infinite if they are all equal.
    double psnr = 0;
    /// CIEDE2000, over the background that shows more of it. About 1 is just noticeable.
    Image<float> delta_e;
    double mean = 0, p99 = 0, max = 0;  ///< Of `delta_e`; 99% of pixels are at or below `p99`.
    uint64_t changed_pixels = 0;
};

/// These throw Error if the sizes differ or a pixel is not finite. The result is the same for any thread
/// count.
[[nodiscard]] Difference diff(const ColorImage& a, const ColorImage& b);
[[nodiscard]] Difference diff(const LinearImage& a, const LinearImage& b);
/// Any two picture files, at their full depth.
[[nodiscard]] Difference diff(const std::filesystem::path& a, const std::filesystem::path& b);

/// On a fixed scale: black at 0, blue at 1, magenta at 4, orange at 9, yellow at 16 and white from 25.
[[nodiscard]] ColorImage heat_map(const Difference& difference);

}  // namespace halation
