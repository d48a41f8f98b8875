#pragma once

#include <halation/options.h>

namespace halation {

// For each node, whether one of the patterns matches it or a node above it. Throws Error as hidden_nodes
// does.
[[nodiscard]] std::vector<bool> selected_nodes(const Scene& scene, std::span<const std::string> patterns);

// The nodes that the `show` and `hide` options leave out. Throws Error if a pattern matches no object.
[[nodiscard]] std::vector<uint32_t> hidden_nodes(const Scene& scene, const RenderOptions& options);

// For each node, whether it is an object or has one below it.
[[nodiscard]] std::vector<bool> parts_of(const Scene& scene);

}  // namespace halation
