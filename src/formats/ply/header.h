#pragma once

#include <string_view>
#include <vector>

#include "formats/source.h"

// A PLY file is a series of tables, its elements, whose columns are their properties.
namespace halation::ply {

enum class Encoding : uint8_t { ascii, little_endian, big_endian };
enum class Type : uint8_t { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64 };

// Calls `use` with a zero of the C++ type that `type` names.
template <class Use>
auto with_type(Type type, const Use& use) {
    switch (type) {
        case Type::int8: return use(int8_t{});
        case Type::uint8: return use(uint8_t{});
        case Type::int16: return use(int16_t{});
        case Type::uint16: return use(uint16_t{});
        case Type::int32: return use(int32_t{});
        case Type::uint32: return use(uint32_t{});
        case Type::int64: return use(int64_t{});
        case Type::uint64: return use(uint64_t{});
        case Type::float32: return use(float{});
        default: return use(double{});
    }
}

[[nodiscard]] inline size_t size_of(Type type) {
    return with_type(type, [](auto zero) { return sizeof zero; });
}

struct Property {
    std::string_view name;
    Type type = Type::float32;
    std::optional<Type> length_type;  // If each row holds a list.
};

struct Element {
    std::string_view name;
    size_t rows = 0;
    std::vector<Property> properties;
};

struct Header {
    Encoding encoding = Encoding::ascii;
    std::vector<Element> elements;  // Each has properties.
    std::vector<std::string_view> texture_files;
    bool from_blender = false;
    std::optional<Axis> up;  // From "comment up z".
    size_t line_count = 0;
    std::string_view body;  // The rest of the file.
};

// Throws FileError.
[[nodiscard]] Header parse_header(Source& source);

}  // namespace halation::ply
