#include "simulate/voxels.h"

#include <algorithm>
#include <deque>

#include "simulate/parallel_rays.h"

namespace halation::simulate {

using structure::Extent;
using structure::Place;

// Six rays leave each voxel's middle. It is inside if most of them cross more fronts than backs, or fewer.
Voxels::Voxels(const Extent& cells, const Surface& surface) : extent_{cells.size * per_cell} {
    std::vector<uint8_t> votes(extent_.count());
    for (int axis = 0; axis < 3; ++axis) vote_along(axis, surface, votes);
    inside_.reserve(votes.size());
    for (const uint8_t count : votes) inside_.push_back(count > 3);
}

void Voxels::vote_along(int axis, const Surface& surface, std::vector<uint8_t>& votes) const {
    const int u = (axis + 1) % 3, v = (axis + 2) % 3, depth = extent_.size[axis];
    const Extent rays{{depth + 1, extent_.size[u], extent_.size[v]}};
    std::vector<uint8_t> crossings(rays.count());  // Fronts less backs, modulo 256, just before each voxel.
    const auto corner = [&](uint32_t i) {
        const Vec3d point = Vec3d(surface.points[i]) * double(per_cell);
        return Vec3d(point[u], point[v], point[axis]) - ray_offset;
    };
    const auto count = [&](int x, int y, double z, bool faces_up) {
        crossings[rays.index({std::clamp(int(std::ceil(z)), 0, depth), x, y})] += faces_up ? 1 : -1;
    };
    for (const auto& [a, b, c] : surface.triangles)
        for_each_crossing(corner(a), corner(b), corner(c), {0, 0}, {rays.size.y - 1, rays.size.z - 1}, count);
    for (size_t start = 0; start < crossings.size(); start += depth + 1) {
        uint8_t total = 0, behind = 0;
        for (int x = 0; x <= depth; ++x) total += crossings[start + x];
        Place at(0);
        at[u] = rays.place(start).y, at[v] = rays.place(start).z;
        for (; at[axis] < depth; ++at[axis]) {
            behind += crossings[start + at[axis]];
            votes[extent_.index(at)] += int(behind != 0) + int(behind != total);
        }
    }
}

bool Voxels::holds(const Vec3f& point) const {
    const Place at(clamp(floor(point * float(per_cell)), -1.f, 1e9f));
    return extent_.holds(at) && inside_[extent_.index(at)];
}

std::vector<float> Voxels::fills() const {
    const Extent cells{extent_.size / per_cell};
    std::vector<float> shares(cells.count());
    for (size_t i = 0; i < inside_.size(); ++i) {
        if (inside_[i])
            shares[cells.index(extent_.place(i) / per_cell)] += 1.f / (per_cell * per_cell * per_cell);
    }
    return shares;
}

// A flood that takes full cells before empty ones. Where it comes upon a new part, the way that it came is
// filled.
void join_cells(const Extent& cells, float fill, std::span<float> fills) {
    constexpr uint32_t unreached = UINT32_MAX;
    std::vector<uint32_t> came_from(fills.size(), unreached);
    std::deque<uint32_t> front{uint32_t(std::ranges::max_element(fills) - fills.begin())};
    came_from[front[0]] = front[0];
    while (!front.empty()) {
        const uint32_t cell = front.front();
        front.pop_front();
        for (int side = 0; side < 6; ++side) {
            Place at = cells.place(cell);
            at[side / 2] += side % 2 * 2 - 1;
            const auto next = uint32_t(cells.index(at));
            if (!cells.holds(at) || came_from[next] != unreached) continue;
            came_from[next] = cell;
            if (fills[next] == 0) {
                front.push_back(next);
                continue;
            }
            front.push_front(next);
            for (uint32_t bridge = cell; fills[bridge] == 0; bridge = came_from[bridge]) fills[bridge] = fill;
        }
    }
}

}  // namespace halation::simulate
