#pragma once

#include <halation/atlas.h>
#include <halation/job.h>

namespace halation {

struct SavedModel {
    std::vector<std::filesystem::path> files;  ///< The model, then any materials and textures beside it.
    std::vector<std::string> warnings;         ///< What the format could not hold.
};

/// Writes a .glb, .obj, .ply or .stl file, whole or not at all. The last three hold the rest pose, flattened.
/// The model is turned so that +Y is up in GLB and OBJ, and +Z in STL; PLY keeps its coordinates.
/// Files beside it never replace others. Throws FileError if `file` is one of `scene.files` or cannot be
/// written, and std::invalid_argument for another extension or a scene that makes no sense.
SavedModel save(const Scene& scene, const std::filesystem::path& file);

/// One model file to another: what `halation convert` does.
struct ConvertJob {
    std::filesystem::path input;   ///< Or "-", for `in`.
    std::filesystem::path output;  ///< Its extension picks the format.
    LoadOptions load;
    std::string input_format;  ///< Of the model in `in`; see load_stream.
    std::FILE* in = nullptr;
    bool strict = false;  ///< Any warning fails the job.
    /// With either, the model is written as it is at that time of that animation, without animations: see
    /// moment_in.
    std::optional<std::string> animation;
    std::optional<double> time;
    std::filesystem::path simulation;  ///< If not empty, as use_simulation takes it.
    OnProgress on_progress;            ///< While bodies are simulated. Stopping fails the job.
    /// Give the model one atlas, in `uv_set` or else the first set after those that its textures use.
    std::optional<AtlasOptions> unwrap;
};

/// Throws std::invalid_argument, before any work, for an unknown output format or an atlas that makes no
/// sense. Other failures are reported.
[[nodiscard]] Report run(const ConvertJob& job);

}  // namespace halation
