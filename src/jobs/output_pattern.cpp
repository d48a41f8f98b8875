#include "jobs/output_pattern.h"

#include <halation/error.h>

#include "core/files.h"
#include "jobs/inputs.h"
#include "jobs/option_text.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view name_field = "{name}", view_field = "{view}";

// In one pass, so that a file called {view}.obj is taken at its word.
std::string fill_in(std::string_view pattern, std::string_view name, std::string_view view) {
    std::string filled;
    while (!pattern.empty()) {
        const bool is_name = pattern.starts_with(name_field), is_view = pattern.starts_with(view_field);
        filled += is_name ? name : is_view ? view : pattern.substr(0, 1);
        pattern.remove_prefix(is_name ? name_field.size() : is_view ? view_field.size() : 1);
    }
    return filled;
}

std::string extension_for(std::string_view format) {
    return extension_of(fs::path("picture").replace_extension(format));
}

std::vector<std::string> view_names(const RenderJob& job) {
    std::vector<std::string> names(job.views.size());
    std::ranges::transform(job.views, names.begin(), Text<NamedView>::print);
    if (names.empty() && job.options.view) names.push_back(Text<NamedView>::print(*job.options.view));
    return names;
}

}  // namespace

OutputPattern::OutputPattern(const RenderJob& job)
    : given_(job.output == "-" || (job.output.has_filename() && !is_folder(job.output))),
      extension_(extension_for(job.format.empty() ? "png" : job.format)),
      views_(view_names(job)) {
    const auto refuse = [&](std::string_view cause) {
        return std::invalid_argument(printable(fmt::format("output '{}' {}", job.output.string(), cause)));
    };
    if (!output_format("picture" + extension_))
        throw std::invalid_argument(
            printable(fmt::format("format must be png, jpg, webp, exr or npy, not '{}'", job.format)));
    const bool several = job.inputs.size() > 1 || std::ranges::any_of(job.inputs, is_folder);
    const bool has_field = job.output.native().find('{') != std::string::npos;
    // For several inputs, `-o thumbnails` can only mean a folder.
    if (several && !has_field && !job.output.has_extension() && job.output != "-") given_ = false;

    fs::path rest;
    if (has_field && !is_folder(job.output)) {
        for (const fs::path& part : job.output)
            (rest.empty() && part.native().find('{') == std::string::npos ? folder_ : rest) /= part;
    } else {
        folder_ = given_ ? job.output.parent_path() : job.output;
        if (given_) rest = job.output.filename();
    }
    if (fill_in(rest.native(), "", "").find('{') != std::string::npos)
        throw refuse("may hold {name} and {view}, but no other field");
    rest_ = given_ ? rest : rest / (std::string(name_field) + extension_);

    if (job.output != "-") extension_ = extension_of(rest_);
    if (!job.format.empty() && extension_ != extension_for(job.format))
        throw refuse(fmt::format("does not end as format {} says", job.format));
    const auto format = output_format("picture" + extension_);
    if (!format) throw refuse("must end in .png, .jpg, .webp, .exr or .npy, or in / for a folder");
    format_ = *format;
    if (several && rest_.find(name_field) == std::string::npos)
        throw refuse("needs {name} in it to serve several inputs or a folder");
    if (has_view() && views_.empty()) throw refuse("holds {view}, but no view is given");
}

bool OutputPattern::has_view() const { return rest_.find(view_field) != std::string::npos; }

std::vector<fs::path> OutputPattern::files(const fs::path& subfolder, std::string_view name) const {
    std::vector<fs::path> files(has_view() ? views_.size() : 1);
    for (size_t i = 0; i < files.size(); ++i)
        files[i] = folder_ / subfolder / fill_in(rest_, name, has_view() ? views_[i] : "");
    return files;
}

}  // namespace halation
