#include "jobs/output_pattern.h"

#include <halation/error.h>

#include "core/files.h"
#include "image/video/video.h"
#include "jobs/option_text.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view name_field = "{name}", view_field = "{view}", frame_field = "{frame}";

bool holds(std::string_view text, std::string_view field) {
    return text.find(field) != std::string_view::npos;
}

// Then the job's default output is a video.
bool asks_for_motion(const RenderJob& job) {
    return job.cameras.empty() && (job.options.turntable || job.options.duration);
}

std::string extension_for(std::string_view format) { return extension_of(name_with(format)); }

[[noreturn]] void refuse(const RenderJob& job, std::string_view cause) {
    throw std::invalid_argument(printable(fmt::format("output '{}' {}", job.output.string(), cause)));
}

// A dataset's lists lie in the last folder that all its frames share, and bear its name if that does not.
std::string list_prefix_of(std::string_view pattern) {
    const std::string_view folder = pattern.substr(0, pattern.rfind('/', pattern.find(frame_field)) + 1);
    const bool needs_name = holds(pattern, name_field) && !holds(folder, name_field);
    return fmt::format("{}{}", folder, needs_name ? "{name}." : "");
}

std::vector<std::string> view_names(const RenderJob& job) {
    std::vector<std::string> names(job.views.size());
    std::ranges::transform(job.views, names.begin(), Text<NamedView>::print);
    if (names.empty() && job.options.view) names.push_back(Text<NamedView>::print(*job.options.view));
    return names;
}

}  // namespace

std::string fill_in(std::string_view pattern, std::string_view name, std::string_view view,
                    std::string_view frame) {
    const std::array<std::pair<std::string_view, std::string_view>, 3> fields{
        {{name_field, name}, {view_field, view}, {frame_field, frame}}};
    std::string filled;
    while (!pattern.empty()) {
        const auto* found =
            std::ranges::find_if(fields, [&](const auto& field) { return pattern.starts_with(field.first); });
        filled += found == fields.end() ? pattern.substr(0, 1) : found->second;
        pattern.remove_prefix(found == fields.end() ? 1 : found->first.size());
    }
    return filled;
}

OutputPattern::OutputPattern(const RenderJob& job, size_t cameras)
    : given_(job.output == "-" || (job.output.has_filename() && !is_folder(job.output))),
      extension_(extension_for(!job.format.empty()       ? job.format
                               : job.options.light_field ? "npz"
                               : asks_for_motion(job)    ? "mp4"
                                                         : "png")),
      views_(view_names(job)),
      layers_(job.options.layers),
      cameras_(cameras) {
    if (!output_format(name_with(extension_)) && !is_video())
        throw std::invalid_argument(printable(fmt::format(
            "format must be png, jpg, webp, exr, npy, npz, mp4, webm or gif, not '{}'", job.format)));
    const bool several = job.inputs.size() > 1 || std::ranges::any_of(job.inputs, is_folder);
    split(job, several);
    if (job.output != "-") extension_ = extension_of(rest_);
    if (!job.format.empty() && extension_ != extension_for(job.format))
        refuse(job, fmt::format("does not end as format {} says", job.format));
    const auto format = output_format("picture" + extension_);
    if (!format && !is_video())
        refuse(job,
               "must end in .png, .jpg, .webp, .exr, .npy, .npz, .mp4, .webm or .gif, or in / for a folder");
    format_ = format.value_or(OutputFormat());
    check(job, several);
}

void OutputPattern::split(const RenderJob& job, bool several) {
    const bool has_field = holds(job.output.native(), "{");
    const bool needs_frames = cameras_ > 0 || (asks_for_motion(job) && !is_video());
    // For many pictures, `-o thumbnails` can only mean a folder.
    if ((several || needs_frames) && !has_field && !job.output.has_extension() && job.output != "-")
        given_ = false;

    fs::path rest;
    if (has_field && !is_folder(job.output)) {
        for (const fs::path& part : job.output)
            (rest.empty() && !holds(part.native(), "{") ? folder_ : rest) /= part;
    } else {
        folder_ = given_ ? job.output.parent_path() : job.output;
        if (given_) rest = job.output.filename();
    }
    if (given_) {
        rest_ = rest;
    } else if (!needs_frames) {
        rest_ = rest / (std::string(name_field) + extension_);
    } else {
        if (job.output.empty() || (several && !holds(rest.native(), name_field))) rest /= name_field;
        rest_ = rest / (std::string(frame_field) + extension_);
        given_ = !holds(rest_, name_field);  // Then it has no way to step aside.
    }
}

void OutputPattern::check(const RenderJob& job, bool several) const {
    if (holds(fill_in(rest_, "", "", ""), "{"))
        refuse(job, "may hold {name}, {view} and {frame}, but no other field");
    if (several && !holds(rest_, name_field))
        refuse(job, "needs {name} in it to serve several inputs or a folder");
    if (has_view() && views_.empty()) refuse(job, "holds {view}, but no view is given");
    if (is_video() && holds(rest_, frame_field)) refuse(job, "is one video, so it cannot hold {frame}");
    if (is_video() && cameras_ > 0) refuse(job, "is a video, but cameras need numbered pictures");
    if (job.output == "-" && (is_video() || job.options.turntable)) refuse(job, "cannot take a video");
    // Beside a time, a duration does no harm: the still is that sequence's first frame.
    const bool needs_sequence = job.options.turntable || (job.options.duration && !job.options.time);
    if (needs_sequence && cameras_ == 0 && !is_sequence()) {
        refuse(job, fmt::format(
                        "is one picture, but {} needs a .mp4, .webm or .gif, or a name with {{frame}} in it",
                        job.options.turntable ? "turntable" : "duration"));
    }
    if (cameras_ > 0 && !holds(rest_, frame_field))
        refuse(job, "must hold {frame}, or be a folder, to serve cameras");
    if (job.output == "-" && !layers_.empty() && !format_.holds_layers)
        refuse(job, "is one file, so its layers need format npz or exr");
}

bool OutputPattern::has_view() const { return holds(rest_, view_field); }

bool OutputPattern::is_video() const { return halation::is_video(name_with(extension_)); }

bool OutputPattern::has_frames() const { return holds(rest_, frame_field); }

bool OutputPattern::is_numbered() const { return cameras_ == 0 && has_frames(); }

Outputs OutputPattern::outputs(const fs::path& subfolder, std::string_view name, size_t frames) const {
    const fs::path folder = folder_ / subfolder;
    Outputs outputs{.list_prefix = folder / fill_in(list_prefix_of(rest_), name, "", ""),
                    .subfolder = subfolder,
                    .name = std::string(name)};
    const size_t count = is_numbered() ? frames : has_view() ? views_.size() : std::max<size_t>(cameras_, 1);
    for (size_t i = 0; i < count; ++i) {
        const fs::path picture = folder / fill_in(rest_, name, has_view() ? views_[i % views_.size()] : "",
                                                  frame_number(i, count));
        outputs.pictures.push_back(picture);
        std::ranges::copy(files_of(picture, layers_), std::back_inserter(outputs.files));
    }
    return outputs;
}

}  // namespace halation
