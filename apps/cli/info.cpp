#include <halation/error.h>

#include <memory>

#include "command.h"

namespace halation::cli {
namespace {

struct Request {
    std::filesystem::path input;
    LoadOptions load;
    bool strict = false;
    Style style;
};

ExitCode describe(const Request& request) try {
    const Scene scene = load(request.input, request.load);
    if (request.strict && !scene.warnings.empty())
        throw FileError(request.input, "a warning counts as an error: " + scene.warnings.front());
    print_info(request.input, scene, request.style);
    return done;
} catch (const Error& error) {
    print_info_failure(request.input, error.what(), request.style);
    return input_failed;
}

}  // namespace

Command info_command() {
    const auto request = std::make_shared<Request>();
    Command command{.name = "info",
                    .help = "Say what is in a model.",
                    .arguments = {{"INPUT", "", "A model file.", store(request->input)}},
                    .run = [request] { return describe(*request); }};
    add_model_flags(command, request->load, request->strict, request->style);
    return command;
}

}  // namespace halation::cli
