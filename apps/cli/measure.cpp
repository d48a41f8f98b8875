#include <halation/error.h>
#include <halation/reflectometer.h>

#include <fmt/format.h>

#include <memory>

#include "command.h"
#include "reports.h"

namespace halation::cli {
namespace {

void print_reflectance(const MeasureReport& found, Style style) {
    const auto& [report, measured] = found;
    Json json = print_measuring_messages(report, style);
    if (!report.error) {
        json["material"] = measured.name, json["energy"] = measured.energy;
        json["reciprocity_error"] = measured.reciprocity_error, json["angles"] = measured.angles;
        for (const Vec3d& share : measured.reflected)
            json["reflected"].push_back({share.r, share.g, share.b});
        for (const Vec3d& share : measured.transmitted)
            json["transmitted"].push_back({share.r, share.g, share.b});
    }
    if (style.json) print_line(json);
    if (style.json || report.error) return;
    const bool makes_light = measured.energy > 1.01;
    fmt::print("material     {}\nenergy       {:.3f} at most{}\nreciprocity  off by {:.2f}%\n",
               printable(measured.name), measured.energy, makes_light ? ": it makes light" : "",
               100 * measured.reciprocity_error);
    fmt::print("angle        reflected          transmitted\n");
    for (size_t i = 0; i < measured.angles.size(); i += 3) {
        const Vec3d back = measured.reflected[i], through = measured.transmitted[i];
        fmt::print("{:>5}        {:.3f} {:.3f} {:.3f}  {:.3f} {:.3f} {:.3f}\n", measured.angles[i], back.r,
                   back.g, back.b, through.r, through.g, through.b);
    }
}

}  // namespace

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
            return exit_code(found.report.error);
        }};
    add_model_flags(command, job.load, job.strict, request->style);
    return command;
}

}  // namespace halation::cli
