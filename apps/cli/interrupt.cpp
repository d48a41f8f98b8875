#include <atomic>
#include <chrono>
#include <csignal>

#include "terminal.h"

namespace halation::cli {
namespace {

volatile std::sig_atomic_t interrupt_asked = 0;

// The first Ctrl-C lets a long job keep what it has; a second ends the program
// at once. Wrappers such as `timeout` pass one on twice, so an echo does not count.
void on_interrupt(int signal) {
    using namespace std::chrono_literals;
    static std::atomic<std::chrono::steady_clock::time_point> first;
    const auto now = std::chrono::steady_clock::now();
    if (interrupt_asked == 0) first = now;
    interrupt_asked = signal;
    if (now - first.load() < 250ms) return;
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

}  // namespace

// A job scheduler's SIGTERM is treated alike.
void catch_interrupt() {
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, on_interrupt);
}

std::optional<ExitCode> interruption() {
    if (interrupt_asked == 0) return std::nullopt;
    return interrupt_asked == SIGTERM ? terminated : interrupted;
}

}  // namespace halation::cli
