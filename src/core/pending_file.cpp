#include "core/pending_file.h"

#include <halation/error.h>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <utility>

namespace halation {
namespace {

namespace fs = std::filesystem;

// In a container every run may have the same process id, so the name also holds the time.
fs::path hidden_name_beside(const fs::path& file) {
    static std::atomic<uint64_t> serial = std::chrono::system_clock::now().time_since_epoch().count();
    return file.parent_path() / fmt::format(".halation-{}-{:x}.tmp", getpid(), serial++);
}

}  // namespace

PendingFile::PendingFile(fs::path file) : file_(std::move(file)) {
    const fs::path folder = file_.has_parent_path() ? file_.parent_path() : ".";
    std::error_code error;
    create_directories(folder, error);
    if (error) fail(error.value());
    if (access("/proc/self/fd", X_OK) == 0)
        descriptor_ = open(folder.c_str(), O_RDWR | O_TMPFILE | O_CLOEXEC, 0666);
    if (descriptor_ >= 0) return;
    hidden_ = hidden_name_beside(file_);
    descriptor_ = open(hidden_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor_ < 0) fail(errno);
}

PendingFile::~PendingFile() {
    close(descriptor_);
    if (!hidden_.empty()) unlink(hidden_.c_str());
}

fs::path PendingFile::temporary_name() const {
    return hidden_.empty() ? fs::canonical("/proc/self/fd") / std::to_string(descriptor_) : hidden_;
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

void PendingFile::keep_as(const fs::path& name) {
    file_ = name;
    if (hidden_.empty()) {  // A link cannot replace a file, but a rename can.
        const fs::path unnamed = temporary_name();
        hidden_ = hidden_name_beside(name);
        if (linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, hidden_.c_str(), AT_SYMLINK_FOLLOW) != 0) fail(errno);
    }
    if (std::rename(hidden_.c_str(), name.c_str()) != 0) fail(errno);
    hidden_.clear();
}

void PendingFile::fail(int error) const {
    throw FileError(file_, fmt::format("cannot write: {}", std::generic_category().message(error)));
}

}  // namespace halation
