#include "formats/xyz/fields.h"

#include <algorithm>

#include "formats/text.h"

namespace halation::xyz {

Separator separator_of(std::string_view line) {
    line = line.substr(0, line.find('#'));
    if (line.find(';') != std::string_view::npos) return Separator::semicolon;
    if (line.find(',') == std::string_view::npos) return Separator::blank;
    // "1,5 2,5 3,5" is three numbers between blanks, and "1, 2, 3" is not.
    Fields fields(line, Separator::blank);
    int numbers = 0;
    while (!fields.done()) {
        const std::string_view word = fields.text();
        if (word.ends_with(',') || word.starts_with(',')) return Separator::comma;
        if (Fields(word, Separator::blank).number()) ++numbers;
    }
    return numbers >= 3 ? Separator::blank : Separator::comma;
}

std::string_view Fields::text() {
    const size_t quote_end = rest_.starts_with('"') ? rest_.find('"', 1) : 0;
    const std::array stops{separator_, separator_ == ' ' ? '\t' : '#', '#'};
    std::string_view value = rest_.substr(0, rest_.find_first_of({stops.data(), stops.size()}, quote_end));
    pass(value.size());
    while (!value.empty() && is_blank(value.back())) value.remove_suffix(1);
    return without_quotes(value);
}

std::optional<double> Fields::unusual_number() {
    Fields ahead = *this;
    const std::string_view written = ahead.text();
    std::array<char, 64> digits{};
    if (written.empty() || written.size() > digits.size()) return std::nullopt;
    std::ranges::replace_copy(written, digits.begin(), ',', '.');
    const std::optional<double> value = parse_number({digits.data(), written.size()});
    if (value) *this = ahead;
    return value;
}

}  // namespace halation::xyz
