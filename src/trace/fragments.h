#pragma once

#include "trace/assembly.h"

namespace halation {

// The points p with dot(normal, p) = offset. The normal is of unit length.
struct Divider {
    Vec3d normal;
    double offset;

    [[nodiscard]] static Divider across(int axis, double offset) { return {Mat3d(1)[axis], offset}; }
    [[nodiscard]] double height(const Vec3d& point) const { return dot(normal, point) - offset; }
};

using Polygon = std::span<const Vec3d>;

enum class Side : uint8_t { below, above, both };

// A polygon that reaches no more than `margin` across the plane is not on both sides.
[[nodiscard]] Side side_of(Polygon polygon, const Divider& plane, double margin);

// The parts of triangles that lie in one cell of a tree under construction. Cutting them along with the cell
// keeps a large triangle out of the cells that only its bounding box touches.
class Fragments {
public:
    Fragments() = default;
    // Leaves out the triangles that have no area.
    explicit Fragments(const Soup& soup);

    [[nodiscard]] size_t size() const { return triangles_.size(); }
    [[nodiscard]] std::span<const uint32_t> triangles() const { return triangles_; }
    [[nodiscard]] Polygon operator[](size_t i) const {
        return Polygon(points_).subspan(starts_[i], starts_[i + 1] - starts_[i]);
    }

    // Those below the plane, and those above it.
    [[nodiscard]] std::array<Fragments, 2> split(const Divider& plane, double margin) const;

private:
    void end_polygon(uint32_t triangle);

    std::vector<Vec3d> points_;
    std::vector<size_t> starts_{0};
    std::vector<uint32_t> triangles_;
};

}  // namespace halation
