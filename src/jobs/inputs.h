#pragma once

#include <filesystem>
#include <functional>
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

// Those of a scene, of the sky that lights it and of its lens. The scene's settings fill in `options`.
[[nodiscard]] std::vector<std::filesystem::path> files_read(const Scene& scene, const RenderOptions& options);

using IsProtected = std::function<bool(const std::filesystem::path&)>;

// However a path is spelt or linked, and whether or not its file exists.
[[nodiscard]] IsProtected is_among(std::span<const std::filesystem::path> sources);

// Throws FileError if `output` is a source.
void spare(const IsProtected& is_source, const std::filesystem::path& output);

[[nodiscard]] bool is_folder(const std::filesystem::path& path);

// The same for every spelling of a path, and through links.
[[nodiscard]] std::filesystem::path resolved(const std::filesystem::path& path);

}  // namespace halation
