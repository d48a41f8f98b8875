#include "formats/dialects.h"

#include <halation/error.h>

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <cstring>

#include "formats/text.h"

namespace halation {
namespace {

constexpr size_t nowhere = std::string_view::npos;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }

// The word around the comma at `comma`, if it is a number such as "-12,5" or "1,5e-3". Otherwise nothing.
std::string_view number_around(std::string_view text, size_t comma) {
    size_t begin = comma;
    while (begin > 0 && is_digit(text[begin - 1])) --begin;
    const size_t end = std::min(text.find_first_not_of("0123456789eE+-", comma + 1), text.size());
    const bool has_digits = begin < comma && end > comma + 1 && is_digit(text[comma + 1]);
    const size_t start = begin > 0 && (text[begin - 1] == '-' || text[begin - 1] == '+') ? begin - 1 : begin;
    const bool stands_alone =
        (start == 0 || is_blank(text[start - 1])) && (end == text.size() || is_blank(text[end]));
    return has_digits && stands_alone ? text.substr(begin, end - begin) : std::string_view();
}

bool could_mark_thousands(std::string_view number) {
    const size_t comma = number.find(',');
    return comma <= 3 && number.size() == comma + 4 && number.front() != '0';
}

// As against a name or a comment that happens to hold "1,5".
bool is_row_of_numbers(std::string_view line) {
    const std::filesystem::path unnamed;
    if (line.find('\0') != nowhere) return false;
    TextCursor text(unnamed, line);
    text.next_line();
    int numbers = 0;
    for (int words = 0; text.has_word(); ++words) {
        const bool is_number = text.word().find_first_not_of("0123456789eE+-,") == nowhere;
        if (!is_number && words > 0) return false;
        if (is_number) ++numbers;
    }
    return numbers >= 3;
}

bool has_decimal_commas(std::string_view text) {
    for (size_t comma = find_byte(text, ','); comma != nowhere; comma = find_byte(text, ',', comma + 1)) {
        const std::string_view number = number_around(text, comma);
        if (number.empty() || could_mark_thousands(number)) continue;
        const size_t begin = text.find_last_of("\r\n", comma) + 1;
        comma = std::min(text.find_first_of("\r\n", comma), text.size());
        if (is_row_of_numbers(text.substr(begin, comma - begin))) return true;
    }
    return false;
}

}  // namespace

bool is_utf16(std::span<const std::byte> bytes) {
    const std::string_view text = characters_of(bytes);
    return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
}

Buffer<std::byte> utf16_to_utf8(const std::filesystem::path& file, std::span<const std::byte> bytes) {
    // Two bytes become three at most. What is left over stays zero, which readers take as padding.
    Buffer<std::byte> result(bytes.size() / 2 * 3);
    std::memset(result.data(), 0, result.size());
    char* from = const_cast<char*>(reinterpret_cast<const char*>(bytes.data()));
    char* to = reinterpret_cast<char*>(result.data());
    size_t unread = bytes.size();
    size_t room = result.size();
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (reinterpret_cast<intptr_t>(converter) == -1)
        throw FileError(file, "this system cannot decode UTF-16");
    iconv(converter, &from, &unread, &to, &room);
    iconv_close(converter);
    if (unread > 0) throw FileError(file, fmt::format("byte {}", bytes.size() - unread), "broken UTF-16");
    return result;
}

bool replace_decimal_commas(std::span<std::byte> bytes) {
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    if (!has_decimal_commas(text)) return false;
    for (size_t comma = text.find(','); comma != nowhere; comma = text.find(',', comma + 1)) {
        if (!number_around(text, comma).empty()) bytes[comma] = std::byte{'.'};
    }
    return true;
}

}  // namespace halation
