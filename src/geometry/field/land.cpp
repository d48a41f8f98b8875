#include <algorithm>
#include <cmath>

#include "geometry/field/compile.h"

namespace halation {
namespace {

// The lowest and highest of a square of cells.
struct Ranges {
    int columns, rows;
    std::vector<Vec2f> ranges;
};

// For each (column, row), all of `at` that are within `span` of `step` times it.
template <class At>
Ranges gathered(int columns, int rows, int step, int span, const At& at) {
    Ranges result{(columns - 1) / step + 1, (rows - 1) / step + 1, {}};
    result.ranges.reserve(size_t(result.columns) * result.rows);
    for (int top = 0; top < rows; top += step) {
        for (int left = 0; left < columns; left += step) {
            Vec2f all(INFINITY, -INFINITY);
            for (int row = top; row < std::min(top + span, rows); ++row) {
                for (int column = left; column < std::min(left + span, columns); ++column) {
                    const Vec2f one = at(size_t(row) * columns + column);
                    all = {std::min(all.x, one.x), std::max(all.y, one.y)};
                }
            }
            result.ranges.push_back(all);
        }
    }
    return result;
}

Ranges gathered(const Ranges& level, int step) {
    return gathered(level.columns, level.rows, step, 2, [&](size_t i) { return level.ranges[i]; });
}

float steepest_slope(const FieldNode& node, const float* heights) {
    float along_x = 0, along_z = 0;
    for (int row = 0; row < node.rows; ++row, heights += node.columns) {
        for (int i = 1; i < node.columns; ++i)
            along_x = std::max(along_x, std::abs(heights[i] - heights[i - 1]));
        for (int i = 0; row > 0 && i < node.columns; ++i)
            along_z = std::max(along_z, std::abs(heights[i] - heights[i - node.columns]));
    }
    return std::hypot(along_x * node.size.x, along_z * node.size.z);
}

}  // namespace

void add_heights(const shape::Heights& heights, FieldNode& node, std::vector<float>& table) {
    const Vec3f size = heights.size;
    const size_t layouts = table.size(), first = layouts + 4 * height_levels;
    table.resize(first);
    for (const float value : heights.values) table.push_back((value - 0.5f) * size.y);
    table.resize(table.size() + heights.values.size() % 2);

    node.first = int32_t(first), node.columns = heights.columns, node.rows = heights.rows;
    node.size = {float(node.columns - 1) / size.x, 0, float(node.rows - 1) / size.z, 0};
    node.size.y = steepest_slope(node, &table[first]);

    Ranges level = gathered(node.columns, node.rows, 2, 3, [&](size_t i) { return Vec2f(table[first + i]); });
    for (size_t n = 0; n < height_levels; ++n, level = gathered(level, 2)) {
        const size_t start = (table.size() - first) / 2;
        float* layout = &table[layouts + 4 * n];
        layout[0] = float(start - start % 4096), layout[1] = float(start % 4096),
        layout[2] = float(level.columns);
        for (const Vec2f& range : gathered(level, 1).ranges) table.insert(table.end(), {range.x, range.y});
    }
    table.resize(table.size() + 2);  // Gather reads four words.

    const Vec2f whole = level.ranges[0];
    node.block = {
        {-size.x / 2, std::min(whole.x, -size.y / 2) - size.y * float(shape::Heights::base), -size.z / 2},
        {size.x / 2, std::max(whole.y, -size.y / 2) + size.y * 1e-4f, size.z / 2}};
}

}  // namespace halation
