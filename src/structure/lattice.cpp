#include "structure/lattice.h"

#include <algorithm>

#include "core/parallel.h"

namespace halation::structure {
namespace {

// Numbers the places that have a mark, with the longest axis of `shape` changing slowest.
std::vector<Place> number_places(const Extent& extent, const Place& shape, std::vector<uint32_t>& marks) {
    std::array axes{0, 1, 2};
    std::ranges::sort(axes, {}, [&](int axis) { return std::pair(shape[axis], axis); });
    const Extent turned{{extent.size[axes[0]], extent.size[axes[1]], extent.size[axes[2]]}};
    std::vector<Place> places;
    for (size_t i = 0; i < turned.count(); ++i) {
        Place at = turned.place(i);
        const Place from = at;
        for (int k = 0; k < 3; ++k) at[axes[k]] = from[k];
        uint32_t& mark = marks[extent.index(at)];
        if (mark != Lattice::none) mark = places.size(), places.push_back(at);
    }
    return places;
}

size_t whole_batches(size_t cells) { return (cells + Lattice::batch - 1) / Lattice::batch * Lattice::batch; }

}  // namespace

Lattice::Lattice(const Extent& box, bool flat, std::span<const float> chosen)
    : extent(box),
      node_extent{box.size + Place(1, 1, flat ? 0 : 1)},
      planar(flat),
      cell_at_(extent.count()),
      node_at_(node_extent.count(), none) {
    for (size_t i = 0; i < chosen.size(); ++i) cell_at_[i] = chosen[i] != 0 ? 0 : none;
    cells = number_places(extent, extent.size, cell_at_);
    const auto mark = [&](const Place& cell, int number) -> uint32_t& {
        return node_at_[node_extent.index(cell + corner_offset(planar ? number % 4 : number))];
    };
    for (const Place& cell : cells) {
        for (int number = 0; number < 8; ++number) mark(cell, number) = 0;
    }
    nodes = number_places(node_extent, extent.size, node_at_);
    padded = whole_batches(cells.size());
    for (int number = 0; number < 8; ++number) {
        for (size_t i = 0; i < padded; ++i)
            corners.push_back(int32_t(mark(cells[std::min(i, cells.size() - 1)], number)));
    }
    cut_into_runs();
}

// Each run goes on until no later cell has a node of the runs before it. Then every other run may go at once.
void Lattice::cut_into_runs() {
    constexpr size_t shortest = 768;  // Ten microseconds of work.
    std::vector<size_t> last_user(nodes.size());
    for (size_t cell = 0; cell < cells.size(); ++cell) {
        for (int number = 0; number < 8; ++number) last_user[corner(cell, number)] = cell;
    }
    for (size_t begin = 0, reach = 0; begin < padded;) {
        const size_t end = std::min(padded, whole_batches(std::max(begin + shortest, reach + 1)));
        for (; begin < end; ++begin) {
            for (int number = 0; number < 8; ++number)
                reach = std::max(reach, last_user[corner(begin, number)]);
        }
        run_starts_.push_back(end);
    }
}

void Lattice::for_each_run(const std::function<void(size_t, size_t)>& work) const {
    for (const size_t parity : {0, 1}) {
        parallel_for((run_starts_.size() - parity) / 2,
                     [&](size_t i) { work(run_starts_[2 * i + parity], run_starts_[2 * i + parity + 1]); });
    }
}

}  // namespace halation::structure
