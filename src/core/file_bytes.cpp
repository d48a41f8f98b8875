#include "core/file_bytes.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "core/files.h"

namespace halation {

FileBytes::FileBytes(const std::filesystem::path& file, uint64_t max_bytes) {
    if (!try_to_map(file, max_bytes)) bytes_ = read_ = read_file(file, max_bytes);
}

// Filling fresh memory can take longer than parsing it. But to shorten a mapped file kills its reader, so it
// is mapped only under a lease, which holds writers back until the mapping goes. See fcntl(2).
bool FileBytes::try_to_map(const std::filesystem::path& file, uint64_t max_bytes) {
    constexpr uint64_t least_bytes = 4 << 20, padding = 64;
    if (std::error_code error; file_size(file, error) < least_bytes || error) return false;
    const int descriptor = open(file.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0) return false;
    // A waiting writer is announced by a signal; the usual one would end the program, but this one is
    // ignored.
    struct stat status{};
    const bool leased = fcntl(descriptor, F_SETSIG, SIGURG) == 0 &&
                        fcntl(descriptor, F_SETLEASE, F_RDLCK) == 0 && fstat(descriptor, &status) == 0 &&
                        uint64_t(status.st_size) <= max_bytes;
    const auto size = size_t(status.st_size);
    constexpr int access = PROT_READ | PROT_WRITE, flags = MAP_PRIVATE | MAP_NORESERVE;
    void* zeros = leased ? mmap(nullptr, size + padding, access, flags | MAP_ANONYMOUS, -1, 0) : MAP_FAILED;
    if (zeros != MAP_FAILED) {
        mapping_.reset(zeros, [size](void* start) { munmap(start, size + padding); });
        if (mmap(zeros, size, access, flags | MAP_FIXED, descriptor, 0) == MAP_FAILED) mapping_.reset();
    }
    close(descriptor);
    if (!mapping_) return false;
    madvise(zeros, size, MADV_DONTFORK);  // Or a child would keep the lease.
    bytes_ = {static_cast<std::byte*>(zeros), size};
    return true;
}

}  // namespace halation
