#pragma once

// What makes an object move by itself. Units are SI, and docs/simulation.md explains them.
#include <halation/integrators.h>
#include <halation/math.h>

#include <array>
#include <cstdint>
#include <memory>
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

/// One of a fluid's quantities, at the middles of the cells of a box.
struct FluidGrid {
    std::string name;
    Box3d bounds;               ///< In the world.
    std::array<int, 3> size{};  ///< Along X, Y and Z.
    int channels = 1;
    std::vector<float> values = {};  ///< In the order of an array whose shape is (Z, Y, X, channels).
};

namespace body {

/// Nothing collides with it.
struct None {};

/// An obstacle, as an object without a body is, but with its own friction and bounce, and even if it is
/// hidden.
struct Fixed {};

/// Any fluid that gets into it is gone. Nothing collides with it, and it works even if it is hidden.
struct Drain {};

// Rigid bodies.

/// Ties a rigid body to another object or to the world. Places and axes are the world's, at time 0.
struct Joint {
    enum class Kind : uint8_t { ball, hinge, slider, fixed, spring };

    Kind kind = Kind::ball;
    std::string to;               ///< Default: the world.
    std::optional<Vec3d> at;      ///< Default: the body's centre of mass.
    Vec3d offset{0};              ///< From there.
    std::optional<bool> collide;  ///< Whether the two still collide. Default: only with a spring.

    // Of a hinge, in radians and N m, or of a slider, in metres and N.
    Vec3d axis{0, 0, 1};
    std::optional<Vec2d> limits;     ///< It starts at 0, which lies between them.
    std::optional<double> motor;     ///< The speed that it is driven at.
    std::optional<double> strength;  ///< The motor's. Default: enough to lift the heavier body ten times.

    // Of a spring.
    std::optional<Vec3d> end;      ///< On the other object. Default: its centre.
    std::optional<double> length;  ///< At rest. Default: as it starts.
    double stiffness = 100;        ///< In N/m.
    double damping = 0;            ///< In N s/m.
};

/// See docs/rigid-bodies.md. Its default density is 1000 kg/m³.
struct Rigid {
    std::vector<Joint> joints;
    int pieces = 48;  ///< The most convex pieces that a mesh is cut into. 1 is its hull.
    /// The slope on which a ball would only just keep rolling. Default: 0 for primitives, 0.005 for meshes.
    std::optional<double> rolling_friction;
    bool sleep = true;            ///< Whether it is left alone once it has come to rest.
    std::optional<int> substeps;  ///< In 1/120 s, at least. The most that any body asks for counts.
};

// Cloth and ropes.

/// docs/cloth.md gives the defaults, which follow the body's size.
struct Cloth {
    std::optional<int> resolution;  ///< It is simulated at about this many points squared.
    double stretch = 0;             ///< Its strain under 1 N for each metre of width. 0 gives rigid sticks.
    std::optional<double> shear;    ///< The same along the diagonals. Default: `stretch`.
    std::optional<double> bending;  ///< In metres. An overhang of twice this length droops by 43 degrees.
    std::optional<double> thickness;
    double air = 1;      ///< The drag coefficient of its faces.
    double gusts = 0.3;  ///< How far the wind varies around it, as a share of the wind's speed.
    bool self_collision = true;
    std::optional<int> substeps;  ///< In 1/120 s. Default: as many as keep it from stretching.
};

/// The members are as in Cloth.
struct Rope {
    std::optional<int> resolution;  ///< Points along it.
    double stretch = 0;             ///< Its strain under 1 N.
    std::optional<double> bending, thickness;
    double air = 1, gusts = 0.3;
    bool self_collision = true;
    std::optional<int> substeps;
};

// Particles and springs.

/// Beads that fill its shape, or flow from it. docs/particles.md gives the defaults that are not here.
struct Particles {
    std::optional<int> count;  ///< In all.
    std::optional<double> radius;
    std::optional<double> rate;  ///< With it, beads are emitted: so many in a second.
    double spread = 0;           ///< Each starts with a random velocity of up to this, beside the body's.
    bool collide = true;         ///< With each other, and with the beads of other bodies that do.
    std::optional<double> stiffness;  ///< Between two beads, in N/m.
    uint32_t seed = 0;
    std::optional<Integrator> integrator;
    std::optional<int> substeps;  ///< In 1/120 s. Default: enough to be stable.
};

/// Its vertices are masses, and its edges springs.
struct Springs {
    std::optional<double> stiffness;  ///< Of each spring, in N/m.
    std::optional<double> damping;    ///< Of each spring, in N s/m.
    std::optional<bool> braced;    ///< Springs to unseen masses keep its shape. Default: unless it is flat.
    std::optional<double> radius;  ///< How far its vertices keep from obstacles.
    Integrator integrator = Integrator::symplectic_euler;
    std::optional<int> substeps;  ///< In 1/120 s. Default: enough to be stable.
};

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

// Fluids. docs/fluids.md gives the defaults that are not here.

/// What a fluid starts as, in place of its shape.
struct FluidStart {
    std::vector<Vec3d> points;      ///< In the world, about eight to a cell. Not for smoke.
    std::vector<Vec3f> velocities;  ///< One for each point, or none.
    std::vector<FluidGrid> grids;   ///< Smoke's "density", "temperature" and "velocity".
};

/// What all kinds of fluid have.
struct Fluid {
    std::optional<double> cell;   ///< The side of the grid's cells. Bodies on one grid get the finest.
    std::optional<int> substeps;  ///< In 1/120 s. Default: enough to be stable.
    std::optional<bool> emit;     ///< Its shape is a source, rather than full at first. Default: only smoke.
    std::optional<double> until;  ///< When the source stops.
    std::optional<bool> grains;   ///< It is drawn as balls, rather than a surface. Default: sand and snow.
    std::shared_ptr<const FluidStart> start;
};

/// Its default density is water's.
struct Liquid {
    enum class Method : uint8_t { apic, flip, pic };

