#include "core/pending_file.h"

#include <halation/error.h>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <utility>

namespace halation {

PendingFile::PendingFile(std::filesystem::path file) : file_(std::move(file)) {
    static std::atomic<unsigned> serial = 0;
    temporary_ = file_.parent_path() / fmt::format(".halation-{}-{}.tmp", getpid(), serial++);
    std::error_code error;
    if (file_.has_parent_path()) create_directories(file_.parent_path(), error);
    if (error) fail(error.value());
    descriptor_ = open(temporary_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ < 0) fail(errno);
}

PendingFile::~PendingFile() {
    close(descriptor_);
    if (!temporary_.empty()) unlink(temporary_.c_str());
}

void PendingFile::append(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = write(descriptor_, bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) fail(errno);
        if (count > 0) bytes = bytes.subspan(count);
    }
}

void PendingFile::read(uint64_t offset, std::span<std::byte> bytes) const {
    if (pread(descriptor_, bytes.data(), bytes.size(), off_t(offset)) != std::ssize(bytes)) fail(EIO);
}

void PendingFile::keep_as(const std::filesystem::path& name) {
    file_ = name;
    if (std::rename(temporary_.c_str(), name.c_str()) != 0) fail(errno);
    temporary_.clear();
}

void PendingFile::fail(int error) const {
    throw FileError(file_, fmt::format("cannot write: {}", std::generic_category().message(error)));
}

}  // namespace halation
