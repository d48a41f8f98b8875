#pragma once

// What the structures that cut space into cells have in common. They are plain scalar code.
#include "core/boxes.h"
#include "trace/assembly.h"
#include "trace/intersect.h"

namespace halation {

[[nodiscard]] std::unique_ptr<Accelerator> make_kd_tree(const Soup& soup);
[[nodiscard]] std::unique_ptr<Accelerator> make_bsp_tree(const Soup& soup);
[[nodiscard]] std::unique_ptr<Accelerator> make_octree(const Soup& soup);
[[nodiscard]] std::unique_ptr<Accelerator> make_grid(const Soup& soup);

// A triangle is listed in every cell that it touches. Cells stop being cut before their lists hold more than
// this in all, or heaps of large triangles would take any amount of memory.
[[nodiscard]] inline double list_budget(size_t triangles) { return 12 * double(triangles) + 1000; }

struct Envelope {
    Box3f box;      // Around all triangles, with room to spare.
    double margin;  // More than rounding can move a cell's wall or a ray. Cells overlap by this much.
};

// One ray's search. A structure shows it the triangles of the cells on the ray's way, nearer cells first.
class Search {
public:
    Search(const Facet* facets, const Vec4f& origin, const Vec4f& direction, Goal goal)
        : facets_(facets),
          ray_(scalar::make_ray(origin, direction)),
          slabs_(scalar::make_slab_ray(ray_)),
          goal_(goal) {}

    [[nodiscard]] Vec3d origin() const { return {ray_.origin.x, ray_.origin.y, ray_.origin.z}; }
    [[nodiscard]] Vec3d direction() const { return {ray_.direction.x, ray_.direction.y, ray_.direction.z}; }
    // Nothing beyond this distance matters any more.
    [[nodiscard]] float far() const { return ray_.far; }
    // Its triangle is the soup's, and its instance 0.
    [[nodiscard]] const Hit& hit() const { return hit_; }

    [[nodiscard]] scalar::Passage cross(const Box3f& box) const {
        const auto [x, y, z] = slabs_.entry_inverse;
        const glm::bvec3 backwards(x < 0, y < 0, z < 0);
        return scalar::cross_slabs(slabs_, scalar::splat(mix(box.min, box.max, backwards)),
                                   scalar::splat(mix(box.max, box.min, backwards)), {ray_.near, ray_.far});
    }

    // A hit may lie beyond the cell that listed its triangle. It is kept, but only bounds the search.
    void test(std::span<const uint32_t> triangles) {
        for (const uint32_t triangle : triangles) {
            const scalar::Crossing crossing = scalar::cross_triangle(ray_, scalar::splat(facets_[triangle]));
            if (!crossing.hit || (goal_ == Goal::closest_front && !crossing.front)) continue;
            hit_ = {0, int32_t(triangle), crossing.distance, crossing.front};
            ray_.far = goal_ == Goal::any ? -FLT_MAX : crossing.distance;
            if (goal_ == Goal::any) return;
        }
    }

private:
    const Facet* facets_;
    scalar::Segment ray_;
    scalar::SlabRay slabs_;
    Goal goal_;
    Hit hit_;
};

class Subdivision : public Accelerator {
public:
    explicit Subdivision(const Soup& soup);

    void closest(const Rays& rays, Query query, Hit* hits) const final;
    void blocked(const Rays& rays, uint8_t* blocked) const final;

protected:
    // A part of the list.
    struct Leaf {
        uint32_t first = 0, count = 0;
    };

    [[nodiscard]] Leaf add_leaf(std::span<const uint32_t> triangles);
    [[nodiscard]] std::span<const uint32_t> triangles_in(Leaf leaf) const {
        return std::span(list_).subspan(leaf.first, leaf.count);
    }

    const Envelope envelope_;
    std::vector<uint32_t> list_;  // The triangles of one cell after another.

private:
    virtual void walk(Search& search) const = 0;

    [[nodiscard]] Hit find(const Vec4f& origin, const Vec4f& direction, Goal goal) const;

    std::vector<Facet> facets_;
    std::vector<Soup::Source> sources_;
};

}  // namespace halation
