// Which of a folder's files is which face.
#include "image/skybox_files.h"

#include <halation/error.h>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "core/files.h"

namespace halation {
namespace {

namespace fs = std::filesystem;
using Naming = SkyboxFiles::Naming;

struct Vocabulary {
    Naming naming;
    std::array<std::string, 6> words;
};

std::vector<Vocabulary> vocabularies() {
    std::vector<Vocabulary> all{{Naming::sides, {"right", "left", "top", "bottom", "front", "back"}},
                                {Naming::sides, {"right", "left", "up", "down", "front", "back"}},
                                {Naming::sides, {"east", "west", "top", "bottom", "north", "south"}},
                                {Naming::sides, {"east", "west", "up", "down", "north", "south"}},
                                {Naming::quake, {"rt", "lf", "up", "dn", "ft", "bk"}}};
    constexpr std::array<std::string_view, 2> signs[]{
        {"p", "n"}, {"pos", "neg"}, {"positive", "negative"}, {"+", "-"}};
    for (const auto& sign : signs) {
        for (const char* order : {"{0}{1}", "{0}_{1}", "{0}-{1}", "{1}{0}", "{1}_{0}", "{1}-{0}"}) {
            Vocabulary& vocabulary = all.emplace_back(Naming::axes);
            for (int face = 0; face < 6; ++face)
                vocabulary.words[face] = fmt::format(fmt::runtime(order), sign[face % 2], "xyz"[face / 2]);
        }
    }
    return all;
}

bool is_image_name(const fs::path& file) {
    constexpr std::string_view extensions[]{".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".tga", ".bmp",
                                            ".gif", ".ppm", ".pgm",  ".pnm",  ".hdr", ".exr",  ".npy"};
    // macOS leaves a ._px.png beside each px.png.
    return std::ranges::count(extensions, extension_of(file)) > 0 &&
           !file.filename().string().starts_with('.');
}

std::vector<fs::path> candidates(const fs::path& sky) {
    const std::string pattern = sky.filename();
    const size_t gap = pattern.find(face_placeholder);
    const bool is_folder = gap == std::string::npos;
    const fs::path folder = is_folder ? sky : sky.parent_path();
    if (folder.string().find(face_placeholder) != std::string::npos)
        throw FileError(sky,
                        fmt::format("{} must be in the file's name, not in a folder's", face_placeholder));

    std::vector<fs::path> files;
    std::error_code error;
    for (fs::directory_iterator entry(folder / ".", error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        const std::string name = entry->path().filename();
        if (is_folder ? is_image_name(name)
                      : name.starts_with(pattern.substr(0, gap)) && !name.starts_with("._") &&
                            name.ends_with(pattern.substr(gap + face_placeholder.size())))
            files.push_back(folder / name);
    }
    if (error) throw FileError(sky, fmt::format("cannot list the folder: {}", error.message()));
    std::ranges::sort(files);
    return files;
}

// Files whose names differ only in the words of one vocabulary, in case, in digits or in their extension.
struct Family {
    Vocabulary vocabulary;
    std::array<std::vector<fs::path>, 6> faces;
    std::string pattern;

    [[nodiscard]] auto missing() const { return std::ranges::count(faces, std::vector<fs::path>()); }
};

// The most complete come first.
std::vector<Family> families_of(const std::vector<fs::path>& files) {
    const std::vector<Vocabulary> known = vocabularies();
    std::map<std::pair<size_t, std::string>, Family> by_name;
    for (const fs::path& file : files) {
        std::string stem = file.stem();
        for (char& letter : stem) letter = char(std::tolower(uint8_t(letter)));
        for (size_t i = 0; i < 6 * known.size(); ++i) {
            const std::string& word = known[i / 6].words[i % 6];
            for (size_t at = stem.find(word); at != std::string::npos; at = stem.find(word, at + 1)) {
                std::string rest = stem.substr(0, at) + '/' + stem.substr(at + word.size());
                std::erase_if(rest, [](uint8_t letter) { return std::isdigit(letter) != 0; });
                Family& family = by_name.try_emplace({i / 6, rest}, Family{known[i / 6]}).first->second;
                family.faces[i % 6].push_back(file);
                family.pattern = file.filename().string().replace(at, word.size(), face_placeholder);
            }
        }
    }
    std::vector<Family> families;
    for (int missing = 0; missing < 6; ++missing) {
        for (const auto& [name, family] : by_name) {
            if (family.missing() == missing) families.push_back(family);
        }
    }
    return families;
}

}  // namespace

bool is_skybox(const fs::path& sky) {
    std::error_code ignored;
    return sky.string().find(face_placeholder) != std::string::npos || fs::is_directory(sky, ignored);
}

SkyboxFiles find_skybox(const fs::path& sky) {
    const std::vector<Family> families = families_of(candidates(sky));
    if (families.empty() || families.front().missing() > 4) {
        throw FileError(
            sky,
            "found no skybox: that is six images whose names differ in px, nx, py, ny, pz and nz; "
            "posx and so on; right, left, top, bottom, front and back; or rt, lf, up, dn, ft and bk");
    }
    const Family& best = families.front();
    if (families.size() > 1 && families[1].missing() == 0) {
        throw FileError(sky, fmt::format("there is more than one skybox; name one, such as {} or {}",
                                         best.pattern, families[1].pattern));
    }
    SkyboxFiles found{best.vocabulary.naming};
    std::vector<std::string_view> missing;
    for (int face = 0; face < 6; ++face) {
        const std::vector<fs::path>& files = best.faces[face];
        if (files.empty()) missing.emplace_back(best.vocabulary.words[face]);
        if (files.size() == 1) found.faces[face] = files.front();
        if (files.size() > 1) {
            throw FileError(
                sky, fmt::format("{} and {} are the same face; name one skybox, such as {}",
                                 files[0].filename().string(), files[1].filename().string(), best.pattern));
        }
    }
    if (!missing.empty())
        throw FileError(
            sky, fmt::format("the skybox {} has no face {}", best.pattern, fmt::join(missing, " or ")));
    return found;
}

std::vector<fs::path> sky_files(const fs::path& sky) try {
    if (!is_skybox(sky)) return {sky};
    const auto faces = find_skybox(sky).faces;
    return {faces.begin(), faces.end()};
} catch (const FileError&) {
    return {sky};
}

}  // namespace halation
