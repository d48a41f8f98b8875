#include "stage/marks.h"

#include <halation/error.h>

#include <fmt/format.h>
#include <glm/ext/vector_uint2_sized.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>

#include "core/limits.h"
#include "core/parallel.h"

namespace halation {
namespace {

constexpr size_t marks_per_task = 1 << 14;
constexpr size_t fewest_thinned = 1 << 18;
constexpr double marks_per_cell = 4;  // They are sorted into squares, were they spread over all the picture.

struct Filed {
    uint32_t index;
    glm::u16vec2 pixel;
};

// A counting sort into squares.
std::vector<uint32_t> sort_by_place(std::span<const std::vector<Filed>> lists, const View& view) {
    size_t count = 1;
    for (const auto& list : lists) count += list.size();
    const int side = int(std::sqrt(marks_per_cell * view.width * view.height / double(count))) + 8;
    const auto cell_of = [&](glm::ivec2 pixel) {
        return pixel.y / side * (view.width / side + 1) + pixel.x / side;
    };
    std::vector<uint32_t> starts(cell_of({view.width, view.height}) + 2);
    for (const auto& list : lists) {
        for (const Filed& filed : list) ++starts[cell_of(filed.pixel) + 1];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<uint32_t> sorted(starts.back());
    for (const auto& list : lists) {
        for (const Filed& filed : list) sorted[starts[cell_of(filed.pixel)]++] = filed.index;
    }
    return sorted;
}

// A z-buffer of marks. Each pixel holds a depth above an index, so the least is the nearest in any order.
class Nearest {
public:
    explicit Nearest(const View& view)
        : width_(view.width), pixels_(size_t(view.width) * view.height, empty) {}

    void offer(const Mark& mark, uint32_t index) {
        const std::atomic_ref pixel(pixels_[size_t(mark.middle.y) * width_ + size_t(mark.middle.x)]);
        const uint64_t entry = uint64_t(std::bit_cast<uint32_t>(mark.depth)) << 32 | index;
        for (uint64_t held = pixel.load(std::memory_order_relaxed);
             entry < held && !pixel.compare_exchange_weak(held, entry);) {
        }
    }

    template <class Visit>
    void for_each_winner(Visit visit) const {
        for (size_t i = 0; i < pixels_.size(); ++i) {
            if (pixels_[i] != empty) visit(Filed{uint32_t(pixels_[i]), {i % width_, i / width_}});
        }
    }

private:
    static constexpr uint64_t empty = UINT64_MAX;

    size_t width_;
    std::vector<uint64_t> pixels_;
};

// `first` numbers the set's first mark among all. `nearest` may be null.
std::vector<Filed> file_marks(const Marks& marks, size_t begin, size_t end, size_t first, const View& view,
                              Nearest* nearest) {
    const Vec2f picture(view.width, view.height);
    std::vector<Filed> list;
    for (size_t i = begin; i < end; ++i) {
        const Mark mark = marks.at(i);
        const auto within = [&](float margin) {
            return all(greaterThanEqual(mark.middle, Vec2f(-margin)) &&
                       lessThan(mark.middle, picture + margin));
        };
        if (!(mark.reach >= 0) || (nearest && !within(mark.reach))) continue;
        if (nearest && mark.reach <= marks.small_reach && within(0)) {
            nearest->offer(mark, first + i);
        } else {
            list.push_back({uint32_t(i), min(picture, max(Vec2f(0), mark.middle))});
        }
    }
    return list;
}

}  // namespace

void choose_marks(std::span<const Marks> sets, const View& view) {
    std::vector<size_t> firsts{0};
    for (const Marks& marks : sets) firsts.push_back(firsts.back() + marks.count);
    std::optional<Nearest> nearest;
    if (firsts.back() > std::max(fewest_thinned, size_t(view.width) * view.height / 4)) nearest.emplace(view);

    std::vector<std::vector<std::vector<Filed>>> lists(sets.size());
    std::atomic<uint64_t> kept = 0;
    parallel_for(sets.size(), [&](size_t set) {
        lists[set].resize(sets[set].count / marks_per_task + 1);
        parallel_ranges(sets[set].count, marks_per_task, [&](size_t begin, size_t end) {
            auto& list = lists[set][begin / marks_per_task] =
                file_marks(sets[set], begin, end, firsts[set], view, nearest ? &*nearest : nullptr);
            kept += list.size();
            if (kept > limits::drawn_strokes)
                throw Error(fmt::format("more than {} large points and lines are in the picture",
                                        limits::drawn_strokes));
        });
    });
    if (nearest) {
        nearest->for_each_winner([&](Filed filed) {
            const size_t set = std::ranges::upper_bound(firsts, filed.index) - firsts.begin() - 1;
            lists[set].back().push_back({uint32_t(filed.index - firsts[set]), filed.pixel});
        });
    }
    parallel_for(sets.size(), [&](size_t set) { sets[set].chosen = sort_by_place(lists[set], view); });
}

}  // namespace halation
