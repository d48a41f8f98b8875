#include "simulate/fluid/blocks.h"

#include <algorithm>

#include "core/denormals.h"
#include "core/parallel.h"

namespace halation::simulate::fluid {

void add_places(const Int3& first, const Int3& last, std::vector<Int3>& places) {
    for (int z = first.z >> 3; z <= last.z >> 3; ++z) {
        for (int y = first.y >> 3; y <= last.y >> 3; ++y) {
            for (int x = first.x >> 3; x <= last.x >> 3; ++x) places.emplace_back(x, y, z);
        }
    }
}

bool BlockGrid::assign(std::vector<Int3> places) {
    std::ranges::sort(places, {}, key_of);
    places.erase(std::ranges::unique(places).begin(), places.end());
    if (std::ranges::equal(places, this->places())) return false;
    places_.resize(1), places_.insert(places_.end(), places.begin(), places.end());
    around_.resize(size());
    for_each([&](uint32_t block) {
        for (int i = 0; i < 27; ++i)
            around_[block][i] = find(places_[block] + Int3(i % 3, i / 3 % 3, i / 9) - 1);
    });
    return true;
}

uint32_t BlockGrid::find(const Int3& place) const {
    const auto found =
        std::ranges::lower_bound(places_.begin() + 1, places_.end(), key_of(place), {}, key_of);
    return found != places_.end() && *found == place ? found - places_.begin() : 0;
}

void BlockGrid::for_each(const std::function<void(uint32_t)>& visit) const {
    parallel_ranges(size() - 1, 8, [&](size_t begin, size_t end) {
        [[maybe_unused]] const FlushDenormals flushing;
        for (size_t i = begin; i < end; ++i) visit(i + 1);
    });
}

void Cells::fit(const BlockGrid& grid, float of_void) {
    const size_t needed = size_t(grid.size()) * cells_in_block + 2 * margin;
    if (values_.size() < needed) values_ = {}, values_ = Buffer<float>(needed + needed / 8);
    std::fill_n(block(0), cells_in_block, of_void);
}

void Cells::fill(const BlockGrid& grid, float value) {
    fit(grid, value);
    parallel_ranges(grid.size(), 128,
                    [&](size_t begin, size_t end) { std::fill(block(begin), block(end), value); });
}

void Cells::carry_over(const BlockGrid& from, const BlockGrid& to) {
    Cells carried;
    carried.fit(to, (*this)[0]);
    to.for_each([&](uint32_t index) {
        std::copy_n(block(from.find(to.place(index))), cells_in_block, carried.block(index));
    });
    *this = std::move(carried);
}

}  // namespace halation::simulate::fluid
