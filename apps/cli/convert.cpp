#include <halation/convert.h>

#include <memory>

#include "command.h"

namespace halation::cli {
namespace {

struct Request {
    ConvertJob job{.in = stdin};
    Style style;
};

ExitCode convert(const Request& request) {
    if (request.job.output.empty())
        throw std::invalid_argument("convert needs an output, as in -o model.glb");
    if (request.job.input == "-") require_redirected(stdin);
    const Report report = run(request.job);
    print_report(report, request.style);
    return report.error ? input_failed : done;
}

}  // namespace

Command convert_command() {
    const auto request = std::make_shared<Request>();
    ConvertJob& job = request->job;
    Command command{
        .name = "convert",
        .help = "Write a model in another format.",
        .arguments = {{"INPUT", "", "A model file, or - for stdin.", store(job.input)},
                      input_format_flag(job.input_format),
                      {"-o,--output", "OUT", "A .glb, .obj, .ply or .stl file.", store(job.output)}},
        .run = [request] { return convert(*request); }};
    add_model_flags(command, job.load, job.strict, request->style);
    return command;
}

}  // namespace halation::cli
