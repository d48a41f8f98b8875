#pragma once

#include <halation/sensor.h>

#include <span>

namespace halation {

// load_sensors, on a file's bytes.
[[nodiscard]] std::vector<Sensor> read_sensors(const std::filesystem::path& file,
                                               std::span<const std::byte> bytes);

}  // namespace halation
