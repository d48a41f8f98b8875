#include "formats/text.h"

#include <halation/error.h>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <bit>
#include <random>

namespace halation {
namespace {

const std::filesystem::path file = "a.txt";

TEST(Text, ReadsNumbersToTheSameBitsAsStrtod) {
    std::mt19937 random(5);
    const auto digits = [&](size_t count) {
        std::string result;
        while (result.size() < count) result += char('0' + random() % 10);
        return result;
    };
    for (int trial = 0; trial < 100'000; ++trial) {
        std::string word = std::array{"", "-", "+"}[random() % 3] + digits(1 + random() % 10);
        if (random() % 4 != 0) word += "." + digits(random() % 12);
        if (random() % 2 == 0) word += fmt::format("e{:+03}", int(random() % 70) - 35);
        TextCursor text(file, word);
        ASSERT_TRUE(text.next_line());
        ASSERT_EQ(std::bit_cast<uint64_t>(text.number()),
                  std::bit_cast<uint64_t>(std::strtod(word.c_str(), nullptr)))
            << word;
    }
}

TEST(Text, RefusesAWholeNumberThatWouldWrapAround) {
    for (const char* word : {"18446744073709551617", "9223372036854775808", "-", "--1"}) {
        TextCursor text(file, word);
        text.next_line();
        EXPECT_THROW(text.integer(), FileError) << word;
    }
}

TEST(Text, FindsTheFirstOfAByteInALongText) {
    std::string text(5'000'000, ' ');
    text[2'500'000] = text[4'999'999] = ',';
    for (const size_t from : {0, 2'500'000, 2'500'001, 5'000'000})
        EXPECT_EQ(find_byte(text, ',', from), text.find(',', from));
}

TEST(Text, FindsTheEndOfALineOfAnyLength) {
    for (size_t length = 1; length < 40; ++length) {
        const std::string line = "a\t" + std::string(length, '\xE9');
        for (const char* end : {"\n", "\r\n", "\r"}) {
            const std::string lines = fmt::format("{0}{1}{0}", line, end);
            TextCursor text(file, lines);
            while (text.next_line()) EXPECT_EQ(text.rest(), line);
            EXPECT_EQ(text.line_number(), 2U);
        }
    }
}

}  // namespace
}  // namespace halation
