#pragma once

#include <numeric>
#include <span>

#include "core/buffer.h"
#include "geometry/large_vector.h"

namespace halation {

// Many short lists in one array, such as the corners around each vertex.
template <class Item>
class Buckets {
public:
    Buckets() = default;

    // A counting sort. It calls deal(put) twice, which must call put(bucket, item) alike both times.
    template <class Deal>
    Buckets(size_t count, const Deal& deal) : starts_(large_vector<uint32_t>(count + 1)) {
        deal([&](uint32_t bucket, const Item&) { ++starts_[bucket]; });
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        items_ = Buffer<Item>(starts_.back());
        deal([&](uint32_t bucket, const Item& item) { items_[--starts_[bucket]] = item; });
    }

    [[nodiscard]] size_t size() const { return starts_.size() - 1; }
    [[nodiscard]] std::span<Item> operator[](size_t bucket) {
        return {items_.data() + starts_[bucket], items_.data() + starts_[bucket + 1]};
    }
    [[nodiscard]] std::span<const Item> operator[](size_t bucket) const {
        return {items_.data() + starts_[bucket], items_.data() + starts_[bucket + 1]};
    }

private:
    std::vector<uint32_t> starts_;
    Buffer<Item> items_;
};

}  // namespace halation
