#pragma once

// What makes an object move by itself. Units are SI, and docs/simulation.md explains them.
#include <halation/math.h>

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace halation {

/// Holds those of a body's points that meet all of its conditions, as they lie at first, in the world's axes.
struct Pin {
    /// The outermost along each of these in turn: +Y is the top edge, and +Y then -X its left end.
    std::vector<Vec3d> sides;
    std::optional<Box3d> box;
    std::optional<Vec3d> near;  ///< Only the nearest to this.
    std::string to;             ///< The object that they follow. Default: the body's own animation, if any.
};

namespace body {

/// Nothing collides with it.
struct None {};

/// An obstacle, as an object without a body is, but with its own friction and bounce, and even if it is
/// hidden.
struct Fixed {};

// Rigid bodies.

struct Rigid {};

// Cloth and ropes.

struct Cloth {};

struct Rope {};

// Particles and springs.

struct Particles {};

struct Springs {};

// Elastic bodies.

/// A force in the world's axes, shared among the points that `where` would pin. That follows no object.
struct Load {
    Pin where;
    Vec3d force{0};
    std::optional<double> until;  ///< When it lets go.
};

/// A solid of finite elements: see docs/elastic-bodies.md. Its default density is water's.
struct Elastic {
    std::optional<double>
        young;             ///< Young's modulus, in Pa. Default: what makes its shape wobble like jelly.
    double poisson = 0.3;  ///< From 0 to 0.49.
    /// In seconds. A wobble of f Hz gets pi f `damping` of critical damping. Default: it wobbles for a while.
    std::optional<double> damping;
    std::optional<double>
        cell;  ///< The side of an element. Default: it has about 1500; the limit is 200,000.
    std::optional<int> substeps;  ///< In each 1/120 s: from 1 to 64. Default: from 2 to 8, by its speed.
    std::vector<Load> loads;
};

}  // namespace body

using BodyKind = std::variant<body::None, body::Fixed, body::Rigid, body::Cloth, body::Rope, body::Particles,
                              body::Springs, body::Elastic>;

/// Of a node, with all that is below it.
struct Body {
    BodyKind kind = body::Rigid{};
    /// In kg, and in kg/m³ (kg/m² for cloth, kg/m for a rope). At most one; each kind has a default density.
    std::optional<double> mass, density;
    double friction = 0.5;  ///< Coulomb's coefficient. See combined_friction.
    double bounce = 0;  ///< The share of its speed that it keeps in a collision. The larger of two counts.
    double drag = 0;    ///< In a second, its speed through the air falls by exp(-drag).
    Vec3d velocity{0};  ///< At first, in the world's axes.
    Vec3d spin{0};      ///< Likewise, in radians a second.
    std::vector<Pin> pins;  ///< Not for rigid bodies or particles.
};

/// The geometric mean of two bodies' coefficients. What has no body takes the other's.
[[nodiscard]] double combined_friction(const Body& one, const Body* other);

/// What all of a scene's bodies share.
struct Physics {
    std::optional<Vec3d> gravity;  ///< Default: 9.81 m/s², against the scene's `up`.
    Vec3d wind{0};                 ///< The air's velocity. It moves bodies that have `drag`.
    std::optional<Box3d> walls;    ///< A closed, unseen box.
};

}  // namespace halation
