#include "core/files.h"

#include <halation/error.h>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cctype>
#include <cerrno>
#include <system_error>

#include "core/parallel.h"
#include "core/pending_file.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

struct Close {
    void operator()(const int* descriptor) const { close(*descriptor); }
};

std::error_code last_error() { return {errno, std::generic_category()}; }

[[noreturn]] void fail_to_read(const fs::path& file, std::string_view cause) {
    throw FileError(file, fmt::format("cannot read: {}", cause));
}

}  // namespace

Buffer<std::byte> read_file(const fs::path& file, uint64_t max_bytes) {
    // Without O_NONBLOCK, merely opening a pipe would wait for a writer.
    const int descriptor = open(file.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0) fail_to_read(file, last_error().message());
    const std::unique_ptr<const int, Close> closer(&descriptor);
    struct stat status{};
    if (fstat(descriptor, &status) != 0) fail_to_read(file, last_error().message());
    if (S_ISDIR(status.st_mode)) fail_to_read(file, "it is a folder");
    if (!S_ISREG(status.st_mode)) fail_to_read(file, "it is a pipe or a device, not a file");
    const auto size = uint64_t(status.st_size);
    if (size > max_bytes)
        throw FileError(file, fmt::format("has {} bytes; the limit is {}", size, max_bytes));

    // Copying from the system's cache is much of the time that a binary model takes, so the threads share it.
    Buffer<std::byte> bytes(size);
    parallel_ranges(size, 4 << 20, [&](size_t begin, size_t end) {
        while (begin < end) {
            const ssize_t count = pread(descriptor, &bytes[begin], end - begin, off_t(begin));
            if (count < 0 && errno == EINTR) continue;
            if (count < 0) fail_to_read(file, last_error().message());
            if (count == 0) fail_to_read(file, fmt::format("it ends after {} of its {} bytes", begin, size));
            begin += size_t(count);
        }
    });
    return bytes;
}

void write_file(const fs::path& file, std::span<const std::byte> bytes) {
    PendingFile pending(file);
    pending.append(bytes);
    pending.keep_as(file);
}

std::string extension_of(const fs::path& file) {
    std::string extension = file.extension().string();
    for (char& c : extension) c = char(std::tolower(static_cast<unsigned char>(c)));
    return extension;
}

}  // namespace halation
