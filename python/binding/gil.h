#pragma once

#include <nanobind/nanobind.h>

namespace halation::python {

// Lets other Python threads run for as long as it lives.
class ReleasedGil {
public:
    ReleasedGil();
    ReleasedGil(const ReleasedGil&) = delete;
    ReleasedGil& operator=(const ReleasedGil&) = delete;
    ~ReleasedGil();

private:
    PyThreadState* state_;
};

auto without_gil(const auto& work) {
    const ReleasedGil released;
    return work();
}

// For atexit. Python would kill a daemon thread in the middle of our destructors, and then free the library's
// globals under the others. So this waits until each has come to a halt, for good.
void halt_other_threads();

// Whether this thread should cut its work short for that.
[[nodiscard]] bool must_halt();

}  // namespace halation::python
