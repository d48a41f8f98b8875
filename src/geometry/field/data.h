#pragma once

// A field as kernels see it: its tree in one array, each node followed by all that it holds.
#include <halation/math.h>

#include <cstdint>

namespace halation {

// One instruction of a stack machine.
struct FormulaStep {
    // Those up to `constant` push, those up to `floor` change the top, and the rest make two into one.
    enum class Kind : uint8_t {
        x,
        y,
        z,
        constant,
        negate,
        whole_power,
        sqrt,
        abs,
        sin,
        cos,
        exp,
        log,
        floor,
        add,
        subtract,
        multiply,
        divide,
        min,
        max,
        atan2
    };
    static constexpr int max_stack = 48;

    Kind kind;
    float number = 0;  // The constant, or the power, which is at least 1.
};

struct FieldNode {
    enum class Kind : uint8_t {
        sphere,      // size.x is the radius.
        box,         // size.xyz are the half sides less the rounding, and size.w is the rounding.
        half_space,  // Below y = 0. size.x and size.z are the half sides of its texture.
        cone,        // size.x and size.z are the radii at the bottom and top, and size.y is half the height.
        torus,       // size.x is the radius, and size.y the tube's.
        capsule,     // size.x is the radius, and size.y is half the height without the caps.
        menger,
        mandelbulb,  // size.x is the power.
        julia,       // size is c.
        formula,     // Its values are multiplied by size.x.
        heights,     // size.x and size.z are the cells in a unit of length, and size.y is the steepest slope.
        unite,
        intersect,
        subtract,  // It has two operands.
        cluster    // Some neighbouring operands of a large union, so that they can be passed over together.
    };

    Kind kind = Kind::sphere;
    bool is_distance = true;    // Its value is never more than the distance to its surface.
    bool needs_ranges = false;  // Its value is not even an estimate of that distance.
    bool is_marched = false;    // No formula says where a ray meets it.
    bool is_cutter = false;     // Its inside is the field's outside.
    int32_t end = 0;            // The first node that it does not hold.
    Box3f box;                  // Around its solid, in the field's space.
    float least_step = 0;       // A ray that is marched through it may miss what is thinner.
    float gain = 1;             // Outside `box`, its value grows about this fast, or faster.

    // Of combinations and clusters.
    float blend = 0;
    float reach = 0;  // Beyond this value, it takes part in no blend.

    // Of shapes.
    uint32_t part = 0;
    int32_t surface = 0;  // The node whose gradient is its normal: the outermost blend around it, or itself.
    Vec4f to_local[3] = {};  // Rows.
    float scale = 1;         // A unit of its own space is at least this long in the field's.
    Vec4f size{0};
    Box3f block;  // Around its solid, in its own space.
    int32_t iterations = 0;
    int32_t first = 0, count = 0;  // A formula's steps. For heights, where they start.
    int32_t columns = 0, rows = 0;
};

// Heights are stored row by row, in the shape's own units. Before each shape's there are `height_levels`
// entries of four floats: where a level of its pyramid starts, in pairs of floats after the first height, as
// a multiple of 4096 and a remainder; and the level's columns. Level n has a lowest and a highest height for
// every 2^(n + 1) cells each way, which hold for twice as many.
inline constexpr int height_levels = 16;

struct FieldData {
    const FieldNode* nodes = nullptr;  // The first is the root.
    const FormulaStep* steps = nullptr;
    const float* heights = nullptr;
    float hop = 0;  // Several times what rounding can move a surface by.
};

}  // namespace halation
