#include "formats/xyz/table.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "formats/mesh_builder.h"
#include "formats/text.h"
#include "formats/xyz/fields.h"

namespace halation::xyz {
namespace {

constexpr size_t block_bytes = 1 << 18;
constexpr size_t max_columns = 256;

// How the lines that hold points are written.
struct Shape {
    Separator separator = Separator::blank;
    bool labelled = false;  // They start with a name, such as a surveyor's "P12".
    size_t numbers = 0;
    bool operator==(const Shape&) const = default;
};

Shape shape_of(std::string_view line) {
    Shape shape{separator_of(line)};
    Fields fields(line, shape.separator);
    shape.labelled = !Fields(fields).number();
    if (shape.labelled) fields.text();
    while (fields.number()) ++shape.numbers;
    return shape;
}

// Whether the first value is meant as a coordinate, though it may be miswritten, as "1.234,5" is.
bool starts_with_fraction(std::string_view line, Separator separator) {
    const std::string_view first = Fields(line, separator).text();
    return first.find_first_of("+-0123456789") == 0 && first.find_first_of(".,") != std::string_view::npos &&
           std::isdigit(static_cast<unsigned char>(first.back())) != 0;
}

// Whether it has some numbers, and as many values as a point does.
bool resembles_point(std::string_view line, const Shape& shape) {
    size_t numbers = 0;
    size_t others = 0;
    for (Fields fields(line, shape.separator); !fields.done();) {
        if (fields.number()) {
            ++numbers;
        } else {
            fields.text();
            ++others;
        }
    }
    return numbers > 0 && numbers + others == shape.numbers + (shape.labelled ? 1 : 0);
}

// Spreadsheets save an empty row as its separators.
bool is_remark(std::string_view line) {
    return line.starts_with("//") || line.find_first_not_of(",;\" \t") == std::string_view::npos;
}

// The number of points that a line announces, if that is all it holds.
std::optional<uint32_t> count_in(std::string_view line) {
    uint32_t count = 0;
    const auto [stop, error] = std::from_chars(line.begin(), line.end(), count);
    if (error != std::errc() || !is_remark({stop, line.end()})) return std::nullopt;
    return count;
}

// Chemists' files have a count, a title, and then an element's symbol or number before each position.
void refuse_molecule(TextCursor text) {
    if (!text.next_line() || !count_in(text.rest())) return;
    const size_t count_line = text.line_number();
    if (!text.next_line()) return;
    if (text.line_number() == count_line + 1) {
        const Shape title = shape_of(text.rest());
        if ((!title.labelled && title.numbers >= 3) || !text.next_line()) return;
    }
    if (text.line_number() != count_line + 2) return;
    do {
        const std::string_view element = text.word();
        const std::optional<uint32_t> number = count_in(element);
        const bool is_symbol = element.size() <= 2 &&
                               std::ranges::all_of(element, [](unsigned char c) { return std::isalpha(c); });
        const size_t numbers = shape_of(text.rest()).numbers;
        if (is_symbol && numbers >= 3) break;
        if (!number || *number < 1 || *number > 118 || numbers != 3) return;
    } while (text.next_line());
    text.fail(
        "this is a chemistry file, which lists a molecule's atoms; only point clouds are read from .xyz");
}

// The names in a line such as "//X,Y,Z,Intensity" or "# x y z", in lower case.
std::vector<std::string> names_in(std::string_view line, const Shape& shape) {
    line.remove_prefix(std::min(line.size(), line.find_first_not_of("/# \t")));
    const bool has_commas = line.find(',') != std::string_view::npos;
    Fields fields(line,
                  has_commas && shape.separator == Separator::blank ? Separator::comma : separator_of(line));
    if (shape.labelled) fields.text();
    std::vector<std::string> names;
    while (!fields.done() && names.size() < shape.numbers) {
        names.push_back(in_lower_case(std::string(fields.text())));
    }
    if (names.size() < shape.numbers) names.clear();
    return names;
}

class Parser {
public:
    explicit Parser(Source& source) : source_(source), text_(source.plain_text()) {}

    Table read() {
        refuse_molecule(cursor(text_));
        std::vector<std::string_view> texts;
        for (std::string_view rest = read_header(); !rest.empty();)
            texts.push_back(take_lines(rest, block_bytes));
        table_.blocks.resize(texts.size());
        std::vector<uint64_t> counts(texts.size());
        parallel_for(texts.size(),
                     [&](size_t i) { table_.blocks[i].values = read_rows(texts[i], counts[i]); });

        uint64_t announced = first_count_.value_or(0);
        for (size_t i = 0; i < texts.size(); ++i) {
            table_.blocks[i].first_row = table_.rows;
            table_.rows += table_.blocks[i].values.size() / table_.columns;
            announced += counts[i];
        }
        check_counts(source_, table_.rows, 0);
        if (table_.rows < announced)
            fail_at(text_, text_.size(),
                    fmt::format("the file is cut short after {} of its {} points", table_.rows, announced));
        if (announced > 0 && table_.rows > announced)
            source_.warn(fmt::format("the file announces {} points, but has {}", announced, table_.rows));
        return std::move(table_);
    }

private:
    [[nodiscard]] TextCursor cursor(std::string_view text) const { return {source_.file(), text}; }

