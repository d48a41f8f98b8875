#include "core/parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <pthread.h>

#include <array>
#include <atomic>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "core/errand.h"
#include "core/sanitizer.h"

namespace halation {

namespace {

// oneTBB's threads do not survive fork, and its locks may be held for ever in the child. So a child leaves it
// alone, and each outermost loop there starts threads of its own. So it does under ThreadSanitizer, which
// cannot see how oneTBB orders its tasks.
#ifdef HALATION_THREAD_SANITIZER
std::atomic<bool> plain_threads = true;
#else
std::atomic<bool> plain_threads = false;
#endif
const int cores = [] {
    pthread_atfork(nullptr, nullptr, [] { plain_threads = true; });
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}();

// What oneTBB would know of the calling thread.
struct Crew {
    int size = cores, index = 0;
    bool at_work = false, keeps_shares = false;
};
thread_local Crew crew;

class ScopedCrew {
public:
    explicit ScopedCrew(Crew now) : before_(std::exchange(crew, now)) {}
    ScopedCrew(const ScopedCrew&) = delete;
    ScopedCrew& operator=(const ScopedCrew&) = delete;
    ~ScopedCrew() { crew = before_; }

private:
    Crew before_;
};

void run_on_new_threads(int count, const std::function<void(size_t)>& work) {
    const auto join_in = [&work, size = crew.size](int index) {
        const ScopedCrew scope({size, index, true});
        work(index);
    };
    std::vector<std::jthread> others;
    for (int i = 1; i < count; ++i) others.emplace_back(join_in, i);
    join_in(0);
}

// Hands out a loop's items one at a time: they are few, and their costs differ widely.
class Shares {
public:
    Shares(size_t items, size_t wanted) : items_(items), count_(std::min(wanted, shares_.size())) {
        for (size_t share = 0; share < count_; ++share) shares_[share].next = first_of(share);
    }

    // Begins with the share `own`. Where take(item) returns false, the rest of that item's share is dropped.
    template <class Take>
    void work_through(size_t own, const Take& take) {
        for (size_t turn = 0; turn < count_; ++turn) {
            const size_t share = (own + turn) % count_, end = first_of(share + 1);
            std::atomic<size_t>& next = shares_[share].next;
            for (size_t i = next++; i < end; i = next++) {
                if (!take(i)) next = end;
            }
        }
    }

private:
    struct alignas(128) Share {
        std::atomic<size_t> next;
    };

    [[nodiscard]] size_t first_of(size_t share) const { return share * items_ / count_; }

    std::array<Share, 16> shares_;
    size_t items_, count_;
};

}  // namespace

bool avoids_tbb() { return plain_threads; }

void with_threads(int count, const std::function<void()>& work) {
    if (count == 0 || count == thread_count() || crew.at_work) {
        work();
        return;
    }
    if (plain_threads) {
        const ScopedCrew scope({.size = count});
        work();
        return;
    }
    std::optional<tbb::global_control> more_than_cores;
    if (count > tbb::info::default_concurrency()) {
        more_than_cores.emplace(tbb::global_control::max_allowed_parallelism, count);
    }
    tbb::task_arena(count).execute(work);
}

void with_steady_shares(const std::function<void()>& work) {
    const ScopedCrew scope({crew.size, crew.index, crew.at_work, true});
    work();
}

int thread_count() { return plain_threads ? crew.size : tbb::this_task_arena::max_concurrency(); }

int thread_index() {
    return plain_threads ? crew.index : std::max(0, tbb::this_task_arena::current_thread_index());
}

void parallel_for(size_t count, const std::function<void(size_t)>& body) {
    const bool is_shared_out = crew.keeps_shares && count > 1;
    Shares shares(count, is_shared_out ? thread_count() : 1);
    std::mutex failure_mutex;
    std::exception_ptr failure;
    size_t failed_index = count;
    const auto work = [&](size_t /*worker*/) {
        shares.work_through(is_shared_out ? thread_index() : 0, [&](size_t i) {
            try {
                body(i);
                return true;
            } catch (...) {
                const std::scoped_lock lock(failure_mutex);
                if (i < failed_index) failure = std::current_exception();
                failed_index = std::min(failed_index, i);
                return false;
            }
        });
    };
    if (count <= 1 || (plain_threads && crew.at_work)) {
        work(0);
    } else if (plain_threads) {
        run_on_new_threads(int(std::min<size_t>(count, crew.size)), work);
    } else {
        tbb::parallel_for(size_t{0}, std::min<size_t>(count, thread_count()), work,
                          tbb::simple_partitioner());
    }
    if (failure) std::rethrow_exception(failure);
}

void parallel_jobs(size_t count, const std::function<void(size_t)>& body) {
    parallel_for(
        count, [&](size_t i) { plain_threads ? body(i) : tbb::this_task_arena::isolate([&] { body(i); }); });
}

void Errand::start(std::function<void()> work) {
    wait();
    if (thread_count() == 1) {
        work();
        return;
    }
    outcome_ = std::async(std::launch::async, with_threads, thread_count(), std::move(work));
}

void Errand::wait() {
    if (outcome_.valid()) outcome_.get();
}

}  // namespace halation
