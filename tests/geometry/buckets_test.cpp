#include "geometry/buckets.h"

#include <gtest/gtest.h>

#include <random>

namespace halation {
namespace {

TEST(Buckets, HoldTheirItemsLastFirstOnAnyNumberOfThreads) {
    constexpr size_t count = 5000;
    std::mt19937 random(3);
    std::vector<uint32_t> homes(150'001);
    std::ranges::generate(homes, [&] { return random() % (count - 10); });
    std::vector<std::vector<uint32_t>> expected(count);
    for (auto item = uint32_t(homes.size()); item-- > 0;) expected[homes[item]].push_back(item);

    for (const int threads : {1, 2, 5, 11}) {
        with_threads(threads, [&] {
            const Buckets<uint32_t> buckets(count, homes.size(),
                                            [&](size_t begin, size_t end, const auto& put) {
                                                for (size_t item = begin; item < end; ++item)
                                                    put(homes[item], uint32_t(item));
                                            });
            ASSERT_EQ(buckets.size(), count);
            for (size_t i = 0; i < count; ++i) ASSERT_TRUE(std::ranges::equal(buckets[i], expected[i])) << i;
        });
    }
}

}  // namespace
}  // namespace halation
