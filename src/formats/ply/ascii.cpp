// The text is cut into chunks and read twice, in parallel. The first pass only counts rows, so that in the
// second each chunk knows which elements it holds.
#include <halation/error.h>

#include <fmt/format.h>

#include "core/parallel.h"
#include "formats/ply/columns.h"
#include "formats/text.h"

namespace halation::ply {
namespace {

constexpr size_t chunk_bytes = 256 << 10;

struct Chunk {
    std::string_view text;
    size_t lines = 0;
    size_t rows = 0;  // The lines that are not blank.

    size_t lines_before = 0;
    size_t first_element = 0;
    size_t rows_before = 0;     // Of that element.
    std::vector<Table> pieces;  // Of that element and those that follow.
};

class RowReader {
public:
    TextCursor text;

    RowReader(const Source& source, const Chunk& chunk)
        : text(source.file(), chunk.text, chunk.lines_before) {
        text.keep_lines_apart();
    }

    double value(Type /*type*/) { return text.number(); }

    uint32_t length(const Property& /*list*/, bool is_last) {
        // Some programs omit an empty list at the end of a row.
        if (is_last && !text.has_word() && !text.line_is_unfinished()) return 0;
        const TextCursor before = text;
        const double count = text.number();
        if (!is_length(count)) before.fail_expecting("the length of a list");
        return uint32_t(count);
    }
};

void count_rows(const Source& source, Chunk& chunk) {
    RowReader reader(source, chunk);
    size_t rows = 0;
    while (reader.text.next_line()) ++rows;
    chunk.rows = rows;
    chunk.lines = reader.text.line_number();
}

// Returns whether there are rows beyond those that the header counts.
bool place_chunks(const Header& header, std::span<Chunk> chunks) {
    size_t lines = header.line_count;
    size_t element = 0;
    size_t rows = 0;
    for (Chunk& chunk : chunks) {
        chunk.lines_before = lines;
        chunk.first_element = element;
        chunk.rows_before = rows;
        lines += chunk.lines;
        rows += chunk.rows;
        while (element < header.elements.size() && rows >= header.elements[element].rows)
            rows -= header.elements[element++].rows;
    }
    return element == header.elements.size() && rows > 0;
}

void parse_chunk(const Source& source, const Header& header, Chunk& chunk) {
    RowReader reader(source, chunk);
    size_t rows_left = chunk.rows;
    for (size_t i = chunk.first_element; i < header.elements.size() && rows_left > 0; ++i) {
        const Element& element = header.elements[i];
        const size_t rows =
            std::min(rows_left, element.rows - (i == chunk.first_element ? chunk.rows_before : 0));
        Table piece = empty_table(element);
        // Enough for triangles. A value takes two bytes at least, whatever the header says.
        const size_t room = std::min(rows, chunk.text.size() / 2 / piece.columns.size());
        for (Column& column : piece.columns) {
            column.parsed.back().reserve(column.property.length_type ? 3 * room : room);
            if (column.property.length_type) column.lengths.reserve(room);
        }
        while (piece.rows < rows) {
            reader.text.next_line();
            parse_row(reader, piece);
            if (reader.text.has_word())
                reader.text.fail(
                    fmt::format("has more values than the header gives a {}", in_quotes(element.name)));
        }
        rows_left -= rows;
        chunk.pieces.push_back(std::move(piece));
    }
}

void append(Column& column, size_t rows_before, Column more) {
    column.size += more.size;
    column.parsed.push_back(std::move(more.parsed.back()));
    if (more.lengths.empty()) return;
    if (rows_before == 0) column.width = more.lengths.front();
    const auto is_usual = [&](uint32_t length) { return length == column.width; };
    if (column.lengths.empty() && std::ranges::all_of(more.lengths, is_usual)) return;
    column.lengths.resize(rows_before, uint32_t(column.width));
    column.lengths.insert(column.lengths.end(), more.lengths.begin(), more.lengths.end());
}

void append(Table& table, Table piece) {
    for (size_t i = 0; i < table.columns.size(); ++i)
        append(table.columns[i], table.rows, std::move(piece.columns[i]));
    table.rows += piece.rows;
}

}  // namespace

std::vector<Table> read_ascii(Source& source, const Header& header) {
    source.text();  // This mends decimal commas where they stand, so the header's views stay good.
    std::vector<Chunk> chunks;
    for (std::string_view rest = without_padding(header.body); !rest.empty();)
        chunks.push_back({.text = take_lines(rest, chunk_bytes)});
    parallel_for(chunks.size(), [&](size_t i) { count_rows(source, chunks[i]); });
    if (place_chunks(header, chunks)) source.warn(surplus_warning);
    parallel_for(chunks.size(), [&](size_t i) { parse_chunk(source, header, chunks[i]); });

    std::vector<Table> tables;
    tables.reserve(header.elements.size());
    for (const Element& element : header.elements) tables.push_back(empty_table(element));
    size_t lines = header.line_count;
    for (Chunk& chunk : chunks) {
        lines += chunk.lines;
        for (size_t i = 0; i < chunk.pieces.size(); ++i)
            append(tables[chunk.first_element + i], std::move(chunk.pieces[i]));
    }
    for (size_t i = 0; i < tables.size(); ++i) {
        if (tables[i].rows < header.elements[i].rows)
            throw FileError(source.file(), fmt::format("line {}", lines),
                            cut_short(header.elements[i], tables[i].rows));
    }
    return tables;
}

}  // namespace halation::ply
