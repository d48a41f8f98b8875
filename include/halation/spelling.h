#pragma once

#include <span>
#include <string>
#include <string_view>

namespace halation {

/// To end a message with: `; did you mean "radius"?`, or nothing if no name is near what was typed.
[[nodiscard]] std::string suggestion(std::string_view typed, std::span<const std::string_view> names);

}  // namespace halation
