#pragma once

#include <map>
#include <span>

#include "cuda/processor.h"

namespace halation {

// Copies of arrays in a device's memory, known by their contents. So what stays the same from frame to frame
// is uploaded once, and nothing on the host has to say what it has changed.
class Mirror {
public:
    explicit Mirror(Processor& processor) : processor_(processor) {}

    // Null for no elements. Within one frame and the next, equal addresses mean equal contents.
    template <class T>
    [[nodiscard]] const T* copy(const T* elements, size_t count) {
        return elements ? static_cast<const T*>(copy_bytes(std::as_bytes(std::span(elements, count))))
                        : nullptr;
    }
    template <class Array>
    [[nodiscard]] auto* copy(const Array& array) {
        return copy(std::data(array), std::size(array));
    }

    // Frees what has not been asked for since it was last called.
    void end_frame();

private:
    using Key = std::pair<size_t, uint64_t>;  // Size and checksum.

    const void* copy_bytes(std::span<const std::byte> bytes);

    Processor& processor_;
    std::map<Key, Processor::Memory> current_, earlier_;
};

// It is followed by zeros, as a Buffer is, since a Gather may read past an array's end.
[[nodiscard]] Processor::Memory upload_padded(Processor& processor, std::span<const std::byte> bytes);

}  // namespace halation
