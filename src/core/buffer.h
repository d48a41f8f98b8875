#pragma once

#include <halation/memory.h>

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

namespace halation {

// Asks the system to back untouched memory with huge pages. Most runs draw one frame, and faulting in small
// pages would take longer than filling them.
void prefer_huge_pages(void* memory, size_t bytes);

// Has all threads fault in the pages of new memory, which takes longer than it will take one thread to fill
// it.
void touch_pages(void* memory, size_t bytes);

// allocate_padded, without touch_pages.
[[nodiscard]] void* allocate_untouched(size_t bytes);

// A large array that starts uninitialised, so that the threads that fill it are the first to touch it.
// A SIMD load may run up to 64 bytes past its end.
template <class T>
    requires std::is_trivially_copyable_v<T>
class Buffer {
public:
    Buffer() = default;
    explicit Buffer(size_t size)
        : data_(static_cast<T*>(allocate_untouched(size * sizeof(T)))), size_(size) {}

    [[nodiscard]] size_t size() const { return data_ ? size_ : 0; }
    [[nodiscard]] T* data() { return data_.get(); }
    [[nodiscard]] const T* data() const { return data_.get(); }
    [[nodiscard]] T* begin() { return data(); }
    [[nodiscard]] T* end() { return data() + size(); }
    [[nodiscard]] const T* begin() const { return data(); }
    [[nodiscard]] const T* end() const { return data() + size(); }
    [[nodiscard]] T& operator[](size_t i) { return data()[i]; }
    [[nodiscard]] const T& operator[](size_t i) const { return data()[i]; }

private:
    struct Free {
        void operator()(T* memory) const { std::free(memory); }
    };
    std::unique_ptr<T, Free> data_;
    size_t size_ = 0;
};

}  // namespace halation
