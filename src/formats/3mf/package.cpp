// minizip reads the archive's directory. ISA-L inflates, several times faster than zlib.
#include "formats/3mf/package.h"

#include <halation/error.h>

#include <fmt/format.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <minizip/unzip.h>

#include <algorithm>
#include <climits>
#include <cstring>

#include "core/limits.h"
#include "formats/gltf/uri.h"
#include "formats/text.h"

namespace halation::three_mf {
namespace {

constexpr uint64_t best_deflate_ratio = 1032;

using Bytes = std::span<const std::byte>;
using Archive = std::unique_ptr<void, int (*)(unzFile)>;

Archive open_archive(Bytes bytes) {
    zlib_filefunc64_def calls{};
    fill_fopen64_filefunc(&calls);
    calls.zopen64_file = [](void* /*opaque*/, const void* name, int /*mode*/) -> void* {
        const Bytes memory = *static_cast<const Bytes*>(name);
        return fmemopen(const_cast<std::byte*>(memory.data()), memory.size(), "rb");
    };
    return {unzOpen2_64(&bytes, &calls), unzClose};
}

// Whether it gives exactly enough to fill `content`. It never writes more.
bool inflate_into(Bytes stored, std::span<char> content) {
    const auto state = std::make_unique<inflate_state>();
    isal_inflate_init(state.get());
    state->next_in = reinterpret_cast<uint8_t*>(const_cast<std::byte*>(stored.data()));
    state->avail_in = uint32_t(stored.size());
    state->next_out = reinterpret_cast<uint8_t*>(content.data());
    state->avail_out = uint32_t(content.size());
    return isal_inflate(state.get()) == ISAL_DECOMP_OK && state->avail_out == 0 &&
           state->block_state == ISAL_BLOCK_FINISH;
}

}  // namespace

Package::Package(const Source& source)
    : source_(source), allowance_(limits::package_base + limits::package_ratio * source.bytes().size()) {
    if (const Archive archive = open_archive(source.bytes())) {
        list_entries(archive.get());
        return;
    }
    const bool begins_well = source.bytes().size() >= 2 && std::memcmp(source.bytes().data(), "PK", 2) == 0;
    throw FileError(source.file(), begins_well
                                       ? "the ZIP archive is cut short or damaged: it has no directory"
                                       : "is not a ZIP archive, as a 3MF file must be");
}

void Package::list_entries(void* archive) {
    const Bytes bytes = source_.bytes();
    std::array<char, 1024> name{};
    for (int status = unzGoToFirstFile(archive); status == UNZ_OK; status = unzGoToNextFile(archive)) {
        unz_file_info64 info{};
        if (unzGetCurrentFileInfo64(archive, &info, name.data(), name.size() - 1, nullptr, 0, nullptr, 0) !=
            UNZ_OK)
            break;
        Entry& entry = entries_[key_of(name.data())];
        entry = {.size = info.uncompressed_size,
                 .crc = uint32_t(info.crc),
                 .deflated = info.compression_method == Z_DEFLATED};

        const bool opened = unzOpenCurrentFile2(archive, nullptr, nullptr, /*raw=*/1) == UNZ_OK;
        const uint64_t start = unzGetCurrentFileZStreamPos64(archive);
        if ((info.flag & 1) != 0) {
            entry.fault = "it is encrypted";
        } else if (!entry.deflated && info.compression_method != 0) {
            entry.fault = "it is compressed by a method other than Deflate";
        } else if (!opened || start > bytes.size() || info.compressed_size > bytes.size() - start ||
                   entry.size > info.compressed_size * (entry.deflated ? best_deflate_ratio : 1)) {
            entry.fault = "its entry in the ZIP archive is damaged";
        } else {
            entry.stored = bytes.subspan(start, info.compressed_size);
        }
    }
}

std::string Package::key_of(std::string_view name) {
    std::string key = in_lower_case(gltf::percent_decoded(name.substr(0, PATH_MAX)));
    std::ranges::replace(key, '\\', '/');
    return std::filesystem::path(key).lexically_normal().relative_path().string();
}

Buffer<char> Package::read(std::string_view name) {
    const auto found = entries_.find(key_of(name));
    if (found == entries_.end()) fail(name, "the archive has no such part");
    const Entry& entry = found->second;
    if (!entry.fault.empty()) fail(name, entry.fault);
    spend(std::max<uint64_t>(entry.size, entry.stored.size()), name);
    if (entry.size > UINT32_MAX) fail(name, "it unpacks to 4 GiB or more, the limit for one part");

    Buffer<char> content(entry.size);
    if (!entry.deflated) std::memcpy(content.data(), entry.stored.data(), entry.size);
    const bool whole = !entry.deflated || inflate_into(entry.stored, content);
    if (!whole || crc32_gzip_refl(0, reinterpret_cast<uint8_t*>(content.data()), entry.size) != entry.crc)
        fail(name, "it is damaged: its size or checksum is not the one that the archive states");
    return content;
}

void Package::spend(uint64_t bytes, std::string_view place) {
    if (bytes > allowance_ - spent_) {
        fail(place, fmt::format("the file expands to over {} MiB; the limit is {} MiB plus {} times its size",
                                allowance_ >> 20, limits::package_base >> 20, limits::package_ratio));
    }
    spent_ += bytes;
}

void Package::fail(std::string_view place, std::string_view cause) const {
    throw FileError(source_.file(), place.substr(place.starts_with('/') ? 1 : 0, 200), cause);
}

}  // namespace halation::three_mf
