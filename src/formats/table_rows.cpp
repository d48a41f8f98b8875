#include "formats/table_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "formats/text.h"

namespace halation {
namespace {

std::string_view stripped(std::string_view text, std::string_view unwanted) {
    text.remove_prefix(std::min(text.find_first_not_of(unwanted), text.size()));
    return text.substr(0, text.find_last_not_of(unwanted) + 1);
}

}  // namespace

TableRow first_row_of(std::string_view text, char separator) {
    constexpr size_t most_columns = 1024;
    TableRow row{{""}};
    const size_t start = std::min(text.find_first_not_of(" \t"), text.size());
    const auto starts_with = [&](std::string_view mark) { return text.substr(start).starts_with(mark); };
    constexpr std::array spreadsheet_errors{"#DIV/0!", "#N/A", "#NAME?", "#NUM!", "#REF!", "#VALUE!"};
    row.is_comment = starts_with("#") && std::ranges::none_of(spreadsheet_errors, starts_with);
    bool quoted = false, was_quoted = false;
    size_t at = row.is_comment ? start + 1 : 0;
    for (; at < text.size() && (quoted || (text[at] != '\n' && text[at] != '\r')); ++at) {
        const char c = text[at];
        std::string& cell = row.cells.back();
        const bool is_blank = c == ' ' || c == '\t';
        if (c == '"' && !row.is_comment && (cell.empty() || was_quoted)) {
            if (was_quoted && !quoted) cell += c;
            quoted = !quoted, was_quoted = true;
        } else if (!quoted && (separator == ' ' ? is_blank && !cell.empty() : c == separator)) {
            if (row.cells.size() < most_columns) row.cells.emplace_back();
            was_quoted = false;
        } else if (!is_blank || !cell.empty()) {
            cell += c;
        }
    }
    for (std::string& cell : row.cells) cell.resize(cell.find_last_not_of(" \t") + 1);
    const auto is_remark = [&](const std::string& cell) { return separator == ' ' && cell.starts_with('#'); };
    row.cells.erase(std::ranges::find_if(row.cells, is_remark), row.cells.end());
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    row.source = text.substr(0, at + (text.substr(at).starts_with("\r\n") ? 2 : 1));
    return row;
}

void TableCursor::pass(const TableRow& row) {
    line_number_ += std::max<size_t>(1, std::ranges::count(row.source, '\n'));
    rest_.remove_prefix(row.source.size());
}

FileError TableCursor::fault(std::string_view cause) const {
    return {file_, fmt::format("line {}", line_number_), cause};
}

std::string letters_of_heading(const std::string& heading) {
    std::string letters = in_lower_case(heading.substr(0, heading.find_first_of("([")));
    std::erase_if(letters, [](char c) { return c < 'a' || c > 'z'; });
    return letters;
}

std::optional<double> number_in_cell(std::string_view cell) {
    std::string word(stripped(cell, "{} "));
    if (word.starts_with("−")) word.replace(0, std::string_view("−").size(), "-");
    std::ranges::replace(word, ',', '.');
    return parse_number(word);
}

bool is_number_cell(const std::string& cell) { return number_in_cell(cell).has_value(); }

bool may_mark_thousands(std::string_view cell) {
    const size_t comma = cell.find(',');
    const std::string_view whole = stripped(cell.substr(0, comma), "+-");
    return comma != std::string_view::npos && cell.size() == comma + 4 && whole != "0" && whole.size() <= 3;
}

std::string doubtful_comma_cause(std::string_view cell) {
    return "the comma in " + in_quotes(cell) +
           " may mark decimals or thousands; use a decimal point, and no other marks";
}

}  // namespace halation
