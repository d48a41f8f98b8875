#pragma once

#include <utility>
#include <vector>

#include "core/sampling.h"

namespace halation {

// Random numbers that are the same with any standard library.
class Chance {
public:
    explicit Chance(uint32_t seed) : state_(scalar::hash(seed)) {}

    // From 0 up to `count`.
    uint32_t below(size_t count) { return uint32_t(uint64_t{next()} * count >> 32); }

    // From 0 up to 1.
    float share() { return scalar::unit_float(next()); }

    Vec3f direction() {
        const float height = 2 * share() - 1;
        const auto [x, y, z] = scalar::on_sphere(height, share());
        return {x, y, z};
    }

    Vec3f in_unit_ball() {
        for (Vec3f point;;) {
            for (int axis = 0; axis < 3; ++axis) point[axis] = 2 * share() - 1;
            if (dot(point, point) <= 1) return point;
        }
    }

    template <class T>
    void shuffle(std::vector<T>& items) {
        for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
    }

private:
    uint32_t next() { return scalar::hash(state_ += 0x9e3779b9U); }

    uint32_t state_;
};

}  // namespace halation
