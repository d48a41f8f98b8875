#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace halation::xyz {

// What stands between a line's values. Unless commas do, one inside a number is its decimal mark.
enum class Separator : char { blank = ' ', comma = ',', semicolon = ';' };

[[nodiscard]] Separator separator_of(std::string_view line);

// The values of one line, in turn. Any may be in quotes, and a # begins a comment.
class Fields {
public:
    Fields(std::string_view line, Separator separator) : rest_(line), separator_(char(separator)) {
        skip_blanks();
    }

    [[nodiscard]] bool done() const { return rest_.empty() || rest_.front() == '#'; }

    std::string_view text();

    // Takes the next value if it is a number.
    std::optional<double> number() {
        double value = 0;
        const auto [stop, error] = std::from_chars(rest_.begin(), rest_.end(), value);
        const bool plain = error == std::errc() && (stop == rest_.end() || *stop == separator_ ||
                                                    (separator_ == ' ' && is_blank(*stop)));
        if (!plain) return unusual_number();
        pass(stop - rest_.begin());
        return value;
    }

private:
    static bool is_blank(char c) { return c == ' ' || c == '\t'; }

    void skip_blanks() {
        while (!rest_.empty() && is_blank(rest_.front())) rest_.remove_prefix(1);
    }

    // Moves past a value of this length, and its separator.
    void pass(size_t length) {
        rest_.remove_prefix(length);
        if (rest_.starts_with(separator_)) rest_.remove_prefix(1);
        skip_blanks();
    }

    std::optional<double> unusual_number();

    std::string_view rest_;
    char separator_;
};

}  // namespace halation::xyz
