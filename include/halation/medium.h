#pragma once

// Fog, clouds, smoke, fire and milk: what a material can fill a closed mesh with. See docs/media.md.
#include <halation/math.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

namespace halation {

/// Values at the middles of equal cells, blended linearly between them. It is stretched over the bounding box
/// of the mesh that it fills, in the mesh's own axes.
struct VoxelGrid {
    std::array<int, 3> size{1, 1, 1};  ///< Along X, Y and Z.
    int channels = 1;                  ///< Or 3, for red, green and blue.
    /// Finite and not negative, in the order of an array whose shape is (Z, Y, X, channels).
    std::vector<float> values{1};
};

/// Lengths are the scene's, so an object that is scaled up holds more of it.
struct Medium {
    /// For red, green and blue: of light that goes a distance d, exp(-density d) gets through.
    Vec3f density{1};
    Vec3f color{1};        ///< Of the light that does not, the share that is scattered. The rest is absorbed.
    float anisotropy = 0;  ///< Henyey and Greenstein's g, from -0.99 (backwards) to 0.99 (forwards).
    Vec3f emission{0};     ///< The nits that each unit of length adds to a ray.
    std::shared_ptr<const VoxelGrid> grid;  ///< It multiplies `density`, and has one channel.
    /// It multiplies `emission`. Without it, `grid` does.
    std::shared_ptr<const VoxelGrid> emission_grid;
};

/// Throws std::invalid_argument if a member makes no sense, as in "grid[3, 0, 7] is -1, but must be finite
/// and not negative".
void check(const Medium& medium);

/// From NumPy's .npy or Mitsuba's .vol. Throws FileError.
[[nodiscard]] VoxelGrid load_grid(const std::filesystem::path& file);

enum class GridKind : uint8_t {
    cloud,  ///< A cumulus, for a box of 4 x 2 x 3.
    flame,  ///< In colour, for the `emission_grid` of a box of 1 x 2 x 1.
    smoke,  ///< A rising plume, for the same box.
};

/// Values from 0 to 1. `resolution` is the longest side, from 8 to 512; otherwise it throws
/// std::invalid_argument.
[[nodiscard]] VoxelGrid make_grid(GridKind kind, uint32_t seed = 0, int resolution = 128);

}  // namespace halation
