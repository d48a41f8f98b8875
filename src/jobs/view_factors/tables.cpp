// View factors and sensors' light as CSV and NPY.
#include <halation/error.h>
#include <halation/view_factors.h>

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/files.h"
#include "core/parallel.h"
#include "core/pending_file.h"
#include "formats/text.h"
#include "image/npy.h"
#include "jobs/view_factors/checks.h"

namespace halation::factors {
namespace {

bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
bool is_word_letter(char c) { return (c >= 'a' && c <= 'z') || !is_ascii(c); }

// As "007", "1e3", "3/4", "$5", "12:30 pm" and "March1" are, but not "2nd floor" or "E1". It is in lower
// case.
bool reads_as_number_or_date(std::string_view name) {
    static constexpr std::array<std::string_view, 12> months{"january",   "february", "march",    "april",
                                                             "may",       "june",     "july",     "august",
                                                             "september", "october",  "november", "december"};
    static constexpr std::array<std::string_view, 3> currencies{"€", "£", "¥"};
    static constexpr std::array<std::string_view, 5> marks{"e", "t", "z", "am", "pm"};
    if (name.find_first_of("0123456789") == std::string_view::npos) return false;
    for (const auto* at = name.begin(); (at = std::find_if(at, name.end(), is_word_letter)) != name.end();) {
        const bool leads = at == name.begin();
        const std::string_view word(at, std::find_if_not(at, name.end(), is_word_letter));
        at = word.end();
        const auto is_month = [&](std::string_view month) {
            return word.size() >= 3 && month.starts_with(word);
        };
        if (std::ranges::none_of(months, is_month) && std::ranges::count(currencies, word) == 0 &&
            (leads || std::ranges::count(marks, word) == 0))
            return false;
    }
    return name.find_first_of("#_") == std::string_view::npos;
}

bool spreadsheet_would_change(const std::string& name) {
    const size_t first = name.find_first_not_of(" \t\r\n");
    if (first == std::string::npos) return false;
    const std::string word = in_lower_case(name.substr(first, name.find_last_not_of(" \t\r\n") + 1 - first));
    return std::string_view("=+-@#'").find(word.front()) != std::string_view::npos || word == "true" ||
           word == "false" || reads_as_number_or_date(word);
}

// `printable` escapes these too, but they are ordinary in names: a line break, no-break and ideographic
// spaces, a soft hyphen, and the joiners of Persian, Indic scripts and emoji.
constexpr std::array<std::string_view, 7> unescaped{"\n",     "\u00A0", "\u202F", "\u3000",
                                                    "\u00AD", "\u200C", "\u200D"};

// An apostrophe keeps a name as text, and quotes keep it in one cell (RFC 4180).
std::string csv_cell(const std::string& name) {
    std::string cell = spreadsheet_would_change(name) ? "'" : "", run;
    for (std::string_view rest = name; !rest.empty();) {
        const auto* kept = std::ranges::find_if(unescaped, [&](auto text) { return rest.starts_with(text); });
        if (kept == unescaped.end()) {
            run.append(rest.front() == '"' ? 2 : 1, rest.front());
            rest.remove_prefix(1);
        } else {
            cell.append(printable(std::exchange(run, {}))).append(*kept);
            rest.remove_prefix(kept->size());
        }
    }
    cell += printable(run);
    const bool plain =
        cell.find_first_of(",;\"\n") == std::string::npos && !cell.starts_with(' ') && !cell.ends_with(' ');
    return plain ? cell : '"' + cell + '"';
}

// A float's nine digits at most, which are more than any of these results is good to.
void append_result(double value, std::string& line) {
    if (value == 0) {
        line += ",0";
    } else {
        fmt::format_to(std::back_inserter(line), FMT_COMPILE(",{}"), float(value));
    }
}

void append_text(std::string_view text, PendingFile& file) { file.append(std::as_bytes(std::span(text))); }

// `fill` appends the rest of a row to its name.
void write_csv(const std::filesystem::path& path, const std::string& header,
               std::span<const std::string> names,
               const std::function<void(size_t row, std::string& line)>& fill) {
    const auto all_ascii = [](const std::string& text) { return std::ranges::all_of(text, is_ascii); };
    PendingFile file(path);
    // Excel takes a file for UTF-8 only by this mark, which other readers are spared where it makes no
    // difference.
    if (!all_ascii(header) || !std::ranges::all_of(names, all_ascii)) append_text("\xEF\xBB\xBF", file);
    append_text(header + '\n', file);
    constexpr size_t rows_in_part = 16, rows_at_once = 64 * rows_in_part;
    for (size_t first = 0; first < names.size(); first += rows_at_once) {
        std::vector<std::string> parts(rows_at_once / rows_in_part);
        parallel_ranges(std::min(rows_at_once, names.size() - first), rows_in_part,
                        [&](size_t begin, size_t end) {
                            std::string text;
                            for (size_t row = first + begin; row < first + end; ++row) {
                                text += csv_cell(names[row]);
                                fill(row, text);
                                text += '\n';
                            }
                            parts[begin / rows_in_part] = std::move(text);
                        });
        for (const std::string& part : parts) append_text(part, file);
    }
    file.keep_as(path);
}

void write_npy(const std::filesystem::path& path, std::span<const double> values, size_t columns) {
    const NpyArray array(values, columns);
    PendingFile file(path);
    append_text(array.header, file);
    file.append(std::as_bytes(array.values));
    file.keep_as(path);
}

}  // namespace

void check_table_format(const std::filesystem::path& file) {
    if (extension_of(file) != ".csv" && extension_of(file) != ".npy")
        throw std::invalid_argument(
            fmt::format("the output must be a .csv or .npy file, not '{}'", printable(file.string())));
}

}  // namespace halation::factors

