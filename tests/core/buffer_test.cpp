#include "core/buffer.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>

namespace halation {
namespace {

TEST(Buffer, IsAlignedAndFollowedByZeros) {
    for (const size_t size : {0, 1, 1000, 3'000'001}) {
        Buffer<uint8_t> buffer(size);
        std::ranges::fill(buffer, 255);
        EXPECT_EQ(buffer.size(), size);
        EXPECT_EQ(reinterpret_cast<uintptr_t>(buffer.data()) % 64, 0U);
        EXPECT_EQ(std::count(buffer.end(), buffer.end() + 64, 0), 64);
    }
}

TEST(Buffer, MovesWithoutCopying) {
    Buffer<float> first(10);
    const float* memory = first.data();
    const Buffer<float> second = std::move(first);
    EXPECT_EQ(second.data(), memory);
    EXPECT_EQ(second.size(), 10U);
}

}  // namespace
}  // namespace halation
