#pragma once

#include <halation/load.h>
#include <halation/scene.h>

#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_set>

#include "core/file_bytes.h"
#include "formats/asset_folders.h"

namespace halation {

// What a reader works with: the model file's bytes, the files that it may refer to, and the scene being made.
class Source {
public:
    Source(const std::filesystem::path& file, const LoadOptions& options);
    // A model that has no folder: its references start from the asset root. `name` is for messages.
    Source(std::span<const std::byte> bytes, std::filesystem::path name, const LoadOptions& options);

    // A model that a scene file names. It may read whatever `parent` may.
    Source(const std::filesystem::path& file, std::string variant, const Source& parent);

    [[nodiscard]] const std::filesystem::path& file() const { return file_; }
    [[nodiscard]] const std::string& variant() const { return variant_; }
    // Followed by 64 zero bytes.
    [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }

    // The model as text_of() gives it, once UTF-16 is decoded. bytes() changes to match. Throws FileError.
    std::string_view plain_text();
    // As that, with decimal commas turned into points.
    std::string_view text() { return prepare_text(file_, bytes_); }
    // The same for another file's bytes.
    std::string_view prepare_text(const std::filesystem::path& name, FileBytes& bytes);

    // The file that `reference`, written in a file in `folder`, means; it is added to scene.files.
    // Throws Error with the cause alone if there is none, or if it lies outside the permitted folders.
    std::filesystem::path find_asset(std::string_view reference, const std::filesystem::path& folder);

    // The canonical folder that `reference` means, if it is one. Throws Error as find_asset does.
    std::optional<std::filesystem::path> find_folder(std::string_view reference,
                                                     const std::filesystem::path& folder);

    // Adds to scene.files a file that is named but may go unread or be missing, so that no output takes its
    // place.
    void mention(std::string_view reference, const std::filesystem::path& folder);

    // Reads an image file into scene.images, once. If it cannot, warns and returns nothing.
    std::optional<uint32_t> add_image(std::string_view reference, const std::filesystem::path& folder);

    // Adds to scene.warnings, unless the same message is there already or there are too many.
    void warn(std::string_view message);

    void add_file(const std::filesystem::path& file);

    Scene scene;
    bool only_files = false;  // Only scene.files will be looked at, so a reader may leave out the rest.
    bool is_trusted = false;  // The caller wrote it, so references that have no folder may lead anywhere.

private:
    struct Search {
        AssetFolders::Place place;
        bool moved = false;  // Whether it was found without some of the folders that the reference names.
    };
    Search search(const std::string& reference, const std::filesystem::path& folder);
    std::filesystem::path locate(std::string_view reference, const std::filesystem::path& folder);
    uint32_t read_image(const std::filesystem::path& file, std::string_view name);

    std::filesystem::path file_;
    std::string variant_;
    FileBytes bytes_;
    std::filesystem::path home_;  // What a relative `folder` starts from.
    AssetFolders folders_;        // The model's own comes first.
    std::unordered_set<std::string> assets_;
    std::map<std::filesystem::path, uint32_t> images_;
    uint64_t image_bytes_ = 0;
};

// Calls the reader for the file's extension, and checks the result against the limits.
void read_any_format(Source& source);

// What that would leave in scene.files, up to any fault.
[[nodiscard]] std::vector<std::filesystem::path> files_named_by(Source& source);

// The formats of models: each one's reader, which fills source.scene or throws FileError, and its extensions.
#define HALATION_FORMATS(FORMAT)                         \
    FORMAT(read_gltf, ".gltf", ".glb")                   \
    FORMAT(read_obj, ".obj")                             \
    FORMAT(read_ply, ".ply")                             \
    FORMAT(read_stl, ".stl")                             \
    FORMAT(read_3mf, ".3mf")                             \
    FORMAT(read_off, ".off")                             \
    FORMAT(read_xyz, ".xyz", ".xyzn", ".xyzrgb", ".pts") \
    FORMAT(read_bpt, ".bpt")                             \
    FORMAT(read_hair, ".hair")                           \
    FORMAT(read_scene_file, ".toml")

#define HALATION_DECLARE(read, ...) void read(Source& source);
HALATION_FORMATS(HALATION_DECLARE)
#undef HALATION_DECLARE

void read_assimp(Source& source);  // For the extensions in assimp/extensions.h.

}  // namespace halation
