#pragma once

#include <map>
#include <memory>

#include "simulate/rigid/convex.h"
#include "simulate/rigid/solid.h"

namespace halation::simulate::rigid {

// Convex pieces or bare triangles, with a tree over them.
class Compound {
public:
    Compound() = default;
    explicit Compound(std::vector<Convex> pieces);
    // Each point has come by its shift, if there are any, in this tick.
    explicit Compound(Surface surface, std::span<const Vec3f> shifts = {});

    // A triangle is made in `scratch`.
    [[nodiscard]] const Convex& piece(uint32_t index, Convex& scratch) const;
    [[nodiscard]] Vec3d shift(uint32_t index) const;
    [[nodiscard]] const Box3f& box(uint32_t index) const { return boxes_[index]; }
    [[nodiscard]] std::vector<uint32_t> within(const Box3d& region) const;
    [[nodiscard]] size_t size() const { return boxes_.size(); }

    Box3d bounds;

private:
    void add_box(const Box3d& box);

    std::vector<Convex> pieces_;
    Surface surface_;
    std::vector<Vec3f> shifts_;
    std::vector<Box3f> boxes_;
    BoxTree tree_;
};

// A shape made ready for collisions, in a frame of its own.
struct Collider {
    Compound coarse;
    double error = 0;       // How far that stands out from the surface.
    Compound fine;          // Of a concave body: its triangles, which smaller convex bodies meet.
    bool is_solid = false;  // Of scenery: its triangles are closed, and face outwards.
    // Only of a body.
    Moments moments;
    double radius = 0;  // Around its centre of mass.
    std::optional<Shell> interior;
};

// Shapes that differ only by a rotation, a shift and a scale are prepared once.
class Colliders {
public:
    // From the collider's frame to the simulation's space, at time 0.
    [[nodiscard]] static Mat4d frame_of(const Matter& matter);
    // With no `most_pieces` it is scenery, whose meshes stay triangles.
    [[nodiscard]] std::shared_ptr<const Collider> get(const Matter& matter, int most_pieces = 0);

private:
    std::map<std::pair<std::vector<const Mesh*>, std::vector<double>>, std::shared_ptr<const Collider>>
        known_;
};

}  // namespace halation::simulate::rigid
