#include "core/files.h"

#include <halation/error.h>

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <system_error>

namespace halation {
namespace {

namespace fs = std::filesystem;

struct Close {
    void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using Stream = std::unique_ptr<std::FILE, Close>;

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code write_new_file(const fs::path& file, std::span<const std::byte> bytes) {
    const Stream stream(std::fopen(file.c_str(), "wbx"));
    const bool written =
        stream && (bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, stream.get()) == 1);
    return written && std::fflush(stream.get()) == 0 ? std::error_code() : last_error();
}

}  // namespace

Buffer<std::byte> read_file(const fs::path& file) {
    std::error_code error;
    const size_t size = fs::file_size(file, error);  // Also refuses pipes and devices, which could block.
    const Stream stream(error ? nullptr : std::fopen(file.c_str(), "rb"));
    if (!stream)
        throw FileError(file, fmt::format("cannot read: {}", (error ? error : last_error()).message()));
    Buffer<std::byte> bytes(size);
    if (const size_t read = std::fread(bytes.data(), 1, size, stream.get()); read != size) {
        throw FileError(file, fmt::format("byte {}", read), fmt::format("cannot read all {} bytes", size));
    }
    return bytes;
}

void write_file(const fs::path& file, std::span<const std::byte> bytes) {
    static std::atomic<unsigned> serial = 0;
    const fs::path temporary = file.parent_path() / fmt::format(".halation-{}-{}.tmp", getpid(), serial++);
    std::error_code error;
    if (file.has_parent_path()) fs::create_directories(file.parent_path(), error);
    if (!error) error = write_new_file(temporary, bytes);
    if (!error) fs::rename(temporary, file, error);
    if (error) {
        std::error_code ignored;
        fs::remove(temporary, ignored);
        throw FileError(file, fmt::format("cannot write: {}", error.message()));
    }
}

std::string extension_of(const fs::path& file) {
    std::string extension = file.extension().string();
    for (char& c : extension) c = char(std::tolower(static_cast<unsigned char>(c)));
    return extension;
}

}  // namespace halation
