#pragma once

// The radiosity method's solutions for a stage, which are kept while its pose and its light stay.
#include "jobs/painter.h"
#include "shade/patch_light.h"

namespace halation {

enum class Fineness : uint8_t { for_metering, for_pictures };

// Solves the stage in its present light, unless that has been done. Returns false if it was stopped.
bool solve_light(const Commission& commission, StagedScene& staged, Fineness fineness);

// A rough solution is worth its time if metering may then brighten the studio, which needs a new one. It also
// gives each number of iterations the same exposure.
[[nodiscard]] Fineness fineness_to_meter(const RenderOptions& options, const Stage& stage);

// What solve_light last gave. Null for the other renderers.
[[nodiscard]] const PatchLight* solved_light(const RenderOptions& options, const StagedScene& staged);

// Whether no light reaches any surface in that.
[[nodiscard]] bool is_solved_dark(const RenderOptions& options, const StagedScene& staged);

}  // namespace halation
