#pragma once

#include <filesystem>

#include "core/buffer.h"

namespace halation {

// A file's content, followed by 64 zero bytes. Changing it does not change the file.
class FileBytes {
public:
    FileBytes() = default;
    explicit FileBytes(Buffer<std::byte> bytes) : read_(std::move(bytes)), bytes_(read_) {}
    // As read_file. A large file is mapped rather than copied, and whoever opens it for writing meanwhile
    // waits; so this is to be held only while it is parsed.
    explicit FileBytes(const std::filesystem::path& file, uint64_t max_bytes = UINT64_MAX);

    [[nodiscard]] size_t size() const { return bytes_.size(); }
    [[nodiscard]] std::byte* data() const { return bytes_.data(); }
    [[nodiscard]] std::byte* begin() const { return data(); }
    [[nodiscard]] std::byte* end() const { return data() + size(); }

private:
    bool try_to_map(const std::filesystem::path& file, uint64_t max_bytes);

    Buffer<std::byte> read_;
    std::shared_ptr<void> mapping_;
    std::span<std::byte> bytes_;
};

}  // namespace halation
