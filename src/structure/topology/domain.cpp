#include "structure/topology/domain.h"

#include <halation/geometry.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace halation::structure {
namespace {

constexpr double most_cells = 2e6;

template <class... Values>
void demand(bool condition, fmt::format_string<Values...> otherwise, Values&&... values) {
    if (!condition) throw std::invalid_argument(fmt::format(otherwise, std::forward<Values>(values)...));
}

void check_ranges(const DesignProblem& problem) {
    const auto check = [](std::string_view name, double value, double low, double high) {
        demand(value >= low && value <= high, "{} must be from {:g} to {:g}, not {:g}", name, low, high,
               value);
    };
    for (int axis = 0; axis < 3; ++axis) check("size", problem.size[axis], 1e-6, 1e9);
    check("cell", problem.cell, 0, 1e9), check("volume", problem.volume, 0.01, 1);
    check("young", problem.young, 1e-30, 1e30), check("poisson", problem.poisson, 0, 0.45);
    check("penalty", problem.penalty, 1, 6), check("radius", problem.radius, 1, 10);
    check("min_density", problem.min_density, 0, problem.volume), check("move", problem.move, 0.001, 1);
    check("tolerance", problem.tolerance, 0, 1), check("iterations", problem.iterations, 1, 2000);
    demand(!problem.supports.empty(), "the design needs a support, or it would fly off");
    demand(!problem.loads.empty(), "the design needs a load to carry");
}

Elements elements_for(const DesignProblem& problem) {
    check_ranges(problem);
    const Vec3d size = problem.size;
    const double usual =
        problem.planar ? std::sqrt(size.x * size.y / 8000) : std::cbrt(size.x * size.y * size.z / 16000);
    const double side = problem.cell > 0 ? problem.cell : usual;
    Vec3d counts = max(round(size / side), 1.0);
    if (problem.planar) counts.z = 1;
    demand(counts.x * counts.y * counts.z <= most_cells,
           "it would have {:.0f} x {:.0f} x {:.0f} cells, and the limit is {:.0f}; raise cell", counts.x,
           counts.y, counts.z, most_cells);
    Vec3d cell = size / counts;
    for (int axis = 0; axis < (problem.planar ? 2 : 3); ++axis) {
        demand(cell[axis] >= side / 2, "along {} it is less than half a cell of {:g}; lower cell{}",
               "XYZ"[axis], side, axis == 2 ? ", or make it planar" : "");
    }
    cell /= cell.x;
    if (problem.planar) cell.z = 1;
    return {Lattice({Place(counts)}, problem.planar), cell, problem.poisson};
}

// From the problem's coordinates to the lattice's, in which nodes are at whole numbers.
Box3d on_lattice(const Box3d& box, const DesignProblem& problem, const Lattice& lattice) {
    const auto map = [&](const Vec3d& point) {
        return (point / problem.size + 0.5) * Vec3d(lattice.extent.size);
    };
    return {map(box.min), map(box.max)};
}

std::vector<std::optional<bool>> given_cells(const DesignProblem& problem, const Lattice& lattice) {
    std::vector<std::optional<bool>> given(lattice.extent.count());
    for (const bool is_solid : {true, false}) {
        for (size_t number = 0; const Box3d& region : is_solid ? problem.solid : problem.empty) {
            const Box3d box = on_lattice(region, problem, lattice);
            bool holds_any = false;
            for (const Place& cell : lattice.cells) {
                if (!contains(box, Vec3d(cell) + 0.5)) continue;
                given[lattice.extent.index(cell)] = is_solid, holds_any = true;
            }
            demand(holds_any, "{} box {} holds the middle of no cell", is_solid ? "solid" : "empty",
                   ++number);
        }
    }
    const double solid = double(std::ranges::count(given, true)) / double(given.size());
    demand(solid <= problem.volume, "the solid boxes alone fill {:.3g} of it; raise volume", solid);
    return given;
}

struct Touched {
    uint32_t node;
    double area;  // Those on the rim of a box stand for less of it.
};

// The nodes of a box that are not in empty space.
std::vector<Touched> nodes_in(const Box3d& region, const DesignProblem& problem, const Domain& domain) {
    const Lattice& lattice = domain.elements.lattice;
    const Box3d box = on_lattice(region, problem, lattice);
    Place first(0), last(0);
    for (int axis = 0; axis < 3; ++axis) {
        const double end = lattice.extent.size[axis], low = box.min[axis], high = box.max[axis];
        if (!(low <= high && low < end + 0.5 && high > -0.5)) return {};
        if (axis == 2 && problem.planar) break;
        first[axis] = int(std::ceil(std::clamp(low - 1e-6, 0.0, end)));
        last[axis] = int(std::floor(std::clamp(high + 1e-6, 0.0, end)));
        if (first[axis] > last[axis]) first[axis] = last[axis] = int(std::lround((low + high) / 2));
    }
    std::vector<Touched> nodes;
    const Extent block{last - first + 1};
    for (size_t i = 0; i < block.count(); ++i) {
        const Place at = first + block.place(i);
        double area = 1;
        for (int axis = 0; axis < 3; ++axis)
            area *= at[axis] == first[axis] || at[axis] == last[axis] ? 0.5 : 1;
        for (int corner = 0; corner < 8; ++corner) {
            const Place cell = at - corner_offset(corner);
            if (!lattice.extent.holds(cell) || domain.given[lattice.extent.index(cell)] == false) continue;
            nodes.push_back({lattice.node_at(at), area});
            break;
        }
    }
    return nodes;
}

// Each of the six rigid motions must move what is held in a way that no sum of the others does. That is when
// eliminating on their Gram matrix finds no pivot of 0.
void check_held(const Lattice& lattice, const Nodal& freedom) {
    std::array<std::array<double, 6>, 6> gram{};
    for (size_t node = 0; node < freedom.size(); ++node) {
        for (int axis = 0; axis < 3; ++axis) {
            if (freedom[node][axis] != 0) continue;
            const Vec3d along = Mat3d(1)[axis], about = cross(Vec3d(lattice.nodes[node]), along);
            const std::array motions{along.x, along.y, along.z, about.x, about.y, about.z};
            for (size_t i = 0; i < 36; ++i) gram[i / 6][i % 6] += motions[i / 6] * motions[i % 6];
        }
    }
    const auto whole = gram;
    for (size_t i = 0; i < 6; ++i) {
        demand(gram[i][i] > 1e-11 * whole[i][i], "the supports leave it free to {} {}; hold more of it",
               i < 3 ? "slide along" : "turn about", "XYZ"[i % 3]);
        for (size_t j = i + 1; j < 6; ++j) {
            for (size_t k = i + 1; k < 6; ++k) gram[j][k] -= gram[j][i] * gram[i][k] / gram[i][i];
        }
    }
}

constexpr std::string_view misses =
    "acts on nothing: it is outside the design, which is centred on the origin, or in an empty box";

}  // namespace

