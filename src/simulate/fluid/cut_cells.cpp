#include "simulate/fluid/cut_cells.h"

#include <algorithm>

namespace halation::simulate::fluid {
namespace {

// What is near a cell's middle.
struct Sounding {
    Touches touches;
    bool is_split = false;  // A thin wall runs through it, so it would join the two sides.

    [[nodiscard]] float distance() const { return touches.count > 0 ? touches.all[0].distance : -INFINITY; }
};

Sounding sound(const Obstacles& obstacles, const Scale& scale, const Vec3f& middle) {
    constexpr float too_near = 0.3f, thin = 1.3f;
    Sounding sounding{scale.distinct_near(obstacles, middle, BlockCache<CutBlock>::reach)};
    const Touch& nearest = sounding.touches.all[0];
    if (sounding.touches.count == 0 || nearest.distance > too_near || nearest.distance < -thin / 2)
        return sounding;
    const Touches behind =
        scale.near(obstacles, middle - nearest.normal * (nearest.distance + thin), 1.1f * thin, 1);
    sounding.is_split = behind.count == 0 || behind.all[0].distance > 0;
    return sounding;
}

// The share of a tent of radius 1 that lies in front of a plane.
float share_of_tent(float distance) {
    const float beyond = std::max(1 - std::abs(distance), 0.f);
    return distance > 0 ? 1 - beyond * beyond / 2 : beyond * beyond / 2;
}

// Planes that are square to each other take their shares in turn. Those that face each other take them whole.
float room_among(const Touches& planes) {
    float room = 1;
    for (const Touch& plane : planes) {
        const float share = share_of_tent(plane.distance),
                    facing = std::max(-dot(plane.normal, planes.all[0].normal), 0.f);
        room = room * share - facing * (1 - room) * (1 - share);
    }
    return std::max(room, 0.f);
}

// A thin wall between two middles: they see it from opposite sides, and one is behind the other's plane.
const Touch* wall_between(const Sounding& low, const Sounding& high, int axis) {
    for (const Touch& one : low.touches) {
        for (const Touch& other : high.touches) {
            if (one.obstacle == other.obstacle && dot(one.normal, other.normal) < 0 &&
                one.distance + other.distance < 1.01f &&
                std::min(one.distance + one.normal[axis], other.distance - other.normal[axis]) < 0)
                return &one;
        }
    }
    return nullptr;
}

struct CutFace {
    float open = 1, grip = 0;
    const Touch* touch = nullptr;  // The one that closes it most, or else the nearest.
};

CutFace cut_face(const Sounding& low, const Sounding& high, int axis) {
    constexpr float narrowest = 0.1f;  // Flow through less would be fast, and mean nothing.
    const auto grip_of = [&](const Touch& touch, float depth) {
        return std::max(2 * touch.normal[axis] * touch.normal[axis] - 1, 0.f) *
               (1 + std::clamp(depth, 0.f, 1.f));
    };
    // A middle that is further out knows more planes than one inside does.
    const Sounding& seer = low.distance() > high.distance() ? low : high;
    CutFace face{.touch = seer.touches.count > 0 ? seer.touches.begin() : nullptr};
    float least = 1;
    for (const Touch& touch : seer.touches) {
        const float distance = touch.distance + (&seer == &low ? 0.5f : -0.5f) * touch.normal[axis];
        const float slant = std::abs(touch.normal[(axis + 1) % 3]) + std::abs(touch.normal[(axis + 2) % 3]);
        const float share = std::clamp(
            0.5f + (distance - 0.01f * (1 - std::min(slant, 1.f))) / std::max(slant, 1e-4f), 0.f, 1.f);
        const float grip = share < narrowest ? grip_of(touch, -distance) : 0;
        if (share < least || grip > face.grip) least = share, face.touch = &touch, face.grip = grip;
        face.open *= share;
    }
    if (face.open < narrowest) return {0, face.grip, face.touch};
    const Touch* wall = low.is_split    ? low.touches.begin()
                        : high.is_split ? high.touches.begin()
                                        : wall_between(low, high, axis);
    return wall != nullptr ? CutFace{0, grip_of(*wall, 0), wall} : face;
}

void cut_block(const Obstacles& obstacles, const Scale& scale, const Int3& place, CutBlock& block) {
    constexpr int side = block_side + 1, strides[]{1, side, side * side};
    std::vector<Sounding> soundings;
    soundings.reserve(side * side * side);
    for (int i = 0; i < side * side * side; ++i) {
        const Int3 cell = place * block_side + Int3(i % side, i / side % side, i / (side * side)) - 1;
        soundings.push_back(sound(obstacles, scale, Vec3f(cell) + 0.5f));
    }
    for (int i = 0; i < cells_in_block; ++i) {
        const Int3 cell = cell_of(i) + 1;
        const Sounding* own = &soundings[cell.x + cell.y * strides[1] + cell.z * strides[2]];
        block.room[i] = room_among(own->touches);
        for (int axis = 0; axis < 3; ++axis) {
            const auto [open, grip, touch] = cut_face(own[-strides[axis]], *own, axis);
            block.open[axis][i] = open, block.grip[axis][i] = grip;
            block.drift[axis][i] = touch != nullptr ? touch->velocity[axis] : 0;
            if (open < 1 && obstacles.is_rigid(*touch))
                block.rigid_faces.push_back({i, axis, touch->obstacle});
        }
    }
}

}  // namespace

std::vector<const CutBlock*> CutCells::cut(const Obstacles& obstacles, const Scale& scale, Flow& flow) {
    static const CutBlock all_open = [] {
        CutBlock block{};
        block.room.fill(1), block.open.fill(block.room);
        return block;
    }();
    cache_.forget_moving(obstacles, scale);
    std::vector<const CutBlock*> blocks = cache_.of_blocks(
        flow.grid, obstacles, scale,
        [&](const Int3& place, CutBlock& block) { cut_block(obstacles, scale, place, block); });
    Solids& solids = flow.solids;
    solids.room.fit(flow.grid, 1);
    for (int axis = 0; axis < 3; ++axis)
        solids.open[axis].fit(flow.grid, 1), solids.drift[axis].fit(flow.grid),
            solids.grip[axis].fit(flow.grid);
    flow.grid.for_each([&](uint32_t index) {
        const CutBlock& block = blocks[index] != nullptr ? *blocks[index] : all_open;
        std::ranges::copy(block.room, solids.room.block(index));
        for (int axis = 0; axis < 3; ++axis) {
            std::ranges::copy(block.open[axis], solids.open[axis].block(index));
            std::ranges::copy(block.drift[axis], solids.drift[axis].block(index));
            std::ranges::copy(block.grip[axis], solids.grip[axis].block(index));
        }
    });
    return blocks;
}

}  // namespace halation::simulate::fluid
