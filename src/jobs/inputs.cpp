#include "jobs/inputs.h"

#include <halation/error.h>
#include <halation/load.h>

#include <algorithm>
#include <unordered_set>

#include "image/skybox_files.h"
#include "jobs/settings.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

// Hidden names include the ._chair.obj that macOS puts beside each file of an archive.
void search(const fs::path& folder, const fs::path& subfolder, std::vector<Input>& found) {
    std::error_code error;
    std::vector<fs::directory_entry> entries;
    for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator();
         entry.increment(error)) {
        if (!entry->path().filename().native().starts_with('.')) entries.push_back(*entry);
    }
    if (error) found.push_back({folder, {}, FileError(folder, "cannot read: " + error.message()).what()});
    std::ranges::sort(entries, {}, [](const auto& entry) -> const auto& { return entry.path().native(); });
    for (const fs::directory_entry& entry : entries) {
        if (!entry.is_directory(error)) {
            if (is_model(entry.path())) found.push_back({entry.path(), subfolder});
        } else if (!entry.is_symlink(error)) {
            search(entry.path(), subfolder / entry.path().filename(), found);
        }
    }
}

}  // namespace

std::vector<Input> find_inputs(std::span<const fs::path> given) {
    std::vector<Input> found;
    for (const fs::path& path : given) {
        if (path == "-" || !is_folder(path)) {
            found.push_back({path});
            continue;
        }
        const size_t before = found.size();
        search(path, {}, found);
        if (found.size() == before)
            found.push_back(
                {path, {}, FileError(path, "there are no models in this folder or below it").what()});
    }
    std::vector<Input> inputs;
    std::unordered_set<std::string> seen;
    for (Input& input : found) {
        if (seen.insert(resolved(input.file.parent_path()) / input.file.filename()).second)
            inputs.push_back(std::move(input));
    }
    return inputs;
}

bool is_folder(const fs::path& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

fs::path resolved(const fs::path& path) {
    std::error_code error;
    const fs::path canonical = fs::weakly_canonical(fs::absolute(path.empty() ? "." : path, error), error);
    return error ? path : canonical;
}

std::vector<fs::path> files_read(const Scene& scene, const RenderOptions& options) {
    std::vector<fs::path> files = scene.files;
    const RenderOptions all = with_settings(scene, options);
    if (const auto* sky = std::get_if<fs::path>(&all.env))
        std::ranges::copy(sky_files(*sky), std::back_inserter(files));
    if (all.lens) files.push_back(*all.lens);
    return files;
}

IsProtected is_among(std::span<const fs::path> sources) {
    std::unordered_set<std::string> known;
    for (const fs::path& file : sources) known.insert(resolved(file));
    return [known = std::move(known)](const fs::path& file) { return known.contains(resolved(file)); };
}

void spare(const IsProtected& is_source, const fs::path& output) {
    if (is_source(output)) throw FileError(output, "will not replace an input, or a file that one refers to");
}

}  // namespace halation
