#pragma once

#include <string_view>

namespace halation {

// As photographers write them: f/2.8, 50mm and 1/125s.
[[nodiscard]] inline std::string_view without_unit(std::string_view option, std::string_view text) {
    if (option == "f-number" && (text.starts_with('f') || text.starts_with('F')))
        return text.substr(text.substr(1).starts_with('/') ? 2 : 1);
    const std::string_view unit = option == "focal-length" || option == "sensor" ? "mm"
                                  : option == "shutter"                          ? "s"
                                                                                 : "";
    if (unit.empty() || !text.ends_with(unit)) return text;
    text.remove_suffix(unit.size());
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

}  // namespace halation
