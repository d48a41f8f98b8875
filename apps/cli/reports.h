#pragma once

// What the program prints: messages to stderr, and results to stdout.
#include <halation/info.h>
#include <halation/job.h>

namespace halation::cli {

struct Style {
    bool json = false;
    bool quiet = false;  // Errors only.
};

void print_error(std::string_view message);
// A bar, on a terminal only.
void print_progress(const Progress& progress, Style style);
void print_report(const Report& report, Style style);
void print_info(const std::filesystem::path& input, const Scene& scene, Style style);
void print_info_failure(const std::filesystem::path& input, std::string_view error, Style style);

}  // namespace halation::cli
