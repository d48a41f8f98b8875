#include <algorithm>

#include "geometry/mesher/sheets.h"

namespace halation::mesher {
namespace {

// The land, at the corners of the mesh's cells.
class LandGrid {
public:
    LandGrid(const shape::Heights& land, int most_cells_across)
        : columns(cells_for(land.columns - 1, most_cells_across)),
          rows(cells_for(land.rows - 1, most_cells_across)),
          land_(land) {}

    [[nodiscard]] Vec2d share(int column, int row) const {
        return {double(column) / columns, double(row) / rows};
    }

    [[nodiscard]] Vec3d point(int column, int row) const { return point_at(share(column, row)); }

    // As smooth_land_normal, but over a cell of the mesh if that is wider.
    [[nodiscard]] Vec3d normal(int column, int row) const {
        const Vec2d at = share(column, row), half = 0.5 / min(gaps(), Vec2d(columns, rows));
        const Vec2d along_x(half.x, 0), along_z(0, half.y);
        return normalize(cross(point_at(at + along_z) - point_at(at - along_z),
                               point_at(at + along_x) - point_at(at - along_x)));
    }

    const int columns, rows;

private:
    // The land curves between its heights, so where they are few, each gap gets several cells.
    static int cells_for(int gaps, int most) { return std::min(gaps * std::max(128 / gaps, 1), most); }

    [[nodiscard]] Vec2d gaps() const { return {land_.columns - 1, land_.rows - 1}; }

    [[nodiscard]] Vec3d point_at(const Vec2d& shares) const {
        const Vec2d at = clamp(shares, 0.0, 1.0), cell = min(floor(at * gaps()), gaps() - 1.0),
                    t = at * gaps() - cell;
        const float* behind = &land_.values[size_t(cell.y) * land_.columns + size_t(cell.x)];
        const auto along = [&](const float* pair) { return glm::mix<double>(pair[0], pair[1], t.x); };
        return (Vec3d(at.x, glm::mix(along(behind), along(behind + land_.columns), t.y), at.y) - 0.5) *
               land_.size;
    }

    const shape::Heights& land_;
};

}  // namespace

Mesh land_sheets(const shape::Heights& land, const Box3f& block, int most_cells_across) {
    const LandGrid grid(land, most_cells_across);
    Mesh mesh;
    add_sheet(mesh, grid.columns, grid.rows, [&](int column, int row) {
        return SheetVertex{grid.point(column, row), grid.normal(column, row), grid.share(column, row)};
    });

    const double bottom = block.min.y, top = block.max.y;
    const auto add_wall = [&](glm::ivec2 start, glm::ivec2 way, int cells) {
        const auto rim = [&](int i) { return grid.point(start.x + i * way.x, start.y + i * way.y); };
        add_sheet(mesh, cells, 1, [&](int i, int row) {
            const Vec3d at(rim(i).x, row == 0 ? rim(i).y : bottom, rim(i).z);
            return SheetVertex{at, {-way.y, 0, way.x}, {double(i) / cells, (top - at.y) / (top - bottom)}};
        });
        // A quarter of the underside, as a fan from its middle.
        add_sheet(mesh, cells, 1, [&](int i, int row) {
            const Vec3d at = row == 0 ? Vec3d(rim(i).x, bottom, rim(i).z) : Vec3d(0, bottom, 0);
            return SheetVertex{at, {0, -1, 0}, Vec2d(at.x / land.size.x, -at.z / land.size.z) + 0.5};
        });
    };
    add_wall({0, grid.rows}, {1, 0}, grid.columns);
    add_wall({grid.columns, grid.rows}, {0, -1}, grid.rows);
    add_wall({grid.columns, 0}, {-1, 0}, grid.columns);
    add_wall({0, 0}, {0, 1}, grid.rows);
    return mesh;
}

}  // namespace halation::mesher
