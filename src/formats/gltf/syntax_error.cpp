#include "formats/gltf/syntax_error.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace halation::gltf {
namespace {

// From "... line 1, column 9: syntax error while parsing object - unexpected ']'; last read: ...".
std::string cause_in(std::string_view message) {
    constexpr std::string_view dash = " - ";
    message = message.substr(0, message.find("; last read"));
    if (const size_t at = message.find(dash); at != std::string_view::npos)
        message.remove_prefix(at + dash.size());
    return std::string(message);
}

}  // namespace

std::optional<SyntaxError> find_syntax_error(std::string_view text) {
    try {
        const auto keep_nothing = [](auto&&...) { return false; };
        std::ignore = nlohmann::json::parse(text, keep_nothing);
    } catch (const nlohmann::json::parse_error& error) {
        const std::string_view before = text.substr(0, error.byte - 1);
        return SyntaxError{size_t(std::ranges::count(before, '\n')) + 1, before.size() - before.rfind('\n'),
                           cause_in(error.what())};
    } catch (const nlohmann::json::out_of_range&) {  // A number too large for a double comes with no place.
        return std::nullopt;
    }
    return std::nullopt;
}

}  // namespace halation::gltf
