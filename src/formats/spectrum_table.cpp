// Spectra, as spreadsheets and spectrometers save them.
#include "formats/spectrum_table.h"

#include <halation/error.h>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "core/files.h"
#include "formats/source.h"
#include "formats/table_rows.h"
#include "formats/text.h"

namespace halation {
namespace {

constexpr uint64_t spectrum_file_bytes = 16 << 20;
constexpr size_t most_title_lines = 1000, most_lines_surveyed = 100;

bool mentions(const std::string& heading, std::initializer_list<std::string_view> parts) {
    const std::string text = in_lower_case(heading);
    return std::ranges::any_of(parts,
                               [&](std::string_view part) { return text.find(part) != std::string::npos; });
}

// Less what may follow it: a unit or a percent sign.
std::string bare_number(std::string_view cell) {
    for (const std::string_view unit : {"%", "nm", " ", "\u00A0"}) {
        if (cell.ends_with(unit)) cell.remove_suffix(unit.size());
    }
    return std::string(cell);
}

bool is_measurement(const std::string& cell) { return is_number_cell(bare_number(cell)); }

// Such a cell stands where a number should be.
bool is_gap(const std::string& cell) {
    const std::string text = in_lower_case(cell);
    return text.empty() || text == "na" || text == "n/a" || text.starts_with('#');
}

bool names_wavelengths(const std::string& heading) {
    return mentions(heading, {"wave", "welle", "onde", "lambda", "λ"});
}

// "W/m2/nm" is the unit of the values.
bool heads_wavelengths(const std::string& heading) {
    return names_wavelengths(heading) ||
           (mentions(heading, {"nm", "µm", "μm", "micro"}) && !mentions(heading, {"/", "-1", "per"}));
}

// "Grey 18%" is a name, and not a unit.
bool says_percent(const std::string& heading) {
    const size_t sign = heading.rfind('%');
    const size_t before = sign == std::string::npos ? sign : heading.substr(0, sign).find_last_not_of(' ');
    const bool ends_a_number = before != std::string::npos && std::isdigit(uint8_t(heading[before]));
    return (sign != std::string::npos && !ends_a_number) || mentions(heading, {"percent"});
}

struct Title {
    std::string_view text;
    size_t line_number;
};

class SpectrumReader {
public:
    SpectrumReader(const std::filesystem::path& file, std::string_view text) : file_(file), rest_(text) {}

    Spectrum read(SpectrumKind kind, std::string_view column) {
        find_first_sample();
        choose_columns(column);
        std::optional<FileError> stray_text;  // Only a footer may have no sample.
        do {
            const TableRow row = first_row_of(line_, separator_);
            if (row.is_comment || row.cells.empty() || row.cells == header_) continue;
            if (std::ranges::none_of(row.cells, is_measurement)) {
                if (!stray_text)
                    stray_text = fault(fmt::format("expected numbers, but found {}", in_quotes(line_)));
                continue;
            }
            if (stray_text) throw FileError(*stray_text);
            add_sample(row.cells);
        } while (next_line());
        if (doubtful_comma_ && (has_point_ || !comma_is_decimal_)) throw FileError(*doubtful_comma_);
        if (doubtful_point_ && has_hundreds_ && !point_is_decimal_) throw FileError(*doubtful_point_);
        if (has_point_ && comma_is_decimal_)
            fail("some numbers have a point and others a comma; use decimal points, and no other marks");
        if (samples_.size() < 2) fail("a spectrum needs at least two wavelengths, each on a line of its own");

        Spectrum spectrum = in_nanometres();
        check_values(spectrum);
        if (kind == SpectrumKind::reflectance) check_reflectance(spectrum);
        for (double& value : spectrum.values) value /= is_percent_ ? 100 : 1;
        if (kind == SpectrumKind::emission && !(xyz_of(spectrum, kind).y > 0))
            fail("it has no visible light");
        return spectrum;
    }

private:
    [[noreturn]] void fail(std::string_view cause) const { throw FileError(file_, cause); }
    [[nodiscard]] FileError fault(std::string_view cause) const { return fault_at(line_number_, cause); }
    [[nodiscard]] FileError fault_at(size_t line_number, std::string_view cause) const {
        return {file_, fmt::format("line {}", line_number), cause};
    }
    [[noreturn]] void fail_sample(const Title& line) const {
        throw fault_at(line.line_number,
                       fmt::format("expected a wavelength and a value, but found {}", in_quotes(line.text)));
    }

