#pragma once

#include "simulate/archive.h"
#include "simulate/fluid/blocks.h"

namespace halation::simulate::fluid {

// What a particle carries, in the grid's units. A solver keeps only as many of these as it needs.
namespace channel {
inline constexpr int position = 0;   // In its bucket: from 0 up to 8.
inline constexpr int id = 3;         // The bits of its number among its body's.
inline constexpr int clearance = 4;  // How far it and the obstacles may yet move before they can meet.
inline constexpr int velocity = 5;
inline constexpr int slopes = 8;    // Of the velocity: along X, then Y, then Z.
inline constexpr int strain = 17;   // F F^T - I for its elastic deformation F: xx, yy, zz, xy, yz, zx.
inline constexpr int plastic = 23;  // The logarithm of the volume that it has gained for good.
inline constexpr int all = 24;
}  // namespace channel

// One body's particles whose stencils begin in one block. They are stored in bundles as wide as the widest
// lanes, and each bundle channel by channel.
struct Bucket {
    static constexpr size_t bundle = 16;

    Int3 place;
    uint32_t body;
    int channels;
    size_t count = 0;
    Int3 low{block_side}, high{-1};  // No stencil begins outside these cells.
    float top_speed = 0;             // After their last move.
    uint32_t block = 0;
    std::vector<float> values = {};
    std::vector<uint32_t> leavers = {};  // Those that the last move took out of the block, in order.

    [[nodiscard]] size_t offset(size_t i, int channel) const {
        return (i / bundle * channels + channel) * bundle + i % bundle;
    }
    [[nodiscard]] float& at(size_t i, int channel) { return values[offset(i, channel)]; }
    [[nodiscard]] const float& at(size_t i, int channel) const { return values[offset(i, channel)]; }
    [[nodiscard]] Vec3f vector(size_t i, int channel) const {
        return {at(i, channel), at(i, channel + 1), at(i, channel + 2)};
    }
    void set(size_t i, int channel, const Vec3f& value) {
        for (int axis = 0; axis < 3; ++axis) at(i, channel + axis) = value[axis];
    }

    // Positions count from the middle of the block's first cell, so a stencil begins at their whole part.
    [[nodiscard]] Vec3f corner() const { return Vec3f(place * block_side) + 0.5f; }
    [[nodiscard]] Vec3f point(size_t i) const { return corner() + vector(i, channel::position); }
    [[nodiscard]] Box3f bounds() const { return {corner() + Vec3f(low), corner() + Vec3f(high + 1)}; }
};

// The particles of all the bodies on one grid. Only those that change blocks are ever moved in memory, and
// their order does not depend on the thread count.
class Parcels {
public:
    // It may give a new particle more than its place and its number.
    using Endow = std::function<void(Bucket& bucket, size_t i, size_t among_points)>;

    Parcels(int channels, size_t bodies) : channels_(channels), born_(bodies) {}

    // They are numbered in turn. It is quickest if those that are near in the list are near in space.
    void add(uint32_t body, std::span<const Vec3f> points, const Endow& endow);
    // Takes each bucket's `leavers` to their new ones.
    void settle();
    void remove_if(const std::function<bool(const Box3f& bounds)>& may_hold_any,
                   const std::function<bool(const Vec3f& point)>& goes);

    // Gives the grid the blocks that their stencils touch, and the buckets their numbers. It may
    // have a margin of some cells on their low sides.
    void lay_out(BlockGrid& grid, int margin = 0);

    // Both use many threads. In the second, buckets whose stencils overlap take turns in a fixed order, and
    // `visit` must not throw.
    void for_each(const std::function<void(Bucket&)>& visit);
    void for_each_apart(const std::function<void(Bucket&)>& visit);

    [[nodiscard]] std::span<const Bucket> buckets() const { return buckets_; }
    [[nodiscard]] size_t count(uint32_t body) const;
    // Calls visit(bucket, i, rank) on many threads, where ranks follow the particles' numbers. Returns those
    // numbers, unless they are the ranks.
    std::vector<uint32_t> in_order(uint32_t body,
                                   const std::function<void(const Bucket&, size_t, size_t)>& visit) const;

    void transfer(Archive& archive);

private:
    void absorb(std::vector<std::vector<Bucket>> arrivals);

    int channels_;
    std::vector<uint64_t> born_;   // For each body.
    std::vector<Bucket> buckets_;  // By place, and then by body.
};

}  // namespace halation::simulate::fluid
