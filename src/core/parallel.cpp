#include "core/parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <exception>
#include <mutex>
#include <optional>

namespace halation {

void with_threads(int count, const std::function<void()>& work) {
    if (count == 0 || count == thread_count()) {
        work();
        return;
    }
    std::optional<tbb::global_control> more_than_cores;
    if (count > tbb::info::default_concurrency()) {
        more_than_cores.emplace(tbb::global_control::max_allowed_parallelism, count);
    }
    tbb::task_arena(count).execute(work);
}

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

int thread_index() { return std::max(0, tbb::this_task_arena::current_thread_index()); }

void parallel_for(size_t count, const std::function<void(size_t)>& body) {
    std::atomic<size_t> next = 0;
    std::mutex failure_mutex;
    std::exception_ptr failure;
    size_t failed_index = count;
    // Items are handed out one at a time: they are few, and their costs differ widely.
    const auto work = [&](size_t /*worker*/) {
        for (size_t i = next++; i < count; i = next++) {
            try {
                body(i);
            } catch (...) {
                next = count;
                const std::scoped_lock lock(failure_mutex);
                if (i < failed_index) failure = std::current_exception();
                failed_index = std::min(failed_index, i);
            }
        }
    };
    if (count <= 1) {
        work(0);
    } else {
        tbb::parallel_for(size_t{0}, std::min<size_t>(count, thread_count()), work,
                          tbb::simple_partitioner());
    }
    if (failure) std::rethrow_exception(failure);
}

void parallel_jobs(size_t count, const std::function<void(size_t)>& body) {
    parallel_for(count, [&](size_t i) { tbb::this_task_arena::isolate([&] { body(i); }); });
}

}  // namespace halation
