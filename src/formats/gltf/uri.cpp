#include "formats/gltf/uri.h"

#include <fmt/format.h>

#include <array>
#include <cctype>

#include "formats/text.h"

namespace halation::gltf {
namespace {

constexpr int not_a_digit = -1;

// RFC 4648, tables 1 and 2.
constexpr auto base64_digits = [] {
    constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<int, 256> digits{};
    digits.fill(not_a_digit);
    for (size_t i = 0; i < alphabet.size(); ++i) digits[uint8_t(alphabet[i])] = int(i);
    digits['-'] = digits['+'];
    digits['_'] = digits['/'];
    return digits;
}();

std::vector<std::byte> decode_base64(std::string_view text, const Json& uri) {
    std::vector<std::byte> bytes(text.size() * 3 / 4);
    std::byte* next = bytes.data();
    uint32_t bits = 0;
    int bit_count = 0;
    for (const char c : text.substr(0, text.find_last_not_of("=\r\n ") + 1)) {
        const int digit = base64_digits[uint8_t(c)];
        if (digit == not_a_digit) {
            if (std::isspace(uint8_t(c)) != 0) continue;
            uri.fail(fmt::format("\"{}\" is not a base64 digit", c));
        }
        bits = bits << 6 | digit;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            *next++ = std::byte(bits >> bit_count);
        }
    }
    bytes.resize(next - bytes.data());
    return bytes;
}

}  // namespace

std::vector<std::byte> read_data_uri(const Json& uri) {
    const std::string_view text = uri.text();
    const size_t comma = text.find(',');
    if (comma == std::string_view::npos) uri.fail("a data URI needs a comma before its data");
    const std::string data = percent_decoded(text.substr(comma + 1));
    if (text.substr(0, comma).ends_with(";base64")) return decode_base64(data, uri);
    const auto bytes = std::as_bytes(std::span(data));
    return {bytes.begin(), bytes.end()};
}

}  // namespace halation::gltf
