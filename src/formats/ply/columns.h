#pragma once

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

    std::vector<double> parsed;
    const char* in_file = nullptr;  // Row 0, if the values were not parsed.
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

    // Removes and returns the first column of single values, or of lists, that has one of `names`.
    std::optional<Column> take_scalar(std::initializer_list<std::string_view> names) {
        return take(names, false);
    }
    std::optional<Column> take_list(std::initializer_list<std::string_view> names) {
        return take(names, true);
    }
    std::optional<Column> take(std::initializer_list<std::string_view> names, bool list);
};

// One for each element that has properties. Throws FileError.
[[nodiscard]] std::vector<Table> read_tables(Source& source, const Header& header);

}  // namespace halation::ply
