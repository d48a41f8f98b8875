#include <halation/bake.h>

#include <memory>

#include "command.h"
#include "reports.h"

namespace halation::cli {
namespace {

struct BakeRequest {
    BakeJob job{.in = stdin};
    Style style;
};

void print_bake(const BakeReport& report, Style style) {
    Json json = print_messages(report, style);
    if (!style.json) return;
    json.erase("skipped"), json.erase("blank");
    json["resolution"] = report.resolution, json["uv_set"] = report.uv_set;
    json["texels_per_unit"] = report.texels_per_unit, json["stopped"] = report.stopped;
    print_line(json);
}

ExitCode bake_input(BakeJob& job, Style style) {
    if (job.output.empty()) throw std::invalid_argument("bake needs an output, as in -o lit.glb");
    if (job.input == "-") require_redirected(stdin);
    job.on_progress = stoppable_progress_bar(style);
    const BakeReport report = run(job);
    print_bake(report, style);
    return exit_code(report.error);
}

}  // namespace

Command bake_command() {
    const auto request = std::make_shared<BakeRequest>();
    BakeJob& job = request->job;
    Command command{
        .name = "bake",
        .help = "Bake light into a model, so that it looks lit in any viewer.",
        .arguments = {{"INPUT", "", "A model or scene file, or - for stdin.", store(job.input)},
                      input_format_flag(job.input_format),
                      {"-o,--output", "OUT",
                       "A .glb file. The light map goes beside it, as NAME.light.exr or NAME.occlusion.png.",
                       store(job.output)}},
        .run = [request] { return bake_input(request->job, request->style); }};
    add_model_flags(command, job.load, job.strict, request->style);
    for (const BakeOptionInfo& option : describe_bake_options())
        command.arguments.push_back(option_flag(option, job.options));
    return command;
}

}  // namespace halation::cli
