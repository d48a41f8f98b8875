#pragma once

#include <halation/math.h>

#include <filesystem>
#include <optional>
#include <string>
#include <unordered_map>

#include "formats/source.h"

// What an MTL file says, under its own names.
namespace halation::obj {

struct Map {
    std::string file;  // Empty if there is no map.
    Vec2f scale{1};
    Vec2f offset{0};
    float bump_scale = 1;
    bool clamp = false;
};

struct MtlMaterial {
    std::string folder;  // Of the library, from which its maps are found.
    bool from_blender = false;
    std::optional<Vec3f> ka, kd, ks, ke;  // Ambient, diffuse, specular and emitted colours.
    std::optional<float> ns;              // The highlight's exponent.
    std::optional<float> ni;              // The index of refraction.
    std::optional<float> d, tr;           // Opacity, and its complement.
    std::optional<float> pr, pm;          // Roughness and metalness.
    std::optional<float> pc, pcr;         // A clearcoat, and its roughness.
    std::optional<float> ps;              // Sheen.
    std::optional<float> aniso, anisor;   // Anisotropy, and its rotation in turns.
    std::optional<float> illum;           // The number of an illumination model.
    Map map_kd, map_ke, map_d, map_pr, map_pm, norm, bump;
    Map map_ka, map_ks, map_ns, refl, disp, decal;  // These are not drawn.
};

using MtlLibrary = std::unordered_map<std::string, MtlMaterial>;

// Adds a file's materials to `library`. A line that cannot be read is a warning; a file that cannot,
// FileError.
void parse_mtl(Source& source, const std::filesystem::path& file, MtlLibrary& library);

}  // namespace halation::obj
