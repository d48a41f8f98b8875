#include "jobs/job_checks.h"

#include "core/limits.h"
#include "jobs/option_text.h"
#include "jobs/settings.h"
#include "jobs/sheet.h"
#include "jobs/video.h"

namespace halation {
namespace {

void require(bool holds, std::string_view message) {
    if (!holds) throw std::invalid_argument(std::string(message));
}

}  // namespace

RenderOptions given_options(const RenderJob& job) {
    RenderOptions options = job.cameras.empty() ? job.options : with_own_camera(job.options);
    if (!job.views.empty()) options.view = job.views.front();
    return options;
}

void check_sheet(const RenderOptions& options, size_t views) {
    require(options.layers.empty() && !options.boxes,
            "a sheet has no layers or boxes; put {view} in the output's name, for a file of each view");
    const Size size = sheet_size(options.size, views);
    require(std::max(size.width, size.height) <= limits::image_side,
            fmt::format("size is each view's, so the sheet would be {}; the limit is {} a side",
                        Text<Size>::print(size), limits::image_side));
}

bool holds_one_light_field(const RenderJob& job, const OutputPattern& pattern) {
    return pattern.extension() == ".npz" && job.views.size() <= 1 && job.cameras.empty() &&
           !pattern.is_sequence();
}

void check_job(const RenderJob& job) {
    const RenderOptions options = given_options(job);
    check_so_far(options);
    for (const NamedView view : job.views) {
        require(std::ranges::count(job.views, view) == 1,
                fmt::format("view {} is given twice", Text<NamedView>::print(view)));
    }
    const bool piped_in = std::ranges::count(job.inputs, "-") > 0, piped_out = job.output == "-";
    require(!piped_in || job.inputs.size() == 1, "- must be the only input");
    require((!piped_in || job.in) && (!piped_out || job.out), "- needs a stream");
    require(piped_in || job.input_format.empty(), "input-format is only for the input -");
    require(!job.skip_existing || !(piped_in || piped_out), "skip-existing cannot be combined with -");
    check(job.save);
}

void check_job(const RenderJob& job, const OutputPattern& pattern, size_t inputs) {
    const RenderOptions options = given_options(job);
    const bool flow = std::ranges::count(options.layers, "flow") > 0;
    if (pattern.is_video()) check_fit_for_video(options);
    require(!flow || !job.flow_pose.empty() || !job.cameras.empty() || pattern.is_sequence(),
            "the flow layer needs somewhere to lead: flow-pose, cameras, or numbered frames");
    require(!options.light_field || pattern.extension() == ".npz",
            "light-field needs an output that ends in .npz");
    require(!options.light_field || holds_one_light_field(job, pattern),
            "light-field cannot be combined with several views, cameras or a sequence");
    require(job.flow_pose.empty() || flow, "flow-pose needs the flow layer");
    const bool alone = inputs == 1 && job.views.size() <= 1;
    require(!options.checkpoint || alone, "a checkpoint serves one input and one view only");
    require(job.flow_pose.empty() || alone, "flow-pose serves one input and one view only");
    require(job.cameras.empty() || !(options.turntable || options.duration),
            "cameras cannot be combined with turntable or duration");
    if (!pattern.is_sequence()) return;
    require(job.views.size() <= 1, "a sequence has one view only");
    require(job.flow_pose.empty(), "in a sequence, flow leads to the next frame; it takes no flow-pose");
    require(!options.checkpoint, "a checkpoint serves one picture only; frames resume with skip-existing");
}

}  // namespace halation
