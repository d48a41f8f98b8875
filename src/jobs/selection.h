#pragma once

#include <halation/options.h>

namespace halation {

// The nodes that the `show` and `hide` options leave out. Throws Error if a pattern matches no object.
[[nodiscard]] std::vector<uint32_t> hidden_nodes(const Scene& scene, const RenderOptions& options);

// For each node, whether it is an object or has one below it.
[[nodiscard]] std::vector<bool> parts_of(const Scene& scene);

}  // namespace halation
