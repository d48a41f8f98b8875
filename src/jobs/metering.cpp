#include "jobs/metering.h"

#include <algorithm>
#include <cmath>

namespace halation {

double meter(const LinearImage& image, bool may_brighten) {
    std::vector<float> values;
    for (const Vec4f& pixel : image.pixels) {
        const float value = std::max({pixel.r, pixel.g, pixel.b}) / pixel.a;
        if (pixel.a > 0 && std::isfinite(value)) values.push_back(value);
    }
    if (values.empty()) return 0;
    const auto quantile = [&](double share) {
        const auto nth = values.begin() + std::lround(share * double(values.size() - 1));
        std::ranges::nth_element(values, nth);
        return *nth;
    };
    // In quarter stops, as on a camera.
    const auto stops_from = [](double value, double wanted) {
        return std::clamp(std::round(4 * std::log2(wanted / value)) / 4, -64.0, 64.0);
    };

    // Lamps and highlights may burn out, but not a quarter of the model, unless saving that would lose half
    // of it.
    if (const float bright = std::min(quantile(0.75), 5 * quantile(0.5)); bright > 1.2f)
        return stops_from(bright, 0.75);
    const float brightest = quantile(0.9) > 0 ? quantile(0.9) : quantile(0.99);
    if (may_brighten && brightest > 0 && brightest < 0.1f) return stops_from(brightest, 0.5);
    return 0;
}

}  // namespace halation
