// Charts go largest first, each into the lowest gap that takes its footprint. Bisection finds the scale.
#include "geometry/atlas/pack.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>

#include "core/parallel.h"
#include "geometry/atlas/footprint.h"

namespace halation::atlas {
namespace {

// One bit for each texel, set if it is taken.
class Board {
public:
    explicit Board(int side)
        : side_(side), stride_(side / 64 + 1), words_(size_t(side) * stride_), widest_gap_(side, side) {}

    // The first corner that is free for the footprint, row by row from `at`, and below `row_limit`.
    // If there is none, `at` is left where the search ended.
    bool find(const Footprint& footprint, glm::ivec2& at, int row_limit) {
        const std::span<const Run> runs = footprint.runs();
        const Run& widest =
            *std::ranges::max_element(runs, {}, [](const Run& run) { return run.end - run.begin; });
        const glm::ivec2 last = side_ - footprint.box();
        // A large board is searched no more finely than a usual one, except for small charts.
        const int row_step = std::max(1, std::min(side_ / 1024, footprint.box().y / 8));
        // Runs far apart find an obstacle sooner than neighbours do.
        auto run_step = size_t(0.38 * double(runs.size()));
        while (std::gcd(run_step, runs.size()) != 1) ++run_step;

        for (; at.y <= last.y && at.y < row_limit; at = {0, at.y + row_step}) {
            if (widest_gap_[at.y + widest.row] < widest.end - widest.begin) continue;
            for (size_t i = &widest - runs.data(), clear = 0; at.x <= last.x;) {
                if (slide(runs[i], at)) {
                    clear = 0;
                } else {
                    if (++clear == runs.size()) return true;
                    i += run_step;
                    if (i >= runs.size()) i -= runs.size();
                }
            }
            measure_gaps(at.y + widest.row);
        }
        return false;
    }

    void take(const Footprint& footprint, const glm::ivec2& at) {
        for (const Run& run : footprint.runs()) {
            for (int x = at.x + run.begin, end = at.x + run.end; x < end; x = (x | 63) + 1)
                words_[index(at.y + run.row, x)] |= ~0ULL >> (64 - std::min(64, end - x)) << x % 64;
            changed_[at.y + run.row] = true;
        }
    }

private:
    [[nodiscard]] size_t index(int row, int x) const { return size_t(row) * stride_ + unsigned(x) / 64; }

    // The first texel from `x` on that is taken, or free; or else the row's end.
    [[nodiscard]] int next(bool taken, int row, int x) const {
        for (; x < side_; x = (x | 63) + 1) {
            const uint64_t word = taken ? words_[index(row, x)] : ~words_[index(row, x)];
            if (const uint64_t ahead = word >> unsigned(x) % 64) return x + std::countr_zero(ahead);
        }
        return side_;
    }

    // If anything is in the run's way, moves `at` right until the run has passed all of it.
    bool slide(const Run& run, glm::ivec2& at) const {
        const int row = at.y + run.row, begin = at.x + run.begin;
        for (int x = at.x + run.end - 1; x >= begin; x = (x & ~63) - 1) {
            const uint64_t behind = words_[index(row, x)] << (63 - unsigned(x) % 64);
            if (behind == 0) continue;
            const int obstacle = x - std::countl_zero(behind);
            if (obstacle >= begin) at.x = next(false, row, obstacle) - run.begin;
            return obstacle >= begin;
        }
        return false;
    }

    void measure_gaps(int row) {
        if (!changed_[row]) return;
        changed_[row] = false;
        widest_gap_[row] = 0;
        for (int x = next(false, row, 0); x < side_;) {
            const int end = next(true, row, x);
            widest_gap_[row] = std::max(widest_gap_[row], end - x);
            x = next(false, row, end);
        }
    }

    int side_, stride_;
    std::vector<uint64_t> words_;
    std::vector<int> widest_gap_;  // In each row, or more if it has changed since.
    std::vector<bool> changed_ = std::vector<bool>(side_);
};

// Searching the whole board for every chart would take quadratic time. So each takes up the search where the
// last one of about its width, height and area left off.
class Bookmarks {
public:
    glm::ivec2& of(const Footprint& footprint) {
        int area = 0;
        for (const Run& run : footprint.runs()) area += run.end - run.begin;
        const glm::ivec2 box = footprint.box();
        const int fullness = int(fullnesses * (area - 1.0) / box.x / box.y);
        return marks_[(size_class(box.x) * sizes + size_class(box.y)) * fullnesses + fullness];
    }

private:
    static constexpr int sizes = 43, fullnesses = 4;
    static int size_class(int texels) { return std::min(int(3 * std::log2(texels)), sizes - 1); }

