#include "formats/asset_folders.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "formats/text.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

constexpr int max_steps = 256;  // Links can form a loop.

bool is_under(const fs::path& path, const fs::path& folder) {
    return std::ranges::mismatch(folder, path).in1 == folder.end();
}

}  // namespace

void AssetFolders::permit(const fs::path& folder) {
    std::error_code error;
    roots_.push_back(fs::canonical(folder / ".", error));
    if (error) throw FileError(folder, fmt::format("cannot read assets from here: {}", error.message()));
}

bool AssetFolders::is_inside(const fs::path& path) const {
    return std::ranges::any_of(roots_, [&](const fs::path& root) { return is_under(path, root); });
}

bool AssetFolders::leads_inside(const fs::path& path) const {
    return is_inside(path) ||
           std::ranges::any_of(roots_, [&](const fs::path& root) { return is_under(root, path); });
}

// The one entry of `folder` that Windows would open as `name`, if there is just one.
std::string AssetFolders::name_in_any_case(const fs::path& folder, const std::string& name) {
    const auto [listing, is_new] = listings_.try_emplace(folder.native());
    auto& names = listing->second;
    std::error_code error;
    for (auto entry = is_new ? fs::directory_iterator(folder, error) : fs::directory_iterator();
         entry != fs::directory_iterator(); entry.increment(error)) {
        const std::string on_disk = entry->path().filename();
        const auto [place, is_first] = names.try_emplace(in_lower_case(on_disk), on_disk);
        if (!is_first) place->second.clear();
    }
    const auto found = names.find(in_lower_case(name));
    return found == names.end() ? "" : found->second;
}

AssetFolders::Place AssetFolders::follow(const fs::path& folder, const fs::path& path) {
    std::deque<fs::path> names(path.begin(), path.end());
    Place place{.path = folder};
    std::error_code error;
    for (int step = 0; !names.empty(); ++step) {
        if (step == max_steps) return {};
        const fs::path name = std::move(names.front());
        names.pop_front();
        if (name.empty() || name == ".") continue;
        const fs::path next = name == ".." ? place.path.parent_path() : place.path / name;
        const fs::file_status status = fs::symlink_status(next, error);
        if (fs::is_symlink(status)) {
            const fs::path target = fs::read_symlink(next, error);
            names.insert(names.begin(), target.begin(), target.end());
        } else if (!leads_inside(next)) {
            return {.outcome = Outcome::outside};
        } else if (fs::exists(status)) {
            place.path = next;
        } else {
            names.emplace_front(name_in_any_case(place.path, name));
            if (names.front().empty()) return {};
            place.other_case = true;
        }
    }
    if (!is_inside(place.path)) return {.outcome = Outcome::outside};
    if (fs::is_regular_file(place.path, error)) place.outcome = Outcome::found;
    return place;
}

}  // namespace halation
