#include "formats/ply/columns.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/parallel.h"
#include "formats/text.h"

namespace halation::ply {
namespace {

bool is(const Column& column, std::string_view name, bool list) {
    return column.property.length_type.has_value() == list && equal_ignoring_case(column.property.name, name);
}

template <class T>
void decode(const Column& column, size_t first, std::span<double> values) {
    const size_t width = column.width;
    const size_t gap = column.stride - width * sizeof(T);
    const bool big_endian = column.big_endian;
    size_t item = first % width;
    size_t offset = first / width * column.stride + item * sizeof(T);
    for (double& value : values) {
        value = double(load<T>(column.in_file + offset, big_endian));
        offset += sizeof(T);
        if (++item < width) continue;
        item = 0;
        offset += gap;
    }
}

}  // namespace

void Column::for_blocks(const std::function<void(size_t, std::span<const double>)>& use) const {
    if (in_file == nullptr) {
        std::vector<size_t> starts{0};
        for (const std::vector<double>& piece : parsed) starts.push_back(starts.back() + piece.size());
        parallel_for(parsed.size(), [&](size_t i) { use(starts[i], parsed[i]); });
        return;
    }
    constexpr size_t block_size = 1024;
    parallel_ranges(size, 128 * block_size, [&](size_t begin, size_t end) {
        std::array<double, block_size> block;
        for (size_t first = begin; first < end; first += block_size) {
            const std::span values(block.data(), std::min(block_size, end - first));
            with_type(property.type, [&]<class T>(T) { decode<T>(*this, first, values); });
            use(first, values);
        }
    });
}

bool Table::has_scalar(std::string_view wanted) const {
    return std::ranges::any_of(columns, [&](const Column& column) { return is(column, wanted, false); });
}

std::optional<Column> Table::take(std::initializer_list<std::string_view> names, bool list) {
    for (const std::string_view wanted : names) {
        const auto found =
            std::ranges::find_if(columns, [&](const Column& column) { return is(column, wanted, list); });
        if (found == columns.end()) continue;
        Column column = std::move(*found);
        columns.erase(found);
        return column;
    }
    return std::nullopt;
}

Table empty_table(const Element& element) {
    Table table{.name = element.name};
    for (const Property& property : element.properties)
        table.columns.push_back({.property = property, .parsed = {{}}});
    return table;
}

std::string cut_short(const Element& element, size_t rows) {
    return fmt::format("the file is cut short after {} of its {} rows of {}", rows, element.rows,
                       in_quotes(element.name));
}

}  // namespace halation::ply
