#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
#include <span>

#include "formats/ply/header.h"

namespace halation::ply {

// One property's values from every row in turn. Where binary rows are all alike, they stay in the file.
struct Column {
    Property property;
    size_t size = 0;                // Counting each item of each list.
    size_t width = 1;               // Values in each row, unless there are `lengths`.
    std::vector<uint32_t> lengths;  // Of each row's list.

    std::vector<std::vector<double>> parsed;  // In consecutive pieces.
    const char* in_file = nullptr;            // Row 0, if the values were not parsed.
    size_t stride = 0;
    bool big_endian = false;

    [[nodiscard]] size_t length(size_t row) const { return lengths.empty() ? width : lengths[row]; }

    // Calls use(first, values) on consecutive blocks of the values, in parallel.
    void for_blocks(const std::function<void(size_t, std::span<const double>)>& use) const;

    // Calls use(i, value) for each value, in parallel.
    template <class Use>
    void for_each(const Use& use) const {
        for_blocks([&](size_t first, std::span<const double> values) {
            for (size_t i = 0; i < values.size(); ++i) use(first + i, values[i]);
        });
    }
};

// An element and its values.
struct Table {
    std::string_view name;
    size_t rows = 0;
    std::vector<Column> columns;

    [[nodiscard]] bool has_scalar(std::string_view wanted) const;

    // Removes and returns the first column of single values, or of lists, that has one of `names`.
    std::optional<Column> take_scalar(std::initializer_list<std::string_view> names) {
        return take(names, false);
    }
    std::optional<Column> take_list(std::initializer_list<std::string_view> names) {
        return take(names, true);
    }
    std::optional<Column> take(std::initializer_list<std::string_view> names, bool list);
};

// With a column for each property, but no rows.
[[nodiscard]] Table empty_table(const Element& element);

[[nodiscard]] inline bool is_length(double value) {
    return value >= 0 && value <= UINT32_MAX && value == double(uint32_t(value));
}

// Reverses the bytes if need be.
template <class T>
[[nodiscard]] T load(const char* from, bool big_endian) {
    std::array<char, sizeof(T)> bytes;
    std::memcpy(bytes.data(), from, sizeof(T));
    if (big_endian == (std::endian::native == std::endian::big)) return std::bit_cast<T>(bytes);
    std::array<char, sizeof(T)> reversed;
    std::ranges::reverse_copy(bytes, reversed.begin());
    return std::bit_cast<T>(reversed);
}

// Adds a row to `table` from a reader of either encoding.
void parse_row(auto& reader, Table& table) {
    for (Column& column : table.columns) {
        const uint32_t count = column.property.length_type
                                   ? column.lengths.emplace_back(
                                         reader.length(column.property, &column == &table.columns.back()))
                                   : 1;
        std::vector<double>& values = column.parsed.back();
        for (uint32_t i = 0; i < count; ++i) values.push_back(reader.value(column.property.type));
        column.size += count;
    }
    ++table.rows;
}

// The cause to give if the file ends after `rows` of an element's rows.
[[nodiscard]] std::string cut_short(const Element& element, size_t rows);

// Each gives a table for each of the header's elements, or throws FileError.
[[nodiscard]] std::vector<Table> read_ascii(Source& source, const Header& header);
[[nodiscard]] std::vector<Table> read_binary(Source& source, const Header& header);

inline constexpr std::string_view surplus_warning =
    "the file holds more than its header counts; the rest is ignored";

}  // namespace halation::ply
