#pragma once

#include <algorithm>
#include <numeric>
#include <span>

#include "core/buffer.h"
#include "core/parallel.h"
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

    // The same result from several threads. deal(begin, end, put) deals for that range of the `sources`.
    template <class Deal>
    Buckets(size_t count, size_t sources, const Deal& deal) : starts_(large_vector<uint32_t>(count + 1)) {
        constexpr size_t least_sources = 20'000, most_parts = 8;  // Each part has a counter for every bucket.
        const size_t parts = std::min({sources / least_sources + 1, size_t(thread_count()), most_parts});
        std::vector<std::vector<uint32_t>> ends(parts);
        for (std::vector<uint32_t>& own : ends) own = large_vector<uint32_t>(count);
        const auto deal_all = [&](const auto& put) {
            parallel_for(parts, [&](size_t part) {
                deal(part * sources / parts, (part + 1) * sources / parts,
                     [&put, own = ends[part].data()](uint32_t bucket, const Item& item) {
                         put(own[bucket], item);
                     });
            });
        };
        deal_all([](uint32_t& end, const Item&) { ++end; });
        uint32_t total = 0;
        for (size_t bucket = 0; bucket < count; starts_[++bucket] = total) {
            for (size_t part = parts; part-- > 0;) ends[part][bucket] = total += ends[part][bucket];
        }
        items_ = Buffer<Item>(total);
        deal_all([&](uint32_t& end, const Item& item) { items_[--end] = item; });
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
