#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

// All threading goes through this header.
namespace halation {

// Runs `work`, and the parallel loops inside it, on `count` threads; 0 means one for each core.
void with_threads(int count, const std::function<void()>& work);

// For work that loops over the same data again and again. In the loops that it starts, each thread begins
// with its own share of the items, which its cache still holds, and then helps the others.
void with_steady_shares(const std::function<void()>& work);

// Whether loops do without oneTBB, whose other users may then hang. That is so in a process that was forked
// from one that had the library loaded.
[[nodiscard]] bool avoids_tbb();

// The number of threads that a parallel loop started here may use, and which of them is calling.
[[nodiscard]] int thread_count();
[[nodiscard]] int thread_index();

// Calls body(i) for each i below `count`, lowest first in each share. Each call should be worth a microsecond
// or more. If calls throw, the exception of the lowest i is passed on, so that errors do not depend on
// timing.
void parallel_for(size_t count, const std::function<void(size_t)>& body);

// The same for long calls that have parallel loops of their own. A thread that waits inside one call does not
// begin another.
void parallel_jobs(size_t count, const std::function<void(size_t)>& body);

// Calls body(begin, end) on consecutive ranges of `grain` items. The cuts do not depend on the thread count.
template <class Body>
void parallel_ranges(size_t count, size_t grain, const Body& body) {
    parallel_for((count + grain - 1) / grain,
                 [&](size_t i) { body(i * grain, std::min(count, (i + 1) * grain)); });
}

}  // namespace halation
