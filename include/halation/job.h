#pragma once

#include <halation/load.h>
#include <halation/render.h>

namespace halation {

/// Model files to picture files: what `halation render` does.
struct RenderJob {
    std::vector<std::filesystem::path> inputs;
    /// Its extension picks the format, and "{name}" stands for the input's name. If this is empty or a
    /// folder, the picture is NAME.png there. No output replaces an input, a file that one refers to, or
    /// another output: a default name steps aside to NAME-2.png, and a given one fails that input.
    std::filesystem::path output;
    RenderOptions options;
    LoadOptions load;
    /// Also called before each input. Stopping ends the job, and keeps what there is as NAME.partial.EXT.
    OnProgress on_progress;
    bool strict = false;  ///< Any warning fails its input.
};

/// What became of one input.
struct Report {
    std::filesystem::path input;
    std::vector<std::filesystem::path> outputs;
    std::optional<std::string> error;  ///< If set, nothing was written.
    std::vector<std::string> warnings;
    bool blank = false;
    double exposure = 0;
    int spp = 0;
    Timings ms;
};

/// Renders each input in turn, going on after one that fails. Returns whether all succeeded.
/// Throws std::invalid_argument, before any work, if the job itself makes no sense.
bool run(const RenderJob& job, const std::function<void(const Report&)>& on_done);

}  // namespace halation
