#pragma once

#include <halation/math.h>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "formats/decimal.h"

// Lines, words and numbers, for the text formats. All text here must have a zero byte somewhere after it.
namespace halation {

// A file's bytes as characters, without a byte order mark.
[[nodiscard]] std::string_view characters_of(std::span<const std::byte> bytes);

// `text` without the zero bytes or end-of-file marks that follow some files.
[[nodiscard]] std::string_view without_padding(std::string_view text);

// Both of the above. Throws FileError if the file is not text.
[[nodiscard]] std::string_view text_of(const std::filesystem::path& file, std::span<const std::byte> bytes);

// As text.find(byte, from), with threads to share a long search.
[[nodiscard]] size_t find_byte(std::string_view text, char byte, size_t from = 0);

[[nodiscard]] inline char in_lower_case(char c) { return c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c; }
[[nodiscard]] std::string in_lower_case(std::string text);
[[nodiscard]] bool equal_ignoring_case(std::string_view a, std::string_view b);

[[nodiscard]] inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

// The number that all of `word` spells, if it does. Infinity and NaN count.
[[nodiscard]] std::optional<double> parse_number(std::string_view word);

// `word` in quotes and of a length fit for a message.
[[nodiscard]] std::string in_quotes(std::string_view word);

// `name` without the quotes that some programs put around one with spaces.
[[nodiscard]] std::string_view without_quotes(std::string_view name);

// A "%" that starts no escape stands for itself, since many exporters do not encode file names at all.
[[nodiscard]] std::string percent_decoded(std::string_view text);

// Splits off about `size` bytes of whole lines from the front of `text`.
[[nodiscard]] std::string_view take_lines(std::string_view& text, size_t size);

// Reads a line at a time, and each line a word at a time. Lines end in LF, CRLF or CR, and a backslash at the
// end of one joins the next to it. A # in place of a word begins a comment.
class TextCursor {
public:
    TextCursor(const std::filesystem::path& file, std::string_view text, size_t lines_before = 0)
        : file_(&file),
          at_(text.data()),
          line_end_(at_),
          next_line_(at_),
          end_(at_ + text.size()),
          lines_read_(lines_before) {}

    // For formats in which a backslash at the end of a line is only the end of a folder's name.
    void keep_lines_apart() { joins_lines_ = false; }

    // Moves to the next line that has a word, if there is one.
    bool next_line();
    [[nodiscard]] size_t line_number() const { return lines_read_; }
    // All that follows this line.
    [[nodiscard]] std::string_view unread() const { return {next_line_, end_}; }
    // Whether the text stops in this line, as it would if the file were cut short.
    [[nodiscard]] bool line_is_unfinished() const { return line_end_ == end_; }

    // Skips blanks, and tells whether the line has another word.
    bool has_word() {
        const char* at = at_;  // A local stays in a register, where a member might alias the text.
        while (at < line_end_ && is_blank(at)) ++at;
        at_ = at;
        return at < line_end_ && *at != '#';
    }

    // Empty at the end of the line.
    std::string_view word() {
        if (!has_word()) return {};
        const char* start = at_;
        const char* stop = start;
        for (const char* const end = line_end_; stop < end && !is_blank(stop);) ++stop;
        at_ = stop;
        return {start, stop};
    }

    // Passes the next word if it is `keyword`, which is in lower case, in any case.
    bool accept(std::string_view keyword) {
        if (!has_word() || size_t(line_end_ - at_) < keyword.size() || !is_blank(at_ + keyword.size()))
            return false;
        const std::string_view found(at_, keyword.size());
        if (found != keyword && !equal_ignoring_case(found, keyword)) return false;
        at_ += keyword.size();
        return true;
    }

    // The rest of the line, trimmed. It may hold a #, as names such as "Material #25" do.
    std::string_view rest();

    // The next word, if it is a number. Infinity and NaN count.
    std::optional<double> try_number();

    // The next word, which must be a number.
    double number() {
        double value = 0;
        if (!has_word()) fail_expecting("a number");
        const char* stop = scan_short_decimal(at_, value);
        if (stop == nullptr || stop > line_end_ || !is_blank(stop)) return unusual_number();
        at_ = stop;
        return value;
    }

    Vec3d vector() { return {number(), number(), number()}; }  // Braces fix the order of the calls.

    // These three read parts of a word, such as "7/-2".
    int64_t integer() {
        uint64_t value = 0;
        const bool negative = *at_ == '-';
        const char* start = at_ + (negative || *at_ == '+' ? 1 : 0);
        const char* stop = scan_digits(start, value);
        if (stop == start || stop - start > 19 || value > INT64_MAX) fail_expecting("a whole number");
        at_ = stop;
        return negative ? -int64_t(value) : int64_t(value);
    }
    bool skip(char c) {
        const bool found = *at_ == c;
        if (found) ++at_;
        return found;
    }
    [[nodiscard]] bool at_word_end() const { return is_blank(at_) || *at_ == '#'; }

    // These throw a FileError that names the line.
    [[noreturn]] void fail(std::string_view cause) const;
    [[noreturn]] void fail_expecting(std::string_view expected) const;

private:
    static bool is_space(char c) { return static_cast<unsigned char>(c) <= ' '; }
    static bool is_blank(const char* c) { return is_space(c[0]) || (c[0] == '\\' && is_space(c[1])); }

    void pass_line_break();
    double unusual_number();

    const std::filesystem::path* file_;
    const char* at_;
    const char* line_end_;
    const char* next_line_;
    const char* end_;
    size_t lines_read_;
    bool joins_lines_ = true;
};

}  // namespace halation
