#include "simulate/cloth/patches.h"

#include <numeric>

#include "simulate/kernels.h"

namespace halation::simulate::cloth {
namespace {

size_t batches_for(size_t count) { return (count + batch_size - 1) / batch_size; }

bool is_connected(std::span<const uint32_t> points, std::span<const Triangle> edges) {
    std::vector<uint32_t> parents(points.size());
    std::iota(parents.begin(), parents.end(), 0);
    const auto root = [&](uint32_t point) {
        uint32_t i = std::ranges::lower_bound(points, point) - points.begin();
        while (parents[i] != i) i = parents[i];
        return i;
    };
    size_t parts = points.size();
    for (const Triangle& edge : edges) {
        const uint32_t a = root(edge[0]), b = root(edge[1]);
        if (a != b) parents[std::max(a, b)] = std::min(a, b), --parts;
    }
    return parts == 1;
}

bool share_a_point(std::span<const uint32_t> one, std::span<const uint32_t> other) {
    for (size_t i = 0, j = 0; i < one.size() && j < other.size();) {
        if (one[i] == other[j]) return true;
        ++(one[i] < other[j] ? i : j);
    }
    return false;
}

bool boxes_meet(const Box3f& one, const Box3f& other) {
    return all(lessThanEqual(max(one.min, other.min), min(one.max, other.max)));
}

}  // namespace

Patches::Patches(std::span<const Piece> pieces) : pieces_(pieces) {
    size_t most_groups = 0;  // They must not move, since patches point at them.
    for (const Piece& piece : pieces) {
        const Fabric& fabric = piece.fabric;
        most_groups += 3 * batches_for(fabric.points.size()) +
                       batches_for(fabric.sticks.size() + fabric.triangles.size());
    }
    groups_.reserve(most_groups);
    for (uint32_t body = 0; body < pieces.size(); ++body) add_patches(pieces[body], body);
    found_.resize((patches_.size() + patches_in_block - 1) / patches_in_block);
}

void Patches::add_patches(const Piece& piece, uint32_t body) {
    const Fabric& fabric = piece.fabric;
    const auto sorted = [&](size_t count, const auto& corners_of) {
        return Buckets<Triangle>(batches_for(fabric.points.size()), [&](const auto& put) {
            for (uint32_t i = count; i-- > 0;) {
                const auto [a, b, c] = corners_of(i);
                put(std::min({a, b, c}) / batch_size, {piece.first + a, piece.first + b, piece.first + c});
            }
        });
    };
    const auto points = sorted(fabric.points.size(), [](uint32_t i) { return Triangle{i, i, i}; });
    const auto triangles = sorted(fabric.triangles.size(), [&](uint32_t i) { return fabric.triangles[i]; });
    const auto edges = sorted(fabric.sticks.size(), [&](uint32_t i) {
        const auto [a, b] = fabric.sticks[i].points;
        return Triangle{a, b, b};
    });
    for (size_t i = 0; i < points.size(); ++i) {
        std::vector<uint32_t>& reached = reached_.emplace_back();
        for (const Triangle& edge : edges[i]) reached.insert(reached.end(), {edge[0], edge[1]});
        for (const Triangle& point : points[i]) reached.push_back(point[0]);
        std::ranges::sort(reached);
        reached = {reached.begin(), std::ranges::unique(reached).begin()};
        patches_.push_back({add_groups(points[i]), add_groups(edges[i]), add_groups(triangles[i]), body,
                            !triangles[i].empty() && is_connected(reached, edges[i])});
    }
}

std::span<Group> Patches::add_groups(std::span<const Triangle> members) {
    const size_t first = groups_.size();
    for (size_t i = 0; i < members.size(); ++i) {
        if (i % batch_size == 0) groups_.emplace_back();
        groups_.back().members.add({members[i]});
    }
    if (!members.empty()) groups_.back().members.pad({members.back()});
    return std::span(groups_).subspan(first);
}

void Patches::bound(const Points& points) {
    const ClothKernels& kernels = *fastest<SimulateKernels>().cloth;
    share_out(patches_.size(), patches_in_block, [&](size_t i) { kernels.bound_patch(patches_[i], points); });
}

// A joined sheet whose normals all lean one way cannot fold onto itself (Volino and Magnenat-Thalmann 1994).
bool Patches::may_meet(uint32_t one, uint32_t other) const {
    const Patch &a = patches_[one], &b = patches_[other];
    if (!boxes_meet(a.box, b.box)) return false;
    if (a.body != b.body) return true;
    if (!pieces_[a.body].fabric.self_collision) return false;
    if (!a.is_one_sheet || !b.is_one_sheet) return true;
    const auto sine = [](float cosine) { return std::sqrt(std::max(1 - cosine * cosine, 0.f)); };
    const float spread = std::min(a.spread, b.spread),
                half_turn = std::sqrt(std::max(1 + dot(a.facing, b.facing), 0.f) / 2);
    constexpr float flat_enough = 0.35;  // The cosine of 70 degrees, which leaves 20 for the stride.
    return spread * half_turn - sine(spread) * sine(half_turn) < flat_enough ||
           !share_a_point(reached_[one], reached_[other]);
}

std::span<const Contact> Patches::find_contacts(const Points& points) {
    if (pieces_.size() == 1 && !pieces_[0].fabric.self_collision) return {};
    const ClothKernels& kernels = *fastest<SimulateKernels>().cloth;
    std::vector<Box3f> boxes;
    for (const Patch& patch : patches_) boxes.push_back(patch.box);
    const BoxTree tree(boxes);
    parallel_for(found_.size(), [&](size_t block) {
        const FlushDenormals flush;
        found_[block].clear();
        for (const Patch& patch : in_block(block)) {
            const uint32_t one = &patch - patches_.data();
            tree.search(
                patch.box.min, [&](const Box3f& box) { return boxes_meet(box, patch.box); },
                [&](uint32_t other) {
                    if (other >= one && may_meet(one, other))
                        kernels.find_contacts(patch, patches_[other], points, found_[block]);
                });
        }
    });
    contacts_.clear();
    for (const std::vector<Contact>& some : found_)
        contacts_.insert(contacts_.end(), some.begin(), some.end());
    return contacts_;
}

}  // namespace halation::simulate::cloth
