#include "structure/elements.h"

#include "structure/kernels.h"

namespace halation::structure {
namespace {

CellArrays arrays_of(const Elements& elements) {
    return {elements.lattice.padded,        elements.lattice.corners.data(),
            elements.moduli.data(),         elements.turns.empty() ? nullptr : elements.turns.data(),
            &elements.element.float_blocks, elements.cell};
}

}  // namespace

Elements::Elements(Lattice chosen, const Vec3d& cell_size, double poisson)
    : lattice(std::move(chosen)),
      cell(cell_size),
      element(cell, poisson, lattice.planar),
      moduli(lattice.padded) {}

void Elements::add_product(std::span<const Vec4f> moves, float scale, std::span<Vec4f> sums) const {
    lattice.for_each_run([&](size_t begin, size_t end) {
        fastest<StructureKernels>().add_product(arrays_of(*this), begin, end, moves.data(), scale,
                                                sums.data());
    });
}

Nodal Elements::diagonal() const {
    Nodal sums(lattice.nodes.size(), Vec4f(0));
    const Vec4f each(element.diagonal, 0);
    for (int number = 0; number < (lattice.planar ? 4 : 8); ++number) {
        for (size_t i = 0; i < lattice.cells.size(); ++i) sums[lattice.corner(i, number)] += moduli[i] * each;
    }
    return sums;
}

void Elements::corotate(const Quat& turn) {
    turns.clear();
    for (const double part : {turn.x, turn.y, turn.z, turn.w})
        turns.insert(turns.end(), lattice.padded, float(part));
}

void Elements::add_forces(std::span<const Vec4f> positions, std::span<Vec4f> sums) {
    lattice.for_each_run([&](size_t begin, size_t end) {
        fastest<StructureKernels>().add_forces(arrays_of(*this), begin, end, positions.data(), turns.data(),
                                               sums.data());
    });
}

Quat Elements::turn_of(size_t index) const {
    const auto part = [&](size_t i) { return turns[i * lattice.padded + index]; };
    return {part(3), part(0), part(1), part(2)};
}

}  // namespace halation::structure
