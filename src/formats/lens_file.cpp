// Prescriptions: tables with a row for each surface, from spreadsheets or in the manner of pbrt's .dat files.
#include "formats/lens_file.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/files.h"
#include "formats/source.h"
#include "formats/table_rows.h"
#include "formats/text.h"
#include "scene/prescription.h"

namespace halation {
namespace {

constexpr uint64_t lens_file_bytes = 1 << 20;

enum LensColumn : uint8_t { radius_column, gap_column, ior_column, diameter_column, lens_column_count };
constexpr std::array<std::string_view, lens_column_count> lens_columns{"radius", "gap", "ior", "diameter"};

std::string key_of_heading(const std::string& heading) {
    const std::string key = letters_of_heading(heading);
    return key.ends_with("mm") ? key.substr(0, key.size() - 2) : key;
}

bool is_half_diameter(std::string_view key) {
    return is_one_of(key, {"semidiameter", "semidia", "clearsemidia", "clearsemidiameter", "semiaperture",
                           "apertureradius"});
}

std::optional<LensColumn> column_called(std::string_view key) {
    if (is_one_of(key, {"radius", "r", "rad", "radiusofcurvature", "curvatureradius"})) return radius_column;
    if (is_one_of(key,
                  {"gap", "thickness", "thick", "t", "sep", "separation", "spacing", "distance", "axpos"}))
        return gap_column;
    if (is_one_of(key, {"index", "n", "nd", "ior", "eta", "refractiveindex", "indexofrefraction"}))
        return ior_column;
    if (is_one_of(key, {"diameter", "diam", "dia", "aperture", "aperturediameter", "clearaperture"}) ||
        is_half_diameter(key))
        return diameter_column;
    return std::nullopt;
}

// In millimetres.
double unit_of_heading(const std::string& heading) {
    std::string unit = in_lower_case(heading.substr(std::min(heading.find_first_of("(["), heading.size())));
    std::erase_if(unit, [](char c) { return uint8_t(c) < 128 && (c < 'a' || c > 'z'); });
    return is_one_of(unit, {"in", "inch", "inches"}) ? 25.4 : unit == "cm" ? 10 : unit == "m" ? 1000 : 1;
}

std::optional<double> length_in_cell(std::string_view cell) {
    for (const std::string_view unit : {"mm", " "}) {
        if (cell.ends_with(unit)) cell.remove_suffix(unit.size());
    }
    return number_in_cell(cell);
}

class LensReader {
public:
    LensReader(const std::filesystem::path& file, std::string_view text) : table_(file, text) {}

    Prescription read() {
        find_first_surface();
        Prescription lens;
        std::optional<FileError> missing_gap;  // Only the last may be.
        while (!table_.done()) {
            const TableRow row = table_.row(separator_);
            const bool is_fence = row.source.starts_with("```");  // Round a table that was pasted.
            if (!row.is_comment && !is_fence && !row.cells.empty() && row.cells != header_) {
                if (missing_gap) throw FileError(*missing_gap);
                if (lens.surfaces.size() == Prescription::most_surfaces)
                    throw table_.fault(
                        fmt::format("a lens may have {} surfaces at most", Prescription::most_surfaces));
                lens.surfaces.push_back(surface_in(row.cells));
                if (cell_in(row.cells, gap_column).empty())
                    missing_gap = table_.fault("expected a number for gap, but found nothing");
            }
            table_.pass(row);
        }
        return lens;
    }

private:
    // It is the first line that is mostly numbers, by the separator that finds the most.
    void find_first_surface() {
        std::vector<std::string_view> titles;
        while (!table_.done()) {
            const std::string_view line = table_.line();
            const auto numbers = [&](char separator) {
                return size_t(std::ranges::count_if(
                    first_row_of(line, separator).cells,
                    [](const std::string& cell) { return length_in_cell(cell).has_value(); }));
            };
            separator_ = std::ranges::max({';', '\t', ',', ' '}, {}, numbers);
            const TableRow row = first_row_of(line, separator_);
            if (!row.is_comment && numbers(separator_) >= (row.cells.size() <= 4 ? 2U : 3U)) {
                width_ = row.cells.size();
                if (std::ranges::any_of(std::views::reverse(titles),
                                        [&](auto title) { return take_header(title); }))
                    return;
                if (separator_ == '\t') separator_ = ' ';  // Tabs may only line the columns up.
                width_ = lens_column_count;
                return;
            }
            titles.push_back(line);
            table_.pass(table_.row(' '));
        }
        throw FileError(table_.file(),
                        "it lists no surfaces; each needs a line with radius, gap, ior and diameter");
    }

