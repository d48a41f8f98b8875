// A uniform grid: equal cells, and a ray that steps from each to the next (Amanatides and Woo 1987, "A Fast
// Voxel Traversal Algorithm for Ray Tracing"). It is quick to build, and slow where detail crowds into a few
// cells.
#include <numeric>

#include "trace/subdivision.h"

namespace halation {
namespace {

constexpr double cells_per_triangle = 3;
constexpr double max_resolution = 512;

using Cell = glm::ivec3;

// Cells as near to cubes as the box allows.
Cell resolution_for(const Vec3d& size, size_t triangles) {
    const auto cells_of = [&](double side) { return max(round(size / side), 1.0); };
    const auto count = [](const Vec3d& cells) { return cells.x * cells.y * cells.z; };
    double side = std::max({size.x, size.y, size.z}) / max_resolution;
    while (count(cells_of(side)) > cells_per_triangle * double(triangles) + 1) side *= 1.1;
    return cells_of(side);
}

class Grid final : public Subdivision {
public:
    explicit Grid(const Soup& soup) : Subdivision(soup) {
        const Vec3d size = Vec3d(envelope_.box.max) - corner();
        for (resolution_ = resolution_for(size, soup.triangles.size());;
             resolution_ = (resolution_ + 1) / 2) {
            cell_size_ = size / Vec3d(resolution_);
            if (list_size(soup) <= list_budget(soup.triangles.size())) break;
        }
        fill(soup);
    }

private:
    [[nodiscard]] Vec3d corner() const { return envelope_.box.min; }
    [[nodiscard]] Cell cell_at(const Vec3d& point) const {
        return clamp((point - corner()) / cell_size_, Vec3d(0), Vec3d(resolution_ - 1));
    }
    [[nodiscard]] size_t number_of(const Cell& cell) const {
        return (size_t(cell.z) * resolution_.y + cell.y) * resolution_.x + cell.x;
    }

    // The first and last cell that a triangle's box touches.
    [[nodiscard]] std::pair<Cell, Cell> cells_around(const Corners& corners) const {
        const Box3f box = grown(box_around(corners), envelope_.margin);
        return {cell_at(box.min), cell_at(box.max)};
    }

    [[nodiscard]] double list_size(const Soup& soup) const {
        double size = 0;
        for (size_t triangle = 0; triangle < soup.triangles.size(); ++triangle) {
            const auto [first, last] = cells_around(soup.corners(triangle));
            const Vec3d cells = last - first + 1;
            size += cells.x * cells.y * cells.z;
        }
        return size;
    }

    void for_each_listing(const Soup& soup, const auto& visit) const {
        for (uint32_t triangle = 0; triangle < soup.triangles.size(); ++triangle) {
            const auto [first, last] = cells_around(soup.corners(triangle));
            for (int z = first.z; z <= last.z; ++z) {
                for (int y = first.y; y <= last.y; ++y) {
                    for (int x = first.x; x <= last.x; ++x) visit(number_of({x, y, z}), triangle);
                }
            }
        }
    }

    // A counting sort: find where each cell's list ends, then fill it backwards.
    void fill(const Soup& soup) {
        starts_.resize(number_of(resolution_ - 1) + 2);
        for_each_listing(soup, [&](size_t cell, uint32_t /*triangle*/) { ++starts_[cell]; });
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        list_.resize(starts_.back());
        for_each_listing(soup, [&](size_t cell, uint32_t triangle) { list_[--starts_[cell]] = triangle; });
    }

    void walk(Search& search) const override {
        const scalar::Passage inside = search.cross(envelope_.box);
        if (!inside.exists()) return;
        const Vec3d origin = search.origin(), direction = search.direction();
        Cell cell = cell_at(origin + direction * double(inside.entry));

        // On each axis: the distance to the next wall, and from each wall to the one after.
        const Cell step = sign(direction);
        const Vec3d walls = corner() + Vec3d(cell + max(step, 0)) * cell_size_;
        Vec3d next = mix((walls - origin) / direction, Vec3d(DBL_MAX), equal(step, Cell(0)));
        const Vec3d stride = cell_size_ / abs(direction);
        while (true) {
            const size_t number = number_of(cell);
            search.test({list_.data() + starts_[number], list_.data() + starts_[number + 1]});
            const int axis = next.x <= std::min(next.y, next.z) ? 0 : next.y <= next.z ? 1 : 2;
            cell[axis] += step[axis];
            if (next[axis] > search.far() || cell[axis] < 0 || cell[axis] == resolution_[axis]) return;
            next[axis] += stride[axis];
        }
    }

    Cell resolution_;
    Vec3d cell_size_;
    std::vector<uint32_t> starts_;  // Of each cell's part of the list, and then the list's end.
};

}  // namespace

std::unique_ptr<Accelerator> make_grid(const Soup& soup) { return std::make_unique<Grid>(soup); }

}  // namespace halation
