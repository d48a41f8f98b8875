#include "core/parallel.h"

#include <gtest/gtest.h>

#include <atomic>
#include <stdexcept>
#include <string>
#include <vector>

namespace halation {
namespace {

class OnThreads : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Count, OnThreads, testing::Values(1, 2, 5));

TEST_P(OnThreads, NestedLoopsVisitEachItemOnce) {
    std::vector<std::atomic<int>> visits(1000);
    with_threads(GetParam(), [&] {
        parallel_for(0, [&](size_t i) { ++visits[i]; });
        parallel_for(10, [&](size_t i) { parallel_for(100, [&](size_t j) { ++visits[100 * i + j]; }); });
    });
    EXPECT_EQ(std::count(visits.begin(), visits.end(), 1), 1000);
}

TEST_P(OnThreads, SteadySharesVisitEachItemOnceAndPassOnTheLowestFailure) {
    for (const size_t count : {0, 1, 2, 3, 7, 1000}) {
        std::vector<std::atomic<int>> visits(count);
        with_threads(GetParam(), [&] {
            with_steady_shares([&] { parallel_for(count, [&](size_t i) { ++visits[i]; }); });
        });
        EXPECT_EQ(std::count(visits.begin(), visits.end(), 1), count);
    }
    const auto fail_from_370 = [](size_t i) {
        if (i >= 370) throw std::runtime_error(std::to_string(i));
    };
    try {
        with_threads(GetParam(), [&] { with_steady_shares([&] { parallel_for(1000, fail_from_370); }); });
        FAIL() << "nothing was thrown";
    } catch (const std::runtime_error& error) {
        EXPECT_STREQ(error.what(), "370");
    }
}

TEST_P(OnThreads, IndicesStayBelowTheCount) {
    std::vector<int> indices(1000);
    with_threads(GetParam(), [&] {
        EXPECT_EQ(thread_count(), GetParam());
        parallel_for(indices.size(), [&](size_t i) { indices[i] = thread_index(); });
    });
    EXPECT_GE(std::ranges::min(indices), 0);
    EXPECT_LT(std::ranges::max(indices), GetParam());
}

TEST_P(OnThreads, RangesAreCutAtMultiplesOfTheGrain) {
    std::vector<size_t> ends(10);
    with_threads(GetParam(),
                 [&] { parallel_ranges(10, 4, [&](size_t begin, size_t end) { ends[begin] = end; }); });
    EXPECT_EQ(ends, (std::vector<size_t>{4, 0, 0, 0, 8, 0, 0, 0, 10, 0}));
}

TEST_P(OnThreads, TheLowestFailureIsPassedOn) {
    const auto fail_from_37 = [](size_t i) {
        if (i >= 37) throw std::runtime_error(std::to_string(i));
    };
    for (int round = 0; round < 20; ++round) {
        try {
            with_threads(GetParam(), [&] { parallel_for(1000, fail_from_37); });
            FAIL() << "nothing was thrown";
        } catch (const std::runtime_error& error) {
            EXPECT_STREQ(error.what(), "37");
        }
    }
}

}  // namespace
}  // namespace halation
