// libzip reads the archive's directory. It brings in OpenSSL, so it is loaded when the first archive turns
// up. ISA-L inflates, several times faster than zlib.
#include "formats/zip_package.h"

#include <halation/error.h>

#include <fmt/format.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <zip.h>

#include <algorithm>
#include <climits>

#include "core/library.h"
#include "core/limits.h"
#include "formats/text.h"

namespace halation {
namespace {

constexpr uint64_t best_deflate_ratio = 1032;

#define LIBZIP(name)                      \
    (reinterpret_cast<decltype(&(name))>( \
        library_function(#name, {"libzip.so.5", "libzip.so.4"}, "reading 3MF or .npz")))

zip_t* open_archive(const Source& source) {
    const std::span bytes = source.bytes();
    if (!characters_of(bytes).starts_with("PK"))
        throw FileError(source.file(), "is not a ZIP archive, as a 3MF file must be");
    zip_source_t* memory = LIBZIP(zip_source_buffer_create)(bytes.data(), bytes.size(), 0, nullptr);
    if (memory == nullptr) throw std::bad_alloc();
    if (zip_t* archive = LIBZIP(zip_open_from_source)(memory, ZIP_RDONLY, nullptr)) return archive;
    LIBZIP(zip_source_free)(memory);
    throw FileError(source.file(), "the ZIP archive is cut short, or its directory is damaged");
}

// Whether the entry, as it is stored, fills `stored`.
bool read_stored(zip_t* archive, uint64_t entry, std::span<char> stored) {
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
        LIBZIP(zip_fopen_index)(archive, entry, ZIP_FL_COMPRESSED), LIBZIP(zip_fclose));
    return file && LIBZIP(zip_fread)(file.get(), stored.data(), stored.size()) == std::ssize(stored);
}

// Whether it gives exactly enough to fill `content`. It never writes more.
bool inflate_into(std::span<char> stored, std::span<char> content) {
    const auto state = std::make_unique<inflate_state>();
    isal_inflate_init(state.get());
    state->next_in = reinterpret_cast<uint8_t*>(stored.data());
    state->avail_in = uint32_t(stored.size());
    state->next_out = reinterpret_cast<uint8_t*>(content.data());
    state->avail_out = uint32_t(content.size());
    return isal_inflate(state.get()) == ISAL_DECOMP_OK && state->avail_out == 0 &&
           state->block_state == ISAL_BLOCK_FINISH;
}

}  // namespace

ZipPackage::ZipPackage(const Source& source, uint64_t base)
    : source_(source),
      archive_(open_archive(source), LIBZIP(zip_discard)),
      allowance_(base + limits::package_ratio * source.bytes().size()) {
    const int64_t count = LIBZIP(zip_get_num_entries)(archive_.get(), 0);
    for (int64_t i = 0; i < count; ++i) {
        if (const char* name = LIBZIP(zip_get_name)(archive_.get(), i, ZIP_FL_ENC_RAW))
            entries_[key_of(name)] = i;
    }
}

std::string ZipPackage::key_of(std::string_view name) {
    std::string key = in_lower_case(percent_decoded(name.substr(0, PATH_MAX)));
    std::ranges::replace(key, '\\', '/');
    return std::filesystem::path(key).lexically_normal().relative_path().string();
}

Buffer<char> ZipPackage::read(std::string_view name) {
    const auto found = entries_.find(key_of(name));
    if (found == entries_.end()) fail(name, "the archive has no such part");
    constexpr std::string_view damaged =
        "it is damaged: its size or checksum is not the one that the archive states";
    zip_stat_t entry{};
    if (LIBZIP(zip_stat_index)(archive_.get(), found->second, 0, &entry) != 0) fail(name, damaged);
    const bool deflated = entry.comp_method == ZIP_CM_DEFLATE;
    if (entry.encryption_method != ZIP_EM_NONE) fail(name, "it is encrypted");
    if (!deflated && entry.comp_method != ZIP_CM_STORE)
        fail(name, "it is compressed by a method other than Deflate");
    if (entry.comp_size > source_.bytes().size() || entry.size > entry.comp_size * best_deflate_ratio)
        fail(name, damaged);
    const uint64_t size = std::max(entry.size, entry.comp_size);
    spend(size, name);
    if (size > UINT32_MAX) fail(name, "it unpacks to 4 GiB or more, the limit for one part");

    Buffer<char> content(entry.size);
    Buffer<char> packed(deflated ? entry.comp_size : 0);
    const bool whole = read_stored(archive_.get(), found->second, deflated ? packed : content) &&
                       (!deflated || inflate_into(packed, content));
    if (!whole || crc32_gzip_refl(0, reinterpret_cast<uint8_t*>(content.data()), entry.size) != entry.crc)
        fail(name, damaged);
    return content;
}

void ZipPackage::spend(uint64_t bytes, std::string_view place) {
    if (bytes > allowance_ - spent_) {
        fail(place, fmt::format("the file expands to over {} MiB; the limit is {} MiB plus {} times its size",
                                allowance_ >> 20, limits::package_base >> 20, limits::package_ratio));
    }
    spent_ += bytes;
}

void ZipPackage::fail(std::string_view place, std::string_view cause) const {
    throw FileError(source_.file(), place.substr(place.starts_with('/') ? 1 : 0, 200), cause);
}

}  // namespace halation
