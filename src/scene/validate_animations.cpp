#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "core/limits.h"
#include "scene/properties.h"
#include "scene/validate.h"

namespace halation {
namespace {

using Fault = std::optional<std::string>;

// Every number must fit a file's floats. NaN does not.
bool is_usable(double number) { return std::abs(number) <= std::numeric_limits<float>::max(); }

bool is_direction(const Vec3d& vector) { return std::isnormal(length(vector)); }

Fault fault_of(const Timing& timing) {
    if (is_usable(timing.delay) && is_usable(timing.period) && timing.period >= 0) return std::nullopt;
    return "timing must be finite, and its period not negative";
}

Fault fault_of(const PathMotion& motion, const Scene& scene) {
    if (motion.node >= scene.nodes.size())
        return fmt::format("node is {}, but there are {} nodes", motion.node, scene.nodes.size());
    const auto is_curve = [](const BezierCurve& curve) {
        return !curve.points.empty() &&
               std::ranges::all_of(curve.points, [](const Vec3d& point) { return is_usable(length(point)); });
    };
    if (motion.path.segments.empty() || !std::ranges::all_of(motion.path.segments, is_curve))
        return "path must have a segment, and each segment finite points";
    if (!is_usable(motion.start) || !is_usable(motion.end) || motion.end <= motion.start)
        return "end must be after start, and both finite";
    if (motion.pace == Interpolation::cubic) return "pace cannot be cubic, since it has no slopes";
    if (!is_direction(cross(motion.forward, motion.up)))
        return "forward and up must be two different directions";
    return fault_of(motion.timing);
}

bool is_at_or_below(const Scene& scene, std::optional<uint32_t> node, uint32_t ancestor) {
    while (node > ancestor) node = scene.nodes[*node].parent;
    return node == ancestor;
}

}  // namespace

Fault fault_of(const Track& track, const Scene& scene) {
    constexpr std::array names{"node", "camera", "light", "material"};
    const std::array counts{scene.nodes.size(), scene.cameras.size(), scene.lights.size(),
                            scene.materials.size()};
    const auto subject = size_t(track.subject);
    const std::optional<size_t> width = width_of(track.subject, track.property);
    if (!width) return fmt::format("property {:?} is not one of a {}'s", track.property, names.at(subject));
    if (track.index >= counts[subject])
        return fmt::format("index is {}, but there are {} {}s", track.index, counts[subject], names[subject]);
    if (track.times.empty()) return "times must not be empty";
    if (!std::ranges::all_of(track.times, is_usable) || !std::ranges::is_sorted(track.times))
        return "times must be finite, and never fall";
    const size_t runs = track.times.size() * runs_per_key(track);
    const size_t needed = runs * (*width > 0 ? *width : std::max<size_t>(track.values.size() / runs, 1));
    if (track.values.size() != needed)
        return fmt::format("values has {} numbers, but {} keys need {}", track.values.size(),
                           track.times.size(), needed);
    if (!std::ranges::all_of(track.values, is_usable)) return "values must be finite";
    return fault_of(track.timing);
}

Fault fault_of(const IkChain& chain, const Scene& scene) {
    if (std::max(chain.tip, chain.target) >= scene.nodes.size())
        return fmt::format("tip and target must be among the {} nodes", scene.nodes.size());
    if (!is_finite(chain.tip_offset)) return "tip_offset is not finite";
    if (chain.hinges.empty() || chain.hinges.size() > limits::hinges)
        return fmt::format("hinges must number from 1 to {}", limits::hinges);
    uint32_t below = chain.tip;
    for (size_t i = chain.hinges.size(); i-- > 0;) {
        const Hinge& hinge = chain.hinges[i];
        if (!is_at_or_below(scene, below, hinge.node))
            return fmt::format("hinges[{}].node must be node {} or one of its ancestors", i, below);
        if (!is_direction(hinge.axis)) return fmt::format("hinges[{}].axis must be finite, and not zero", i);
        if (!(hinge.min <= hinge.max) || !is_usable(std::clamp(0.0, hinge.min, hinge.max)))
            return fmt::format("hinges[{}] must have an angle from its min to its max", i);
        below = hinge.node;
    }
    return std::nullopt;
}

void validate_animations(const Scene& scene) {
    for (size_t animation = 0; animation < scene.animations.size(); ++animation) {
        const auto check_all = [&](std::string_view name, const auto& parts) {
            for (size_t i = 0; i < parts.size(); ++i) {
                if (const Fault fault = fault_of(parts[i], scene))
                    throw std::invalid_argument(
                        fmt::format("scene.animations[{}].{}[{}].{}", animation, name, i, *fault));
            }
        };
        check_all("tracks", scene.animations[animation].tracks);
        check_all("paths", scene.animations[animation].paths);
        check_all("chains", scene.animations[animation].chains);
    }
}

}  // namespace halation
