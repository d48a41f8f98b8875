#include "formats/ply/columns.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "core/parallel.h"
#include "formats/text.h"

namespace halation::ply {
namespace {

template <class T>
T load(const char* from, bool big_endian) {
    std::array<char, sizeof(T)> bytes;
    std::memcpy(bytes.data(), from, sizeof(T));
    if (big_endian == (std::endian::native == std::endian::big)) return std::bit_cast<T>(bytes);
    std::array<char, sizeof(T)> reversed;
    std::ranges::reverse_copy(bytes, reversed.begin());
    return std::bit_cast<T>(reversed);
}

bool is_length(double value) { return value >= 0 && value <= UINT32_MAX && value == std::floor(value); }

Table empty_table(const Element& element) {
    Table table{element.name, element.rows, std::vector<Column>(element.properties.size())};
    for (size_t i = 0; i < table.columns.size(); ++i) table.columns[i].property = element.properties[i];
    return table;
}

// Reads one row from a reader of either encoding.
void parse_row(auto& reader, Table& table) {
    for (Column& column : table.columns) {
        uint32_t count = 1;
        if (column.property.length_type)
            count = column.lengths.emplace_back(reader.length(*column.property.length_type));
        for (uint32_t i = 0; i < count; ++i) column.parsed.push_back(reader.value(column.property.type));
        column.size += count;
    }
}

std::string cut_short(const Element& element, size_t row) {
    return fmt::format("the file is cut short after {} of its {} rows of {}", row, element.rows,
                       in_quotes(element.name));
}

class AsciiReader {
public:
    AsciiReader(const Source& source, const Header& header)
        : text_(source.file(), without_padding(header.body), header.line_count) {}

    Table read(const Element& element) {
        Table table = empty_table(element);
        for (size_t row = 0; row < element.rows; ++row) {
            if (!text_.next_line()) text_.fail(cut_short(element, row));
            parse_row(*this, table);
            if (text_.has_word())
                text_.fail(
                    fmt::format("has more values than the header gives a {}", in_quotes(element.name)));
        }
        return table;
    }

    bool has_more() { return text_.next_line(); }
    double value(Type /*type*/) { return text_.number(); }

    uint32_t length(Type /*type*/) {
        if (!text_.has_word() && !text_.line_is_unfinished()) return 0;  // Some programs omit an empty list.
        const TextCursor before = text_;
        const double count = text_.number();
        if (!is_length(count)) before.fail_expecting("the length of a list");
        return uint32_t(count);
    }

private:
    TextCursor text_;
};

class BinaryReader {
public:
    BinaryReader(const Source& source, const Header& header)
        : source_(source), rest_(header.body), big_endian_(header.encoding == Encoding::big_endian) {}

    Table read(const Element& element) {
        element_ = &element;
        row_ = 0;
        if (std::optional<Table> table = view_in_place()) return std::move(*table);
        Table table = empty_table(element);
        for (; row_ < element.rows; ++row_) parse_row(*this, table);
        return table;
    }

    [[nodiscard]] bool has_more() const {
        return rest_.find_first_not_of(std::string_view("\0\r\n", 3)) != std::string_view::npos;
    }

    double value(Type type) {
        return with_type(type, [&]<class T>(T) { return double(load<T>(take(sizeof(T)), big_endian_)); });
    }

    uint32_t length(Type type) {
        const double count = value(type);
        if (!is_length(count)) fail(fmt::format("a list cannot have {} items", count));
        return uint32_t(count);
    }

private:
    [[noreturn]] void fail(std::string_view cause) const {
        throw FileError(source_.file(), fmt::format("byte {}", source_.bytes().size() - rest_.size()), cause);
    }

    const char* take(size_t bytes) {
        if (bytes > rest_.size()) fail(cut_short(*element_, row_));
        const char* start = rest_.data();
        rest_.remove_prefix(bytes);
        return start;
    }

    // Succeeds if every row's lists are as long as the first row's, as when all faces are triangles.
    std::optional<Table> view_in_place() {
        Table table = empty_table(*element_);
        if (table.rows == 0) return table;
        BinaryReader first_row = *this;
        for (Column& column : table.columns) {
            if (column.property.length_type) column.width = first_row.length(*column.property.length_type);
            column.in_file = first_row.take(column.width * size_of(column.property.type));
        }
        const size_t stride = rest_.size() - first_row.rest_.size();
        if (table.rows > rest_.size() / stride) {
            if (std::ranges::any_of(element_->properties,
                                    [](const Property& p) { return p.length_type.has_value(); }))
                return std::nullopt;
            row_ = rest_.size() / stride;
            take(row_ * stride);
            fail(cut_short(*element_, row_));
        }
        for (Column& column : table.columns) {
            column.size = table.rows * column.width;
            column.stride = stride;
            column.big_endian = big_endian_;
            if (!has_even_lengths(column, table.rows)) return std::nullopt;
        }
        take(table.rows * stride);
        return table;
    }

    static bool has_even_lengths(const Column& column, size_t rows) {
        if (!column.property.length_type) return true;
        return with_type(*column.property.length_type, [&]<class T>(T) {
            const char* first = column.in_file - sizeof(T);
            for (size_t row = 1; row < rows; ++row) {
                if (load<T>(first + row * column.stride, false) != load<T>(first, false)) return false;
            }
            return true;
        });
    }

    const Source& source_;
    std::string_view rest_;
    bool big_endian_;
    const Element* element_ = nullptr;
    size_t row_ = 0;
};

std::vector<Table> read_all(Source& source, const Header& header, auto reader) {
    std::vector<Table> tables;
    for (const Element& element : header.elements) {
        if (!element.properties.empty()) tables.push_back(reader.read(element));
    }
    if (reader.has_more()) source.warn("the file holds more than its header counts; the rest is ignored");
    return tables;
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
    constexpr size_t block_size = 1024;
    parallel_ranges(size, 128 * block_size, [&](size_t begin, size_t end) {
        if (in_file == nullptr) {
            use(begin, std::span(parsed).subspan(begin, end - begin));
            return;
        }
        std::array<double, block_size> block;
        for (size_t first = begin; first < end; first += block_size) {
            const std::span values(block.data(), std::min(block_size, end - first));
            with_type(property.type, [&]<class T>(T) { decode<T>(*this, first, values); });
            use(first, values);
        }
    });
}

std::optional<Column> Table::take(std::initializer_list<std::string_view> names, bool list) {
    for (const std::string_view wanted : names) {
        const auto found = std::ranges::find_if(columns, [&](const Column& column) {
            return column.property.length_type.has_value() == list &&
                   equal_ignoring_case(column.property.name, wanted);
        });
        if (found == columns.end()) continue;
        Column column = std::move(*found);
        columns.erase(found);
        return column;
    }
    return std::nullopt;
}

std::vector<Table> read_tables(Source& source, const Header& header) {
    if (header.encoding == Encoding::ascii) return read_all(source, header, AsciiReader(source, header));
    return read_all(source, header, BinaryReader(source, header));
}

}  // namespace halation::ply
