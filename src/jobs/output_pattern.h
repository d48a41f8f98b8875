#pragma once

#include <halation/job.h>

#include "jobs/output_files.h"

namespace halation {

// Where one input's results go.
struct Outputs {
    std::vector<std::filesystem::path> pictures;
    std::vector<std::filesystem::path> files;  // The pictures, each followed by its side files.
    std::filesystem::path list_prefix;         // As in Series.
    std::filesystem::path subfolder;           // What they were made from.
    std::string name;
};

// In one pass, so that a file called {view}.obj is taken at its word.
[[nodiscard]] std::string fill_in(std::string_view pattern, std::string_view name, std::string_view view,
                                  std::string_view frame);

// A job's `output`, read and checked.
class OutputPattern {
public:
    // `cameras` is their count. Throws std::invalid_argument if the output cannot serve the job's
    // inputs.
    OutputPattern(const RenderJob& job, size_t cameras);

    [[nodiscard]] const std::string& extension() const { return extension_; }
    [[nodiscard]] OutputFormat format() const { return format_; }
    // Whether the user wrote the name, rather than a folder or nothing.
    [[nodiscard]] bool is_given() const { return given_; }
    [[nodiscard]] bool has_view() const;
    [[nodiscard]] bool has_frames() const;
    [[nodiscard]] bool is_video() const;
    // Whether it numbers frames through time. Only an input, once read, tells how many.
    [[nodiscard]] bool is_numbered() const;
    [[nodiscard]] bool is_sequence() const { return is_video() || is_numbered(); }

    // One picture for each view or frame if it has that field, and otherwise one. `frames` is the count of a
    // numbered sequence.
    [[nodiscard]] Outputs outputs(const std::filesystem::path& subfolder, std::string_view name,
                                  size_t frames = 1) const;

private:
    void split(const RenderJob& job, bool several);
    void check(const RenderJob& job, bool several) const;

    bool given_;
    std::filesystem::path folder_;  // Taken as it stands.
    std::string rest_;              // From the first part that has a field.
    std::string extension_;
    OutputFormat format_{};
    std::vector<std::string> views_, layers_;
    size_t cameras_;
};

}  // namespace halation
