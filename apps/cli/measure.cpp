#include <halation/reflectometer.h>

#include <memory>

#include "command.h"

namespace halation::cli {

Command measure_command() {
    struct Request {
        MeasureJob job;
        Style style;
    };
    const auto request = std::make_shared<Request>();
    MeasureJob& job = request->job;
    Command command{
        .name = "measure",
        .help = "Report a material's energy and reciprocity, plot its lobes, or tabulate its BRDF.",
        .arguments = {{"INPUT", "", "A model, a scene file, or a .bsdf or .binary file.", store(job.input)},
                      {"--material", "NAME|INDEX",
                       "Which one, if there are several; halation info lists them.", store(job.material)},
                      {.name = "-o,--output",
                       .syntax = "OUT",
                       .help =
                           "A table, as RGL's .bsdf or MERL's .binary; or a plot, as .svg. May be repeated.",
                       .set = [&job](const std::string& file) { job.outputs.emplace_back(file); },
                       .repeats = true}},
        .run = [request] {
            const MeasureReport found = run(request->job);
            print_reflectance(found, request->style);
            return found.report.error ? input_failed : done;
        }};
    add_model_flags(command, job.load, job.strict, request->style);
    return command;
}

}  // namespace halation::cli
