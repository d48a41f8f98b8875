#include "formats/write/json_text.h"

#include <halation/error.h>

#include <fmt/format.h>

namespace halation::writing {

std::string to_json(std::string_view text) {
    std::string quoted = "\"";
    for (const char c : printable(text)) {
        if (c == '"' || c == '\\') quoted += '\\';
        quoted += c;
    }
    return quoted + '"';
}

std::string to_json(double number) { return fmt::to_string(number); }
std::string to_json(float number) { return fmt::to_string(number); }
std::string to_json(const JsonObject& object) { return '{' + object.members() + '}'; }

JsonObject& JsonObject::set_text(std::string_view key, std::string_view json) {
    members_.append(empty() ? "" : ",").append(to_json(key)).append(":").append(json);
    return *this;
}

}  // namespace halation::writing
