#include "simulate/box_tree.h"

#include <algorithm>
#include <numeric>

namespace halation::simulate {

BoxTree::BoxTree(std::span<const Box3f> boxes) : items_(boxes.size()) {
    constexpr uint32_t leaf_size = 4;
    std::iota(items_.begin(), items_.end(), 0);
    if (!boxes.empty()) cells_.push_back({{}, 0, uint32_t(boxes.size())});
    for (size_t i = 0; i < cells_.size(); ++i) {
        const uint32_t first = cells_[i].first, count = cells_[i].count, half = count / 2;
        const std::span items = std::span(items_).subspan(first, count);
        Box3f centers;
        for (const uint32_t item : items) cells_[i].box.add(boxes[item]), centers.add(boxes[item].center());
        if (count <= leaf_size) continue;
        const Vec3f size = centers.size();
        const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
        std::ranges::nth_element(items, items.begin() + half, {}, [&](uint32_t item) {
            return boxes[item].min[axis] + boxes[item].max[axis];
        });
        cells_[i].first = cells_.size(), cells_[i].count = 0;
        cells_.push_back({{}, first, half}), cells_.push_back({{}, first + half, count - half});
    }
}

BoxTree BoxTree::over(std::span<const Vec3f> points) {
    std::vector<Box3f> boxes;
    boxes.reserve(points.size());
    for (const Vec3f& point : points) boxes.push_back({point, point});
    return BoxTree(boxes);
}

}  // namespace halation::simulate