Domain::Domain(const DesignProblem& problem)
    : elements(elements_for(problem)),
      given(given_cells(problem, elements.lattice)),
      freedom(elements.lattice.nodes.size(), Vec4f(1, 1, problem.planar ? 0 : 1, 0)),
      forces(freedom.size(), Vec3d(0)) {
    for (size_t number = 0; const auto& [box, axes] : problem.supports) {
        const std::vector<Touched> nodes = nodes_in(box, problem, *this);
        demand(!nodes.empty(), "support {} {}", ++number, misses);
        for (const Touched& one : nodes) freedom[one.node] *= Vec4f(!axes[0], !axes[1], !axes[2], 0);
    }
    check_held(elements.lattice, freedom);
    double total = 0;
    for (size_t number = 0; const auto& [box, force] : problem.loads) {
        const std::vector<Touched> nodes = nodes_in(box, problem, *this);
        demand(!nodes.empty(), "load {} {}", ++number, misses);
        demand(length(force) > 0 && std::isfinite(length(force)),
               "load {} needs a finite force that is not 0", number);
        demand(!problem.planar || force.z == 0, "load {} acts along Z, but the design is planar", number);
        double area = 0, borne = 0;
        for (const Touched& one : nodes) area += one.area, borne += length(force * Vec3d(freedom[one.node]));
        demand(borne > 0, "load {} acts on nothing but a support", number);
        for (const Touched& one : nodes)
            forces[one.node] += one.area / area * force * Vec3d(freedom[one.node]);
        total += length(force);
    }
    demand(std::ranges::any_of(forces, [&](const Vec3d& force) { return length(force) > 1e-12 * total; }),
           "the loads cancel each other");
    for (Vec3d& force : forces) force /= total;
    const double length_unit =
        problem.planar ? problem.size.z : problem.size.x / elements.lattice.extent.size.x;
    compliance_unit = total * total / (problem.young * length_unit);
}

}  // namespace halation::structure
