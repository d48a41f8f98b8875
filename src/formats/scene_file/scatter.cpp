#include "formats/scene_file/scatter.h"

#include <halation/transform.h>

#include <algorithm>
#include <array>
#include <map>
#include <numbers>
#include <random>

namespace halation::scene_file {
namespace {

// Balls by their cells, which are so large that only neighbours can touch.
class Crowd {
public:
    explicit Crowd(double cell) : cell_(cell) {}

    void add(const Vec4d& ball) { balls_.emplace(cell_of(ball), ball); }

    [[nodiscard]] bool has_room_for(const Vec4d& ball) const {
        const auto [x, y, z] = cell_of(ball);
        const auto touches = [&](const auto& entry) {
            return distance(Vec3d(entry.second), Vec3d(ball)) < entry.second.w + ball.w;
        };
        for (const double i : {0, -1, 1}) {
            for (const double j : {0, -1, 1}) {
                if (std::any_of(balls_.lower_bound({x + i, y + j, z - 1}),
                                balls_.upper_bound({x + i, y + j, z + 1}), touches))
                    return false;
            }
        }
        return true;
    }

private:
    [[nodiscard]] std::array<double, 3> cell_of(const Vec4d& ball) const {
        return {std::floor(ball.x / cell_), std::floor(ball.y / cell_), std::floor(ball.z / cell_)};
    }

    double cell_;
    std::multimap<std::array<double, 3>, Vec4d> balls_;
};

// Uniform over all rotations (Shoemake 1992, "Uniform Random Rotations").
Quat any_turn(double share, double first, double second) {
    const double a = std::sqrt(1 - share), b = std::sqrt(share);
    return {a * std::sin(first), a * std::cos(first), b * std::sin(second), b * std::cos(second)};
}

}  // namespace

// Darts are thrown at a level that rises whenever too many miss in a row.
std::vector<Mat4d> Scatter::places(size_t count, const Vec3d& position, std::vector<Vec4d>& taken) const {
    constexpr int patience = 30;
    const double radius = spacing.value_or(1) / 2;
    double largest = radius;
    for (const Vec4d& ball : taken) largest = std::max(largest, ball.w);
    Crowd crowd(radius + largest);
    for (const Vec4d& ball : taken) crowd.add(ball);

    std::seed_seq seeds{seed, uint32_t(taken.size())};
    std::mt19937 random(seeds);
    const auto unit = [&] { return double(random()) * 0x1p-32; };
    std::vector<Mat4d> found;
    double level = 0, rise = radius / 2;
    for (int misses = 0; found.size() < count;) {
        const Vec3d offset{(unit() - 0.5) * size.x, level, (unit() - 0.5) * size.y};
        const Vec4d ball(position + offset, radius);
        if (!crowd.has_room_for(ball)) {
            if (++misses % patience == 0) level += rise, rise *= 1.25;
            continue;
        }
        crowd.add(taken.emplace_back(ball)), misses = 0, rise = radius / 2;
        const Vec3d dice{unit(), 2 * std::numbers::pi * unit(), 2 * std::numbers::pi * unit()};
        found.push_back(translation(offset) *
                        (upright ? rotation({0, 1, 0}, dice.y) : rotation(any_turn(dice.x, dice.y, dice.z))));
    }
    return found;
}

}  // namespace halation::scene_file
