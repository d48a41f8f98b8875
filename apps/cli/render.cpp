#include <csignal>
#include <memory>

#include "command.h"

namespace halation::cli {
namespace {

struct Request {
    RenderJob job;
    Style style;
};

volatile std::sig_atomic_t interrupt_asked = 0;

// The first Ctrl-C lets the path tracer keep what it has; a second ends the program at once.
ExitCode render_all(RenderJob& job, Style style) {
    if (job.options.renderer == Renderer::path) {
        std::signal(SIGINT, [](int /*signal*/) {
            interrupt_asked = 1;
            std::signal(SIGINT, SIG_DFL);
        });
    }
    job.on_progress = [style](const Progress& progress) {
        print_progress(progress, style);
        return interrupt_asked == 0;
    };
    const bool succeeded = run(job, [style](const Report& report) { print_report(report, style); });
    if (interrupt_asked != 0) return interrupted;
    return succeeded ? done : input_failed;
}

void add_render_options(Command& command, RenderOptions& options) {
    for (const OptionInfo& option : describe_options()) {
        command.arguments.push_back(
            {.name = "--" + option.name,
             .syntax = option.syntax,
             .help = option.help,
             .set = [&options, set = option.set](const std::string& text) { set(options, text); },
             .repeats = option.repeats,
             .implied = option.implied,
             .group = option.group});
    }
}

}  // namespace

Command render_command() {
    const auto request = std::make_shared<Request>();
    RenderJob& job = request->job;
    Command command{
        .name = "render",
        .help = "Draw models as pictures.",
        .arguments = {{.name = "INPUT",
                       .syntax = "",
                       .help = "A model file.",
                       .set = [&job](const std::string& text) { job.inputs.emplace_back(text); },
                       .repeats = true},
                      {"-o,--output", "OUT",
                       "A .png, .jpg, .exr or .npy file, in which {name} stands for the input's name; or a "
                       "folder. Default: {name}.png.",
                       store(job.output)}},
        .run = [request] { return render_all(request->job, request->style); }};
    add_model_flags(command, job.load, job.strict, request->style);
    add_render_options(command, job.options);
    return command;
}

}  // namespace halation::cli
