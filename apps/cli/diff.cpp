#include <halation/error.h>

#include <fmt/format.h>

#include <charconv>
#include <memory>

#include "command.h"

namespace halation::cli {
namespace {

namespace fs = std::filesystem;

struct DiffRequest {
    DiffReport report;
    fs::path output;
    std::string statistic = "mean";
    std::optional<double> threshold;
    Style style;
};

double read_threshold(std::string_view text) {
    double value = -1;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data(), end, value).ptr == end && value >= 0) return value;
    throw std::invalid_argument(fmt::format("threshold must be a number from 0 up, not '{}'", text));
}

double Difference::* statistic_named(std::string_view name) {
    if (name == "mean") return &Difference::mean;
    if (name == "p99") return &Difference::p99;
    if (name == "max") return &Difference::max;
    throw std::invalid_argument(fmt::format("statistic must be mean|p99|max, not '{}'", name));
}

void save_heat_map(const fs::path& output, DiffReport& report) {
    std::error_code ignored;
    if (fs::equivalent(output, report.a, ignored) || fs::equivalent(output, report.b, ignored))
        throw FileError(output, "will not write the heat map over one of the pictures");
    save(heat_map(*report.difference), output);
    report.outputs = {output};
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
    return report.error ? input_failed : done;
}

}  // namespace

Command diff_command() {
    const auto request = std::make_shared<DiffRequest>();
    return {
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
                       store(request->statistic)},
                      {"--json", "", "Print one line of JSON.", turn_on(request->style.json)},
                      {"--quiet", "", "Print no messages but errors.", turn_on(request->style.quiet)}},
        .run = [request] { return compare(*request); }};
}

}  // namespace halation::cli
