#pragma once

#include <array>
#include <cstdint>

// The short numbers that fill text models, read several times faster than std::from_chars reads them. Each
// function returns where it stopped, and relies on a zero byte somewhere after the text.
namespace halation {

// Appends digits to `value`, which overflows after 19 of them.
inline const char* scan_digits(const char* text, uint64_t& value) {
    uint64_t sum = value;  // A local stays in a register, where `value` might alias the text.
    for (unsigned digit = 0; (digit = unsigned(*text - '0')) < 10; ++text) sum = 10 * sum + digit;
    value = sum;
    return text;
}

// Reads a number such as "-12.5e-3", or returns null if it is of any other form or too long. Up to 15 digits
// and powers of ten up to 22 are exact as doubles, so their quotient is correctly rounded (Clinger 1990, "How
// to Read Floating Point Numbers Accurately").
inline const char* scan_short_decimal(const char* text, double& value) {
    static constexpr std::array powers{1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                       1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    static constexpr std::array signs{1.0, -1.0};  // A branch on the sign would often be mispredicted.
    const int negative = *text == '-' ? 1 : 0;
    uint64_t digits = 0;
    const char* point = scan_digits(text + negative, digits);
    const char* end = *point == '.' ? scan_digits(point + 1, digits) : point;
    if (point == text + negative || end - text > 15) return nullptr;
    int64_t exponent = end == point ? 0 : point + 1 - end;
    if (*end == 'e' || *end == 'E') {
        const char* start = end + (end[1] == '-' || end[1] == '+' ? 2 : 1);
        uint64_t written = 0;
        end = scan_digits(start, written);
        if (end == start || end - start > 3) return nullptr;
        exponent += start[-1] == '-' ? -int64_t(written) : int64_t(written);
        if (exponent < -22 || exponent > 22) return nullptr;
    }
    const double whole = signs[negative] * double(int64_t(digits));
    value = exponent < 0 ? whole / powers[-exponent] : whole * powers[exponent];
    return end;
}

}  // namespace halation
