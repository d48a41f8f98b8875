#pragma once

#include "simulate/box_tree.h"
#include "simulate/matter.h"

namespace halation::simulate {

// The weights of `a`, `b` and `c` that give the triangle's nearest point.
[[nodiscard]] Vec3f nearest_weights(const Vec3f& point, const Vec3f& a, const Vec3f& b, const Vec3f& c);

// A surface that can say which of its points is nearest, and what is inside it.
class Shell {
public:
    struct Foot {
        Vec3f normal;    // Outwards if the surface is closed, and otherwise towards the point.
        float distance;  // Negative inside.
        uint32_t triangle;
        Vec3f weights;
    };

    explicit Shell(Surface shape);

    // The same triangles, somewhere else.
    void reshape(std::vector<Vec3f> points);

    // Only of the parts that stand in front of the `earlier` feet's planes, as a wall does on a floor.
    [[nodiscard]] std::optional<Foot> nearest(const Vec3f& point, float reach,
                                              std::span<const Foot> earlier = {}) const;

    [[nodiscard]] const Surface& surface() const { return surface_; }
    [[nodiscard]] bool is_closed() const { return closed_; }

private:
    Surface surface_;
    bool closed_;
    float slack_ = 0;  // What rounding may add to a distance.
    std::vector<Vec3f> normals_;
    BoxTree tree_;
};

}  // namespace halation::simulate
