#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace halation::gltf {

struct SyntaxError {
    size_t line, column;  // From 1. Columns count bytes.
    std::string cause;
};

// simdjson says only that a text is not JSON, so a slower parser is asked where.
[[nodiscard]] std::optional<SyntaxError> find_syntax_error(std::string_view text);

}  // namespace halation::gltf