    bool take_header(std::string_view line) {
        const bool is_comment = first_row_of(line, ' ').is_comment;
        const char separator = is_comment && separator_ == '\t' ? ' ' : separator_;
        std::vector<std::string> cells = first_row_of(line, separator).cells;
        for (size_t i = cells.size();
             separator == ' ' && i-- > 1;) {  // A unit belongs to the heading before it.
            if (cells[i].find_first_of("([") == 0)
                cells[i - 1] += cells[i], cells.erase(cells.begin() + ptrdiff_t(i));
        }
        std::array<std::optional<size_t>, lens_column_count> found;
        for (size_t i = 0; i < cells.size(); ++i) {
            const auto column = column_called(key_of_heading(cells[i]));
            // A first "index" counts the rows, if there is another.
            if (column && (!found[*column] || *column == ior_column)) found[*column] = i;
        }
        const auto missing = std::ranges::count(found, std::optional<size_t>());
        if (is_comment ? missing > 0 || cells.size() > width_ : missing > 2) return false;  // It is prose.
        for (size_t i = 0; i < lens_column_count; ++i) {
            if (!found[i])
                throw FileError(
                    table_.file(),
                    fmt::format("the header has no column {}; a surface needs radius, gap, ior and diameter",
                                lens_columns[i]));
            columns_[i] = *found[i], units_[i] = i == ior_column ? 1 : unit_of_heading(cells[*found[i]]);
        }
        halves_diameters_ = is_half_diameter(key_of_heading(cells[columns_[diameter_column]]));
        separator_ = separator, width_ = cells.size(), header_ = std::move(cells);
        return true;
    }

    [[nodiscard]] std::string cell_in(const std::vector<std::string>& cells, LensColumn column) const {
        const std::string cell = columns_[column] < cells.size() ? cells[columns_[column]] : "";
        return cell.substr(0, cell.find(" #"));
    }

    // Each column has its own ways of saying that there is no glass, or no curve.
    [[nodiscard]] double number_in(const std::vector<std::string>& cells, LensColumn column) const {
        const std::string cell = cell_in(cells, column), word = in_lower_case(cell);
        const std::optional<double> number = length_in_cell(cell);
        if (column == radius_column &&
            (is_one_of(word, {"flat", "plane", "plano", "stop", "∞"}) || (number && std::isinf(*number))))
            return 0;
        if (column == ior_column && (is_one_of(word, {"", "air"}) || number == 0)) return 1;
        if (column == gap_column && cell.empty()) return 0;
        if (!number || !std::isfinite(*number))
            throw table_.fault(fmt::format("expected a number for {}, but found {}", lens_columns[column],
                                           cell.empty() ? "nothing" : in_quotes(cell)));
        return *number * units_[column];
    }

    [[nodiscard]] LensSurface surface_in(const std::vector<std::string>& cells) const {
        if (cells.size() > width_ && !cells[width_].starts_with('#'))
            throw table_.fault(fmt::format(
                "expected {} columns, but found {}{}", width_, cells.size(),
                header_.empty() ? "; add a header that names radius, gap, ior and diameter" : ""));
        for (size_t i = 0; i < std::min(header_.size(), cells.size()); ++i) {
            const std::string key = key_of_heading(header_[i]);
            if ((key.starts_with("conic") || key.starts_with("asph")) &&
                number_in_cell(cells[i]).value_or(0) != 0)
                throw table_.fault(
                    fmt::format("its {} is not 0, but surfaces must be spherical", in_quotes(header_[i])));
        }
        const LensSurface surface{number_in(cells, radius_column), number_in(cells, gap_column),
                                  number_in(cells, ior_column),
                                  number_in(cells, diameter_column) * (halves_diameters_ ? 2 : 1)};
        if (const auto cause = fault_of(surface)) throw table_.fault(*cause);
        return surface;
    }

    TableCursor table_;
    size_t width_ = 0;
    char separator_ = ' ';
    std::array<size_t, lens_column_count> columns_{0, 1, 2, 3};
    std::array<double, lens_column_count> units_{1, 1, 1, 1};
    std::vector<std::string> header_;
    bool halves_diameters_ = false;
};

}  // namespace

Prescription read_lens(const std::filesystem::path& file, std::span<const std::byte> bytes) try {
    Source source(bytes, file, {});
    Prescription lens = LensReader(file, source.plain_text()).read();
    (void)paraxial(lens);
    return lens;
} catch (const std::invalid_argument& error) {
    throw FileError(file, error.what());
}

Prescription load_lens(const std::filesystem::path& file) {
    return read_lens(file, read_file(file, lens_file_bytes));
}

}  // namespace halation
