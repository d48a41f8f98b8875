#pragma once

// The program, as a user runs it.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <set>

#include "image/codecs.h"
#include "support/scratch.h"

namespace halation {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

inline constexpr std::string_view triangle = "v 0 0 0\nv 2 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";

class Cli : public testing::Test {
public:
    Scratch folder;
    std::string out, err;

    // Runs in `folder`, and returns the exit code.
    int run(std::string_view arguments, std::string_view prefix = "") {
        const Scratch streams;
        // NOLINTNEXTLINE(bugprone-command-processor): the tests use the program as a shell does.
        const int status = std::system(fmt::format("cd '{0}'; {4} '{1}' {2} >'{3}/out' 2>'{3}/err'",
                                                   folder.folder().string(), HALATION_PROGRAM, arguments,
                                                   streams.folder().string(), prefix)
                                           .c_str());
        out = text_of(streams / "out");
        err = text_of(streams / "err");
        return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }

    static std::string text_of(const std::filesystem::path& file) {
        const Buffer<std::byte> bytes = read_file(file);
        return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    }

    [[nodiscard]] ColorImage picture(std::string_view name) const {
        return decode_image(read_file(folder / name)).image;
    }

    [[nodiscard]] std::set<std::string> files() const {
        std::set<std::string> names;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.folder())) {
            if (entry.is_regular_file()) names.insert(entry.path().lexically_relative(folder.folder()));
        }
        return names;
    }
};

}  // namespace halation
