#pragma once

#include <functional>

#include "formats/scene_file/forms.h"

namespace halation::scene_file {

// It is kept in parts so that an instance can replace any one.
struct Placement {
    Vec3d position{0};
    Mat4d rotation{1}, shear{1}, mirror{1};
    Vec3d scale{1};
    std::optional<Vec3d> look_at;

    [[nodiscard]] Mat4d linear() const;
    [[nodiscard]] Mat4d matrix() const;
};

void declare_placement(Keys& key, Placement& placement);

// Where an object's copies stand, around its position.
struct Array {
    double count = 0;  // It may be far too many for an integer.
    std::function<Mat4d(size_t)> copy;
};

extern const TableOf<Array> array_table;

}  // namespace halation::scene_file
