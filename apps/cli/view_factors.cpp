#include <halation/view_factors.h>

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "command.h"
#include "reports.h"

namespace halation::cli {
namespace {

struct ViewFactorRequest {
    ViewFactorJob job;
    Style style;
    std::string matrix_flag, sensor_flag;  // The last one given that serves only the matrix, or only sensors.
};

void print_view_factors(const ViewFactorReport& found, Style style) {
    const auto& [report, factors, light] = found;
    Json json = print_measuring_messages(report, style);
    json["stopped"] = report.stopped;
    if (!light.lux.empty()) json["lux"] = light.lux;
    if (factors.rows() > 0) {
        json["row_sum_error"] = factors.row_sum_error, json["reciprocity_error"] = factors.reciprocity_error;
        json["names"] = factors.names, json["areas"] = factors.areas,
        json["back_shares"] = factors.back_shares;
        if (!style.json && !style.quiet)
            fmt::print(stderr, "largest errors: {:.2g} in a row's sum, {:.2g} in reciprocity\n",
                       factors.row_sum_error, factors.reciprocity_error);
    }
    if (style.json) print_line(json);
}

ExitCode find_view_factors(ViewFactorRequest& request) {
    ViewFactorJob& job = request.job;
    if (job.output.empty()) throw std::invalid_argument("view-factors needs an output, as in -o factors.csv");
    if (job.sensors.empty() && !request.sensor_flag.empty())
        throw std::invalid_argument(request.sensor_flag + " needs --sensors");
    if (!job.sensors.empty() && !request.matrix_flag.empty())
        throw std::invalid_argument(request.matrix_flag + " cannot be combined with --sensors");
    job.on_progress = stoppable_progress_bar(request.style);
    const ViewFactorReport found = run(job);
    print_view_factors(found, request.style);
    return exit_code(found.report.error);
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
        if (text != "objects" && text != "faces") refuse("between", "objects or faces", text);
        options.between = text == "faces" ? Between::faces : Between::objects;
    };
    add_noted(command,
              {"--between", "objects|faces", "What the rows and columns are. Default: objects.", set_between},
              "View factors", request.matrix_flag);
    add_noted(command,
              {"--tolerance", "ERROR",
               "What to aim under where something is in the way, from 1e-5 to 0.1. Default: 0.001.",
               store_number("tolerance", options.tolerance)},
              "View factors", request.matrix_flag);
}

void add_borrowed_flags(Command& command, ViewFactorRequest& request) {
    constexpr std::array for_both{"show", "hide", "time", "animation", "seed", "threads"};
    constexpr std::array for_sensors{"env",     "env-intensity", "env-rotation", "up",
                                     "patches", "patch-rays",    "iterations"};
    for (const OptionInfo& option : describe_options()) {
        Argument flag = option_flag(option, request.job.options.render);
        flag.group = Argument().group;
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
               store_number("samples", job.samples)},
              "Sensors", request->sensor_flag);
    add_borrowed_flags(command, *request);
    return command;
}

}  // namespace halation::cli
