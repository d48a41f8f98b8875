#pragma once

// What the program prints: messages to stderr, and results to stdout.
#include <halation/bake.h>
#include <halation/diff.h>
#include <halation/info.h>
#include <halation/job.h>
#include <halation/reflectometer.h>
#include <halation/simulation.h>
#include <halation/view_factors.h>

namespace halation::cli {

struct Style {
    bool json = false;
    bool quiet = false;  // Errors only.
    bool boxes = false;
    bool dataset = false;  // An input has many pictures, even if they happen to be one.
};

struct DiffReport {
    std::filesystem::path a, b;
    std::optional<Difference> difference;
    std::vector<std::filesystem::path> outputs;
    bool exceeded = false;
    std::optional<std::string> error;
};

void print_error(std::string_view message);
// A bar, on a terminal only.
void print_progress(const Progress& progress, Style style);
// For work that has nothing to keep, so Ctrl-C simply ends it.
[[nodiscard]] OnProgress progress_bar(Style style);
void print_report(const Report& report, Style style);
void print_report(const SimulateReport& report, Style style);
void print_report(const BakeReport& report, Style style);
void print_info(const std::filesystem::path& input, const Scene& scene, const std::optional<Moment>& moment,
                Style style);
void print_info_failure(const std::filesystem::path& input, std::string_view error,
                        const std::vector<std::string>& warnings, Style style);
void print_diff(const DiffReport& report, Style style);
void print_reflectance(const MeasureReport& found, Style style);
void print_view_factors(const ViewFactorReport& found, Style style);

}  // namespace halation::cli
