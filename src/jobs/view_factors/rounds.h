#pragma once

#include <halation/render.h>

#include <algorithm>

#include "core/parallel.h"
#include "jobs/stopwatch.h"

namespace halation::factors {

// Calls work(begin, end) on runs of items that take a moment each, and reports between them. Returns how many
// were done before it was stopped. The cuts depend on timing, so results must not depend on them.
template <class Work>
size_t in_rounds(size_t count, const OnProgress& on_progress, const Work& work) {
    Stopwatch stopwatch;
    double seconds = 0;
    size_t done = 0;
    for (size_t round = thread_count(); done < count;) {
        const double share = double(done) / double(count);
        if (on_progress && !on_progress({share, done == 0 ? 0 : seconds * (1 - share) / share})) break;
        const size_t end = std::min(count, done + round);
        work(done, end);
        done = end;
        const double ms = stopwatch.lap();
        seconds += ms / 1000;
        if (ms < 100) round *= 2;
    }
    return done;
}

}  // namespace halation::factors
