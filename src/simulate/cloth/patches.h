#pragma once

#include "simulate/cloth/cloth_kernels.h"
#include "simulate/cloth/fabric.h"
#include "simulate/cloth/schedule.h"

namespace halation::simulate::cloth {

inline constexpr size_t patches_in_block = block_size / batch_size;

// A fabric among the solver's points, where it starts a patch.
struct Piece {
    const Matter* matter;
    Fabric fabric;
    uint32_t first;
};

// All the pieces in patches, which find what they may touch.
class Patches {
public:
    explicit Patches(std::span<const Piece> pieces);

    // For the points' boxes as they are now.
    void bound(const Points& points);
    // Between pieces, and within them. The order depends on nothing else.
    [[nodiscard]] std::span<const Contact> find_contacts(const Points& points);

    [[nodiscard]] size_t block_count() const {
        return (patches_.size() + patches_in_block - 1) / patches_in_block;
    }
    [[nodiscard]] std::span<const Patch> in_block(size_t block) const {
        const std::span rest = std::span(patches_).subspan(block * patches_in_block);
        return rest.first(std::min(rest.size(), patches_in_block));
    }
    // The points that its edges reach, and its own, in order.
    [[nodiscard]] std::span<const uint32_t> reached(const Patch& patch) const {
        return reached_[&patch - patches_.data()];
    }

private:
    void add_patches(const Piece& piece, uint32_t body);
    std::span<Group> add_groups(std::span<const Triangle> members);
    [[nodiscard]] bool may_meet(uint32_t one, uint32_t other) const;
    void pair_clusters(uint32_t one, uint32_t other, std::span<const Box3f> boxes,
                       std::vector<PatchPair>& pairs) const;

    std::span<const Piece> pieces_;
    std::vector<Group> groups_;
    std::vector<Patch> patches_;
    std::vector<std::vector<uint32_t>> reached_;  // For each patch.
    std::vector<std::vector<Contact>> found_;     // For each cluster of patches.
    std::vector<Contact> contacts_;
};

}  // namespace halation::simulate::cloth
