#pragma once

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

// A ZIP writer, after PKWARE's APPNOTE, section 4.3.
namespace halation {

using ZipParts = std::vector<std::pair<std::string, std::string>>;  // Names and contents.

inline std::string deflated(std::string content) {
    std::string packed(2 * content.size() + 1024, 0);
    const auto stream = std::make_unique<isal_zstream>();
    isal_deflate_stateless_init(stream.get());
    stream->next_in = reinterpret_cast<uint8_t*>(content.data());
    stream->avail_in = uint32_t(content.size());
    stream->next_out = reinterpret_cast<uint8_t*>(packed.data());
    stream->avail_out = uint32_t(packed.size());
    isal_deflate_stateless(stream.get());
    return packed.substr(0, stream->total_out);
}

inline std::string zip_of(const ZipParts& parts, bool deflate = true) {
    const auto u32 = [](size_t n) {
        return std::string{char(n), char(n >> 8), char(n >> 16), char(n >> 24)};
    };
    const auto u16 = [&](size_t n) { return u32(n).substr(0, 2); };
    std::string archive;
    std::string directory;
    for (const auto& [name, content] : parts) {
        const std::string stored = deflate ? deflated(content) : content;
        const uint32_t crc =
            crc32_gzip_refl(0, reinterpret_cast<const uint8_t*>(content.data()), content.size());
        const std::string header = u16(20) + u16(0) + u16(deflate ? 8 : 0) + u32(0) + u32(crc) +
                                   u32(stored.size()) + u32(content.size()) + u16(name.size()) + u16(0);
        directory.append("PK\1\2")
            .append(u16(20))
            .append(header)
            .append(10, '\0')
            .append(u32(archive.size()))
            .append(name);
        archive.append("PK\3\4").append(header).append(name).append(stored);
    }
    return archive + directory + "PK\5\6" + u32(0) + u16(parts.size()) + u16(parts.size()) +
           u32(directory.size()) + u32(archive.size()) + u16(0);
}

}  // namespace halation
