#include <algorithm>
#include <cmath>

#include "formats/measured/layouts.h"

namespace halation::brdf_files {
namespace {

// The CIE 1931 observer, as fitted by Wyman, Sloan and Shirley 2013, times a black body as white as D65.
Vec3d daylight_seen(double nanometres) {
    const auto bell = [&](double peak, double below, double above) {
        return std::exp(-0.5 * std::pow((nanometres - peak) / (nanometres < peak ? below : above), 2));
    };
    const Vec3d xyz{
        1.056 * bell(599.8, 37.9, 31) + 0.362 * bell(442, 16, 26.7) - 0.065 * bell(501.1, 20.4, 26.2),
        0.821 * bell(568.8, 46.9, 40.5) + 0.286 * bell(530.9, 16.3, 31.1),
        1.217 * bell(437, 11.8, 36) + 0.681 * bell(459, 26, 13.8)};
    const Mat3d rows{
        {3.24097, -1.53738, -0.49861}, {-0.96924, 1.87597, 0.04156}, {0.05563, -0.20398, 1.05697}};
    return xyz * rows / (std::pow(nanometres, 5) * std::expm1(1.4388e7 / (6504 * nanometres)));
}

}  // namespace

std::vector<Vec3f> shares_of_wavelengths(std::span<const float> wavelengths) {
    std::vector<Vec3d> shares(wavelengths.size(), Vec3d(0));
    Vec3d white(0);
    for (int nanometres = 360; nanometres <= 780; ++nanometres) {
        const size_t after = std::ranges::upper_bound(wavelengths, nanometres) - wavelengths.begin();
        const size_t low = std::max<size_t>(after, 1) - 1, high = std::min(after, wavelengths.size() - 1);
        const double beyond =
            low == high ? 0
                        : (double(nanometres) - wavelengths[low]) / (wavelengths[high] - wavelengths[low]);
        const Vec3d seen = daylight_seen(nanometres);
        shares[low] += seen * (1 - beyond), shares[high] += seen * beyond, white += seen;
    }
    for (Vec3d& share : shares) share /= white;
    return {shares.begin(), shares.end()};
}

}  // namespace halation::brdf_files
