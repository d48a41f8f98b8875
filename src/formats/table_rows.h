#pragma once

#include <halation/error.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Rows and cells, as spreadsheets and instruments write them.
namespace halation {

// One line of a table, or several if a quoted cell holds line breaks.
struct TableRow {
    std::vector<std::string> cells;  // Without empty ones at the end.
    bool is_comment = false;
    std::string_view source;  // With its line break.
};

// A space as the separator stands for any run of blanks.
[[nodiscard]] TableRow first_row_of(std::string_view text, char separator);

// Goes through a table's rows, and knows their lines.
class TableCursor {
public:
    TableCursor(const std::filesystem::path& file, std::string_view text) : file_(file), rest_(text) {}

    [[nodiscard]] const std::filesystem::path& file() const { return file_; }
    [[nodiscard]] bool done() const { return rest_.empty(); }
    [[nodiscard]] std::string_view line() const { return rest_.substr(0, rest_.find_first_of("\r\n")); }
    [[nodiscard]] TableRow row(char separator) const { return first_row_of(rest_, separator); }
    void pass(const TableRow& row);
    [[nodiscard]] FileError fault(std::string_view cause) const;

private:
    const std::filesystem::path& file_;
    std::string_view rest_;
    size_t line_number_ = 1;
};

// Its letters in lower case, without any unit in brackets: "Semi-Diameter (mm)" becomes "semidiameter".
[[nodiscard]] std::string letters_of_heading(const std::string& heading);

// It may have a decimal comma, or be in the braces that Grasshopper puts around a point.
[[nodiscard]] std::optional<double> number_in_cell(std::string_view cell);
[[nodiscard]] bool is_number_cell(const std::string& cell);

// Whether a number is like "1,200", which may be 1.2 or 1200.
[[nodiscard]] bool may_mark_thousands(std::string_view cell);
[[nodiscard]] std::string doubtful_comma_cause(std::string_view cell);

}  // namespace halation
