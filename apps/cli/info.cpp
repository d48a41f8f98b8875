#include <halation/error.h>
#include <halation/kinematics.h>

#include <memory>

#include "command.h"

namespace halation::cli {
namespace {

struct InfoRequest {
    std::filesystem::path input;
    std::string input_format;
    LoadOptions load;
    std::optional<std::string> animation;
    std::optional<double> time;
    std::filesystem::path simulation;
    bool strict = false;
    Style style;
};

ExitCode describe(const InfoRequest& request) {
    const bool piped = request.input == "-";
    if (piped) require_redirected(stdin);
    Scene scene;
    try {
        scene = piped ? load_stream(stdin, request.input_format, request.load)
                      : load(request.input, request.load);
        if (request.strict && !scene.warnings.empty())
            throw Error("a warning counts as an error: " + scene.warnings.front());
        if (!request.simulation.empty()) use_simulation(scene, request.simulation);
        print_info(request.input, scene, moment_in(scene, request.animation, request.time), request.style);
        return done;
    } catch (const std::exception&) {
        print_info_failure(request.input, failure_of(request.input), scene.warnings, request.style);
        return input_failed;
    }
}

}  // namespace

Command info_command() {
    const auto request = std::make_shared<InfoRequest>();
    Command command{.name = "info",
                    .help = "Say what is in a model.",
                    .arguments = {{"INPUT", "", "A model file, or - for stdin.", store(request->input)},
                                  input_format_flag(request->input_format)},
                    .run = [request] { return describe(*request); }};
    add_moment_flags(command, request->animation, request->time);
    command.arguments.push_back(simulation_flag(request->simulation));
    add_model_flags(command, request->load, request->strict, request->style);
    return command;
}

}  // namespace halation::cli
