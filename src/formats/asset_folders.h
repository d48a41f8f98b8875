#pragma once

#include <filesystem>
#include <string>
#include <unordered_map>
#include <vector>

namespace halation {

// The folders under which a model may read. Paths are followed a name at a time and given up as soon as they
// stray, so a model can neither learn what lies elsewhere nor make the system mount a network drive.
class AssetFolders {
public:
    enum class Outcome : uint8_t { found, missing, outside };

    struct Place {
        Outcome outcome = Outcome::missing;  // Only a regular file is ever found.
        std::filesystem::path path;          // Canonical, if found.
        bool other_case = false;             // Whether some name is spelt in another case on disk.
    };

    // Throws FileError if there is no such folder.
    void permit(const std::filesystem::path& folder);
    [[nodiscard]] const std::vector<std::filesystem::path>& roots() const { return roots_; }

    // Where `path` leads from the canonical `folder`, through any links.
    [[nodiscard]] Place follow(const std::filesystem::path& folder, const std::filesystem::path& path);

private:
    [[nodiscard]] bool is_inside(const std::filesystem::path& path) const;
    [[nodiscard]] bool leads_inside(const std::filesystem::path& path) const;
    std::string name_in_any_case(const std::filesystem::path& folder, const std::string& name);

    std::vector<std::filesystem::path> roots_;  // Canonical.
    // By folder, then by name in lower case. A name that several files share is empty.
    std::unordered_map<std::string, std::unordered_map<std::string, std::string>> listings_;
};

}  // namespace halation
