#pragma once

// Whether a job makes sense. The checks throw std::invalid_argument.
#include "jobs/output_pattern.h"

namespace halation {

// What the job itself asks for, before any scene file has its say.
[[nodiscard]] RenderOptions given_options(const RenderJob& job);

// What can be told from the job alone.
void check_job(const RenderJob& job);

// The rest, once its output has been read and its inputs counted.
void check_job(const RenderJob& job, const OutputPattern& pattern, size_t inputs);

[[nodiscard]] bool holds_one_light_field(const RenderJob& job, const OutputPattern& pattern);

void check_sheet(const RenderOptions& options, size_t views);

}  // namespace halation
