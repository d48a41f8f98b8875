#pragma once

#include <halation/math.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace simdjson::dom {
class element;  // NOLINT(readability-identifier-naming)
class parser;   // NOLINT(readability-identifier-naming)
}  // namespace simdjson::dom

namespace halation::gltf {

// A JSON value that knows its place, such as "accessors[3].count". Asking for the wrong type throws
// FileError. It may also be absent. Then it has no members or items, and asking for its value throws.
class Json {
public:
    explicit operator bool() const { return handle_.has_value(); }

    // Absent if there is no such member, or if it is null.
    [[nodiscard]] Json operator[](std::string_view key) const;
    [[nodiscard]] std::vector<std::string_view> keys() const;
    [[nodiscard]] std::vector<Json> items() const;

    [[nodiscard]] std::string_view text() const;
    [[nodiscard]] double number() const;     // Held within the range of a float.
    [[nodiscard]] uint64_t integer() const;  // From 0 to 2^53.

    [[nodiscard]] std::string_view text_or(std::string_view absent) const { return *this ? text() : absent; }
    [[nodiscard]] double number_or(double absent) const { return *this ? number() : absent; }
    [[nodiscard]] uint64_t integer_or(uint64_t absent) const { return *this ? integer() : absent; }
    [[nodiscard]] bool is_true() const;
    [[nodiscard]] bool is_object() const;
    [[nodiscard]] bool is_text() const;

    // For a vector or matrix of doubles.
    template <class T>
    [[nodiscard]] T numbers_or(T absent) const {
        if (*this) read_numbers({reinterpret_cast<double*>(&absent), sizeof(T) / sizeof(double)});
        return absent;
    }

    [[nodiscard]] const std::string& place() const { return place_; }
    [[noreturn]] void fail(std::string_view cause) const;

private:
    friend class JsonFile;
    // The bits of a simdjson element, which keeps that very large header out of the other files.
    using Handle = std::array<uintptr_t, 2>;

    Json(const std::filesystem::path* file, std::string place) : file_(file), place_(std::move(place)) {}
    Json(const std::filesystem::path* file, std::string place, const simdjson::dom::element& element);

    template <class T>
    [[nodiscard]] T as(std::string_view expected) const;
    void read_numbers(std::span<double> numbers) const;

    const std::filesystem::path* file_;
    std::string place_;
    std::optional<Handle> handle_;
};

// Owns what the values point into.
class JsonFile {
public:
    // 64 readable bytes must follow `text`, which starts at `offset` in `file`.
    JsonFile(const std::filesystem::path& file, std::string_view text, size_t offset);

    [[nodiscard]] const Json& root() const { return root_; }

private:
    std::shared_ptr<simdjson::dom::parser> parser_;
    Json root_;
};

}  // namespace halation::gltf
