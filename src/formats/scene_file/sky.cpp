#include "formats/scene_file/sky.h"

#include "formats/scene_file/description.h"
#include "formats/source.h"
#include "image/skybox_files.h"

namespace halation::scene_file {

std::filesystem::path SkyPath::read(const Given& given) {
    const std::string& reference = Words::read(given);
    Source& source = given.scope.library.source;
    const size_t gap = reference.find(face_placeholder);
    const size_t name = gap == std::string::npos ? reference.size() : reference.find_last_of("/\\", gap) + 1;
    const auto folder = at(given.place(), [&] {
        return source.find_folder(name == 0 ? "." : reference.substr(0, name), given.scope.folder);
    });
    if (!folder || reference.empty()) return Path::read(given);

    std::filesystem::path sky = name == reference.size() ? *folder : *folder / reference.substr(name);
    at(given.place(), [&] {
        for (const std::filesystem::path& face : find_skybox(sky).faces)
            source.find_asset(face.filename().string(), *folder);
    });
    return sky;
}

}  // namespace halation::scene_file
