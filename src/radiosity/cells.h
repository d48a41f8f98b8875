#pragma once

// The stage's triangles, cut into smaller ones wherever the light needs it. Cells always meet edge to edge,
// so whatever is interpolated over them has no cracks.
#include <vector>

#include "radiosity/points.h"
#include "shade/patch_light.h"

namespace halation {

// One of the stage's triangles, where an instance puts it.
struct PlacedFace {
    int32_t instance, triangle;
    Vec3f normal;  // Of its front. Zero if it has no area.
    Vec3f smooth;  // The mean of its vertices' normals.
};

struct Cell {
    static constexpr int32_t none = -1;

    std::array<Vec3f, 3> corners;  // Counter-clockwise from the front.
    std::array<Vec2f, 3> weights;  // Of each corner, as in a SurfacePoint.
    // Across each edge: 4 times a cell, plus the number that the edge has there. There is none at a crease.
    std::array<int32_t, 3> across{none, none, none};
    int32_t face = 0;
    std::array<uint8_t, 2> walls{};  // For the front and the back, a bit for each edge that one stands on.

    [[nodiscard]] Vec3f center() const { return (corners[0] + corners[1] + corners[2]) / 3.f; }
    [[nodiscard]] Vec3f edge(int i) const { return corners[(i + 1) % 3] - corners[i]; }
    [[nodiscard]] float area() const { return float(length(cross(Vec3d(edge(0)), Vec3d(edge(1)))) / 2); }
    [[nodiscard]] int longest_edge() const;
    [[nodiscard]] float size() const { return length(edge(longest_edge())); }
    [[nodiscard]] CellFrame frame() const;
    // `across`, unless a wall is in the way.
    [[nodiscard]] int32_t open_across(int i, bool back) const {
        return walls[back] >> i & 1 ? none : across[i];
    }
};

class CellMesh {
public:
    // Throws Error if there are too many triangles.
    explicit CellMesh(const Stage& stage);

    [[nodiscard]] bool is_whole(int32_t cell) const { return forks[cell].halves == 0; }
    [[nodiscard]] bool has_area(int32_t cell) const { return faces[cells[cell].face].normal != Vec3f(0); }
    [[nodiscard]] int32_t face_of(int32_t instance, int32_t triangle) const {
        return offsets[instance] + triangle;
    }
    // How far rounding can move a point of a face.
    [[nodiscard]] float slack_of(int32_t face) const { return slacks_[faces[face].instance]; }
    // The size of what matters near a point: that of the scene's bulk, or further out the distance from it.
    [[nodiscard]] float scale_at(const Vec3f& point, float reach = 0) const {
        return std::max(bulk_radius_, distance(point, bulk_center_) - reach);
    }
    // Of a point of a face, as in a SurfacePoint.
    [[nodiscard]] Vec2f weights_at(int32_t face, const Vec3f& point) const;

    // Cuts a whole cell, and the one across that edge.
    void split(int32_t cell, int edge, float along);
    // Halves a cell's longest edge, unless it is already cut. Returns false if it is too small for that.
    bool bisect(int32_t cell);

    template <class Visit>
    void for_each_whole(int32_t cell, const Visit& visit) const {
        if (is_whole(cell)) return visit(cell);
        for_each_whole(forks[cell].halves, visit), for_each_whole(forks[cell].halves + 1, visit);
    }

    std::vector<int32_t> offsets;  // As in PatchLight.
    std::vector<PlacedFace> faces;
    // The next three are for each cell. The first cells are the faces.
    std::vector<Cell> cells;
    std::vector<Fork> forks;
    std::vector<std::array<int32_t, 2>>
        owners;  // The patches of the front and the back. Halves inherit them.

private:
    void place_faces(const Stage& stage);
    void join_faces(const Stage& stage);
    void find_bulk();
    void join(int32_t one, int32_t other);
    int32_t halve(int32_t cell, int edge, float along, const Vec3f& point);

    std::vector<float> slacks_;
    Vec3f bulk_center_{0};
    float bulk_radius_ = 1;
};

}  // namespace halation
