// A ray through a cell meets a box in it with odds in proportion to the box's surface (MacDonald and Booth
// 1990, "Heuristics for Ray Tracing Using Space Subdivision"). So each box adds its odds to the cell that
// holds it, in a grid of about its own size.
#include "trace/pile_up.h"

#include <fmt/core.h>
#include <halation/error.h>
#include <halation/transform.h>

#include <atomic>
#include <bit>
#include <cmath>

#include "core/limits.h"
#include "core/parallel.h"

namespace halation {
namespace {

// Cells are hashed, and those that collide share a sum; the table is large enough for that to add little.
class Piles {
public:
    explicit Piles(size_t box_count) : sums_(std::bit_ceil(box_count / 64 + 1024)) {}

    // `faces` is how many a ray that meets the box must test. Any thread may call this.
    void add(const Box3f& box, float faces) {
        const Vec3f size = box.size();
        const float longest = std::max({size.x, size.y, size.z});
        if (!(longest > 1e-30f)) return;
        const uint32_t exponent = (std::bit_cast<uint32_t>(longest) >> 23) + 1;
        const auto per_cell = std::bit_cast<float>((254 - exponent) << 23);
        const Vec3f cell = clamp(box.center() * per_cell, -1e18f, 1e18f);
        uint64_t hash = exponent;
        for (int axis = 0; axis < 3; ++axis)
            hash = (hash ^ (hash >> 29) ^ uint64_t(std::llrint(cell[axis]))) * 0x9e3779b97f4a7c15;

        const auto share = uint64_t(faces * half_area(Box3f{Vec3f(0), size * per_cell}) * float(unit));
        std::atomic<uint64_t>& sum = sums_[(hash >> 32) & (sums_.size() - 1)];
        if (sum.fetch_add(share, std::memory_order_relaxed) + share > limits::piled_faces * unit)
            throw Error(
                fmt::format("more than {} faces are piled up in one place, which is the limit for rays",
                            limits::piled_faces));
    }

private:
    static constexpr uint64_t unit = 1024;  // Sums are integers, so that their order does not matter.

    std::vector<std::atomic<uint64_t>> sums_;
};

// How many of its faces' boxes a ray through its bounds meets, on average.
float thickness_of(const Soup& soup) {
    Box3f bounds;
    double sum = 0;
    for (size_t i = 0; i < soup.triangles.size(); ++i) {
        const Box3f box = box_around(soup.corners(i));
        bounds.add(box), sum += half_area(box);
    }
    return sum > 0 ? float(sum / half_area(bounds)) : 0;
}

}  // namespace

void refuse_pile_ups(const Soup& soup) {
    if (3 * soup.triangles.size() <= limits::piled_faces) return;
    Piles piles(soup.triangles.size());
    parallel_ranges(soup.triangles.size(), 1 << 15, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) piles.add(box_around(soup.corners(i)), 1);
    });
}

void refuse_pile_ups(const Stage& stage, std::span<const Copy> copies, std::span<const Soup> originals) {
    std::vector<float> thicknesses(originals.size());
    parallel_for(originals.size(), [&](size_t i) { thicknesses[i] = thickness_of(originals[i]); });
    Piles piles(copies.size());
    for (const Copy& copy : copies) {
        const Box3d placed = stage.box_of(copy.instance);
        piles.add({placed.min, placed.max}, std::max(thicknesses[copy.original], 1.f));
    }
}

}  // namespace halation
