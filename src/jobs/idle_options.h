#pragma once

// Options that would change what a result means, but that the other options or the kind of work leave with
// nothing to do. Each warning names its option. A scene file's go unmentioned, since one file serves many
// kinds of work.
#include <halation/frame_io.h>

#include "jobs/painter.h"

namespace halation {

inline constexpr std::string_view where_nothing_moves = "in a scene where nothing moves";

void warn_of_idle_options(const Commission& commission, const StagedScene& staged, Frame& frame);

// For a picture or a video that is saved with this extension and these layers.
[[nodiscard]] std::vector<std::string> unheeded_in_saving(const SaveOptions& options,
                                                          std::string_view extension,
                                                          std::span<const std::string> layers);

// For work that draws no picture, such as "a bake", and heeds only the options named. `given` are the
// caller's, without the scene's settings.
[[nodiscard]] std::vector<std::string> unheeded_options(const Scene& scene, const RenderOptions& given,
                                                        std::string_view work,
                                                        std::span<const std::string_view> heeded);

// The same for work on one pose, which also heeds the options that choose that, seed and threads.
[[nodiscard]] std::vector<std::string> unheeded_in_pose(const Scene& scene, const RenderOptions& given,
                                                        std::string_view work,
                                                        std::vector<std::string_view> heeded);

}  // namespace halation
