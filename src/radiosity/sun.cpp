#include "radiosity/sun.h"

#include <cmath>
#include <numbers>

#include "shade/patch_light.h"

namespace halation {

SkySun find_sun(const StageEnvironment& sky) {
    using std::numbers::pi;
    constexpr double half_angle = 2 * pi / 180, least_share = 0.2;
    if (!sky.texels || pi / sky.levels->height > half_angle / 2) return {};
    const int width = int(sky.levels->width), height = int(sky.levels->height);
    const auto polar = [&](int y) { return pi * (y + 0.5) / height; };
    const auto solid_angle = [&](int y) { return std::sin(polar(y)) * 2 * pi * pi / width / height; };
    const auto radiance = [&](int x, int y) {
        return Vec3f(sky.texels[size_t(y) * sky.levels->row_length + x]);
    };
    const auto direction = [&](int x, int y) {
        const double turn = 2 * pi * ((x + 0.5) / width - 0.5), sine = std::sin(polar(y));
        return Mat3d(sky.axes[0], sky.axes[1], sky.axes[2]) *
               Vec3d(sine * std::cos(turn), std::cos(polar(y)), sine * std::sin(turn));
    };

    double total = 0;
    float brightest = 0;
    glm::ivec2 peak(0);
    for (int y = 0; y < height; ++y) {
        double row = 0;
        for (int x = 0; x < width; ++x) {
            const float brightness = brightness_of(radiance(x, y));
            row += brightness;
            if (brightness > brightest) brightest = brightness, peak = {x, y};
        }
        total += row * solid_angle(y);
    }
    const Vec3d axis = direction(peak.x, peak.y);
    Vec3d lux(0);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width && std::abs(polar(y) - polar(peak.y)) < half_angle; ++x) {
            if (dot(direction(x, y), axis) > std::cos(half_angle))
                lux += Vec3d(radiance(x, y)) * solid_angle(y);
        }
    }
    if (!(brightness_of(lux) > least_share * total)) return {};
    return {axis, float(std::cos(half_angle)), lux * double(sky.intensity)};
}

}  // namespace halation
