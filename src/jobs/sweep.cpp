#include "jobs/sweep.h"

#include <halation/transform.h>

#include "core/parallel.h"

namespace halation {

Sweep::Sweep(const Vec3d& middle, const Mat3d& axes, const RenderOptions& options)
    : middle_(middle), axes_(axes), slopes_(framing_slopes(options)) {
    reaches_.fill(Vec4d(-INFINITY));
}

void Sweep::add(const Stage& stage, std::span<const Mat4d> turns) {
    if (stage.instances.empty()) return;
    std::vector<Vec4d> found(turns.size() * reaches_.size());
    parallel_for(found.size(), [&](size_t i) {
        const Mat4d& turn = turns[i / reaches_.size()];
        const auto sides =
            leaning_sides(Mat3d(turn) * axes_, slopes_ * (double(i % reaches_.size()) / steps));
        const Vec3d offset = stage.origin - transform_point(turn, middle_);
        found[i] = reach(stage, sides);
        for (int side = 0; side < 4; ++side) found[i][side] += dot(sides.at(side), offset);
    });
    for (size_t i = 0; i < found.size(); ++i) {
        Vec4d& farthest = reaches_.at(i % reaches_.size());
        farthest = max(farthest, found[i]);
    }
    for (const Mat4d& turn : turns) {
        const double apart = distance(stage.bounds.center(), transform_point(turn, middle_));
        radius_ = std::max(radius_, apart + length(stage.bounds.size()) / 2);
    }
}

Bulk Sweep::bulk() const {
    const auto sides = [this](const Vec2d& slopes) {
        Vec4d reaches(1);
        for (int side = 0; side < 4 && std::isfinite(reaches_[0].x); ++side) {
            const double place = slopes[side % 2] > 0 ? steps * slopes[side % 2] / slopes_[side % 2] : 0;
            const int step = std::min(int(place), steps - 1);
            reaches[side] = glm::mix(reaches_.at(step)[side], reaches_.at(step + 1)[side], place - step);
        }
        return reaches;
    };
    return {middle_, radius_ > 0 ? 2 * radius_ : 1, sides};
}

}  // namespace halation
