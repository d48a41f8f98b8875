// An octree cuts each crowded cell into eight equal ones (Glassner 1984, "Space Subdivision for Fast Ray
// Tracing").
#include "trace/fragments.h"
#include "trace/subdivision.h"

namespace halation {
namespace {

constexpr size_t octree_leaf_size = 12;
constexpr int octree_depth = 20;

// Bit 0 of an octant's number is set if it is on the high side in X, bit 1 in Y, and bit 2 in Z.
glm::bvec3 high_sides(int octant) { return {(octant & 1) != 0, (octant & 2) != 0, (octant & 4) != 0}; }

std::array<Fragments, 8> split_in_eight(Fragments fragments, const Vec3f& center, double margin) {
    std::array<Fragments, 8> octants{std::move(fragments)};
    for (int axis = 0; axis < 3; ++axis) {
        const int bit = 1 << axis;
        for (int low = 0; low < bit; ++low) {
            auto [below, above] = octants[low].split(Divider::across(axis, center[axis]), margin);
            octants[low] = std::move(below);
            octants[low + bit] = std::move(above);
        }
    }
    return octants;
}

class Octree final : public Subdivision {
public:
    explicit Octree(const Soup& soup) : Subdivision(soup), nodes_(1) {
        // Cubes, or a flat scene would be cut into ever thinner sheets.
        const Vec3f size = envelope_.box.size();
        const Box3f cube{envelope_.box.min,
                         max(envelope_.box.max, envelope_.box.min + std::max({size.x, size.y, size.z}))};
        grow(0, Fragments(soup), cube, list_budget(soup.triangles.size()), 0);
    }

private:
    struct Node {
        Box3f box;
        uint32_t children = 0;  // The first of eight; 0 in a leaf.
        Leaf leaf;
    };

    void grow(uint32_t node, Fragments fragments, const Box3f& cell, double budget, int depth) {
        nodes_[node].box = grown(cell, 2 * envelope_.margin);
        if (fragments.size() <= octree_leaf_size || depth == octree_depth) return make_leaf(node, fragments);
        const Vec3f center = cell.center();
        std::array<Fragments, 8> octants = split_in_eight(fragments, center, envelope_.margin);
        double listed = 0;
        for (const Fragments& octant : octants) listed += double(octant.size());
        if (listed > budget) return make_leaf(node, fragments);

        fragments = {};
        const uint32_t children = nodes_[node].children = nodes_.size();
        nodes_.resize(children + 8);
        for (int i = 0; i < 8; ++i) {
            const Box3f octant{mix(cell.min, center, high_sides(i)), mix(center, cell.max, high_sides(i))};
            const double share = double(octants[i].size()) / listed;
            grow(children + i, std::move(octants[i]), octant, budget * share, depth + 1);
        }
    }

    void make_leaf(uint32_t node, const Fragments& fragments) {
        nodes_[node].leaf = add_leaf(fragments.triangles());
    }

    void walk(Search& search) const override {
        const Vec3d direction = search.direction();
        visit(nodes_[0], int(direction.x < 0) | int(direction.y < 0) << 1 | int(direction.z < 0) << 2,
              search);
    }

    // A ray that runs forwards on all axes meets octants in the order of their numbers. Flipping the bits of
    // the axes on which it runs backwards gives the order for any other.
    void visit(const Node& node, int backwards, Search& search) const {
        if (node.children == 0) return search.test(triangles_in(node.leaf));
        for (int i = 0; i < 8; ++i) {
            const Node& child = nodes_[node.children + (i ^ backwards)];
            const bool is_empty = child.children == 0 && child.leaf.count == 0;
            if (!is_empty && search.cross(child.box).exists()) visit(child, backwards, search);
        }
    }

    std::vector<Node> nodes_;
};

}  // namespace

std::unique_ptr<Accelerator> make_octree(const Soup& soup) { return std::make_unique<Octree>(soup); }

}  // namespace halation
