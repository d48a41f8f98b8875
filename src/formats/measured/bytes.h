#pragma once

// Little-endian numbers, to and from a file's bytes.
#include <halation/error.h>

#include <fmt/format.h>

#include <bit>
#include <cstring>
#include <span>
#include <vector>

namespace halation::brdf_files {

static_assert(std::endian::native == std::endian::little);

class ByteReader {
public:
    ByteReader(std::span<const std::byte> bytes, const std::filesystem::path& name)
        : bytes_(bytes), name_(name) {}

    // `what` names the thing, in case it is not all there.
    std::span<const std::byte> take(uint64_t count, std::string_view what) {
        if (at_ > bytes_.size() || count > bytes_.size() - at_)
            fail(fmt::format("{} needs {} bytes, but the file ends at byte {}", what, count, bytes_.size()));
        at_ += count;
        return bytes_.subspan(at_ - count, count);
    }

    template <class T>
    T number(std::string_view what) {
        return number_at<T>(take(sizeof(T), what), 0);
    }

    template <class T>
    static T number_at(std::span<const std::byte> array, size_t index) {
        T value;
        std::memcpy(&value, &array[index * sizeof(T)], sizeof(T));
        return value;
    }

    void go_to(uint64_t offset) { at_ = offset; }
    [[nodiscard]] uint64_t left() const { return bytes_.size() - at_; }

    [[noreturn]] void fail(std::string_view cause) const {
        throw FileError(name_, fmt::format("byte {}", at_), cause);
    }

private:
    std::span<const std::byte> bytes_;
    const std::filesystem::path& name_;
    uint64_t at_ = 0;
};

template <class T>
void append_number(std::vector<std::byte>& bytes, T value) {
    bytes.resize(bytes.size() + sizeof(T));
    std::memcpy(&bytes[bytes.size() - sizeof(T)], &value, sizeof(T));
}

}  // namespace halation::brdf_files
