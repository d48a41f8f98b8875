#include "geometry/weld.h"

#include <algorithm>
#include <atomic>

#include "core/buffer.h"
#include "core/parallel.h"
#include "geometry/large_vector.h"

namespace halation {
namespace {

constexpr size_t batch_size = 64;
constexpr size_t block_size = 1 << 16;

// A hash table with linear probing, kept at most half full, that numbers keys as they arrive.
class KeyTable {
public:
    explicit KeyTable(size_t expected) : keys_(reserved_vector<WeldKey>(expected + batch_size)) {
        rebuild(expected + batch_size);
    }

    // A large table misses the cache on each new key. Fetching a batch's slots first lets the misses overlap.
    void add(std::span<const WeldKey> batch, std::span<uint32_t> ids) {
        if (2 * (keys_.size() + batch.size()) > slots_.size()) rebuild(slots_.size());
        std::array<size_t, batch_size> homes;
        for (size_t i = 0; i < batch.size(); ++i) {
            homes[i] = home_slot(batch[i]);
            __builtin_prefetch(&slots_[homes[i]]);
        }
        for (size_t i = 0; i < batch.size() && keys_.size() > block_size; ++i)
            __builtin_prefetch(&keys_[std::min<size_t>(slots_[homes[i]], keys_.size() - 1)]);
        for (size_t i = 0; i < batch.size(); ++i) {
            uint32_t& id = find(batch[i], homes[i]);
            if (id == vacant) {
                id = uint32_t(keys_.size());
                keys_.push_back(batch[i]);
            }
            ids[i] = id;
        }
    }

    [[nodiscard]] std::vector<WeldKey> take_keys() { return std::move(keys_); }

private:
    static constexpr uint32_t vacant = UINT32_MAX;

    // Multiplying by a large odd number mixes every bit into the top ones.
    [[nodiscard]] size_t home_slot(const WeldKey& key) const {
        const uint64_t mixed = (uint64_t(key[0]) << 32 | key[1]) * 0x9E3779B97F4A7C15;
        return ((mixed ^ (mixed >> 32) ^ key[2]) * 0xD6E8FEB86659FD93) >> shift_;
    }

    uint32_t& find(const WeldKey& key, size_t slot) {
        const auto holds_another = [&](uint32_t id) {
            return id != vacant &&
                   ((keys_[id][0] ^ key[0]) | (keys_[id][1] ^ key[1]) | (keys_[id][2] ^ key[2])) != 0;
        };
        while (holds_another(slots_[slot])) slot = (slot + 1) & (slots_.size() - 1);
        return slots_[slot];
    }

    void rebuild(size_t capacity) {
        slots_ = Buffer<uint32_t>(std::bit_ceil(2 * capacity));
        shift_ = 64 - std::countr_zero(slots_.size());
        std::ranges::fill(slots_, vacant);
        for (uint32_t id = 0; id < keys_.size(); ++id) find(keys_[id], home_slot(keys_[id])) = id;
    }

    std::vector<WeldKey> keys_;
    Buffer<uint32_t> slots_;
    int shift_ = 0;
};

// Of the items from `first` on.
std::vector<WeldKey> weld_range(size_t first, std::span<uint32_t> ids, size_t expected,
                                const WeldKeySource& source) {
    KeyTable table(expected);
    std::array<WeldKey, batch_size> keys;
    for (size_t done = 0; done < ids.size(); done += batch_size) {
        const std::span batch(keys.data(), std::min(batch_size, ids.size() - done));
        source(first + done, batch);
        table.add(batch, ids.subspan(done));
    }
    return table.take_keys();
}

// Most repeats lie close together. Threads remove those in blocks whose tables fit the cache, which leaves
// the one large table a fraction of the items.
std::vector<WeldKey> weld_in_blocks(std::span<uint32_t> ids, size_t expected, const WeldKeySource& source) {
    struct Block {
        size_t first = 0;  // Of its distinct keys, in `keys`.
        size_t count = 0;
    };
    std::vector<Block> blocks((ids.size() + block_size - 1) / block_size);
    Buffer<WeldKey> keys(ids.size());
    std::atomic<size_t> key_count = 0;
    parallel_ranges(ids.size(), block_size, [&](size_t begin, size_t end) {
        const std::vector<WeldKey> own =
            weld_range(begin, ids.subspan(begin, end - begin), block_size / 2, source);
        const size_t first = key_count.fetch_add(own.size());
        blocks[begin / block_size] = {first, own.size()};
        std::ranges::copy(own, &keys[first]);
    });
    KeyTable table(expected);
    Buffer<uint32_t> places(key_count);
    for (const auto& [first, count] : blocks) {
        for (size_t i = first; i < first + count; i += batch_size) {
            const size_t size = std::min(batch_size, first + count - i);
            table.add({&keys[i], size}, {&places[i], size});
        }
    }
    parallel_ranges(ids.size(), block_size, [&](size_t begin, size_t end) {
        const uint32_t* place = &places[blocks[begin / block_size].first];
        for (uint32_t& id : ids.subspan(begin, end - begin)) id = place[id];
    });
    return table.take_keys();
}

}  // namespace

std::vector<WeldKey> weld_batches(std::span<uint32_t> ids, size_t expected, const WeldKeySource& source) {
    const bool mostly_repeats = ids.size() > 2 * block_size && ids.size() > 3 * expected;
    return mostly_repeats ? weld_in_blocks(ids, expected, source) : weld_range(0, ids, expected, source);
}

// Away from seams, a vertex's corners all agree. So each vertex keeps its place, with the tags of its first
// corner, and only the corners that differ from those need a hash table.
std::vector<WeldKey> split_vertices(std::span<uint32_t> corners, std::span<const uint32_t> first_tags,
                                    std::span<const uint32_t> second_tags) {
    if (corners.empty()) return {};
    const auto key_of = [&](size_t i) {
        return WeldKey{corners[i], first_tags.empty() ? 0 : first_tags[i],
                       second_tags.empty() ? 0 : second_tags[i]};
    };
    uint32_t lowest = UINT32_MAX;
    uint32_t highest = 0;
    for (const uint32_t vertex : corners) {
        lowest = std::min(lowest, vertex);
        highest = std::max(highest, vertex);
    }
    const bool scattered = highest - lowest > 4 * corners.size();
    if (scattered) return weld(corners, corners.size() / 3, key_of);

    std::vector<WeldKey> keys = large_vector<WeldKey>(highest - lowest + 1);
    std::vector<uint8_t> seen(keys.size());
    std::vector<size_t> on_seams;
    for (size_t i = 0; i < corners.size(); ++i) {
        const WeldKey key = key_of(i);
        const uint32_t place = key[0] - lowest;
        if (seen[place] == 0) keys[place] = key;
        seen[place] = 1;
        if (keys[place][1] == key[1] && keys[place][2] == key[2]) {
            corners[i] = place;
        } else {
            on_seams.push_back(i);
        }
    }
    std::vector<uint32_t> ids = large_vector<uint32_t>(on_seams.size());
    const std::vector<WeldKey> copies =
        weld(ids, ids.size() / 2, [&](size_t i) { return key_of(on_seams[i]); });
    for (size_t i = 0; i < ids.size(); ++i) corners[on_seams[i]] = uint32_t(keys.size()) + ids[i];
    keys.insert(keys.end(), copies.begin(), copies.end());
    return keys;
}

}  // namespace halation
