#include "stage/marks.h"

#include <atomic>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>

#include "core/parallel.h"

namespace halation {
namespace {

constexpr size_t marks_per_task = 1 << 14;
constexpr size_t fewest_thinned = 1 << 18;
constexpr double marks_per_cell = 4;  // They are sorted into squares, were they spread over all the picture.

struct Filed {
    uint32_t cell, index;
};

class Cells {
public:
    Cells(const View& view, size_t mark_count)
        : last_(view.width - 1, view.height - 1),
          side_(int(std::sqrt(marks_per_cell * view.width * view.height / double(mark_count + 1))) + 8),
          columns_((view.width + side_ - 1) / side_) {}

    [[nodiscard]] uint32_t at(Vec2f pixel) const {
        const glm::ivec2 cell = glm::ivec2(min(last_, max(Vec2f(0), pixel))) / side_;
        return cell.y * columns_ + cell.x;
    }

    // A counting sort.
    [[nodiscard]] std::vector<uint32_t> sort(const std::vector<std::vector<Filed>>& lists) const {
        std::vector<uint32_t> starts(at(last_) + 2);
        for (const auto& list : lists) {
            for (const Filed& filed : list) ++starts[filed.cell + 1];
        }
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        std::vector<uint32_t> sorted(starts.back());
        for (const auto& list : lists) {
            for (const Filed& filed : list) sorted[starts[filed.cell]++] = filed.index;
        }
        return sorted;
    }

private:
    Vec2f last_;
    int side_, columns_;
};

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

    [[nodiscard]] std::vector<Filed> winners(const Cells& cells) const {
        std::vector<Filed> list;
        for (size_t i = 0; i < pixels_.size(); ++i) {
            if (pixels_[i] != empty)
                list.push_back({cells.at(glm::ivec2(i % width_, i / width_)), uint32_t(pixels_[i])});
        }
        return list;
    }

private:
    static constexpr uint64_t empty = UINT64_MAX;

    size_t width_;
    std::vector<uint64_t> pixels_;
};

}  // namespace

std::vector<uint32_t> choose_marks(size_t count, const View& view,
                                   const std::function<Mark(size_t)>& mark_of) {
    const Cells cells(view, count);
    const Vec2f picture(view.width, view.height);
    std::optional<Nearest> nearest;
    if (count > std::max(fewest_thinned, size_t(view.width) * view.height / 4)) nearest.emplace(view);

    std::vector<std::vector<Filed>> lists(count / marks_per_task + 1);
    parallel_ranges(count, marks_per_task, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            const Mark mark = mark_of(i);
            const auto within = [&](float margin) {
                return all(greaterThanEqual(mark.middle, Vec2f(-margin)) &&
                           lessThan(mark.middle, picture + margin));
            };
            if (!(mark.reach >= 0) || (nearest && !within(mark.reach))) continue;
            if (nearest && mark.reach <= 1 && within(0)) {
                nearest->offer(mark, i);
            } else {
                lists[begin / marks_per_task].push_back({cells.at(mark.middle), uint32_t(i)});
            }
        }
    });
    if (nearest) lists.push_back(nearest->winners(cells));
    return cells.sort(lists);
}

}  // namespace halation
