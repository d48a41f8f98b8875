#include "simulate/elastic/sag.h"

#include <algorithm>

#include "structure/linear_system.h"

namespace halation::simulate::elastic {
namespace {

// A twentieth of the cells, around the one nearest to their centre. The centre itself may be in a hole.
std::vector<uint32_t> middle_cells(const structure::Elements& elements) {
    const std::vector<structure::Place>& places = elements.lattice.cells;
    Vec3d center(0);
    for (const structure::Place& at : places) center += Vec3d(at) / double(places.size());
    const auto remoteness = [&](uint32_t i) { return length((Vec3d(places[i]) - center) * elements.cell); };
    std::vector<uint32_t> cells(places.size());
    std::iota(cells.begin(), cells.end(), 0);
    center = places[std::ranges::min(cells, {}, remoteness)];
    std::ranges::nth_element(cells, cells.begin() + ptrdiff_t(cells.size() / 20), {}, remoteness);
    cells.resize(cells.size() / 20 + 1);
    return cells;
}

}  // namespace

Sag measure_sag(const structure::Elements& elements, std::span<const float> masses) {
    using structure::Nodal;
    const double mass = std::accumulate(masses.begin(), masses.end(), 0.0);
    const Vec4f pull = normalize(Vec4f(1, 1, 1, 0));
    Nodal inverses = elements.diagonal(), forces, moves(masses.size(), Vec4f(0));
    for (Vec4f& inverse : inverses) inverse = Vec4f(1.f / Vec3f(inverse), 0);
    for (const uint32_t cell : middle_cells(elements)) {
        for (int k = 0; k < 7; ++k)
            inverses[elements.lattice.corner(cell, k)] = Vec4f(0);  // A lone cell can sag too.
    }
    for (const float each : masses) forces.push_back(float(each / mass) * pull);
    const auto multiply = [&](const Nodal& x, Nodal& y) {
        std::ranges::fill(y, Vec4f(0));
        elements.add_product(x, 1, y);
    };
    const auto precondition = [&](const Nodal& x, Nodal& y) {
        std::ranges::transform(x, inverses, y.begin(), std::multiplies());
    };
    structure::solve_linear({multiply, precondition}, {.share = 1e-3}, forces, moves);
    double mean = 0, mean_square = 0;
    for (size_t i = 0; i < moves.size(); ++i)
        mean += masses[i] * dot(Vec4d(moves[i]), Vec4d(pull)),
            mean_square += masses[i] * mass * dot(Vec4d(moves[i]), Vec4d(moves[i]));
    return {mean_square / mean, std::sqrt(mean / mean_square)};
}

}  // namespace halation::simulate::elastic
