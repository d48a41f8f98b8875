#include "geometry/field/formula_tokens.h"

#include <fmt/core.h>
#include <halation/error.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace halation {
namespace {

using TokenKind = FormulaToken::Kind;

// What other programs write, and what comes along when a formula is copied from a page.
constexpr std::pair<std::string_view, std::string_view> spellings[] = {
    {"**", "^"},     {"==", "="},     {"<=", "<"},   {">=", ">"},  {"≤", "<"},   {"≥", ">"},
    {"−", "-"},      {"–", "-"},      {"×", "*"},    {"·", "*"},   {"⋅", "*"},   {"÷", "/"},
    {"²", "^2 "},    {"³", "^3 "},    {"⁴", "^4 "},  {"⁵", "^5 "}, {"⁶", "^6 "}, {"π", " pi "},
    {"√", " sqrt "}, {"\u00a0", " "}, {"\ufeff", ""}};

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || c == '_'; }

// Lower-case ASCII, and the column that each byte of it came from.
struct PlainText {
    std::string text;
    std::vector<int> columns;
};

PlainText in_one_spelling(std::string_view typed) {
    PlainText plain;
    int column = 1;
    while (!typed.empty()) {
        const auto* other =
            std::ranges::find_if(spellings, [&](const auto& s) { return typed.starts_with(s.first); });
        const bool is_other = other != std::end(spellings);
        const char c = typed[0];
        if (!is_other && (c & 0x80) != 0) {
            const auto* next =
                std::find_if(typed.begin() + 1, typed.end(), [](char b) { return (b & 0xc0) != 0x80; });
            refuse_formula(column,
                           fmt::format("\"{}\" has no meaning here", printable({typed.begin(), next})));
        }
        plain.text += is_other ? std::string(other->second)
                               : std::string(1, c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c);
        plain.columns.resize(plain.text.size(), column);
        const size_t bytes = is_other ? other->first.size() : 1;
        column += (c & 0x80) != 0 ? 1 : int(bytes);
        typed.remove_prefix(bytes);
    }
    plain.columns.push_back(column);
    return plain;
}

FormulaToken first_token(std::string_view text, int column) {
    if (is_letter(text[0])) {
        const auto* end = std::ranges::find_if(text, [](char c) { return !is_letter(c) && !is_digit(c); });
        return {TokenKind::name, {text.begin(), end}, column};
    }
    if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]))) {
        double number = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
        if (error != std::errc() || number > 1e37) refuse_formula(column, "this number is out of range");
        return {TokenKind::number, {text.data(), end}, column, number};
    }
    if (std::string_view("+-*/%^()[]|,=<>").find(text[0]) == std::string_view::npos)
        refuse_formula(column, fmt::format("\"{}\" has no meaning here", printable(text.substr(0, 1))));
    return {TokenKind::sign, {text[0]}, column};
}

}  // namespace

void refuse_formula(int column, std::string_view cause) {
    throw std::invalid_argument(fmt::format("column {}: {}", column, cause));
}

std::vector<FormulaToken> tokens_of(std::string_view formula) {
    const PlainText plain = in_one_spelling(formula);
    const std::string_view text = plain.text;
    std::vector<FormulaToken> tokens;
    for (size_t at = 0; (at = text.find_first_not_of(" \t\r\n", at)) != std::string_view::npos;) {
        tokens.push_back(first_token(text.substr(at), plain.columns[at]));
        at += tokens.back().text.size();
    }
    tokens.push_back({TokenKind::end, "", plain.columns.back()});
    return tokens;
}

}  // namespace halation
