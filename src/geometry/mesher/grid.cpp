#include <halation/mesher.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "core/parallel.h"
#include "geometry/mesher/contour.h"

namespace halation {
namespace {

using mesher::block_cells;
using mesher::Int3;

void check(const SampledGrid& grid, float level) {
    const auto [x, y, z] = grid.size;
    if (std::min({x, y, z}) < 2 || std::max({x, y, z}) > mesher::most_cells) {
        throw std::invalid_argument(
            fmt::format("a grid needs from 2 to {} samples along each axis, not {} x {} x {}",
                        mesher::most_cells, x, y, z));
    }
    if (grid.values.size() != size_t(x) * y * z) {
        throw std::invalid_argument(
            fmt::format("a grid of {} x {} x {} samples has {} values", x, y, z, grid.values.size()));
    }
    const Vec3d cell = grid.cell, size = cell * Vec3d(x, y, z);
    const double narrowest = std::min({cell.x, cell.y, cell.z}), longest = std::max({size.x, size.y, size.z});
    if (!std::isfinite(length(grid.origin) + length(cell) + level)) {
        throw std::invalid_argument("a grid's origin, cell size and level must be finite");
    }
    if (narrowest < 1e-12 || longest > 1e15 || narrowest * mesher::most_cells < longest) {
        throw std::invalid_argument(
            fmt::format("a grid's cells must be from 1e-12 to 1e15 wide and at least 1/{} of its "
                        "length, not {} x {} x {}",
                        mesher::most_cells, cell.x, cell.y, cell.z));
    }
}

const float* row_of(const SampledGrid& grid, int y, int z) {
    return grid.values.data() + (size_t(z) * grid.size[1] + y) * grid.size[0];
}

// The blocks of one row along X that have samples inside, and either samples outside or a side of the grid.
std::vector<Int3> cut_blocks_in_row(const SampledGrid& grid, float level, int block_y, int block_z) {
    const auto [width, height, depth] = grid.size;
    std::vector<int> inside(width);
    for (int z = block_z * block_cells; z <= std::min((block_z + 1) * block_cells, depth - 1); ++z) {
        for (int y = block_y * block_cells; y <= std::min((block_y + 1) * block_cells, height - 1); ++y) {
            const float* values = row_of(grid, y, z);
            for (size_t x = 0; x < inside.size(); ++x) inside[x] += values[x] < level;
        }
    }
    constexpr int side = block_cells + 1;
    std::vector<Int3> blocks;
    for (int x = 0; x < width; x += block_cells) {
        const int count = std::reduce(inside.begin() + x, inside.begin() + std::min(x + side, width));
        if (count > 0 && count < side * side * side) blocks.emplace_back(x / block_cells, block_y, block_z);
    }
    return blocks;
}

// Each surface passes through one of these. Following it finds the blocks beyond the grid's low sides.
std::vector<Int3> cut_blocks(const SampledGrid& grid, float level) {
    const int along_y = (grid.size[1] - 1) / block_cells + 1, along_z = (grid.size[2] - 1) / block_cells + 1;
    std::vector<std::vector<Int3>> rows(size_t(along_y) * along_z);
    parallel_for(rows.size(), [&](size_t i) {
        rows[i] = cut_blocks_in_row(grid, level, int(i % along_y), int(i / along_y));
    });
    std::vector<Int3> blocks;
    for (const auto& row : rows) blocks.insert(blocks.end(), row.begin(), row.end());
    return blocks;
}

}  // namespace

Mesh mesh_grid(const SampledGrid& grid, float level) {
    check(grid, level);
    const auto [width, height, depth] = grid.size;
    const Vec3d origin =
        mesher::origin_for({grid.origin, grid.origin + grid.cell * Vec3d(width, height, depth)});
    mesher::SurfaceSource source;
    for (int axis = 0; axis < 3; ++axis) {
        for (int i = 0; i < grid.size[axis]; ++i) {
            source.lattice.planes[axis].push_back(
                float(grid.origin[axis] - origin[axis] + i * grid.cell[axis]));
        }
    }
    source.sample = [&](const mesher::SampleWindow& window) {
        for (int z = 0; z < window.size.z; ++z) {
            for (int y = 0; y < window.size.y; ++y) {
                const float* from = row_of(grid, window.first.y + y, window.first.z + z) + window.first.x;
                std::transform(from, from + window.size.x, window.row(y, z).begin(),
                               [level](float x) { return x - level; });
            }
        }
    };
    Mesh mesh = mesher::contour(source, cut_blocks(grid, level)).mesh;
    mesh.origin = origin;
    return mesh;
}

}  // namespace halation
