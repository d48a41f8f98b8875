#pragma once

#include <array>
#include <filesystem>
#include <string_view>
#include <vector>

namespace halation {

// Stands for the part in which the names of a skybox's files differ.
inline constexpr std::string_view face_placeholder = "{face}";

// Whether it is a folder, or a name with the placeholder.
[[nodiscard]] bool is_skybox(const std::filesystem::path& sky);

struct SkyboxFiles {
    enum class Naming : uint8_t { axes, sides, quake };
    Naming naming;
    std::array<std::filesystem::path, 6> faces;  // Named as +X or right, -X, +Y or top, -Y, +Z or front, -Z.
};

// Throws FileError if a face is missing, or if there is more than one choice.
[[nodiscard]] SkyboxFiles find_skybox(const std::filesystem::path& sky);

// What loading an environment would read: a skybox's faces if they can be found, or else the file itself.
[[nodiscard]] std::vector<std::filesystem::path> sky_files(const std::filesystem::path& sky);

}  // namespace halation
