#include <halation/convert.h>

#include <fmt/format.h>

#include <memory>

#include "command.h"
#include "reports.h"

namespace halation::cli {
namespace {

struct ConvertRequest {
    ConvertJob job{.in = stdin};
    bool unwrap = false;
    Style style;
};

// Such a flag leaves the job with an atlas, which convert() refuses unless --unwrap asks for one.
Argument atlas_flag(const std::string& name, std::string_view help, int AtlasOptions::* option,
                    ConvertJob& job) {
    return {name, "TEXELS", fmt::format("With --unwrap: {}. Default: {}.", help, AtlasOptions().*option),
            [name, option, &job](const std::string& text) {
                if (!job.unwrap) job.unwrap.emplace();
                *job.unwrap.*option = read_number<int>(name.substr(2), text);
            }};
}

ExitCode convert(ConvertRequest& request) {
    if (request.job.unwrap && !request.unwrap)
        throw std::invalid_argument("--resolution and --padding need --unwrap");
    if (request.unwrap && !request.job.unwrap) request.job.unwrap.emplace();
    if (request.job.output.empty())
        throw std::invalid_argument("convert needs an output, as in -o model.glb");
    if (request.job.input == "-") require_redirected(stdin);
    request.job.on_progress = progress_bar(request.style);
    const Report report = run(request.job);
    print_report(report, request.style);
    return exit_code(report.error);
}

}  // namespace

Command convert_command() {
    const auto request = std::make_shared<ConvertRequest>();
    ConvertJob& job = request->job;
    Command command{
        .name = "convert",
        .help = "Write a model in another format.",
        .arguments = {{"INPUT", "", "A model or a scene file, or - for stdin.", store(job.input)},
                      input_format_flag(job.input_format),
                      {"-o,--output", "OUT", "A .glb, .obj, .ply or .stl file.", store(job.output)},
                      {"--unwrap", "",
                       "Give the model UVs that do not overlap, keeping any that its textures use.",
                       turn_on(request->unwrap)},
                      atlas_flag("--resolution", "the side of the image that the UVs are for",
                                 &AtlasOptions::resolution, job),
                      atlas_flag("--padding", "the gap between charts", &AtlasOptions::padding, job)},
        .run = [request] { return convert(*request); }};
    add_moment_flags(command, job.animation, job.time);
    command.arguments.push_back(simulation_flag(job.simulation));
    add_model_flags(command, job.load, job.strict, request->style);
    return command;
}

}  // namespace halation::cli
