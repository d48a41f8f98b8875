#pragma once

// What a job checks before any work. Each throws std::invalid_argument.
#include <halation/view_factors.h>

namespace halation::factors {

void check_options(const ViewFactorOptions& options);
void check_options(const SensorOptions& options);
void check_table_format(const std::filesystem::path& file);

}  // namespace halation::factors
