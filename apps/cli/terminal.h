#pragma once

// The person at the terminal: errors, warnings, a progress bar, and Ctrl-C.
#include <halation/render.h>

#include <cstdio>

namespace halation::cli {

enum ExitCode : uint8_t { done = 0, input_failed = 1, wrong_usage = 2, interrupted = 130, terminated = 143 };

struct Style {
    bool json = false;
    bool quiet = false;  // Errors only.
    bool boxes = false;
    bool dataset = false;  // An input has many pictures, even if they happen to be one.
};

void print_error(std::string_view message);

// It first erases the bar, even if there are none.
void print_warnings(const std::filesystem::path& input, const std::vector<std::string>& warnings,
                    Style style);

// A bar, on a terminal only.
void print_progress(const Progress& progress, Style style);
// For work that has nothing to keep, so Ctrl-C simply ends it.
[[nodiscard]] OnProgress progress_bar(Style style);
// For work that Ctrl-C asks to stop, and to keep what it has.
[[nodiscard]] OnProgress stoppable_progress_bar(Style style);

// From now on, Ctrl-C only sets `interruption`, unless it is pressed twice.
void catch_interrupt();
[[nodiscard]] std::optional<ExitCode> interruption();

[[nodiscard]] inline ExitCode exit_code(const std::optional<std::string>& error) {
    return interruption().value_or(error ? input_failed : done);
}

// Throws std::invalid_argument if the stream is a terminal.
void require_redirected(std::FILE* stream);

}  // namespace halation::cli