    bool next_line() {
        if (rest_.empty()) return false;
        line_ = rest_.substr(0, rest_.find_first_of("\r\n"));
        rest_.remove_prefix(line_.size());
        rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<size_t>(1, rest_.size()));
        ++line_number_;
        return true;
    }

    // It is the first line that is mostly numbers, by the separator that finds the most and leaves the least.
    void find_first_sample() {
        std::vector<Title> titles;
        while (titles.size() < most_title_lines && next_line()) {
            const auto numbers = [&](char separator) {
                const TableRow row = first_row_of(line_, separator);
                return std::pair(std::ranges::count_if(row.cells, is_measurement), -std::ssize(row.cells));
            };
            separator_ = std::ranges::max({';', '\t', ',', ' ', '|'}, {}, numbers);
            const TableRow row = first_row_of(line_, separator_);
            const auto count = row.is_comment ? 0 : std::ranges::count_if(row.cells, is_measurement);
            const bool is_prose = separator_ == ' ' && count < std::ssize(row.cells);
            const bool leads = count > 0 && is_measurement(row.cells.front());
            if (count >= 2 && (leads || (!is_prose && !heads_wavelengths(row.cells.front())))) {
                refuse_spoilt_samples(titles, row.cells.size());
                find_header(titles, row.cells.size());
                return;
            }
            if (leads && !is_prose && row.cells.size() > 1) fail_sample({line_, line_number_});
            if (!row.cells.empty()) titles.push_back({line_, line_number_});
        }
        fail("it holds no spectrum; each line needs a wavelength and a value");
    }

    // Between spaces, a unit in brackets belongs to the heading before it.
    [[nodiscard]] std::vector<std::string> headings_in(const Title& title) const {
        std::vector<std::string> cells;
        for (const std::string& cell : first_row_of(title.text, separator_).cells) {
            const bool is_unit = separator_ == ' ' && !cells.empty() && cell.find_first_of("([") == 0;
            if (is_unit && cells.back().find_first_of("([") == std::string::npos) {
                cells.back() += ' ' + cell;
            } else {
                cells.push_back(cell);
            }
        }
        return cells;
    }

    // A line with too few numbers must not pass for a title if it follows the header, or starts with a gap.
    void refuse_spoilt_samples(std::span<const Title> titles, size_t width) const {
        const Title* spoilt = nullptr;
        for (size_t i = titles.size(); i-- > 0;) {
            const TableRow row = first_row_of(titles[i].text, separator_);
            const std::vector<std::string> cells = headings_in(titles[i]);
            const bool has_number = std::ranges::any_of(cells, is_measurement);
            const bool is_header = std::ranges::any_of(cells, heads_wavelengths);
            if (spoilt != nullptr && is_header && !has_number && cells.size() == width) fail_sample(*spoilt);
            if (row.is_comment) continue;
            if (!has_number || (is_header && !is_measurement(cells.front())) || cells.size() > width) return;
            if (is_gap(cells.front())) fail_sample(titles[i]);
            spoilt = &titles[i];
        }
    }

    // The nearest line above with a heading for each column. A line of units may come between.
    void find_header(std::span<const Title> titles, size_t width) {
        for (size_t i = titles.size(); i-- > 0 && units_.empty();) {
            std::vector<std::string> cells = headings_in(titles[i]);
            const bool is_sure = !cells.empty() && heads_wavelengths(cells.front());
            // The first sample may lack its last cells.
            const bool fits = cells.size() == width || (cells.size() > width && is_sure && separator_ != ' ');
            if (!fits || (!header_.empty() && !is_sure)) continue;
            units_ = std::exchange(header_, std::move(cells));
            if (std::ranges::any_of(header_, names_wavelengths)) break;
        }
        header_.resize(std::max(width, header_.size())), units_.resize(header_.size());
    }

    // By more lines than the first, so that a gap in that is reported, and does not hide its column.
    [[nodiscard]] std::vector<size_t> numeric_columns() const {
        std::set<size_t> columns;
        SpectrumReader ahead = *this;
        do {
            const TableRow row = first_row_of(ahead.line_, separator_);
            for (size_t i = 0; i < std::min(row.cells.size(), header_.size()) && !row.is_comment; ++i) {
                if (is_measurement(row.cells[i])) columns.insert(i);
            }
        } while (ahead.line_number_ < line_number_ + most_lines_surveyed && ahead.next_line());
        return {columns.begin(), columns.end()};
    }