    std::vector<glm::ivec2> marks_ = std::vector(size_t{sizes} * sizes * fullnesses, glm::ivec2(0));
};

std::optional<Packing> try_scale(std::span<const Chart> charts, std::span<const uint32_t> order, double scale,
                                 int resolution, int padding) {
    constexpr size_t thorough_charts = 64;
    Board board(resolution);
    Bookmarks bookmarks;
    std::array<Footprint, 4> footprints;
    Packing packing{scale, std::vector<Place>(charts.size())};
    for (size_t rank = 0; rank < order.size(); ++rank) {
        const Chart& chart = charts[order[rank]];
        Place best;
        int best_top = resolution + 1;
        const int turns = std::max(chart.size.x, chart.size.y) * scale < 1 ? 1 : 4;
        for (int turn = 0; turn < turns; ++turn) {
            Footprint& footprint = footprints[turn];
            footprint.trace(chart, Stance(chart, scale, turn), padding);
            glm::ivec2 start(0);
            glm::ivec2& at = rank < thorough_charts ? start : bookmarks.of(footprint);
            if (!board.find(footprint, at, best_top - footprint.box().y)) continue;
            best = {at, turn};
            best_top = at.y + footprint.box().y;
        }
        if (best_top > resolution) return std::nullopt;
        board.take(footprints[best.quarter_turns], best.corner);
        // Half of the padding on each side keeps charts apart in an image that repeats, too.
        packing.places[order[rank]] = {best.corner + padding / 2, best.quarter_turns};
    }
    return packing;
}

// The search for the largest scale that fits: down in growing steps until one does, and then by halves.
struct Bisection {
    double too_large, fits = 0, step = 0.85;

    bool operator==(const Bisection&) const = default;
    [[nodiscard]] bool is_over() const { return fits > 0 && too_large <= 1.01 * fits; }
    [[nodiscard]] double scale() const { return fits > 0 ? (too_large + fits) / 2 : step * too_large; }
    [[nodiscard]] Bisection after(bool fitted) const {
        return {fitted ? too_large : scale(), fitted ? scale() : fits, std::max(0.5, 0.95 * step)};
    }

    // Itself and what may follow, the nearest first.
    [[nodiscard]] std::vector<Bisection> futures(size_t most) const {
        std::vector<Bisection> tree{*this};
        for (size_t i = 0; i < tree.size(); ++i) {
            for (const bool fitted : {false, true}) {
                const Bisection next = tree[i].after(fitted);
                if (tree.size() < most && !next.is_over()) tree.push_back(next);
            }
        }
        return tree;
    }
};

}  // namespace

size_t capacity(int resolution, int padding) {
    const size_t across = resolution / (padding + 1);
    return (across * across + 1) / 2;
}

Packing pack(std::span<const Chart> charts, int resolution, int padding) {
    double area = 0, span = 0;
    for (const Chart& chart : charts) {
        area += chart.area;
        span = std::max({span, chart.size.x, chart.size.y});
    }
    std::vector<uint32_t> order(charts.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, std::greater(), [&](uint32_t i) {
        const Vec2d size = charts[i].size;
        // A long thin chart is hard to place too.
        return std::pair(size.x * size.y + 0.1 * dot(size, size), i);
    });

    std::optional<Packing> best;
    Bisection search{std::min(resolution / std::sqrt(area), (resolution - padding) / span)};
    while (!search.is_over()) {
        // Spare threads try the scales that may come next, so the result does not depend on their number.
        const std::vector<Bisection> ahead = search.futures(thread_count());
        std::vector<std::optional<Packing>> tried(ahead.size());
        parallel_for(ahead.size(), [&](size_t i) {
            tried[i] = try_scale(charts, order, ahead[i].scale(), resolution, padding);
        });
        for (size_t i = 0; i < ahead.size(); ++i) {
            if (ahead[i] != search) continue;
            search = search.after(tried[i].has_value());
            if (tried[i]) best = std::move(tried[i]);
        }
    }
    return std::move(*best);
}

}  // namespace halation::atlas
