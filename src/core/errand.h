#pragma once

#include <functional>
#include <future>

namespace halation {

// Work that goes on beside its caller's, one piece at a time, such as writing the last frame while the next
// is drawn. core/parallel.cpp has its code. It waits for its work when destroyed, so declare it after
// whatever that work uses.
class Errand {
public:
    // Waits first. Loops in `work` get the caller's count of threads; if that is one, it is done at once.
    void start(std::function<void()> work);

    // Throws what the work threw.
    void wait();

private:
    std::future<void> outcome_;
};

}  // namespace halation
