#pragma once

#include <functional>

#include "formats/scene_file/forms.h"
#include "formats/scene_file/scatter.h"

namespace halation::scene_file {

struct Turn {
    Vec3d axis{0, 1, 0};
    double degrees = 0;

    [[nodiscard]] Vec3d vector() const { return axis * degrees; }
};

extern const TableOf<Turn> turn_table;
extern const Custom<Mat4d> rotation_form;

// About X, then Y, then Z.
[[nodiscard]] Mat4d from_angles(const Vec3d& degrees);
[[nodiscard]] Mat4d from_turn(const Vec3d& vector);

// It is kept in parts so that an instance can replace any one.
struct Placement {
    Vec3d position{0};
    Mat4d rotation{1}, shear{1}, mirror{1};
    Vec3d scale{1};
    std::optional<Vec3d> look_at;

    [[nodiscard]] Mat4d facing() const;
    [[nodiscard]] Mat4d linear() const;
    [[nodiscard]] Mat4d matrix() const;
};

void declare_placement(Keys& key, Placement& placement);

// Where an object's copies stand, around its position.
struct Array {
    double count = 0;  // It may be far too many for an integer.
    std::function<Mat4d(size_t)> copy;
    std::optional<Scatter> scatter;  // Until the object's size and position are known.
};

extern const TableOf<Array> array_table;

}  // namespace halation::scene_file
