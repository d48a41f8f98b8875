#pragma once

#include <halation/math.h>

#include <cstdint>
#include <optional>
#include <vector>

namespace halation::scene_file {

inline constexpr double most_scattered = 1'000'000;

struct Scatter {
    Vec2d size{1};
    std::optional<double> spacing;
    bool upright = false;
    uint32_t seed = 0;

    // Around `position`, and not below it. The copies' balls keep clear of those that are `taken`, and join
    // them.
    [[nodiscard]] std::vector<Mat4d> places(size_t count, const Vec3d& position,
                                            std::vector<Vec4d>& taken) const;
};

}  // namespace halation::scene_file
