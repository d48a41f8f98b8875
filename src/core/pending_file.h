#pragma once

#include <filesystem>
#include <span>

namespace halation {

// A new file with a temporary name. It is removed with this object, unless it has been given a lasting one.
// Every call throws FileError.
class PendingFile {
public:
    // It lies beside `file`, which errors name. Missing folders are made.
    explicit PendingFile(std::filesystem::path file);
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    ~PendingFile();

    [[nodiscard]] const std::filesystem::path& temporary_name() const { return temporary_; }

    void append(std::span<const std::byte> bytes);
    void read(uint64_t offset, std::span<std::byte> bytes) const;
    void keep_as(const std::filesystem::path& name);

private:
    [[noreturn]] void fail(int error) const;

    std::filesystem::path file_, temporary_;
    int descriptor_ = -1;
};

}  // namespace halation
