#include <halation/error.h>

#include <random>

#include "support/scratch.h"
#include "targets.h"

namespace halation {
namespace {

constexpr size_t cuts_per_seed = 100;
constexpr size_t mutants_per_seed = 300;

std::string mutated(std::string content, std::mt19937& random) {
    constexpr std::string_view telling(
        "\0\1\x7F\x80\xFF"
        "0199-.e \n",
        14);
    for (size_t changes = 1 + random() % 3; changes > 0 && !content.empty(); --changes) {
        const size_t at = random() % content.size();
        const size_t length = 1 + random() % 16;
        const size_t kind = random() % 8;
        if (kind == 0) {
            content.erase(at, length);
        } else if (kind == 1) {
            content.insert(at, content.substr(random() % content.size(), length));
        } else {
            content[at] = kind == 2 ? char(random()) : telling[random() % telling.size()];
        }
    }
    return content;
}

class Mutations : public testing::TestWithParam<size_t> {
protected:
    void run(std::string_view content) {
        const std::vector<char> exact(content.begin(),
                                      content.end());  // So that ASan sees a read past its end.
        target.run({{exact.data(), exact.size()}, scratch_.folder()});
    }

    void expect_read_or_refused(std::string_view content, const std::string& which) {
        try {
            run(content);
        } catch (const Error& error) {
            EXPECT_EQ(std::string_view(error.what()).find('\n'), std::string_view::npos) << which;
        } catch (const std::exception& error) {
            ADD_FAILURE() << which << ": " << error.what();
        }
    }

    const fuzz::Target& target = fuzz::targets[GetParam()];

private:
    Scratch scratch_;
};

TEST_P(Mutations, GiveAValidResultOrAnError) {
    for (const auto& seed :
         std::filesystem::directory_iterator(std::filesystem::path(HALATION_SEEDS) / target.name)) {
        SCOPED_TRACE(seed.path());
        const Buffer<std::byte> bytes = read_file(seed);
        const std::string content(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        EXPECT_NO_THROW(run(content));
        for (size_t size = 0; size < content.size(); size += content.size() / cuts_per_seed + 1)
            expect_read_or_refused(content.substr(0, size), "cut to " + std::to_string(size));
        std::mt19937 random(5);
        for (size_t i = 0; i < mutants_per_seed; ++i)
            expect_read_or_refused(mutated(content, random), "mutant " + std::to_string(i));
    }
}

INSTANTIATE_TEST_SUITE_P(Readers, Mutations, testing::Range<size_t>(0, fuzz::targets.size()),
                         [](const auto& test) { return std::string(fuzz::targets[test.param].name); });

}  // namespace
}  // namespace halation
