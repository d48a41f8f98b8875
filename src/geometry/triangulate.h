#pragma once

#include <halation/mesh.h>

#include <span>
#include <vector>

namespace halation {

// Cuts polygons into triangles that wind the same way. One object serves many polygons without allocating.
class Triangulator {
public:
    explicit Triangulator(std::span<const Vec3f> positions) : positions_(positions) {}

    // Appends at most polygon.size() - 2 triangles. The polygon may be concave or bent, repeat vertices, and
    // reach holes by doubled edges. Returns false if the triangles may stray outside it: if it crosses
    // itself, or would take more than linear time.
    bool add(std::span<const uint32_t> polygon, std::vector<Triangle>& triangles);

private:
    struct Corner {
        uint32_t vertex = 0;
        uint32_t previous = 0;
        uint32_t next = 0;
        bool clipped = false;
        Vec2d point{0};
    };

    void link_corners(std::span<const uint32_t> polygon);
    void flatten();
    [[nodiscard]] double turn(const Corner& corner) const;
    [[nodiscard]] bool is_ear(const Corner& corner);
    void clip(Corner& corner, std::vector<Triangle>& triangles);
    bool clip_ears(std::vector<Triangle>& triangles);

    std::span<const Vec3f> positions_;
    std::vector<Corner> corners_;
    std::vector<uint32_t> dents_;  // The corners that are not convex, from left to right.
    int64_t steps_left_ = 0;
};

}  // namespace halation
