#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "command.h"
#include "reports.h"

namespace halation::cli {
namespace {

struct RenderRequest {
    RenderJob job;
    Style style;
};

void print_with_boxes(const Report& report, Style style) {
    const auto has_boxes = [](const FrameReport& frame) { return !frame.boxes.empty(); };
    style.boxes = style.boxes || std::ranges::any_of(report.frames, has_boxes);  // A scene file may ask.
    print_report(report, style);
}

ExitCode render_all(RenderJob& job, Style style) {
    if (std::ranges::count(job.inputs, "-") > 0) require_redirected(job.in = stdin);
    if (job.output == "-") {
        if (style.json)
            throw std::invalid_argument("-o - cannot be combined with --json, which also needs stdout");
        require_redirected(job.out = stdout);
    }
    style.boxes = job.options.boxes;
    style.dataset = makes_series(job);
    if (job.options.renderer == Renderer::path || style.dataset) catch_interrupt();
    job.on_progress = [style](const Progress& progress) {
        if (progress.done > 0) catch_interrupt();  // A scene file may have chosen a ray tracer.
        print_progress(progress, style);
        return !interruption();
    };
    size_t inputs = 0, failures = 0;
    const bool succeeded = run(job, [&](const Report& report) {
        ++inputs, failures += report.error ? 1 : 0;
        print_with_boxes(report, style);
    });
    // Their own lines may have scrolled away.
    if (failures > 0 && inputs > most_listed)
        print_error(fmt::format("{} of {} inputs failed", failures, inputs));
    return interruption().value_or(succeeded ? done : input_failed);
}

void add_render_options(Command& command, RenderJob& job) {
    for (const OptionInfo& option : describe_options()) {
        Argument& argument = command.arguments.emplace_back(option_flag(option, job.options));
        if (option.name == "size") {
            argument.set = [&job, set = argument.set](const std::string& text) {
                set(text);
                job.resize_cameras = true;
            };
        }
        if (option.name != "view") continue;
        // One picture has one view, but a job may have several.
        argument.repeats = true;
        argument.set = [&job](const std::string& text) {
            std::ranges::copy(read_views(text), std::back_inserter(job.views));
        };
    }
}

void add_shard_flags(Command& command, RenderJob& job) {
    const auto set_shard = [&job](std::string_view text) {
        const size_t slash = text.find('/');
        const auto index = finite_number<int>(text.substr(0, slash)),
                   count = finite_number<int>(text.substr(slash + 1));
        if (slash == std::string_view::npos || !index || !count) refuse("shard", "I/N, such as 2/8", text);
        job.shard = {*index, *count};
    };
    const auto set_merge = [&job](std::string_view text) {
        job.merge = finite_number<int>(text);
        if (job.merge.value_or(0) < 1) refuse("merge", "the number of shards", text);
    };
    const std::vector<Argument> flags{
        {"--shard", "I/N",
         "Do part I of N, counted from 1: of the numbered frames or cameras, else of the files, else of the "
         "views, else of one path-traced still's samples.",
         set_shard},
        {"--merge", "N", "After the same command has run as N shards of samples, make the picture from them.",
         set_merge}};
    for (const Argument& flag : flags) command.arguments.emplace_back(flag).group = "Speed";
}

void add_layer_flags(Command& command, RenderJob& job) {
    const std::vector<Argument> flags{
        {"--depth-scale", "N",
         "What a 16-bit PNG of depth or distance counts for each unit of the model. Default: 1000, which is "
         "millimetres for a model in metres.",
         store_number("depth-scale", job.save.depth_scale)},
        {"--flow-pose", "MODEL",
         "The same model in another pose, to which the flow layer leads. Default: the next frame, or the "
         "next of the cameras.",
         store(job.flow_pose)},
        {"--cameras", "FILE|sphere:N|hemisphere:N",
         "A picture from each camera of a NeRF-style transforms.json, or from N spread around the model; "
         "sphere:N:SEED gives another N. They go to a folder, or a name with {frame} in it, with a new "
         "transforms.json. FILE may also be one camera with OpenCV's K, as --json prints it.",
         store(job.cameras)}};
    for (const Argument& flag : flags) command.arguments.emplace_back(flag).group = "Layers";
}

}  // namespace

Command render_command() {
    const auto request = std::make_shared<RenderRequest>();
    RenderJob& job = request->job;
    Command command{
        .name = "render",
        .help = "Draw models as pictures or videos.",
        .arguments =
            {{.name = "INPUT",
              .syntax = "",
              .help = "A model or scene file, a folder to search for them, or - for stdin.",
              .set = [&job](const std::string& text) { job.inputs.emplace_back(text); },
              .repeats = true},
             {"-o,--output", "OUT",
              "A .png, .jpg, .webp, .exr, .npy, .npz, .mp4, .webm or .gif file, in which {name} stands for "
              "the input's name, {view} for the view's and {frame} for the number of a frame or camera; a "
              "folder; or - for stdout. Default: {name}.png, or {name}.mp4 with --turntable or --duration.",
              store(job.output)},
             {"--format", "png|jpg|webp|exr|npy|npz|mp4|webm|gif",
              "The format for a folder, stdout or the default name. Default: png, or mp4.",
              store(job.format)},
             input_format_flag(job.input_format),
             simulation_flag(job.simulation),
             {"--skip-existing", "", "Leave out each input, or frame, whose files are there already.",
              turn_on(job.skip_existing)}},
        .run = [request] { return render_all(request->job, request->style); }};
    add_model_flags(command, job.load, job.strict, request->style);
    add_render_options(command, job);
    add_layer_flags(command, job);
    add_shard_flags(command, job);
    return command;
}

}  // namespace halation::cli
