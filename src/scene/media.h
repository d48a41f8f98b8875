#pragma once

#include <halation/medium.h>
#include <halation/scene.h>

#include <optional>
#include <string>
#include <string_view>

namespace halation {

// docs/media.md lists these for users.
namespace limits {
inline constexpr int grid_side = 4096;
inline constexpr uint64_t grid_values = 1 << 28;
inline constexpr int made_grid_side = 512;
inline constexpr uint64_t filled_instances = 1000;  // Every ray is tested against each.
inline constexpr float medium_thickness = 1e5f;     // Its greatest density times its diagonal.
inline constexpr int scatterings = 10'000;          // Between one surface and the next.
inline constexpr float medium_anisotropy = 0.99f;
}  // namespace limits

inline constexpr std::string_view grid_kinds[]{"cloud", "flame", "smoke"};

// Whether its triangles only bound its medium, and neither show nor stop rays.
[[nodiscard]] inline bool is_surfaceless(const Material& material) {
    return material.medium && !material.solid;
}

[[nodiscard]] bool has_media(const Scene& scene);

// Of a mesh that stands for an exact sphere about its origin.
[[nodiscard]] std::optional<double> radius_of_ball(const Mesh& mesh);

// What is wrong; nothing if all is well. The last two start with a member's name, or with an index.
[[nodiscard]] std::optional<std::string> fault_of_grid_shape(const std::array<int64_t, 3>& size,
                                                             int64_t channels);
[[nodiscard]] std::optional<std::string> fault_of(const VoxelGrid& grid);
[[nodiscard]] std::optional<std::string> fault_of(const Medium& medium);

}  // namespace halation
