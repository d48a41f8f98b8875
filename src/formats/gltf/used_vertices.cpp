#include "formats/gltf/used_vertices.h"

#include <algorithm>
#include <atomic>

#include "core/parallel.h"

namespace halation::gltf {
namespace {

// For corners that all lie among the `size` vertices from `first` on.
Selection renumber_by_table(std::span<uint32_t> corners, uint32_t first, size_t size) {
    std::vector<uint8_t> marks(size);
    const std::span used(marks);  // A store of a byte could alias the vector's own pointer, but not this one.
    parallel_ranges(corners.size(), 1 << 18, [=](size_t begin, size_t end) {
        for (const uint32_t corner : corners.subspan(begin, end - begin))
            std::atomic_ref(used[corner - first]).store(1, std::memory_order_relaxed);
    });
    if (first == 0 && std::ranges::find(used, 0) == used.end()) return {size, {}};

    Selection selection;
    std::vector<uint32_t> new_index(size);
    for (uint32_t i = 0; i < size; ++i) {
        new_index[i] = uint32_t(selection.elements.size());
        if (used[i] != 0) selection.elements.push_back(first + i);
    }
    for (uint32_t& corner : corners) corner = new_index[corner - first];
    selection.count = selection.elements.size();
    return selection;
}

Selection renumber_by_sorting(std::span<uint32_t> corners) {
    std::vector<uint32_t> used(corners.begin(), corners.end());
    std::ranges::sort(used);
    used.erase(std::ranges::unique(used).begin(), used.end());
    for (uint32_t& corner : corners) corner = uint32_t(std::ranges::lower_bound(used, corner) - used.begin());
    return {used.size(), std::move(used)};
}

}  // namespace

Selection renumber_used_vertices(std::span<uint32_t> corners, size_t vertex_count) {
    if (corners.empty()) return {};
    const size_t largest_table = 4 * corners.size();
    if (vertex_count <= largest_table) return renumber_by_table(corners, 0, vertex_count);
    const auto [lowest, highest] = std::ranges::minmax(corners);
    const size_t size = size_t(highest - lowest) + 1;
    return size <= largest_table ? renumber_by_table(corners, lowest, size) : renumber_by_sorting(corners);
}

}  // namespace halation::gltf
