#pragma once

#include <halation/math.h>

#include <filesystem>
#include <string>
#include <vector>

namespace halation {

/// A light meter. It takes light from the half of space that it faces, and casts no shadow.
struct Sensor {
    Vec3d position{0};
    Vec3d normal{0, 1, 0};  ///< Of any length but 0.
    std::string name = {};
};

/// From CSV or Radiance's .pts: x, y, z, nx, ny, nz on each line. Throws FileError.
[[nodiscard]] std::vector<Sensor> load_sensors(const std::filesystem::path& file);

}  // namespace halation
