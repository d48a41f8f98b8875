// Reads the rows of a binary file, or where it can, only finds them.
#include <halation/error.h>

#include <fmt/format.h>

#include "formats/ply/columns.h"

namespace halation::ply {
namespace {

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

    uint32_t length(const Property& list, bool /*is_last*/) {
        const double count = value(*list.length_type);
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
        table.rows = element_->rows;
        if (table.rows == 0) return table;
        BinaryReader first_row = *this;
        for (Column& column : table.columns) {
            if (column.property.length_type) column.width = first_row.length(column.property, false);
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

}  // namespace

std::vector<Table> read_binary(Source& source, const Header& header) {
    BinaryReader reader(source, header);
    std::vector<Table> tables;
    tables.reserve(header.elements.size());
    for (const Element& element : header.elements) tables.push_back(reader.read(element));
    if (reader.has_more()) source.warn(surplus_warning);
    return tables;
}

}  // namespace halation::ply
