#pragma once

// What is refused before a picture is drawn, and what is said of it afterwards.
#include "jobs/painter.h"

namespace halation {

// Throws std::invalid_argument.
void check_shots(std::span<const Shot> shots, const Commission& commission);

void add_warnings(const Commission& commission, const StagedScene& staged, const Shot& shot, Frame& frame);

}  // namespace halation
