#pragma once

// Topology optimisation: where in a box to put a given amount of material, so that it is stiffest under its
// loads. docs/topology.md explains it.
#include <halation/mesh.h>

#include <functional>

namespace halation {

/// The `box` of a support or a load takes the corners of cells that lie in it. Where it is too thin to hold
/// any, as a point or a line may be, it takes the nearest.
struct DesignSupport {
    Box3d box;
    std::array<bool, 3> axes{true, true, true};  ///< Those along which it holds them.
};

struct DesignLoad {
    Box3d box;
    Vec3d force{0};  ///< In all; it is spread evenly.
};

/// What is averaged over a neighbourhood, so that members have a least width and cells form no checkerboard.
enum class DesignFilter : uint8_t { sensitivity, density };

struct DesignProblem {
    Vec3d size{1};        ///< Of the box, which is centred on the origin.
    bool planar = false;  ///< A plate, the same all the way along Z, in plane stress.
    /// The side of a cell. With 0, there are about 16,000 cells, or 8,000 in a plate. The limit is 2,000,000.
    double cell = 0;
    std::vector<DesignSupport> supports;
    std::vector<DesignLoad> loads;    ///< They all act at once.
    std::vector<Box3d> solid, empty;  ///< Cells whose middles lie in these are not free. `empty` wins.
    double volume = 0.3;              ///< The share of the box to fill: from 0.01 to 1.

    double young = 1;      ///< Young's modulus. It scales the compliance, and does not change the shape.
    double poisson = 0.3;  ///< From 0 to 0.45.
    double penalty = 3;    ///< A cell's stiffness is its density to this power: from 1 to 6.
    DesignFilter filter = DesignFilter::sensitivity;
    double radius = 1.5;      ///< Of the filter, in cells: from 1 to 10.
    double min_density = 0;   ///< From 0 to `volume`.
    double move = 0.2;        ///< The most that a density changes in one iteration.
    double tolerance = 0.01;  ///< It ends when none changes by more than this,
    int iterations = 200;     ///< or else after so many: from 1 to 2000.
};

struct Design {
    Vec3d size{1};
    std::array<int, 3> cells{};
    std::vector<float> densities;  ///< From 0 to 1, for each cell. X changes fastest, then Y, then Z.
    int iterations = 0;
    double compliance = 0;  ///< Force times displacement, as the last iteration found it before its change.
    double change = 0;      ///< The largest that it made to a density.
};

/// By SIMP with optimality criteria. `on_iteration` sees the design after each, and stops the work by
/// returning false. The result has the same bits at any thread count. Throws std::invalid_argument for a
/// value out of range, a load or a support that acts on nothing, or supports that leave the design free to
/// move.
[[nodiscard]] Design optimize(const DesignProblem& problem,
                              const std::function<bool(const Design&)>& on_iteration = {});

/// The closed surface around where the density is over a half; or less, if that would lose volume, as it
/// would while the design is still grey. Throws std::invalid_argument if it has not one density for each
/// cell.
[[nodiscard]] Mesh mesh_design(const Design& design);

}  // namespace halation