    [[nodiscard]] std::string heading_of(size_t column) const {
        return header_[column] + ' ' + units_[column];
    }

    // What comes before the wavelengths may be the rows' numbers, so it counts only if nothing follows them.
    void choose_columns(std::string_view wanted) {
        std::vector<size_t> numeric = numeric_columns();
        auto wavelengths =
            std::ranges::find_if(numeric, [&](size_t i) { return heads_wavelengths(header_[i]); });
        if (wavelengths == numeric.end()) wavelengths = numeric.begin();
        wavelength_column_ = *wavelengths;
        if (mentions(heading_of(wavelength_column_), {"wavenumber", "cm-1", "cm^-1", "1/cm", "hz", "(ev)"}))
            fail(fmt::format("it needs wavelengths, not {}", in_quotes(header_[wavelength_column_])));
        numeric.erase(wavelengths + 1 == numeric.end() ? wavelengths : numeric.begin(), wavelengths + 1);

        std::vector<std::string> names;
        std::vector<size_t> matches;
        for (const size_t i : numeric) {
            const std::string number = std::to_string(i + 1);
            names.push_back(header_[i].empty() ? number : in_quotes(header_[i]));
            if (wanted.empty() || wanted == number || equal_ignoring_case(wanted, header_[i]) ||
                equal_ignoring_case(wanted, units_[i]))
                matches.push_back(i);
        }
        if (matches.size() != 1) {
            if (names.size() > 12) names.resize(12), names.emplace_back("...");
            fail(fmt::format("{}; column must be one of {}",
                             matches.empty() ? "it has no column " + in_quotes(wanted)
                                             : "it has several columns of values",
                             fmt::join(names, ", ")));
        }
        value_column_ = matches.front();
        if (mentions(heading_of(value_column_), {"absorbance", "optical density", "extinction"}))
            fail(fmt::format("it needs what is reflected, let through or emitted, not {}",
                             in_quotes(header_[value_column_])));
        is_percent_ = says_percent(heading_of(value_column_));
    }

    double number_in(const std::vector<std::string>& cells, size_t column, std::string_view meaning) {
        const std::string cell = column < cells.size() ? bare_number(cells[column]) : "";
        const std::optional<double> number = number_in_cell(cell);
        if (!number || !(std::abs(*number) < 1e100))
            throw fault(fmt::format(
                "expected a {}, but found {}{}", meaning, cell.empty() ? "nothing" : in_quotes(cell),
                mentions(cell, {","}) ? "; use a decimal point, and no other marks" : ""));
        has_point_ = has_point_ || cell.find('.') != std::string::npos;
        if (!may_mark_thousands(cell)) {
            comma_is_decimal_ = comma_is_decimal_ || cell.find(',') != std::string::npos;
        } else if (!doubtful_comma_) {
            doubtful_comma_ = fault(doubtful_comma_cause(cell));
        }
        return *number;
    }

    // Among whole numbers like 250, a German 1.310 is a thousand and more.
    void note_point(std::string cell, double value) {
        const size_t point = cell.find('.');
        has_hundreds_ = has_hundreds_ || (point == std::string::npos && value >= 100);
        if (point == std::string::npos) return;
        const std::string typed = cell;
        cell[point] = ',';
        point_is_decimal_ = point_is_decimal_ || separator_ == ',' || !may_mark_thousands(cell);
        if (!doubtful_point_)
            doubtful_point_ =
                fault(fmt::format("the point in {} may mark decimals or thousands; use no mark for thousands",
                                  in_quotes(typed)));
    }

    void add_sample(const std::vector<std::string>& cells) {
        if (cells.size() > header_.size() && is_measurement(cells[header_.size()]))
            throw fault(fmt::format("expected {} columns, but found {}", header_.size(), cells.size()));
        const double wavelength = number_in(cells, wavelength_column_, "wavelength");
        double value = number_in(cells, value_column_, "value");
        note_point(bare_number(cells[value_column_]), value);
        if (wavelength < 1e-12)
            throw fault(fmt::format("a wavelength must be above 0, not {:g}", wavelength));
        if (cells[value_column_].ends_with('%')) value /= is_percent_ ? 1 : 100, has_percent_signs_ = true;
        if (samples_.try_emplace(wavelength, value).first->second != value)
            throw fault(fmt::format("the wavelength {:g} comes twice, with different values", wavelength));
    }

