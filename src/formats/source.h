#pragma once

#include <halation/load.h>
#include <halation/scene.h>

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string_view>

#include "core/buffer.h"

namespace halation {

// What a reader works with: the model file's bytes, the files that it may refer to, and the scene being made.
class Source {
public:
    Source(const std::filesystem::path& file, const LoadOptions& options);
    // A model that has no folder: its references start from the asset root. `name` is for messages.
    Source(std::span<const std::byte> bytes, std::filesystem::path name, const LoadOptions& options);

    [[nodiscard]] const std::filesystem::path& file() const { return file_; }
    // Followed by 64 zero bytes.
    [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }

    // The file that `reference`, written in a file in `folder`, means; it is added to scene.files.
    // Throws Error with the cause alone if there is none, or if it lies outside the permitted folders.
    std::filesystem::path find_asset(std::string_view reference, const std::filesystem::path& folder);

    // Adds to scene.files a file that is named but may go unread or be missing, so that no output takes its
    // place.
    void mention(std::string_view reference, const std::filesystem::path& folder);

    // Reads an image file into scene.images, once. If it cannot, warns and returns nothing.
    std::optional<uint32_t> add_image(std::string_view reference, const std::filesystem::path& folder);

    // Adds to scene.warnings, unless the same message is there already or there are too many.
    void warn(std::string_view message);

    Scene scene;

private:
    void add_root(const std::filesystem::path& root);
    [[nodiscard]] bool permits(const std::filesystem::path& canonical) const;
    [[nodiscard]] std::optional<std::filesystem::path> permitted_file(
        const std::filesystem::path& path) const;
    void add_file(const std::filesystem::path& file);
    std::filesystem::path locate(std::string_view reference, const std::filesystem::path& folder);

    std::filesystem::path file_;
    Buffer<std::byte> bytes_;
    std::filesystem::path home_;                // What a relative `folder` starts from.
    std::vector<std::filesystem::path> roots_;  // Canonical: the model's folder, then any asset root.
    std::set<std::filesystem::path> assets_;
    std::map<std::filesystem::path, uint32_t> images_;
};

// Each fills source.scene, or throws FileError.
void read_gltf(Source& source);
void read_obj(Source& source);
void read_ply(Source& source);
void read_stl(Source& source);

}  // namespace halation
