#include "jobs/output_names.h"

#include <halation/error.h>

#include <fmt/format.h>

namespace halation {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view name_field = "{name}";

// The same for every spelling of a path, and through links.
fs::path identity(const fs::path& file) {
    std::error_code error;
    const fs::path canonical = fs::weakly_canonical(fs::absolute(file, error), error);
    return error ? file : canonical;
}

bool names_a_folder(const fs::path& output) {
    std::error_code ignored;
    return !output.has_filename() || fs::is_directory(output, ignored);
}

std::string fill_in(std::string pattern, const std::string& name) {
    for (size_t at = 0; (at = pattern.find(name_field, at)) != std::string::npos; at += name.size())
        pattern.replace(at, name_field.size(), name);
    return pattern;
}

}  // namespace

OutputNames::OutputNames(const RenderJob& job)
    : job_(job), given_(!names_a_folder(job.output)), all_sources_known_(job.inputs.size() == 1) {
    pattern_ = given_ ? job.output : job.output / "{name}.png";
    const auto refuse = [&](std::string_view cause) {
        return std::invalid_argument(printable(fmt::format("output '{}' {}", pattern_, cause)));
    };
    const auto format = output_format(pattern_);
    if (!format) throw refuse("must end in .png, .jpg, .exr or .npy");
    if (given_ && fill_in(pattern_, "").find('{') != std::string::npos)
        throw refuse("may hold {name}, but no other field");
    if (job.inputs.size() > 1 && pattern_.find(name_field) == std::string::npos)
        throw refuse("needs {name} in it to serve several inputs");
    if (job.inputs.size() > 1 && job.options.checkpoint)
        throw std::invalid_argument("a checkpoint serves one input only");
    if (job.options.checkpoint) protect({&*job.options.checkpoint, 1});
    format_ = *format;
    protect(job.inputs);
    if (const auto* environment = std::get_if<fs::path>(&job.options.env)) protect({environment, 1});
}

fs::path OutputNames::claim(const fs::path& input, std::span<const fs::path> files) {
    protect(files);
    std::string name = input.stem().string();
    if (name == "." || name == "..")
        name = input.filename().string();  // As a folder, it would lead elsewhere.
    fs::path output = fill_in(pattern_, name);
    for (int number = 2; !is_free(output); ++number) {
        if (given_) {
            const char* what = outputs_.contains(identity(output)) ? "another input's picture"
                                                                   : "an input, or a file that one refers to";
            throw FileError(input, fmt::format("will not write {}: that is {}", output.string(), what));
        }
        output = fill_in(pattern_, fmt::format("{}-{}", name, number));
    }
    outputs_.insert(identity(output));
    return output;
}

fs::path OutputNames::claim_partial(fs::path output) {
    do {
        output.replace_extension(".partial" + output.extension().string());
    } while (!is_free(output));
    return output;
}

void OutputNames::protect(std::span<const fs::path> files) {
    for (const fs::path& file : files) sources_.insert(identity(file));
}

bool OutputNames::is_free(const fs::path& output) {
    const fs::path file = identity(output);
    if (outputs_.contains(file)) return false;
    // A file about to be replaced could be the texture of an input yet to come; only reading them all can
    // tell.
    if (std::error_code ignored; !all_sources_known_ && fs::exists(file, ignored)) {
        for (const fs::path& input : job_.inputs) protect(referenced_files(input, job_.load));
        all_sources_known_ = true;
    }
    return !sources_.contains(file);
}

}  // namespace halation
