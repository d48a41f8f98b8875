#pragma once

#include <halation/scene.h>

#include <cmath>
#include <optional>
#include <string_view>

namespace halation {

inline bool is_finite(double value) { return std::isfinite(value); }

// A vector or a matrix.
template <class T>
    requires requires { T::length(); }
bool is_finite(const T& value) {
    for (int i = 0; i < T::length(); ++i) {
        if (!is_finite(value[i])) return false;
    }
    return true;
}

// Checks what renderers rely on and a scene built by hand may lack. Throws std::invalid_argument, as in
// "scene.meshes[2].triangles[7] uses vertex 9, but there are 8 positions".
// A texture may name a UV set that its mesh lacks, and only positions among vertex values must be finite.
void validate(const Scene& scene);

// The part of validate() that checks animations, once the nodes are known to be sound.
void validate_animations(const Scene& scene);

// For each mesh, the fewest joints that a skin can have if it is to bend it.
[[nodiscard]] std::vector<size_t> joints_needed(const Scene& scene);

// What is wrong, starting with the member's name; nothing if all is well.
[[nodiscard]] std::optional<std::string_view> fault_of(const SceneCamera& camera);
[[nodiscard]] std::optional<std::string_view> fault_of(const Light& light);
[[nodiscard]] std::optional<std::string> fault_of(const Track& track, const Scene& scene);
[[nodiscard]] std::optional<std::string> fault_of(const IkChain& chain, const Scene& scene);

}  // namespace halation