    // Unless the heading says, the shortest wavelength does: no two units put it near the visible.
    [[nodiscard]] Spectrum in_nanometres() const {
        const std::string heading = heading_of(wavelength_column_);
        const double shortest = samples_.begin()->first;
        const double unit = mentions(heading, {"nm", "nano"})                  ? 1
                            : mentions(heading, {"Å", "å", "(\xC5)", "ngstr"}) ? 0.1
                            : shortest < 1e-5                                  ? 1e9
                            : shortest < 10                                    ? 1e3
                                                                               : 1;
        Spectrum spectrum;
        for (const auto& [wavelength, value] : samples_) {
            if (!spectrum.values.empty() && wavelength * unit == spectrum.nanometres.back()) continue;
            spectrum.nanometres.push_back(wavelength * unit), spectrum.values.push_back(value);
        }
        if (spectrum.values.size() < 2 || spectrum.nanometres.front() >= 780 ||
            spectrum.nanometres.back() <= 380)
            fail_range(spectrum, "miss the visible, 380 to 780");
        return spectrum;
    }

    [[noreturn]] void fail_range(const Spectrum& spectrum, std::string_view cause) const {
        fail(fmt::format("its wavelengths, from {:g} to {:g} nm, {}", spectrum.nanometres.front(),
                         spectrum.nanometres.back(), cause));
    }

    // An instrument's noise dips a little below 0, and is kept so that it cancels.
    void check_values(const Spectrum& spectrum) const {
        const double highest = std::ranges::max(spectrum.values);
        for (size_t i = 0; i < spectrum.values.size(); ++i) {
            const double at = spectrum.nanometres[i], value = spectrum.values[i];
            if (at >= 380 && at <= 780 && value < -0.25 * std::max(highest, 0.0))
                fail(fmt::format("its value at {:g} nm is {:g}, but cannot be negative", at, value));
        }
    }

    // Fluorescence can lift a reflectance past 1, but not past 2. Many values above that are percentages.
    void check_reflectance(const Spectrum& spectrum) {
        if (spectrum.nanometres.front() > 450.001 || spectrum.nanometres.back() < 649.999)
            fail_range(spectrum, "are too few for a reflectance, which must span 450 to 650");
        const double highest = std::ranges::max(spectrum.values);
        if (highest > 2 && !is_percent_ && !has_percent_signs_) {
            const auto above = std::ranges::count_if(spectrum.values, [](double value) { return value > 2; });
            if (4 * above < std::ssize(spectrum.values) && (above == 1 || highest < 10))
                fail(
                    fmt::format("a few of its values reach {:g}, and may be noise or percentages; remove "
                                "them, or put % in the heading",
                                highest));
            is_percent_ = true;
        }
        if (highest > (is_percent_ ? 200 : 2))
            fail(fmt::format("its values reach {:g}, but a reflectance runs from 0 to 1, or to 100%",
                             highest));
    }

    const std::filesystem::path& file_;
    std::string_view rest_, line_;
    size_t line_number_ = 0;
    char separator_ = ',';
    std::vector<std::string> header_, units_;  // Each has a cell for every column.
    size_t wavelength_column_ = 0, value_column_ = 1;
    std::map<double, double> samples_;
    bool is_percent_ = false, has_percent_signs_ = false;
    bool has_point_ = false, comma_is_decimal_ = false;
    bool point_is_decimal_ = false, has_hundreds_ = false;  // Among the values.
    std::optional<FileError> doubtful_comma_, doubtful_point_;
};

}  // namespace

Spectrum read_spectrum(const std::filesystem::path& file, std::span<const std::byte> bytes, SpectrumKind kind,
                       std::string_view column) {
    Source source(bytes, file, {});
    return SpectrumReader(file, source.plain_text()).read(kind, column);
}

Spectrum load_spectrum(const std::filesystem::path& file, SpectrumKind kind, std::string_view column) {
    return read_spectrum(file, read_file(file, spectrum_file_bytes), kind, column);
}

}  // namespace halation
