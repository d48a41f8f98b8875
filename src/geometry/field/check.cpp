#include "geometry/field/check.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/limits.h"
#include "geometry/field/formula.h"

namespace halation {
namespace {

// Lengths are squared in floats.
constexpr double least_length = 1e-12, most_length = 1e12;

[[noreturn]] void refuse(std::string_view member, std::string_view cause) {
    throw std::invalid_argument(fmt::format("{}: {}", member, cause));
}

void need_within(std::string_view member, double value, double least, double most) {
    if (!(value >= least && value <= most))
        refuse(member, fmt::format("must be from {:g} to {:g}, not {:g}", least, most, value));
}

void need_length(std::string_view member, double value) {
    if (value <= 0) refuse(member, fmt::format("must be more than 0, not {:g}", value));
    need_within(member, value, least_length, most_length);
}

template <int N>
void need_lengths(std::string_view member, const glm::vec<N, double>& values) {
    for (int i = 0; i < N; ++i) need_length(member, values[i]);
}

void check_shape(const shape::Sphere& sphere) { need_length("radius", sphere.radius); }

void check_shape(const shape::Box& box) {
    need_lengths("size", box.size);
    need_within("rounding", box.rounding, 0, std::min({box.size.x, box.size.y, box.size.z}) / 2);
}

void check_shape(const shape::Plane& plane) { need_lengths("size", plane.size); }

void check_shape(const shape::Cylinder& cylinder) {
    need_length("radius", cylinder.radius);
    need_length("height", cylinder.height);
}

void check_shape(const shape::Cone& cone) {
    if (cone.top_radius != 0) need_length("top_radius", cone.top_radius);
    if (cone.top_radius == 0 || cone.radius != 0) need_length("radius", cone.radius);
    need_length("height", cone.height);
}

void check_shape(const shape::Torus& torus) {
    need_length("radius", torus.radius);
    need_length("tube_radius", torus.tube_radius);
}

void check_shape(const shape::Capsule& capsule) {
    need_length("radius", capsule.radius);
    need_length("height", capsule.height);
    if (capsule.height < 2 * capsule.radius)
        refuse("height", fmt::format("includes both caps, so it must be at least {:g}, not {:g}",
                                     2 * capsule.radius, capsule.height));
}

void check_shape(const shape::Formula& formula) {
    const bool has_bounds = formula.bounds.min != Box3d().min || formula.bounds.max != Box3d().max;
    for (int axis = 0; has_bounds && axis < 3; ++axis) {
        const double from = formula.bounds.min[axis], to = formula.bounds.max[axis];
        for (const double end : {from, to}) need_within("bounds", end, -most_length, most_length);
        if (to - from < least_length || float(from) == float(to))
            refuse("bounds", fmt::format("{} must rise, not go from {:g} to {:g}", "xyz"[axis], from, to));
    }
    try {
        (void)parse_formula(formula.text);
    } catch (const std::invalid_argument& error) {
        refuse("text", error.what());
    }
}

void check_shape(const shape::Mandelbulb& bulb) {
    need_within("power", bulb.power, 2, 16);
    need_within("iterations", bulb.iterations, 1, limits::orbit_iterations);
}

void check_shape(const shape::Menger& sponge) {
    need_within("iterations", sponge.iterations, 0, limits::menger_iterations);
}

void check_shape(const shape::Julia& julia) {
    for (int i = 0; i < 4; ++i) need_within("c", julia.c[i], -2, 2);
    need_within("iterations", julia.iterations, 1, limits::orbit_iterations);
}

void check_shape(const shape::Heights& land) {
    need_within("columns", land.columns, 2, limits::image_side);
    need_within("rows", land.rows, 2, limits::image_side);
    need_lengths("size", land.size);
    if (land.values.size() != size_t(land.columns) * land.rows)
        refuse("values",
               fmt::format("there are {}, not {} by {}", land.values.size(), land.columns, land.rows));
    for (const float value : land.values) need_within("values", value, -1e6, 1e6);
}

void check_shape(const shape::Combination& combination) {
    need_within("operation", int(combination.operation), 0, int(shape::Operation::subtract));
    if (combination.of.empty()) refuse("of", "must hold at least one shape");
    if (combination.blend != 0) need_length("blend", combination.blend);
}

void check_transform(const Mat4d& transform) {
    double volume = 1;
    for (int column = 0; column < 4; ++column) {
        for (int row = 0; row < 3; ++row)
            need_within("transform", transform[column][row], -most_length, most_length);
        if (transform[column][3] != (column == 3 ? 1 : 0))
            refuse("transform", "its last row must be 0, 0, 0, 1");
        if (column < 3) volume *= length(transform[column]);
    }
    if (!(std::abs(determinant(Mat3d(transform))) > 1e-9 * volume))
        refuse("transform", "it squashes the shape flat");
}

void check_tree(const Field& field, size_t depth, size_t& shapes) {
    check_transform(field.transform);
    std::visit([](const auto& shape) { check_shape(shape); }, field.shape);
    const auto* combination = std::get_if<shape::Combination>(&field.shape);
    if (combination == nullptr) return;
    if (depth == limits::field_nesting)
        throw std::length_error(fmt::format("is nested more than {} deep", depth));
    shapes += combination->of.size();
    if (shapes > limits::field_shapes)
        throw std::length_error(fmt::format("holds more than {} shapes", limits::field_shapes));
    for (size_t i = 0; i < combination->of.size(); ++i) {
        try {
            check_tree(combination->of[i], depth + 1, shapes);
        } catch (const std::invalid_argument& error) {
            throw std::invalid_argument(fmt::format("of[{}].{}", i, error.what()));
        }
    }
}

}  // namespace

void check_members(const Field& field) {
    size_t shapes = 0;
    try {
        check_tree(field, 0, shapes);
    } catch (const std::length_error& error) {  // These are the whole tree's, and need no path.
        refuse("of", error.what());
    }
}

}  // namespace halation
