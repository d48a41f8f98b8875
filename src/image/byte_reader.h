#pragma once

#include <halation/error.h>

#include <fmt/format.h>

#include "image/file_types.h"

namespace halation {

// Takes bytes off the front of a file, and says where it is when something is wrong.
class ByteReader {
public:
    explicit ByteReader(ImageBytes file, const char* cut_short = "the image is cut short")
        : size_(file.size()), rest_(file), cut_short_(cut_short) {}

    [[nodiscard]] ImageBytes rest() const { return rest_; }

    [[noreturn]] void fail(std::string_view cause) const {
        throw Error(fmt::format("byte {}: {}", size_ - rest_.size(), cause));
    }

    ImageBytes take(size_t count) {
        if (count > rest_.size()) fail(cut_short_);
        const ImageBytes taken = rest_.first(count);
        rest_ = rest_.subspan(count);
        return taken;
    }

    // A little-endian number of up to four bytes.
    uint32_t number(size_t size) {
        uint32_t value = 0;
        const ImageBytes bytes = take(size);
        for (size_t i = 0; i < size; ++i) value |= uint32_t{bytes[i]} << (8 * i);
        return value;
    }

    std::string_view line() {
        std::string_view text = as_text(take(as_text(rest_).find('\n')));
        take(1);
        if (text.ends_with('\r')) text.remove_suffix(1);
        return text;
    }

private:
    size_t size_;
    ImageBytes rest_;
    const char* cut_short_;
};

}  // namespace halation
