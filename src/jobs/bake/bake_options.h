#pragma once

#include <halation/bake.h>

namespace halation::baking {

// Warnings of the render options that this bake has no use for.
[[nodiscard]] std::vector<std::string> unheeded_in_bake(const Scene& scene, const BakeOptions& options);

}  // namespace halation::baking