    // Lines are counted only now, which saves a pass over every good file.
    [[noreturn]] void fail_at(std::string_view part, size_t offset, std::string_view cause) const {
        TextCursor before = cursor({text_.data(), part.data() + offset});
        while (before.next_line()) {
        }
        before.fail(cause);
    }

    // A title may hold numbers too, so a labelled line counts only if the next is like it.
    static bool begins_points(const Shape& shape, TextCursor text) {
        if (!shape.labelled) return shape.numbers >= 2;
        while (shape.numbers >= 3 && text.next_line()) {
            if (const std::string_view line = text.rest(); !is_remark(line)) return shape_of(line) == shape;
        }
        return false;
    }

    // Returns the text from the first point on.
    std::string_view read_header() {
        std::string_view title;
        for (TextCursor text = cursor(text_); text.next_line();) {
            const std::string_view line = text.rest();
            if (is_remark(line)) continue;
            if (const auto count = count_in(line)) {
                first_count_ = count;
                continue;
            }
            shape_ = shape_of(line);
            if (starts_with_fraction(line, shape_.separator) && (shape_.labelled || shape_.numbers < 3))
                text.fail(fmt::format("expected x, y and z as plain numbers, but found {}", in_quotes(line)));
            if (!begins_points(shape_, text)) {
                title = line;
                continue;
            }
            if (shape_.numbers > max_columns)
                text.fail(fmt::format("has {} columns; the limit is {}", shape_.numbers, max_columns));
            table_.columns = shape_.numbers = std::max<size_t>(3, shape_.numbers);
            find_names({text_.data(), line.data()});
            if (resembles_point(title, shape_))
                source_.warn(fmt::format("{} is taken as a title, and not as a point", in_quotes(title)));
            return {line.data(), text_.end()};
        }
        throw FileError(source_.file(), "has no points: no line starts with three numbers");
    }

    // They are in the last line of the header that is not a count.
    void find_names(std::string_view header) {
        while (!header.empty()) {
            const size_t start = header.find_last_of("\r\n") + 1;
            const std::string_view line = header.substr(start);
            if (std::ranges::any_of(line, [](unsigned char c) { return std::isalpha(c); })) {
                table_.names = names_in(line, shape_);
                return;
            }
            header = header.substr(0, std::max<size_t>(start, 1) - 1);
        }
    }

    [[noreturn]] void fail_in_row(std::string_view line, Fields fields, size_t column) const {
        if (column < table_.columns && !fields.done())
            fail_at(line, 1, fmt::format("expected a number, but found {}", in_quotes(fields.text())));
        fail_at(line, 1, fmt::format("expected {} numbers, but found {}", table_.columns, in_quotes(line)));
    }

    // A .pts file has a count before each scan; they are added to `announced`.
    std::vector<double> read_rows(std::string_view block, uint64_t& announced) const {
        std::vector<double> values;
        values.reserve(block.size() / 6);
        for (TextCursor text = cursor(block); text.next_line();) {
            const std::string_view line = text.rest();
            if (is_remark(line)) continue;
            Fields fields(line, shape_.separator);
            if (shape_.labelled) fields.text();
            size_t column = 0;
            for (; const std::optional<double> value = fields.number(); ++column) values.push_back(*value);
            if (column == table_.columns) continue;
            const std::optional<uint32_t> count = first_count_ ? count_in(line) : std::nullopt;
            if (!count) fail_in_row(line, fields, column);
            announced += *count;
            values.resize(values.size() - column);
        }
        return values;
    }

    Source& source_;
    std::string_view text_;
    Shape shape_;
    std::optional<uint32_t> first_count_;
    Table table_;
};

}  // namespace

std::vector<std::pair<size_t, Row>> Table::sample() const {
    const size_t step = (rows / 4096) | 1;
    std::vector<std::pair<size_t, Row>> chosen;
    size_t row = 0;
    for (const Block& block : blocks) {
        for (; (row - block.first_row) * columns < block.values.size(); row += step)
            chosen.emplace_back(row, Row(block.values).subspan((row - block.first_row) * columns, columns));
    }
    return chosen;
}

Table read_table(Source& source) { return Parser(source).read(); }

}  // namespace halation::xyz
