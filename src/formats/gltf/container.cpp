// The GLB layout is that of the glTF 2.0 specification, section 4.4.
#include "formats/gltf/container.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <bit>
#include <cstring>

namespace halation::gltf {
namespace {

using namespace std::string_view_literals;

static_assert(std::endian::native == std::endian::little, "glTF's numbers are read in place");

constexpr size_t file_header_size = 12;  // "glTF", version, length.
constexpr size_t chunk_header_size = 8;  // Length, type.

struct File {
    const std::filesystem::path& path;
    std::string_view content;

    [[noreturn]] void fail(size_t at, std::string_view cause) const {
        throw FileError(path, fmt::format("byte {}", at), cause);
    }
    [[nodiscard]] uint32_t word(size_t at) const {
        uint32_t value = 0;
        if (at + sizeof value > content.size()) fail(content.size(), "the file is cut short in a header");
        std::memcpy(&value, content.data() + at, sizeof value);
        return value;
    }
    [[nodiscard]] std::optional<std::string_view> chunk(size_t at, std::string_view type) const {
        const size_t start = at + chunk_header_size;
        if (start > content.size() || content.substr(at + 4, 4) != type) return std::nullopt;
        const size_t length = word(at);
        if (length > content.size() - start) {
            fail(at, fmt::format("the chunk should have {} bytes, but only {} are left", length,
                                 content.size() - start));
        }
        return content.substr(start, length);
    }
};

Container open_glb(const File& file) {
    if (const uint32_t version = file.word(4); version != 2) {
        file.fail(4, fmt::format("this is glTF {}, and only glTF 2 is supported", version));
    }
    if (const size_t length = file.word(8); length > file.content.size()) {
        file.fail(file.content.size(),
                  fmt::format("the file is cut short; its header promises {} bytes", length));
    }
    const auto json = file.chunk(file_header_size, "JSON");
    if (!json) file.fail(file_header_size, "the first chunk must be JSON");
    Container container{*json, file_header_size + chunk_header_size, std::nullopt};

    // A chunk's length should count its padding, but some exporters leave out the count, or the padding too.
    const size_t end = container.json_offset + json->size();
    auto binary = file.chunk(end, "BIN\0"sv);
    if (!binary) binary = file.chunk((end + 3) / 4 * 4, "BIN\0"sv);
    if (binary) container.binary = std::as_bytes(std::span(*binary));
    return container;
}

constexpr auto padding = " \t\r\n\0"sv;

// Drops a byte order mark, and padding at the end. That at the start stays, so that lines keep their numbers.
std::string_view trim(std::string_view json) {
    constexpr auto byte_order_mark = "\xEF\xBB\xBF"sv;
    if (json.starts_with(byte_order_mark)) json.remove_prefix(byte_order_mark.size());
    return json.substr(0, json.find_last_not_of(padding) + 1);
}

}  // namespace

Container open_container(const Source& source) {
    const File file{source.file(),
                    {reinterpret_cast<const char*>(source.bytes().data()), source.bytes().size()}};
    if (file.content.empty()) file.fail(0, "the file is empty");
    Container container =
        file.content.starts_with("glTF") ? open_glb(file) : Container{file.content, 0, std::nullopt};
    container.json = trim(container.json);
    container.json_offset = container.json.data() - file.content.data();
    if (container.json.empty() || container.json[container.json.find_first_not_of(padding)] != '{') {
        file.fail(container.json_offset,
                  fmt::format("expected glTF (a GLB header, or a JSON object in UTF-8), but found \"{}\"",
                              container.json.substr(0, 32)));
    }
    return container;
}

}  // namespace halation::gltf
