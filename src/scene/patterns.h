#pragma once

// The rules for patterns, decals and cameras' pictures.
#include <halation/scene.h>

#include <string_view>

namespace halation {

inline constexpr int most_octaves = 12;

// In the order of PatternKind.
inline constexpr std::string_view pattern_kinds[]{"gradient", "checker", "noise", "clouds",
                                                  "marble",   "wood",    "volume"};

// What is wrong, starting with the member's name; nothing if all is well. A decal's node is not checked.
[[nodiscard]] std::optional<std::string> fault_of(const Pattern& pattern, const Scene& scene);
[[nodiscard]] std::optional<std::string> fault_of(const Decal& decal, const Scene& scene);

// How many slices a volume has, in an image of this size; 0 if it cannot be cut so.
[[nodiscard]] int slice_count(const Pattern& volume, uint64_t width, uint64_t height);

[[nodiscard]] bool has_pattern(const Material& material, PatternTarget target);

// Whether any of its patterns moves with time.
[[nodiscard]] bool drifts(const Scene& scene);

}  // namespace halation
