#pragma once

#include <halation/dataset.h>
#include <halation/load.h>
#include <halation/render.h>
#include <halation/video.h>

#include <cstdio>

namespace halation {

/// One of several processes that run the same job. They count from 1.
struct JobShard {
    int index = 1, count = 1;
};

/// Model files to picture files: what `halation render` does.
struct RenderJob {
    /// Models, and folders to search for them; or "-" alone, for `in`.
    std::vector<std::filesystem::path> inputs;
    /// Its extension picks the format, "{name}" stands for the input's name, "{view}" for the view's, and
    /// "{frame}" for the number of a frame or of one of the `cameras`. If this is empty or a folder, the
    /// picture is NAME.png there, or NAME.mp4 with options.turntable or options.duration; "-" is `out`. No
    /// output replaces an input, a file that one refers to, or another output: docs/usage.md says which names
    /// step aside, and how.
    std::filesystem::path output;
    RenderOptions options;
    LoadOptions load;
    /// In place of options.view. Several make one labelled sheet, unless `output` holds "{view}".
    std::vector<NamedView> views;
    /// In place of the options' camera, for a dataset: a transforms.json, "sphere:COUNT" or
    /// "hemisphere:COUNT". ":SEED" may follow the count.
    std::string cameras;
    bool resize_cameras = false;       ///< Whether options.size also applies to those of a file.
    std::filesystem::path flow_pose;   ///< The same model in another pose, for the flow layer.
    std::filesystem::path simulation;  ///< If not empty, as use_simulation takes it.
    SaveOptions save;
    std::string format;        ///< As "png" or ".png", for an `output` that has no extension to tell it.
    std::string input_format;  ///< Of the model in `in`; see load_stream.
    std::FILE* in = nullptr;
    std::FILE* out = nullptr;
    /// Also called between inputs. Stopping ends the job, and keeps what there is as NAME.partial.EXT.
    OnProgress on_progress;
    bool strict = false;         ///< Any warning fails its input.
    bool skip_existing = false;  ///< Leave out each input, or frame, whose outputs are all there.
    /// Only its share of the frames, files, views or samples: see docs/clusters.md.
    std::optional<JobShard> shard;
    std::optional<int> merge;  ///< Make one still from the samples of so many shards.
};

/// What became of one input.
struct Report {
    std::filesystem::path input;
    std::vector<std::filesystem::path> outputs;  ///< Written, or found there if `skipped`.
    std::vector<FrameReport> frames;             ///< Each picture that was written, unless they made a sheet.
    std::optional<std::string> error;
    std::vector<std::string> warnings;
    std::optional<Timeline> timeline;  ///< Of a video, or of numbered frames.
    size_t kept = 0;                   ///< As in Dataset.
    bool stopped = false;              ///< By `on_progress`, with frames still to do.
    bool skipped = false;
    bool blank = false;  ///< Nothing shows, in any view.
    double exposure = 0;
    int spp = 0;
    int64_t device_rays = 0;  ///< Of all its frames.
    Timings ms;
};

/// Renders each input, going on after one that fails, and returns whether all succeeded. Small ones are drawn
/// side by side, but `on_done` is called in their order, and never twice at once.
/// Throws std::invalid_argument, before any work, if the job itself makes no sense, and FileError if its
/// `cameras` cannot be read.
bool run(const RenderJob& job, const std::function<void(const Report&)>& on_done);

/// Whether it makes a dataset, videos or numbered frames. Throws std::invalid_argument for a bad `output`.
[[nodiscard]] bool makes_series(const RenderJob& job);

/// Inside a catch block: one line on the std::exception being handled, which names `input` if it names no
/// file.
[[nodiscard]] std::string failure_of(const std::filesystem::path& input);

/// Reads a model to the end of a stream. If `extension` is empty, the first bytes must tell its format, as
/// those of glTF, PLY, STL, 3MF, OFF and FBX do. Throws FileError.
[[nodiscard]] Scene load_stream(std::FILE* stream, std::string_view extension,
                                const LoadOptions& options = {});

}  // namespace halation
