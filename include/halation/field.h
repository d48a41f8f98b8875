#pragma once

#include <halation/math.h>

#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

// Implicit geometry: a solid is where a function of position is negative.
// Each shape is centred on the origin, and its axis is Y.
namespace halation {

struct Field;

namespace shape {

struct Sphere {
    double radius = 0.5;
};

struct Box {
    Vec3d size{1};
    double rounding = 0;  ///< The radius of its edges.
};

/// Alone, a rectangle that faces +Y. In a combination, all of space below y = 0; but where that would have
/// no end, as in a union, a block under the rectangle, a tenth as deep as its shorter side.
struct Plane {
    Vec2d size{1};  ///< Along X and Z.
};

struct Cylinder {
    double radius = 0.5, height = 1;
};

struct Cone {
    double radius = 0.5, height = 1;
    double top_radius = 0;
};

struct Torus {
    double radius = 0.5;  ///< From the axis to the middle of the tube.
    double tube_radius = 0.125;
};

struct Capsule {
    double radius = 0.25;
    double height = 1;  ///< With both caps.
};

/// Where `text`, such as "x^2 + y^2 + z^2 - 1", is negative within `bounds`.
struct Formula {
    std::string text;
    /// By default, around all of a solid that ends. One that does not fills the intersection that it is in or
    /// the shape that it cuts; otherwise it is cut off near the origin.
    Box3d bounds;
};

struct Mandelbulb {
    double power = 8;
    int iterations = 8;
};

/// Carved from a cube of side 1.
struct Menger {
    int iterations = 3;
};

/// The quaternions x + yi + zj that q -> q^2 + c does not send to infinity.
struct Julia {
    Vec4d c{-0.2, 0.6, 0.2, 0.2};  ///< The real part comes first.
    int iterations = 10;
};

/// A block of land. Heights of 0 lie at the bottom of a box of `size`, and heights of 1 at its top.
struct Heights {
    /// The block goes on below by this share of its height, so that its lowest land has a thickness.
    static constexpr double base = 0.01;

    int columns = 0, rows = 0;  ///< Along X and along Z. The first and last lie on the box's sides.
    std::vector<float> values;  ///< Row by row.
    Vec3d size{1, 0.25, 1};
};

/// A difference is the first field without all the others.
enum class Operation : uint8_t { unite, intersect, subtract };

struct Combination {
    Operation operation = Operation::unite;
    std::vector<Field> of;
    double blend = 0;  ///< Surfaces that come this close melt into each other.
};

}  // namespace shape

using Shape = std::variant<shape::Sphere, shape::Box, shape::Plane, shape::Cylinder, shape::Cone,
                           shape::Torus, shape::Capsule, shape::Formula, shape::Mandelbulb, shape::Menger,
                           shape::Julia, shape::Heights, shape::Combination>;

struct Field {
    Shape shape;
    Mat4d transform{1};  ///< Affine and invertible.
    /// A label that the shape's surface keeps through combinations, so that it can have a material of its
    /// own. A combination's own is not used.
    uint32_t part = 0;
};

/// Throws std::invalid_argument if a member makes no sense. It reads as "of[2].radius: must be more than 0,
/// not -1", or "text: column 7: there is no function \"sine\"; did you mean \"sin\"?".
void check(const Field& field);

struct FieldValue {
    /// Negative inside. For primitives that are not stretched, it is the distance to the surface.
    float value = 0;
    Vec3f gradient{0};  ///< On the surface, it points along the normal.
    uint32_t part = 0;  ///< Of the shape that decides the value.
};

/// The field at each point. A formula is cut off at its bounds, so its value is never less than their
/// distance. Throws what `check` does.
[[nodiscard]] std::vector<FieldValue> evaluate(const Field& field, std::span<const Vec3f> points);

}  // namespace halation