    Fluid fluid;
    double viscosity = 0;  ///< In Pa s. Honey has about 10.
    Method method = Method::apic;
    /// With Method::flip: the share of its own velocity that a particle keeps in 1/120 s. Default: 0.97.
    std::optional<double> flip;
};

/// Its default density is 400 kg/m³.
struct Snow {
    Fluid fluid;
    std::optional<double> young;  ///< Young's modulus, in Pa. Default: by how fast it can fall.
    double poisson = 0.2;
    double compression = 0.025, stretch = 0.0075;  ///< The strains at which it packs, and breaks.
    double hardening = 10;  ///< It gets exp(this x the share of its volume that it has lost) times as stiff.
};

/// Its default density is 1600 kg/m³.
struct Sand {
    Fluid fluid;
    std::optional<double> young;
    double poisson = 0.3;
    double friction_angle = glm::radians(33.0);  ///< The steepest slope that it keeps.
};

/// Its default density is water's.
struct Jelly {
    Fluid fluid;
    std::optional<double> young;
    double poisson = 0.4;
};

struct Smoke {
    Fluid fluid;
    double temperature = 60;  ///< In kelvin above the air's. It sinks if this is negative.
    double cooling = 0.5;     ///< In a second, that falls by exp(-cooling).
    double fade = 0.2;        ///< Likewise for its density.
    double vorticity = 1;     ///< How strongly small eddies are kept alive.
};

}  // namespace body

/// In the order in which their solvers step, so rigid bodies are obstacles to the others.
using BodyKind = std::variant<body::Rigid, body::Cloth, body::Rope, body::Particles, body::Springs,
                              body::Elastic, body::Liquid, body::Snow, body::Sand, body::Jelly, body::Smoke,
                              body::Drain, body::Fixed, body::None>;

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
    std::string saved;             ///< A file to take the motion from: see use_simulation.
};

}  // namespace halation
