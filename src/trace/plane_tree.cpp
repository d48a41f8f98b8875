#include "trace/plane_tree.h"

namespace halation {
namespace {

constexpr int max_depth = 48;

// A box around each side of a cell. Only a plane across an axis makes them smaller.
std::array<Box3d, 2> split_box(const Box3d& cell, const Divider& plane) {
    Box3d below = cell, above = cell;
    for (int axis = 0; axis < 3; ++axis) {
        if (plane.normal[axis] == 1) below.max[axis] = above.min[axis] = plane.offset;
    }
    return {below, above};
}

class PlaneTree final : public Subdivision {
public:
    PlaneTree(const Soup& soup, const ChoosePlane& choose_plane) : Subdivision(soup), nodes_(1) {
        grow(0,
             {Fragments(soup), {envelope_.box.min, envelope_.box.max}, list_budget(soup.triangles.size()), 0},
             choose_plane);
    }

private:
    struct Node {
        Divider plane;
        uint32_t children = 0;  // The one below, followed by the one above; 0 in a leaf.
        Leaf leaf;
    };

    struct Cell {
        Fragments fragments;
        Box3d box;
        double budget;
        int depth;
    };

    void grow(uint32_t node, Cell cell, const ChoosePlane& choose_plane) {
        const std::optional<Divider> plane =
            cell.depth < max_depth ? choose_plane(cell.fragments, cell.box, envelope_.margin) : std::nullopt;
        if (!plane) return make_leaf(node, cell.fragments);
        std::array<Fragments, 2> sides = cell.fragments.split(*plane, envelope_.margin);
        const auto listed = double(sides[0].size() + sides[1].size());
        if (listed > cell.budget) return make_leaf(node, cell.fragments);

        cell.fragments = {};
        const auto children = uint32_t(nodes_.size());
        nodes_[node] = {*plane, children};
        nodes_.resize(children + 2);
        const std::array<Box3d, 2> boxes = split_box(cell.box, *plane);
        for (const int side : {0, 1}) {
            const double budget = cell.budget * double(sides[side].size()) / listed;
            grow(children + side, {std::move(sides[side]), boxes[side], budget, cell.depth + 1},
                 choose_plane);
        }
    }

    void make_leaf(uint32_t node, const Fragments& fragments) {
        nodes_[node].leaf = add_leaf(fragments.triangles());
    }

    void walk(Search& search) const override {
        const auto [entry, exit] = search.cross(envelope_.box);
        if (entry <= exit) visit(nodes_[0], entry, exit, search);
    }

    // The ray is in the node's cell from `entry` to `exit`. It sees the side that it comes from first, and
    // often ends there. Triangles may reach a margin past the plane, so each side is followed for two.
    void visit(const Node& node, double entry, double exit, Search& search) const {
        if (node.children == 0) return search.test(triangles_in(node.leaf));

        const double climb = dot(node.plane.normal, search.direction());
        const double inverse = 1 / (std::abs(climb) < 1e-100 ? 1e-100 : climb);
        const double crossing = -node.plane.height(search.origin()) * inverse;
        const double overlap = 2 * envelope_.margin * std::abs(inverse);
        const uint32_t first_side = inverse > 0 ? 0 : 1;
        if (entry <= crossing + overlap) {
            visit(nodes_[node.children + first_side], entry, std::min(exit, crossing + overlap), search);
        }
        entry = std::max(entry, crossing - overlap);
        if (entry <= std::min<double>(exit, search.far()))
            visit(nodes_[node.children + 1 - first_side], entry, exit, search);
    }

    std::vector<Node> nodes_;
};

}  // namespace

std::unique_ptr<Accelerator> make_plane_tree(const Soup& soup, const ChoosePlane& choose_plane) {
    return std::make_unique<PlaneTree>(soup, choose_plane);
}

}  // namespace halation
