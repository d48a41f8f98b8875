#include <halation/diff.h>
#include <halation/error.h>

#include <fmt/format.h>

#include <memory>

#include "command.h"
#include "reports.h"

namespace halation::cli {
namespace {

namespace fs = std::filesystem;

struct DiffReport {
    fs::path a, b;
    std::optional<Difference> difference;
    std::vector<fs::path> outputs;
    bool exceeded = false;
    std::optional<std::string> error;
};

struct DiffRequest {
    DiffReport report;
    fs::path output;
    std::string statistic = "mean";
    std::optional<double> threshold;
    Style style;
};

double read_threshold(std::string_view text) {
    if (const auto value = finite_number<double>(text); value && *value >= 0) return *value;
    refuse("threshold", "a number from 0 up", text);
}

double Difference::* statistic_named(std::string_view name) {
    if (name == "mean") return &Difference::mean;
    if (name == "p99") return &Difference::p99;
    if (name == "max") return &Difference::max;
    refuse("statistic", "mean|p99|max", name);
}

void save_heat_map(const fs::path& output, DiffReport& report) {
    std::error_code ignored;
    if (fs::equivalent(output, report.a, ignored) || fs::equivalent(output, report.b, ignored))
        throw FileError(output, "will not write the heat map over one of the pictures");
    save(heat_map(*report.difference), output);
    report.outputs = {output};
}

void print_diff(const DiffReport& report, Style style) {
    Json json{{"inputs", {report.a.string(), report.b.string()}},
              {"outputs", print_outputs(report.outputs, "wrote", "", style)}};
    if (const auto& found = report.difference) {
        json["psnr"] = found->psnr;  // JSON has no infinity, and gets null.
        json["delta_e"] = {{"mean", found->mean}, {"p99", found->p99}, {"max", found->max}};
        json["changed_pixels"] = found->changed_pixels;
        json["pixels"] = found->delta_e.pixels.size();
        if (!style.json && !style.quiet) {
            fmt::print(
                "psnr       {:.2f} dB\ndelta_e    mean {:.4g}, p99 {:.4g}, max {:.4g}\nchanged    {} of {} "
                "pixels\n",
                found->psnr, found->mean, found->p99, found->max, found->changed_pixels,
                found->delta_e.pixels.size());
        }
    }
    json["exceeded"] = report.exceeded;
    json["error"] = error_json(report.error);
    if (report.error) print_error(*report.error);
    if (style.json) print_line(json);
}

ExitCode compare(DiffRequest& request) {
    DiffReport& report = request.report;
    const auto statistic = statistic_named(request.statistic);
    try {
        const double value = report.difference.emplace(diff(report.a, report.b)).*statistic;
        if (!request.output.empty()) save_heat_map(request.output, report);
        report.exceeded = request.threshold && value > *request.threshold;
        if (report.exceeded) {
            report.error = fmt::format(
                "{} and {} differ by a {} CIEDE2000 of {:.4g}, over the threshold of {}", report.a.string(),
                report.b.string(), request.statistic, value, *request.threshold);
        }
    } catch (const Error& error) {
        report.error = error.what();
    }
    print_diff(report, request.style);
    return exit_code(report.error);
}

}  // namespace

Command diff_command() {
    const auto request = std::make_shared<DiffRequest>();
    Command command{
        .name = "diff",
        .help = "Say how far two pictures differ.",
        .arguments = {{"A", "", "A .png, .jpg, .webp, .exr, .hdr or .npy file.", store(request->report.a)},
                      {"B", "", "Another, of the same size.", store(request->report.b)},
                      {"-o,--output", "OUT", "Write a heat map, as .png, .jpg or .webp.",
                       store(request->output)},
                      {"--threshold", "DELTA_E",
                       "Exit with 1 if the CIEDE2000 difference is above this. About 1 is just noticeable; 0 "
                       "allows no change.",
                       [&threshold = request->threshold](const std::string& text) {
                           threshold = read_threshold(text);
                       }},
                      {"--statistic", "mean|p99|max", "What the threshold is held against. Default: mean.",
                       store(request->statistic)}},
        .run = [request] { return compare(*request); }};
    add_style_flags(command, request->style);
    return command;
}

}  // namespace halation::cli
