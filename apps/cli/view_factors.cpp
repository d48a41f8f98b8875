#include <halation/error.h>
#include <halation/view_factors.h>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <memory>

#include "command.h"

namespace halation::cli {
namespace {

struct ViewFactorRequest {
    ViewFactorJob job;
    Style style;
    std::string matrix_flag, sensor_flag;  // The last one given that serves only the matrix, or only sensors.
};

ExitCode find_view_factors(ViewFactorRequest& request) {
    ViewFactorJob& job = request.job;
    if (job.output.empty()) throw std::invalid_argument("view-factors needs an output, as in -o factors.csv");
    if (job.sensors.empty() && !request.sensor_flag.empty())
        throw std::invalid_argument(request.sensor_flag + " needs --sensors");
    if (!job.sensors.empty() && !request.matrix_flag.empty())
        throw std::invalid_argument(request.matrix_flag + " cannot be combined with --sensors");
    job.on_progress = [style = request.style](const Progress& progress) {
        catch_interrupt();
        print_progress(progress, style);
        return !interruption();
    };
    const ViewFactorReport found = run(job);
    print_view_factors(found, request.style);
    return interruption().value_or(found.report.error ? input_failed : done);
}

template <class Number>
Setter store_number(Number& target, std::string_view fault) {
    return [&target, fault](const std::string& text) {
        const char* end = text.data() + text.size();
        if (std::from_chars(text.data(), end, target) != std::from_chars_result{end, {}})
            throw std::invalid_argument(fmt::format("{}, not '{}'", fault, printable(text)));
    };
}

// Puts a flag under a heading, and notes its name when it is given.
void add_noted(Command& command, Argument flag, const std::string& group, std::string& note) {
    flag.group = group;
    flag.set = [&note, name = flag.name, set = flag.set](const std::string& text) { set(text), note = name; };
    command.arguments.push_back(std::move(flag));
}

void add_matrix_flags(Command& command, ViewFactorRequest& request) {
    ViewFactorOptions& options = request.job.options;
    const auto set_between = [&options](const std::string& text) {
        if (text != "objects" && text != "faces")
            throw std::invalid_argument("between must be objects or faces, not '" + printable(text) + "'");
        options.between = text == "faces" ? Between::faces : Between::objects;
    };
    add_noted(command,
              {"--between", "objects|faces", "What the rows and columns are. Default: objects.", set_between},
              "View factors", request.matrix_flag);
    add_noted(command,
              {"--tolerance", "ERROR",
               "What to aim under where something is in the way, from 1e-5 to 0.1. Default: 0.001.",
               store_number(options.tolerance, "tolerance must be a number")},
              "View factors", request.matrix_flag);
}

void add_borrowed_flags(Command& command, ViewFactorRequest& request) {
    constexpr std::array for_both{"show", "hide", "time", "animation", "seed", "threads"};
    constexpr std::array for_sensors{"env",     "env-intensity", "env-rotation", "up",
                                     "patches", "patch-rays",    "iterations"};
    for (const OptionInfo& option : describe_options()) {
        const Argument flag{.name = "--" + option.name,
                            .syntax = option.syntax,
                            .help = option.help,
                            .set = [&request, set = option.set](
                                       const std::string& text) { set(request.job.options.render, text); },
                            .repeats = option.repeats};
        if (std::ranges::count(for_both, option.name) > 0) command.arguments.push_back(flag);
        if (std::ranges::count(for_sensors, option.name) > 0)
            add_noted(command, flag, "Sensors", request.sensor_flag);
    }
}

}  // namespace

Command view_factors_command() {
    const auto request = std::make_shared<ViewFactorRequest>();
    ViewFactorJob& job = request->job;
    Command command{.name = "view-factors",
                    .help = "Find how much of each object each other one sees, or the lux at sensors.",
                    .arguments = {{"INPUT", "", "A model or scene file.", store(job.input)},
                                  {"-o,--output", "OUT", "A .csv or .npy file.", store(job.output)}},
                    .run = [request] { return find_view_factors(*request); }};
    add_model_flags(command, job.load, job.strict, request->style);
    add_matrix_flags(command, *request);
    command.arguments.push_back({.name = "--sensors",
                                 .syntax = "FILE",
                                 .help =
                                     "Write the light at these instead: a CSV or .pts file with x, y, z, nx, "
                                     "ny and nz on each line.",
                                 .set = store(job.sensors),
                                 .group = "Sensors"});
    add_noted(command,
              {"--samples", "N", fmt::format("Rays from each sensor. Default: {}.", job.samples),
               store_number(job.samples, "samples must be a whole number")},
              "Sensors", request->sensor_flag);
    add_borrowed_flags(command, *request);
    return command;
}

}  // namespace halation::cli
