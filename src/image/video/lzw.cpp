// Welch 1984, "A Technique for High-Performance Data Compression", as appendix F of GIF89a adapts it.
#include "image/video/lzw.h"

#include <algorithm>
#include <bit>
#include <vector>

namespace halation {
namespace {

constexpr uint32_t clear_code = 256, end_code = 257, code_limit = 4096;

// The strings met so far, each as a shorter one's code and one more index.
class Phrasebook {
public:
    // The code of that string; or else 0, and it gets the next.
    uint32_t find_or_add(uint32_t prefix, uint8_t index) {
        const uint32_t key = prefix << 8 | index;
        size_t slot = key * 0x9e3779b1 >> (32 - slot_bits);
        for (; slots_[slot] != 0; slot = (slot + 1) % (1 << slot_bits)) {
            if (slots_[slot] / code_limit == key) return slots_[slot] % code_limit;
        }
        slots_[slot] = key * code_limit + ++last_code_;
        return 0;
    }

    [[nodiscard]] int code_bits(int more = 0) const { return int(std::bit_width(last_code_ + more)); }
    [[nodiscard]] bool is_full() const { return last_code_ == code_limit - 1; }

    void clear() {
        std::ranges::fill(slots_, 0);
        last_code_ = end_code;
    }

private:
    static constexpr int slot_bits = 14;
    std::vector<uint32_t> slots_ = std::vector<uint32_t>(1 << slot_bits);
    uint32_t last_code_ = end_code;
};

}  // namespace

std::string compress_lzw(std::span<const uint8_t> indices) {
    std::string bytes;
    uint32_t waiting = 0;
    int waiting_bits = 0;
    const auto put = [&](uint32_t code, int bits) {
        waiting |= code << waiting_bits;
        for (waiting_bits += bits; waiting_bits >= 8; waiting_bits -= 8, waiting >>= 8)
            bytes += char(waiting);
    };

    Phrasebook book;
    put(clear_code, book.code_bits());
    uint32_t prefix = indices.front();
    for (const uint8_t index : indices.subspan(1)) {
        const int bits = book.code_bits();
        if (const uint32_t longer = book.find_or_add(prefix, index)) {
            prefix = longer;
            continue;
        }
        put(prefix, bits);
        prefix = index;
        if (book.is_full()) put(clear_code, book.code_bits()), book.clear();
    }
    put(prefix, book.code_bits());
    put(end_code, book.code_bits(1));  // A reader counts a new string after the last code too.
    put(0, 7);
    return bytes;
}

}  // namespace halation
