#include "terminal.h"

#include <halation/error.h>

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>

namespace halation::cli {
namespace {

bool shows_progress(Style style) { return !style.quiet && isatty(STDERR_FILENO) != 0; }

}  // namespace

void print_error(std::string_view message) { fmt::print(stderr, "error: {}\n", printable(message)); }

void print_warnings(const std::filesystem::path& input, const std::vector<std::string>& warnings,
                    Style style) {
    if (style.quiet) return;
    if (shows_progress(style)) std::fputs("\r\x1b[K", stderr);
    for (const std::string& warning : warnings)
        fmt::print(stderr, "warning: {}: {}\n", printable(input.string()), warning);
}

void print_progress(const Progress& progress, Style style) {
    if (!shows_progress(style) || progress.done == 0) return;
    constexpr int width = 30;
    const auto seconds = std::lround(progress.seconds_left);
    fmt::print(stderr, "\r[{:<{}}] {:3.0f}%  {}:{:02} left\x1b[K",
               std::string(size_t(progress.done * width), '#'), width, 100 * progress.done, seconds / 60,
               seconds % 60);
}

OnProgress progress_bar(Style style) {
    return [style](const Progress& progress) { return print_progress(progress, style), true; };
}

OnProgress stoppable_progress_bar(Style style) {
    return [style](const Progress& progress) {
        catch_interrupt();
        print_progress(progress, style);
        return !interruption();
    };
}

void require_redirected(std::FILE* stream) {
    if (isatty(fileno(stream)) == 0) return;
    throw std::invalid_argument(fmt::format("- stands for {}, which is a terminal; use a pipe or a file",
                                            stream == stdin ? "stdin" : "stdout"));
}

}  // namespace halation::cli
