#include "simulate/cloth/patches.h"

#include "core/sets.h"
#include "simulate/kernels.h"

namespace halation::simulate::cloth {
namespace {

constexpr size_t cluster_size = 16;  // Consecutive patches that share a box.

size_t batches_for(size_t count) { return (count + batch_size - 1) / batch_size; }

bool is_connected(std::span<const uint32_t> points, std::span<const Triangle> edges) {
    DisjointSets sets(points.size());
    const auto index_of = [&](uint32_t point) {
        return std::ranges::lower_bound(points, point) - points.begin();
    };
    size_t parts = points.size();
    for (const Triangle& edge : edges) parts -= sets.join(index_of(edge[0]), index_of(edge[1]));
    return parts == 1;
}

bool share_a_point(std::span<const uint32_t> one, std::span<const uint32_t> other) {
    for (size_t i = 0, j = 0; i < one.size() && j < other.size();) {
        if (one[i] == other[j]) return true;
        ++(one[i] < other[j] ? i : j);
    }
    return false;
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
                            !triangles[i].empty() &&
                                batches_for(triangles[i].size()) <= most_groups_in_sheet &&
                                is_connected(reached, edges[i])});
    }
}

std::span<Group> Patches::add_groups(std::span<const Triangle> members) {
    const size_t first = groups_.size();
    for (size_t i = 0; i < members.size(); ++i) {
        if (i % batch_size == 0) groups_.emplace_back();
        groups_.back().add({members[i]});
    }
    if (!members.empty()) groups_.back().pad({members.back()});
    return std::span(groups_).subspan(first);
}

void Patches::bound(const Points& points) {
    const ClothKernels& kernels = *fastest<SimulateKernels>().cloth;
    share_out(patches_.size(), patches_in_block, [&](size_t i) { kernels.bound_patch(patches_[i], points); });
}

// A joined sheet whose normals all lean one way cannot fold onto itself (Volino and Magnenat-Thalmann 1994).
bool Patches::may_meet(uint32_t one, uint32_t other) const {
    const Patch &a = patches_[one], &b = patches_[other];
    if (!overlap(a.box, b.box)) return false;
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

void Patches::pair_clusters(uint32_t one, uint32_t other, std::span<const Box3f> boxes,
                            std::vector<PatchPair>& pairs) const {
    const auto end_of = [&](uint32_t cluster) {
        return std::min((cluster + 1) * cluster_size, patches_.size());
    };
    std::array<uint32_t, cluster_size> near;  // NOLINT(*-member-init)
    size_t count = 0;
    for (uint32_t j = other * cluster_size; j < end_of(other); ++j)
        near[count] = j, count += overlap(patches_[j].box, boxes[one]);
    for (uint32_t i = one * cluster_size; count > 0 && i < end_of(one); ++i) {
        if (!overlap(patches_[i].box, boxes[other])) continue;
        for (const uint32_t j : std::span(near).first(count)) {
            if (j >= i && may_meet(i, j)) pairs.push_back({&patches_[i], &patches_[j]});
        }
    }
}

std::span<const Contact> Patches::find_contacts(const Points& points) {
    if (pieces_.size() == 1 && !pieces_[0].fabric.self_collision) return {};
    std::vector<Box3f> boxes((patches_.size() + cluster_size - 1) / cluster_size);
    for (size_t i = 0; i < patches_.size(); ++i) boxes[i / cluster_size].add(patches_[i].box);
    const BoxTree tree(boxes);
    found_.resize(boxes.size());
    parallel_for(boxes.size(), [&](size_t one) {
        const FlushDenormals flush;
        std::vector<PatchPair> pairs;
        const auto matters = [&](const Box3f& box) { return overlap(box, boxes[one]); };
        tree.search(boxes[one].min, matters, [&](uint32_t other) {
            if (other >= one && matters(boxes[other])) pair_clusters(one, other, boxes, pairs);
        });
        found_[one].clear();
        fastest<SimulateKernels>().cloth->find_contacts(pairs, points, found_[one]);
    });
    contacts_.clear();
    for (const std::vector<Contact>& some : found_)
        contacts_.insert(contacts_.end(), some.begin(), some.end());
    return contacts_;
}

}  // namespace halation::simulate::cloth
