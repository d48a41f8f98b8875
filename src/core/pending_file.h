#pragma once

#include <filesystem>
#include <span>

namespace halation {

// A new file that is removed with this object, unless it has been given a name. Until then it has none, so
// that even a killed process leaves nothing behind; or a hidden one, on file systems that need it, such as
// NFS. Every call throws FileError.
class PendingFile {
public:
    // It lies beside `file`, which errors name. Missing folders are made.
    explicit PendingFile(std::filesystem::path file);
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    ~PendingFile();

    // By which another process can open it.
    [[nodiscard]] std::filesystem::path temporary_name() const;

    void append(std::span<const std::byte> bytes);
    void read(uint64_t offset, std::span<std::byte> bytes) const;
    void keep_as(const std::filesystem::path& name);

private:
    [[noreturn]] void fail(int error) const;

    std::filesystem::path file_, hidden_;
    int descriptor_ = -1;
};

}  // namespace halation
