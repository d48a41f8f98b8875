#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace halation::simulate::rigid {

// Disjoint sets, each known by its least member.
class Sets {
public:
    explicit Sets(size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

    [[nodiscard]] uint32_t find(uint32_t member) {
        while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
        return member;
    }

    void join(uint32_t a, uint32_t b) {
        a = find(a), b = find(b);
        parents_[std::max(a, b)] = std::min(a, b);
    }

private:
    std::vector<uint32_t> parents_;
};

}  // namespace halation::simulate::rigid
