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
    Countdown countdown;
    size_t done = 0;
    for (size_t round = thread_count(); done < count;) {
        if (on_progress && !on_progress(countdown.at(double(done) / double(count)))) break;
        const size_t end = std::min(count, done + round);
        work(done, end);
        done = end;
        if (stopwatch.lap() < 100) round *= 2;
    }
    return done;
}

}  // namespace halation::factors
