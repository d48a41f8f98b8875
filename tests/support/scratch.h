#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "core/files.h"

namespace halation {

// An empty folder that lasts as long as this object.
class Scratch {
public:
    Scratch() {
        std::string name = (std::filesystem::temp_directory_path() / "halation-test-XXXXXX").string();
        EXPECT_NE(mkdtemp(name.data()), nullptr);
        folder_ = name;
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() { std::filesystem::remove_all(folder_); }

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
    [[nodiscard]] std::filesystem::path operator/(std::string_view name) const { return folder_ / name; }

    std::filesystem::path write(std::string_view name, std::string_view content) {
        write_file(folder_ / name, std::as_bytes(std::span(content)));
        return folder_ / name;
    }

private:
    std::filesystem::path folder_;
};

// The folder of third-party models that HALATION_CORPUS names. Tests that need it skip without it.
inline std::optional<std::filesystem::path> corpus_folder() {
    const char* folder = std::getenv("HALATION_CORPUS");
    if (folder == nullptr) return std::nullopt;
    return folder;
}

}  // namespace halation
