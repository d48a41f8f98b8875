#pragma once

#include <halation/job.h>

#include "image/codecs.h"

namespace halation {

// A job's `output`, read and checked.
class OutputPattern {
public:
    // Throws std::invalid_argument if the output cannot serve the job's inputs.
    explicit OutputPattern(const RenderJob& job);

    [[nodiscard]] const std::string& extension() const { return extension_; }
    [[nodiscard]] OutputFormat format() const { return format_; }
    // Whether the user wrote the name, rather than a folder or nothing.
    [[nodiscard]] bool is_given() const { return given_; }
    [[nodiscard]] bool has_view() const;

    // One for each view if it has that field, and otherwise one.
    [[nodiscard]] std::vector<std::filesystem::path> files(const std::filesystem::path& subfolder,
                                                           std::string_view name) const;

private:
    bool given_;
    std::filesystem::path folder_;  // Taken as it stands.
    std::string rest_;              // From the first part that has a field.
    std::string extension_;
    OutputFormat format_{};
    std::vector<std::string> views_;
};

}  // namespace halation
