#include <halation/refocus.h>

#include <memory>

#include "command.h"
#include "reports.h"

namespace halation::cli {
namespace {

struct RefocusRequest {
    RefocusJob job;
    Style style;
};

ExitCode refocus_input(const RefocusRequest& request) {
    const Report report = run(request.job);
    print_report(report, request.style);
    return exit_code(report.error);
}

}  // namespace

Command refocus_command() {
    const auto request = std::make_shared<RefocusRequest>();
    Command command{
        .name = "refocus",
        .help = "Take a picture from a light field, with a new focus, aperture or viewpoint.",
        .arguments = {{"LIGHTFIELD", "", "An .npz file from halation render --light-field.",
                       store(request->job.input)},
                      {"-o,--output", "OUT",
                       "A .png, .jpg, .webp, .exr, .npy or .npz file, or a folder. Default: NAME.png.",
                       store(request->job.output)}},
        .run = [request] { return refocus_input(*request); }};
    add_style_flags(command, request->style);
    for (const RefocusOptionInfo& option : describe_refocus_options())
        command.arguments.push_back(option_flag(option, request->job.options));
    return command;
}

}  // namespace halation::cli
