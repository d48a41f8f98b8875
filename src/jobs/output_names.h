#pragma once

#include <unordered_set>

#include "jobs/inputs.h"
#include "jobs/output_pattern.h"

namespace halation {

// Gives each input of a job outputs that harm nothing. The names depend on which inputs there are, but not on
// their order or on what an earlier run wrote, so a job can be resumed.
class OutputNames {
public:
    // The pattern and the inputs must outlive this.
    OutputNames(const RenderJob& job, const OutputPattern& pattern, std::span<const Input> inputs);

    // Keeps all outputs away from these files, choosing the names anew.
    void protect(std::span<const std::filesystem::path> files);

    // Whether an output is there already, or will be where an input could read it. If not, it does not
    // matter which files the inputs refer to.
    [[nodiscard]] bool could_be_assets() const;

    // Throws FileError if a given name is that of a protected file.
    [[nodiscard]] const Outputs& outputs_of(size_t input) const;

    // Those of a numbered sequence, once its length is known. Throws likewise.
    [[nodiscard]] Outputs frames_of(size_t input, size_t count) const;

    // For layers that a scene file asks for, when the names are chosen already. Throws Error if their files
    // would do harm, or cannot be written.
    void check_layers(const Outputs& outputs, std::span<const std::string> layers) const;

    [[nodiscard]] bool is_protected(const std::filesystem::path& file) const;

    // The name for an unfinished picture.
    [[nodiscard]] std::filesystem::path partial(const std::filesystem::path& output) const;

private:
    [[nodiscard]] bool is_taken(const std::filesystem::path& file) const;
    void refuse_protected(size_t input, const Outputs& outputs) const;
    void choose_names();
    [[nodiscard]] std::vector<size_t> propose(std::span<const size_t> waiting, int round);

    const OutputPattern& pattern_;
    std::span<const Input> inputs_;
    std::filesystem::path asset_root_;
    std::vector<std::string> layers_;
    std::vector<Outputs> outputs_;
    std::unordered_set<std::string> protected_, proposed_;
};

}  // namespace halation