namespace halation {

void save(const ViewFactors& matrix, const std::filesystem::path& file) {
    factors::check_table_format(file);
    const size_t columns = matrix.names.size() + 1;
    if (matrix.factors.size() != matrix.rows() * columns || matrix.rows() >= columns)
        throw std::invalid_argument("the factors do not go with the names");
    if (extension_of(file) == ".npy") {
        factors::write_npy(file, matrix.factors, columns);
        return;
    }
    std::string header = "from";
    for (const std::string& name : matrix.names) header += ',' + factors::csv_cell(name);
    factors::write_csv(file, header + ",sky", std::span(matrix.names).first(matrix.rows()),
                       [&](size_t row, std::string& line) {
                           for (size_t i = 0; i < columns; ++i)
                               factors::append_result(matrix.at(row, i), line);
                       });
}

void save(const SensorLight& light, std::span<const Sensor> sensors, const std::filesystem::path& file) {
    factors::check_table_format(file);
    if (light.lux.size() != light.rgb.size() || light.lux.size() > sensors.size())
        throw std::invalid_argument("the irradiance does not go with the sensors");
    std::vector<double> values;
    std::vector<std::string> names;
    for (size_t i = 0; i < light.lux.size(); ++i) {
        values.insert(values.end(), {light.lux[i], light.rgb[i].r, light.rgb[i].g, light.rgb[i].b});
        names.push_back(sensors[i].name.empty() ? fmt::format("sensor {}", i + 1) : sensors[i].name);
    }
    if (extension_of(file) == ".npy") {
        factors::write_npy(file, values, 4);
        return;
    }
    factors::write_csv(file, "name,x,y,z,nx,ny,nz,lux,red,green,blue", names,
                       [&](size_t row, std::string& line) {
                           for (const Vec3d& v : {sensors[row].position, sensors[row].normal})
                               line += fmt::format(",{},{},{}", v.x, v.y, v.z);
                           for (size_t i = 0; i < 4; ++i) factors::append_result(values[4 * row + i], line);
                       });
}

}  // namespace halation
