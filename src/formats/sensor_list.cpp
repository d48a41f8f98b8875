// Lists of sensors, as spreadsheets and Radiance's tools write them.
#include "formats/sensor_list.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/files.h"
#include "formats/source.h"
#include "formats/table_rows.h"
#include "formats/text.h"

namespace halation {
namespace {

constexpr uint64_t sensor_file_bytes = 1ULL << 30;
constexpr std::array<std::string_view, 6> sensor_columns{"x", "y", "z", "nx", "ny", "nz"};

// Which of sensor_columns a heading such as "X (m)", "dir_y" or "Normal Z" stands for; 6 for the name.
std::optional<size_t> meaning_of_heading(const std::string& heading) {
    std::string key = letters_of_heading(heading);
    if (is_one_of(key, {"name", "id", "label", "sensor", "point", "sensorname", "sensorid"})) return 6;
    const size_t at = key.find_first_of("xyz");
    if (at == std::string::npos) return std::nullopt;
    const size_t axis = key[at] - 'x';
    key.erase(at, 1);
    if (is_one_of(key, {"", "m", "mm", "p", "pos", "position", "point", "coord", "org", "origin"}))
        return axis;
    if (is_one_of(key, {"n", "norm", "normal", "d", "dir", "direction", "v", "vec", "vector"}))
        return 3 + axis;
    return std::nullopt;
}

class SensorReader {
public:
    SensorReader(const std::filesystem::path& file, std::string_view text) : table_(file, text) {}

    std::vector<Sensor> read() {
        find_first_sensor();
        std::vector<Sensor> sensors;
        while (!table_.done()) {
            TableRow row = table_.row(separator_);
            if (row.is_comment && columns_[6] == 0 && row.cells.size() == width_ &&
                is_number_cell(row.cells[0]))
                row.is_comment = false, row.cells[0] = fmt::format("#{}", row.cells[0]);  // The sensor "#1".
            if (!row.is_comment && !row.cells.empty() && row.cells != header_)
                sensors.push_back(sensor_in(row.cells));
            table_.pass(row);
        }
        if (!comma_is_decimal_ && doubtful_comma_) throw FileError(*doubtful_comma_);
        return sensors;
    }

private:
    // It is the first line with three numbers, by the separator that finds the most.
    void find_first_sensor() {
        std::vector<std::string_view> titles;  // The nearest first.
        while (!table_.done()) {
            const std::string_view line = table_.line();
            const auto numbers = [&](char separator) {
                return std::ranges::count_if(table_.row(separator).cells, is_number_cell);
            };
            const char separator = std::ranges::max({';', '\t', ',', ' '}, {}, numbers);
            const TableRow row = table_.row(separator);
            const bool has_numbers = std::ranges::count_if(row.cells, is_number_cell) >= 3;
            if (has_numbers && !row.is_comment) {
                separator_ = separator;
                if (std::ranges::none_of(titles, [&](auto title) { return take_header(title); }))
                    choose_columns(row.cells);
                return;
            }
            titles.insert(titles.begin(), line);
            if (titles.size() > 16) titles.pop_back();
            table_.pass(row);
        }
        throw FileError(table_.file(), "it lists no sensors; each needs a line with x, y, z, nx, ny and nz");
    }

    bool take_header(std::string_view line) {
        TableRow row = first_row_of(line, separator_);
        if (separator_ == ' ')
            std::erase_if(row.cells, [](const std::string& cell) { return cell.find_first_of("([") == 0; });
        decltype(columns_) found;
        bool repeats = false;
        for (size_t i = 0; i < row.cells.size(); ++i) {
            const std::optional<size_t> meaning = meaning_of_heading(row.cells[i]);
            if (!meaning) continue;
            repeats = repeats || (found[*meaning] && *meaning != 6);
            if (!found[*meaning]) found[*meaning] = i;
        }
        const size_t missing = std::ranges::count(std::span(found).first(6), std::optional<size_t>());
        // A comment may be prose, and a second "x" is the normal's only by its place.
        if (missing > 3 || repeats || (row.is_comment && (missing > 0 || std::min(found[0], found[6]) > 0)))
            return false;
        for (size_t i = 0; i < 6; ++i) {
            if (!found[i])
                throw FileError(
                    table_.file(),
                    fmt::format("the header has no column {}; a sensor needs x, y, z, nx, ny and nz",
                                sensor_columns[i]));
        }
        if (row.is_comment && !found[6] && found[0] > 0) return false;
        columns_ = found, header_ = row.cells, width_ = row.cells.size();
        return true;
    }

    // Without a header, the six numbers are in order, and any text is the name.
    void choose_columns(const std::vector<std::string>& cells) {
        size_t count = 0;
        for (size_t i = 0; i < cells.size(); ++i) {
            if (is_number_cell(cells[i])) {
                if (++count <= 6) columns_[count - 1] = i;
            } else if (!columns_[6] && !cells[i].empty()) {
                columns_[6] = i;
            }
        }
        width_ = cells.size();
        if (count != 6)
            throw table_.fault(fmt::format("expected the 6 numbers x, y, z, nx, ny and nz, but found {}{}",
                                           count,
                                           count > 6 ? "; add a header that names those columns" : ""));
    }

    // "1,200" may be 1.2 or 1200, unless some other number can have only a decimal comma.
    void note_comma(const std::string& cell) {
        if (cell.find(',') == std::string::npos) return;
        if (!may_mark_thousands(cell)) {
            comma_is_decimal_ = true;
        } else if (!doubtful_comma_) {
            doubtful_comma_ = table_.fault(doubtful_comma_cause(cell));
        }
    }

    Sensor sensor_in(const std::vector<std::string>& cells) {
        if (cells.size() > width_ && !cells[width_].starts_with('#'))
            throw table_.fault(fmt::format("expected {} columns, but found {}", width_, cells.size()));
        const auto cell_of = [&](size_t meaning) {
            const size_t column = columns_[meaning].value_or(cells.size());
            return column < cells.size() ? cells[column] : std::string();
        };
        Sensor sensor{.name = cell_of(6)};
        if (equal_ignoring_case(sensor.name, "total"))
            throw table_.fault("a row of totals is no sensor; remove it");
        for (size_t i = 0; i < 6; ++i) {
            const std::string cell = cell_of(i);
            const std::optional<double> number = number_in_cell(cell);
            if (!number || !std::isfinite(*number))
                throw table_.fault(fmt::format("expected a number for {}, but found {}", sensor_columns[i],
                                               cell.empty() ? "nothing" : in_quotes(cell)));
            note_comma(cell);
            (i < 3 ? sensor.position : sensor.normal)[int(i % 3)] = *number;
        }
        if (sensor.normal == Vec3d(0)) throw table_.fault("the normal is zero, so the sensor faces nowhere");
        return sensor;
    }

    TableCursor table_;
    char separator_ = ' ';
    std::array<std::optional<size_t>, 7> columns_;  // By meaning_of_heading.
    std::vector<std::string> header_;
    size_t width_ = 0;
    bool comma_is_decimal_ = false;
    std::optional<FileError> doubtful_comma_;
};

}  // namespace

std::vector<Sensor> read_sensors(const std::filesystem::path& file, std::span<const std::byte> bytes) {
    Source source(bytes, file, {});
    return SensorReader(file, source.plain_text()).read();
}

std::vector<Sensor> load_sensors(const std::filesystem::path& file) {
    return read_sensors(file, read_file(file, sensor_file_bytes));
}

}  // namespace halation
