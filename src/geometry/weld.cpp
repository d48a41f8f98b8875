#include "geometry/weld.h"

#include <algorithm>

#include "core/buffer.h"
#include "geometry/large_vector.h"

namespace halation {
namespace {

constexpr size_t batch_size = 64;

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

}  // namespace

std::vector<WeldKey> weld_batches(std::span<uint32_t> ids, size_t expected, const WeldKeySource& source) {
    KeyTable table(expected);
    std::array<WeldKey, batch_size> keys;
    for (size_t first = 0; first < ids.size(); first += batch_size) {
        const std::span batch(keys.data(), std::min(batch_size, ids.size() - first));
        source(first, batch);
        table.add(batch, ids.subspan(first));
    }
    return table.take_keys();
}

}  // namespace halation
