#include "formats/text.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>
#include <experimental/simd>
#include <limits>

#include "core/parallel.h"

namespace halation {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view zero_byte_cause =
    "a zero byte, so this is binary or UTF-16; save the text as UTF-8";

bool ends_in_backslash(std::string_view line) {
    while (line.ends_with(' ') || line.ends_with('\t')) line.remove_suffix(1);
    // In Shift JIS, Big5 and GBK, that byte may be the second half of a name's last character.
    return line.ends_with('\\') &&
           (line.size() < 2 || static_cast<unsigned char>(line[line.size() - 2]) < 0x80);
}

// The first LF, CR or zero byte, or else `end`.
[[gnu::always_inline]] inline const char* find_line_end(const char* at, const char* end) {
    using Block = std::experimental::native_simd<unsigned char>;
    constexpr auto size = ptrdiff_t(Block::size());
    for (; end - at >= size; at += size) {
        const Block bytes(reinterpret_cast<const unsigned char*>(at), std::experimental::element_aligned);
        if (const auto ends = bytes == 10 || bytes == 13 || bytes == 0; any_of(ends))
            return at + find_first_set(ends);
    }
    return std::find_if(at, end, [](char c) { return c == '\n' || c == '\r' || c == '\0'; });
}

}  // namespace

// Beyond from_chars: a plus sign, too large an exponent, and the "1.#INF" and "-1.#IND" of old Windows
// programs.
std::optional<double> parse_number(std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    double value = 0;
    const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error == std::errc::invalid_argument) return std::nullopt;
    const std::string_view tail = word.substr(stop - word.data());
    if (tail.starts_with("#IN") || tail.substr(0, 5).ends_with("NAN"))
        return std::numeric_limits<double>::quiet_NaN();
    if (!tail.empty() && !tail.starts_with('#')) return std::nullopt;
    if (error != std::errc::result_out_of_range) return value;
    const bool tiny = word.find('-', 1) != std::string_view::npos;
    return tiny ? 0 : std::numeric_limits<double>::infinity();
}

std::string_view characters_of(std::span<const std::byte> bytes) {
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

std::string_view without_padding(std::string_view text) {
    return text.substr(0, text.find_last_not_of("\0\x1A"sv) + 1);
}

size_t find_byte(std::string_view text, char byte, size_t from) {
    constexpr size_t grain = 1 << 20;
    std::atomic<size_t> first = text.substr(0, from + grain).find(byte, from);
    if (first != std::string_view::npos || from >= text.size()) return first;
    parallel_ranges(text.size() - from, grain, [&](size_t begin, size_t end) {
        size_t known = first;
        if (known < from + begin) return;
        const size_t found = text.substr(0, from + end).find(byte, from + begin);
        while (found < known && !first.compare_exchange_weak(known, found)) continue;
    });
    return first;
}

std::string_view text_of(const std::filesystem::path& file, std::span<const std::byte> bytes) {
    const std::string_view text = without_padding(characters_of(bytes));
    if (const size_t zero = find_byte(text, '\0'); zero != std::string_view::npos) {
        throw FileError(
            file, fmt::format("byte {}", text.data() + zero - reinterpret_cast<const char*>(bytes.data())),
            zero_byte_cause);
    }
    return text;
}

std::string in_lower_case(std::string text) {
    for (char& c : text) c = in_lower_case(c);
    return text;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
    const auto lower = [](char c) { return in_lower_case(c); };
    return std::ranges::equal(a, b, {}, lower, lower);
}

std::string in_quotes(std::string_view word) {
    constexpr size_t longest = 60;
    return fmt::format("\"{}{}\"", word.substr(0, longest), word.size() > longest ? "..." : "");
}

std::string_view without_quotes(std::string_view name) {
    const bool has_quotes = name.size() >= 2 && name.starts_with('"') && name.find('"', 1) == name.size() - 1;
    return has_quotes ? name.substr(1, name.size() - 2) : name;
}

std::string percent_decoded(std::string_view text) {
    std::string decoded;
    for (size_t at = text.find('%'); at != std::string_view::npos; at = text.find('%')) {
        const std::string_view digits = text.substr(at + 1, 2);
        uint8_t code = 0;
        const bool is_escape =
            std::from_chars(digits.data(), digits.data() + digits.size(), code, 16).ptr - digits.data() == 2;
        decoded.append(text.substr(0, at)).push_back(is_escape ? char(code) : '%');
        text.remove_prefix(at + (is_escape ? 3 : 1));
    }
    decoded.append(text);
    return decoded;
}

std::string_view take_lines(std::string_view& text, size_t size) {
    size_t cut = text.find_first_of("\r\n", size);
    for (; cut != std::string_view::npos; cut = text.find_first_of("\r\n", cut + 1)) {
        const bool within_crlf = text[cut] == '\n' && text.substr(0, cut).ends_with('\r');
        if (!within_crlf && !ends_in_backslash(text.substr(0, cut))) break;
    }
    if (cut != std::string_view::npos) cut += text.substr(cut).starts_with("\r\n") ? 2 : 1;
    const std::string_view lines = text.substr(0, cut);
    text.remove_prefix(lines.size());
    return lines;
}

inline void TextCursor::pass_line_break() {
    ++lines_read_;
    line_end_ = find_line_end(next_line_, end_);
    if (line_end_ < end_ && *line_end_ == '\0') fail(zero_byte_cause);
    next_line_ = std::min(end_, line_end_ + (line_end_[0] == '\r' && line_end_[1] == '\n' ? 2 : 1));
}

bool TextCursor::next_line() {
    while (next_line_ < end_) {
        at_ = next_line_;
        std::string_view part;
        do {
            const char* start = next_line_;
            pass_line_break();
            part = {start, line_end_};
        } while (joins_lines_ && ends_in_backslash(part) && part.find('#') == std::string_view::npos);
        if (has_word()) return true;
    }
    at_ = line_end_ = end_;
    return false;
}

std::string_view TextCursor::rest() {
    has_word();
    std::string_view text(at_, line_end_);
    while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
    at_ = line_end_;
    return text;
}

std::optional<double> TextCursor::try_number() {
    if (!has_word()) return std::nullopt;
    const char* start = at_;
    const std::string_view text = word();
    const std::optional<double> value = parse_number(text);
    if (!value) at_ = start;
    if (value && !std::isnan(*value)) at_ = start + std::min(text.size(), text.find('#'));
    return value;
}

double TextCursor::unusual_number() {
    double long_number = 0;
    if (const auto [stop, error] = std::from_chars(at_, line_end_, long_number);
        error == std::errc() && is_blank(stop)) {
        at_ = stop;
        return long_number;
    }
    if (const std::optional<double> value = try_number()) return *value;
    const std::string_view found = TextCursor(*this).word();
    if (found.find(',') == std::string_view::npos) fail_expecting("a number");
    fail(fmt::format("{} has a comma; numbers need a decimal point, and spaces between them",
                     in_quotes(found)));
}

void TextCursor::fail(std::string_view cause) const {
    throw FileError(*file_, fmt::format("line {}", std::max<size_t>(1, lines_read_)), cause);
}

void TextCursor::fail_expecting(std::string_view expected) const {
    const std::string_view found = TextCursor(*this).word();
    if (!found.empty()) fail(fmt::format("expected {}, but found {}", expected, in_quotes(found)));
    fail(fmt::format("expected {}, but the {}", expected,
                     line_is_unfinished() ? "file is cut short" : "line ends"));
}

}  // namespace halation
