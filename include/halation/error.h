#pragma once

#include <filesystem>
#include <stdexcept>
#include <string_view>

namespace halation {

/// An input that cannot be used, or an output that cannot be written. The message is one printable line.
/// A caller's own mistakes, such as an option out of range, throw std::invalid_argument instead.
class Error : public std::runtime_error {
public:
    explicit Error(std::string_view message);
};

/// Reads as "statue.ply: byte 90412: face 311 uses vertex 5120, but the file has 5000 vertices".
class FileError : public Error {
public:
    FileError(const std::filesystem::path& file, std::string_view cause);
    /// `place` is in the format's own terms: "line 12", "byte 90412", "accessors[3].count".
    FileError(const std::filesystem::path& file, std::string_view place, std::string_view cause);
};

/// `text` with control characters and broken UTF-8 escaped, so that a name from a file cannot steer a
/// terminal.
[[nodiscard]] std::string printable(std::string_view text);

}  // namespace halation
