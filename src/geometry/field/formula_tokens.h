#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace halation {

struct FormulaToken {
    enum class Kind : uint8_t { number, name, sign, end };

    Kind kind;
    std::string text;  // In lower case, and in one spelling: "^" for "**" too.
    int column;        // In characters, from 1.
    double number = 0;
};

// The last is the end. Throws std::invalid_argument.
[[nodiscard]] std::vector<FormulaToken> tokens_of(std::string_view formula);

[[noreturn]] void refuse_formula(int column, std::string_view cause);

}  // namespace halation
