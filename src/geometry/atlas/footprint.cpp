#include "geometry/atlas/footprint.h"

#include <algorithm>
#include <cmath>

#include "core/limits.h"

namespace halation::atlas {
namespace {

// In texels: more than rounding moves a UV at any resolution.
constexpr double slack = uv_margin * limits::image_side;

}  // namespace

Stance::Stance(const Chart& chart, double scale, int quarter_turns) {
    const Vec2d scales = chart.scales(scale);
    glm::dmat2 linear(scales.x, 0, 0, scales.y);
    for (int i = 0; i < quarter_turns; ++i) linear = glm::dmat2(0, 1, -1, 0) * linear;
    const Vec2d diagonal = linear * chart.size;
    box_ = ceil(abs(diagonal) + 4 * slack);
    map_ = {linear[0], linear[1], (Vec2d(box_) - diagonal) / 2.0};
}

void Footprint::trace(const Chart& chart, const Stance& stance, int padding) {
    box_ = stance.box() + padding;
    if (all(lessThanEqual(stance.box(), glm::ivec2(2)))) {
        runs_.clear();
        for (int row = 0; row < box_.y; ++row) runs_.push_back({row, 0, box_.x});
        return;
    }
    for (const auto& [from, to] : chart.rim)
        add_passages(stance(chart.points[from]), stance(chart.points[to]));
    join_passages();
    for (const auto& [row, begin, end] : runs_) {
        for (int up = 0; up <= padding; ++up) passages_.push_back({{row + up, begin, end + padding}, 0});
    }
    join_passages();
}

void Footprint::add_passages(const Vec2d& from, const Vec2d& to) {
    const bool rises = to.y > from.y;
    const Vec2d low = rises ? from : to, high = rises ? to : from;
    const auto x_at = [&](double y) { return low.x + (high.x - low.x) * (y - low.y) / (high.y - low.y); };
    for (auto row = int(low.y - slack); row <= int(high.y + slack); ++row) {
        const double enters = row - slack > low.y ? x_at(row - slack) : low.x;
        const double leaves = row + 1 + slack < high.y ? x_at(row + 1 + slack) : high.x;
        const Run run{row, int(std::min(enters, leaves) - slack), int(std::max(enters, leaves) + slack) + 1};
        const bool crosses = low.y <= row + 0.5 && row + 0.5 < high.y;
        passages_.push_back({run, !crosses ? 0 : rises ? 1 : -1});
    }
}

// Passages join if they touch, or if the chart lies between them.
void Footprint::join_passages() {
    std::ranges::sort(passages_, {}, [](const Passage& p) { return p.run.row << 16 | p.run.begin; });
    runs_.clear();
    int winding = 0;
    for (const Passage& passage : passages_) {
        const Run& run = passage.run;
        if (!runs_.empty() && runs_.back().row == run.row &&
            (winding != 0 || run.begin <= runs_.back().end)) {
            runs_.back().end = std::max(runs_.back().end, run.end);
        } else {
            runs_.push_back(run);
        }
        winding += passage.winding;
    }
    passages_.clear();
}

}  // namespace halation::atlas
