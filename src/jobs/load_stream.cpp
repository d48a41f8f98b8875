#include <halation/error.h>
#include <halation/job.h>

#include <fmt/format.h>

#include <cstring>

#include "core/limits.h"

namespace halation {
namespace {

constexpr const char* stream_name = "<input>";

std::string read_all(std::FILE* stream) {
    std::string bytes;
    std::vector<char> chunk(1 << 16);
    while (std::feof(stream) == 0) {
        bytes.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), stream));
        if (std::ferror(stream) != 0)
            throw FileError(stream_name, fmt::format("cannot read: {}", std::strerror(errno)));
        if (bytes.size() > limits::piped_bytes)
            throw FileError(stream_name, fmt::format("is over the limit of {} bytes", limits::piped_bytes));
    }
    if (bytes.empty()) throw FileError(stream_name, "is empty");
    return bytes;
}

// It has no magic number, but a count of its 50-byte triangles after an 80-byte header.
bool is_binary_stl(std::string_view bytes) {
    uint32_t triangles = 0;
    if (bytes.size() >= 84) std::memcpy(&triangles, &bytes[80], sizeof triangles);
    return bytes.size() == 84 + uint64_t{50} * triangles;
}

std::string_view extension_by_content(std::string_view bytes) {
    constexpr std::pair<std::string_view, std::string_view> magic_numbers[] = {
        {"glTF", "glb"},       {"{", "gltf"},  {"ply", "ply"},  {"solid", "stl"},
        {"PK\x03\x04", "3mf"}, {"OFF", "off"}, {"COFF", "off"}, {"Kaydara FBX", "fbx"}};
    if (is_binary_stl(bytes)) return "stl";
    bytes.remove_prefix(std::min(bytes.find_first_not_of("\xef\xbb\xbf \t\r\n"), bytes.size()));
    for (const auto& [magic, extension] : magic_numbers) {
        if (bytes.starts_with(magic)) return extension;
    }
    throw FileError(stream_name,
                    "its first bytes do not tell its format; give that, as in --input-format obj");
}

}  // namespace

Scene load_stream(std::FILE* stream, std::string_view extension, const LoadOptions& options) {
    const std::string bytes = read_all(stream);
    return load(std::as_bytes(std::span(bytes)), extension.empty() ? extension_by_content(bytes) : extension,
                options);
}

}  // namespace halation
