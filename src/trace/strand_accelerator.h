#pragma once

#include "core/lanes.h"
#include "trace/accelerator.h"

namespace halation::HALATION_TARGET {

// For instances whose materials are `on_strands`, of which there is at least one. A hit's `triangle` is -1
// minus its segment, counted over the whole stage.
std::unique_ptr<Accelerator> make_strand_accelerator(const Stage& stage, std::span<const int32_t> instances);

}  // namespace halation::HALATION_TARGET
