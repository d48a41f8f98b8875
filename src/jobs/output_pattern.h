#pragma once

#include <halation/job.h>

#include "image/codecs.h"

namespace halation {

// Where one input's results go.
struct Outputs {
    std::vector<std::filesystem::path> pictures;
    std::vector<std::filesystem::path> files;  // The pictures, each followed by its side files.
    std::filesystem::path list_prefix;         // As in Series.
};

// A job's `output`, read and checked.
class OutputPattern {
public:
    // `frames` is the count of its cameras. Throws std::invalid_argument if the output cannot serve the job's
    // inputs.
    OutputPattern(const RenderJob& job, size_t frames);

    [[nodiscard]] const std::string& extension() const { return extension_; }
    [[nodiscard]] OutputFormat format() const { return format_; }
    // Whether the user wrote the name, rather than a folder or nothing.
    [[nodiscard]] bool is_given() const { return given_; }
    [[nodiscard]] bool has_view() const;

    // One picture for each view or frame if it has that field, and otherwise one.
    [[nodiscard]] Outputs outputs(const std::filesystem::path& subfolder, std::string_view name) const;

private:
    void split(const RenderJob& job, bool several);
    void check(const RenderJob& job, bool several) const;

    bool given_;
    std::filesystem::path folder_;  // Taken as it stands.
    std::string rest_;              // From the first part that has a field.
    std::string extension_;
    OutputFormat format_{};
    std::vector<std::string> views_, layers_;
    size_t frames_;
};

}  // namespace halation
