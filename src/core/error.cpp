#include <halation/error.h>

#include <fmt/format.h>

namespace halation {

Error::Error(std::string_view message) : std::runtime_error(printable(message)) {}

FileError::FileError(const std::filesystem::path& file, std::string_view cause)
    : Error(fmt::format("{}: {}", file.string(), cause)) {}

FileError::FileError(const std::filesystem::path& file, std::string_view place, std::string_view cause)
    : Error(fmt::format("{}: {}: {}", file.string(), place, cause)) {}

std::string printable(std::string_view text) {
    // fmt's debug form escapes all that is unprintable, but also quotes and backslashes, which are harmless.
    const std::string quoted = fmt::format("{:?}", text);
    std::string result;
    for (size_t i = 1; i + 1 < quoted.size(); ++i) {
        if (quoted[i] == '\\' && (quoted[i + 1] == '\\' || quoted[i + 1] == '"')) ++i;
        result += quoted[i];
    }
    return result;
}

}  // namespace halation
