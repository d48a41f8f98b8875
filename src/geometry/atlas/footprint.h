#pragma once

#include "geometry/atlas/charts.h"

namespace halation::atlas {

// A chart scaled, turned by some quarters, and centred in a box of whole texels.
class Stance {
public:
    Stance(const Chart& chart, double scale, int quarter_turns);

    [[nodiscard]] glm::ivec2 box() const { return box_; }
    [[nodiscard]] Vec2d operator()(const Vec2d& point) const { return map_ * Vec3d(point, 1); }

private:
    glm::dmat3x2 map_;
    glm::ivec2 box_;
};

// The texels of one row from `begin` to just before `end`.
struct Run {
    int row, begin, end;
};

// The texels that a chart touches, and `padding` more above and to the right of each. One object serves many
// charts without allocating.
class Footprint {
public:
    void trace(const Chart& chart, const Stance& stance, int padding);

    [[nodiscard]] glm::ivec2 box() const { return box_; }
    [[nodiscard]] std::span<const Run> runs() const { return runs_; }

private:
    // Where a side of the rim passes through a row.
    struct Passage {
        Run run;
        int winding;  // 1 or -1 if it crosses the row's middle.
    };

    void add_passages(const Vec2d& from, const Vec2d& to);
    void join_passages();

    glm::ivec2 box_{0};
    std::vector<Run> runs_;
    std::vector<Passage> passages_;
};

}  // namespace halation::atlas
