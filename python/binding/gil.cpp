#include "gil.h"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <thread>

namespace halation::python {
namespace {

std::atomic<int> working = 0;
std::atomic<std::thread::id> last_thread;
[[maybe_unused]] const int reset_in_children = pthread_atfork(nullptr, nullptr, [] { working = 0; });

void halt_if_asked() {
    if (!must_halt()) return;
    --working;
    while (true) pause();
}

}  // namespace

ReleasedGil::ReleasedGil() {
    ++working;
    state_ = PyEval_SaveThread();
    halt_if_asked();
}

ReleasedGil::~ReleasedGil() {
    halt_if_asked();
    PyEval_RestoreThread(state_);
    --working;
}

void halt_other_threads() {
    last_thread = std::this_thread::get_id();
    const nanobind::gil_scoped_release released;
    while (working > 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

bool must_halt() {
    const std::thread::id last = last_thread;
    return last != std::thread::id() && last != std::this_thread::get_id();
}

}  // namespace halation::python
