#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace halation {

// Disjoint sets, each known by its least member. At first each number below `count` is one.
class DisjointSets {
public:
    explicit DisjointSets(size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

    [[nodiscard]] uint32_t find(uint32_t member) {
        while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
        return member;
    }

    // Returns whether they were apart.
    bool join(uint32_t a, uint32_t b) {
        a = find(a), b = find(b);
        parents_[std::max(a, b)] = std::min(a, b);
        return a != b;
    }

private:
    std::vector<uint32_t> parents_;
};

}  // namespace halation
