#pragma once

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

// It may have a decimal comma, or be in the braces that Grasshopper puts around a point.
[[nodiscard]] std::optional<double> number_in_cell(std::string_view cell);
[[nodiscard]] bool is_number_cell(const std::string& cell);

// Whether a number is like "1,200", which may be 1.2 or 1200.
[[nodiscard]] bool may_mark_thousands(std::string_view cell);
[[nodiscard]] std::string doubtful_comma_cause(std::string_view cell);

}  // namespace halation
