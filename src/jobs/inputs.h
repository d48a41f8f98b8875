#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace halation {

struct RenderOptions;
struct Scene;

struct Input {
    std::filesystem::path file;
    std::filesystem::path subfolder = {};   // From the folder that was searched to the file's own.
    std::optional<std::string> error = {};  // Then `file` is a folder that gave no models.
};

// The files given, and the models under the folders given, each once. A folder's come in order of name,
// without hidden ones and without following links to folders.
[[nodiscard]] std::vector<Input> find_inputs(std::span<const std::filesystem::path> given);

// Those of a scene, and of the sky that lights it. The scene's settings fill in `options`.
[[nodiscard]] std::vector<std::filesystem::path> files_read(const Scene& scene, const RenderOptions& options);

[[nodiscard]] bool is_folder(const std::filesystem::path& path);

// The same for every spelling of a path, and through links.
[[nodiscard]] std::filesystem::path resolved(const std::filesystem::path& path);

}  // namespace halation
