#pragma once

#include <halation/job.h>

#include <set>

#include "image/codecs.h"

namespace halation {

// Gives each input of a job an output that harms nothing.
class OutputNames {
public:
    // Throws std::invalid_argument if the job's output cannot serve its inputs.
    explicit OutputNames(const RenderJob& job);

    [[nodiscard]] OutputFormat format() const { return format_; }

    // `files` are the input and those that it refers to. Throws FileError if a given name is taken.
    [[nodiscard]] std::filesystem::path claim(const std::filesystem::path& input,
                                              std::span<const std::filesystem::path> files);

    // The name for an unfinished picture.
    [[nodiscard]] std::filesystem::path claim_partial(std::filesystem::path output);

private:
    void protect(std::span<const std::filesystem::path> files);
    [[nodiscard]] bool is_free(const std::filesystem::path& output);

    const RenderJob& job_;
    std::string pattern_;
    bool given_;
    OutputFormat format_;
    std::set<std::filesystem::path> sources_, outputs_;
    bool all_sources_known_;
};

}  // namespace halation
