#include <halation/bake.h>

#include <memory>

#include "command.h"

namespace halation::cli {
namespace {

struct BakeRequest {
    BakeJob job{.in = stdin};
    Style style;
};

ExitCode bake_input(BakeJob& job, Style style) {
    if (job.output.empty()) throw std::invalid_argument("bake needs an output, as in -o lit.glb");
    if (job.input == "-") require_redirected(stdin);
    job.on_progress = [style](const Progress& progress) {
        catch_interrupt();
        print_progress(progress, style);
        return !interruption();
    };
    const BakeReport report = run(job);
    print_report(report, style);
    return interruption().value_or(report.error ? input_failed : done);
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
    for (const BakeOptionInfo& option : describe_bake_options()) {
        command.arguments.push_back(
            {.name = "--" + option.name,
             .syntax = option.syntax,
             .help = option.help,
             .set = [&job, set = option.set](const std::string& text) { set(job.options, text); },
             .repeats = option.repeats,
             .group = option.group});
    }
    return command;
}

}  // namespace halation::cli
