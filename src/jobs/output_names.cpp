#include "jobs/output_names.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "image/skybox_files.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

// Equal for two paths that are one file on some system: many ignore case.
std::string identity(const fs::path& file) {
    std::string text = resolved(file);
    for (char& c : text) c = char(std::tolower(static_cast<unsigned char>(c)));
    return text;
}

// FNV-1a, which unlike std::hash is the same in every build.
uint32_t hash_of(std::string_view text) {
    uint32_t hash = 2166136261;
    for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 16777619;
    return hash;
}

// Ever more particular: chair, chair.obj, oak-chair, oak-chair.obj, chair-5f3a09c1.
std::string name_for(const fs::path& file, int round) {
    std::string stem = file == "-" ? "stdin" : file.stem();
    // As a folder, a name of dots would lead elsewhere.
    const bool only_dots = stem.find_first_not_of('.') == std::string::npos;
    if (round == 0 && !only_dots) return stem;
    if (round <= 1 && file != "-" && file.has_extension()) return file.filename();
    const fs::path folder = resolved(file.parent_path());
    if (round == 2) return fmt::format("{}-{}", folder.filename().string(), stem);
    if (round == 3) return fmt::format("{}-{}", folder.filename().string(), file.filename().string());
    return fmt::format("{}-{:08x}", stem,
                       hash_of(fmt::format("{}{}", round, (folder / file.filename()).string())));
}

}  // namespace

OutputNames::OutputNames(const RenderJob& job, const OutputPattern& pattern, std::span<const Input> inputs)
    : pattern_(pattern),
      inputs_(inputs),
      asset_root_(job.load.asset_root),
      layers_(job.options.layers),
      outputs_(inputs.size()) {
    for (const Input& input : inputs) {
        if (input.file != "-") protected_.insert(identity(input.file));
    }
    if (job.options.checkpoint) protected_.insert(identity(*job.options.checkpoint));
    if (const auto* environment = std::get_if<fs::path>(&job.options.env)) {
        for (const fs::path& file : sky_files(*environment)) protected_.insert(identity(file));
    }
    choose_names();
}

void OutputNames::protect(std::span<const fs::path> files) {
    bool in_the_way = false;
    for (const fs::path& file : files)
        in_the_way |= proposed_.contains(*protected_.insert(identity(file)).first);
    if (in_the_way) choose_names();
}

void OutputNames::choose_names() {
    proposed_.clear();
    std::vector<size_t> waiting(inputs_.size());
    std::iota(waiting.begin(), waiting.end(), 0);
    std::erase_if(waiting, [&](size_t i) { return inputs_[i].error.has_value(); });
    // A pattern such as {name}/../a.png cannot tell inputs apart, whatever their names.
    constexpr int most_rounds = 8;
    for (int round = 0; round < most_rounds && !waiting.empty(); ++round) waiting = propose(waiting, round);
    for (const size_t i : waiting) outputs_[i] = {};
}

// Returns those that must try again. A name that two want goes to neither: a picture of that name may be
// there already, from a run that had only one of them.
std::vector<size_t> OutputNames::propose(std::span<const size_t> waiting, int round) {
    std::vector<std::pair<size_t, std::string>> wishes;
    std::unordered_map<std::string, int> demand;
    for (const size_t i : waiting) {
        outputs_[i] = pattern_.outputs(inputs_[i].subfolder, name_for(inputs_[i].file, round));
        for (const fs::path& output : outputs_[i].files)
            ++demand[wishes.emplace_back(i, identity(output)).second];
    }
    std::vector<size_t> refused;
    for (const auto& [i, file] : wishes) {
        const bool taken = demand[file] > 1 || proposed_.contains(file) ||
                           (!pattern_.is_given() && protected_.contains(file));
        if (taken && (refused.empty() || refused.back() != i)) refused.push_back(i);
    }
    for (auto& [i, file] : wishes) proposed_.insert(std::move(file));
    return refused;
}

bool OutputNames::could_be_assets() const {
    if (pattern_.is_numbered()) return true;  // Only the first frame's name is known.
    std::unordered_set<std::string> roots;
    for (const Input& input : inputs_) roots.insert(identity(input.file.parent_path()));
    if (!asset_root_.empty()) roots.insert(identity(asset_root_));
    const auto could_be_asset = [&](const fs::path& output) {
        for (fs::path path = identity(output); path.has_relative_path();) {
            path = path.parent_path();
            if (roots.contains(path)) return true;
        }
        std::error_code ignored;
        return fs::exists(output, ignored);
    };
    return std::ranges::any_of(
        outputs_, [&](const Outputs& outputs) { return std::ranges::any_of(outputs.files, could_be_asset); });
}

bool OutputNames::is_protected(const fs::path& file) const { return protected_.contains(identity(file)); }

void OutputNames::refuse_protected(size_t input, const Outputs& outputs) const {
    for (const fs::path& output : outputs.files) {
        if (!is_protected(output)) continue;
        throw FileError(inputs_[input].file,
                        fmt::format("will not write {}: that is an input, or a file that one refers to",
                                    output.string()));
    }
}

const Outputs& OutputNames::outputs_of(size_t input) const {
    if (outputs_[input].files.empty())
        throw FileError(inputs_[input].file, "every name for its picture is another input's too");
    refuse_protected(input, outputs_[input]);
    return outputs_[input];
}

Outputs OutputNames::frames_of(size_t input, size_t count) const {
    const Outputs& first = outputs_of(input);
    Outputs all = pattern_.outputs(first.subfolder, first.name, count);
    refuse_protected(input, all);
    return all;
}

bool OutputNames::is_taken(const fs::path& file) const {
    return is_protected(file) || proposed_.contains(identity(file));
}

void OutputNames::check_layers(const Outputs& outputs, std::span<const std::string> layers) const {
    if (pattern_.format().holds_layers) return;
    for (const fs::path& picture : outputs.pictures) {
        if (picture == "-")
            throw Error("the output is one file, so the scene's layers need format npz or exr");
        for (const fs::path& file : files_of(picture, layers)) {
            if (file != picture && is_taken(file))
                throw Error(fmt::format("will not write the layer {}: that name is taken", file.string()));
        }
    }
}

fs::path OutputNames::partial(const fs::path& output) const {
    return partial_name(output, [&](const fs::path& name) {
        return std::ranges::any_of(files_of(name, layers_),
                                   [&](const fs::path& file) { return is_taken(file); });
    });
}

}  // namespace halation
