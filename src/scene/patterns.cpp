#include "scene/patterns.h"

#include <fmt/format.h>

#include <algorithm>

#include "image/codecs.h"
#include "scene/validate.h"

namespace halation {
namespace {

constexpr size_t most_stops = 1024;

bool is_size(const Vec3f& size) { return is_finite(size) && all(greaterThan(size, Vec3f(0))); }
bool is_color(const Vec3f& color) { return is_finite(color) && all(greaterThanEqual(color, Vec3f(0))); }

std::optional<std::string> fault_of_image(uint32_t image, const Scene& scene) {
    if (image >= scene.images.size())
        return fmt::format("image refers to images[{}], but there are {}", image, scene.images.size());
    if (scene.images[image].picture) return "image cannot be a camera's picture";
    return std::nullopt;
}

std::optional<std::string> fault_of_ramp(const Pattern& pattern) {
    if (pattern.ramp.size() > most_stops) return fmt::format("ramp may have {} stops at most", most_stops);
    const bool is_share = pattern.target != PatternTarget::emission && pattern.target != PatternTarget::bump;
    float last = 0;
    for (const auto& [at, color] : pattern.ramp) {
        if (!(at >= last && at <= 1)) return "ramp must have its stops in rising order, from 0 to 1";
        if (!is_color(color)) return "ramp's colours must be finite and not negative";
        if (is_share && any(greaterThan(color, Vec3f(1))))
            return "ramp's values must be from 0 to 1, unless it is for emission or a bump";
        last = at;
    }
    return std::nullopt;
}

// An image that cannot be decoded is only a warning, when it is drawn.
std::optional<std::string> fault_of_volume(const Pattern& volume, const Scene& scene) {
    if (!volume.image) return "image must be given for a volume";
    if (auto fault = fault_of_image(*volume.image, scene)) return fault;
    if (volume.slices < 0) return "slices must not be negative";
    const auto [width, height] = image_size(scene.images[*volume.image].bytes);
    if (width == 0 || slice_count(volume, width, height) > 0) return std::nullopt;
    if (volume.slices > 0)
        return fmt::format("slices is {}, which does not divide the image's {} rows", volume.slices, height);
    return fmt::format("slices must be given, since an image of {} x {} is no column of squares", width,
                       height);
}

}  // namespace

std::optional<std::string> fault_of(const Pattern& pattern, const Scene& scene) {
    if (pattern.kind > PatternKind::volume || pattern.target > PatternTarget::bump ||
        pattern.space > PatternSpace::uv)
        return "kind, target or space is out of range";
    if (!is_size(pattern.size)) return "size must be positive and finite";
    if (!is_finite(pattern.position)) return "position is not finite";
    if (!is_finite(pattern.axis) || pattern.axis == Vec3f(0)) return "axis must be finite and not zero";
    if (!is_finite(pattern.velocity)) return "velocity is not finite";
    if (!(pattern.turbulence >= 0 && pattern.turbulence <= 1000)) return "turbulence must be from 0 to 1000";
    if (pattern.octaves < 1 || pattern.octaves > most_octaves)
        return fmt::format("octaves must be from 1 to {}", most_octaves);
    if (auto fault = fault_of_ramp(pattern)) return fault;
    if (pattern.kind == PatternKind::volume) return fault_of_volume(pattern, scene);
    if (pattern.image) return "image is only for a volume";
    return std::nullopt;
}

std::optional<std::string> fault_of(const Decal& decal, const Scene& scene) {
    if (!is_size(decal.size)) return "size must be positive and finite";
    if (!is_color(decal.color)) return "color must be finite and not negative";
    if (!(decal.alpha >= 0 && decal.alpha <= 1)) return "alpha must be from 0 to 1";
    return fault_of_image(decal.image, scene);
}

int slice_count(const Pattern& volume, uint64_t width, uint64_t height) {
    if (volume.slices > 0) return height % volume.slices == 0 ? volume.slices : 0;
    return height % width == 0 ? int(height / width) : 0;
}

bool has_pattern(const Material& material, PatternTarget target) {
    return std::ranges::count(material.patterns, target, &Pattern::target) > 0;
}

bool drifts(const Scene& scene) {
    return std::ranges::any_of(scene.materials, [](const Material& material) {
        return std::ranges::any_of(material.patterns,
                                   [](const Pattern& pattern) { return pattern.velocity != Vec3f(0); });
    });
}

}  // namespace halation
