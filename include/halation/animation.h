#pragma once

#include <halation/bezier.h>
#include <halation/math.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Animations, as plain data. Times are in seconds, and angles in radians. docs/animation.md explains them.
namespace halation {

/// How a value gets from one key to the next.
enum class Interpolation : uint8_t {
    step,      ///< It waits, and jumps.
    linear,    ///< At an even speed; a rotation by slerp, the short way round.
    cubic,     ///< glTF's Hermite spline.
    ease,      ///< As linear, but it speeds up from rest and slows to rest.
    ease_in,   ///< It only speeds up.
    ease_out,  ///< It only slows.
};

/// One of a scene's arrays.
enum class Subject : uint8_t { node, camera, light, material };

/// Lets the parts of one animation play at their own times, as the members of a crowd do.
struct Timing {
    double delay = 0;   ///< The part's own time is the animation's less this. It may be negative.
    double period = 0;  ///< If positive, its own time starts again from 0 this often.
};

/// The keys of one property. Before the first key and after the last, it has that key's value.
struct Track {
    Subject subject = Subject::node;
    uint32_t index = 0;  ///< Into the subject's array.
    /// Of a node: "translation", "rotation" (a quaternion: x, y, z, w), "scale", "visible" (0 or 1, always in
    /// steps), "morph_weights", or one of those, as "morph_weights.2". Those of the first three that have no
    /// track stay as the node's transform has them. Of the others: a member that holds numbers, as "fov" or
    /// "color"; "emission_strength", which multiplies "emission"; or a texture's "offset", "rotation" or
    /// "scale", as "color_texture.offset".
    std::string property;
    Interpolation interpolation = Interpolation::linear;
    std::vector<double> times;  ///< At least one. They never fall; two that are equal make a jump.
    /// Each key's numbers in turn. If cubic, each key has its slope on arriving, its value, and its slope on
    /// leaving; slopes are per second.
    std::vector<double> values;
    Timing timing;
};

/// Carries a node along a path in its parent's space. It overrides the node's tracks.
struct PathMotion {
    uint32_t node = 0;
    BezierChain path;
    double start = 0, end = 4;                   ///< When it leaves, and when it arrives.
    Interpolation pace = Interpolation::linear;  ///< Linear is a constant speed; or one of the eased kinds.
    bool faces_along = false;  ///< Turn the node, so that `forward` follows the path and `up` stays up.
    Vec3d forward{0, 0, 1};    ///< In the node's space. A glTF model faces +Z; a camera or a light, -Z.
    Vec3d up{0, 1, 0};         ///< In the node's space, and in its parent's.
    Timing timing;
};

/// One way in which a node may turn about its origin. A ball joint is three hinges on one node.
struct Hinge {
    uint32_t node = 0;
    Vec3d axis{0, 0, 1};  ///< In the node's space; of any length but 0.
    /// Its limits, from the pose that the node would have without the chain.
    double min = -std::numeric_limits<double>::infinity(), max = std::numeric_limits<double>::infinity();
};

enum class IkMethod : uint8_t { damped_least_squares, gradient_descent };

/// Inverse kinematics: turns hinges until the tip is at the target, or as near as it can get.
struct IkChain {
    std::vector<Hinge> hinges;  ///< From the root down. Each is on the tip or one of its ancestors.
    uint32_t tip = 0;           ///< A node.
    Vec3d tip_offset{0};        ///< The point of that node that reaches, in its space.
    uint32_t target = 0;        ///< A node, whose origin is reached for.
    IkMethod method = IkMethod::damped_least_squares;
};

/// Its tracks apply first, then its paths, then its chains, each in order. The rest of the scene stays at
/// rest.
struct Animation {
    std::string name;
    std::vector<Track> tracks;
    std::vector<PathMotion> paths;
    std::vector<IkChain> chains;
};

/// A time in one of a scene's animations. Past its end an animation holds its last pose, and before 0 its
/// first, except for the parts that have a period. To loop a whole animation, wrap `seconds` by its duration.
struct Moment {
    uint32_t animation = 0;
    double seconds = 0;

    bool operator==(const Moment&) const = default;
};

/// From 0 until its last key or arrival, or its longest period.
[[nodiscard]] double duration(const Animation& animation);

/// The first animation of this name, or else the one with this number, counting from 0; for "", the first.
/// Throws std::invalid_argument, which lists the animations, if there is none such.
[[nodiscard]] uint32_t find_animation(std::span<const Animation> animations,
                                      std::string_view name_or_index = {});

}  // namespace halation
