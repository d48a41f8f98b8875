#pragma once

// What KHR_animation_pointer calls the properties of tracks: see the glTF 2.0 Asset Object Model.
#include <halation/scene.h>

namespace halation::gltf {

struct Pointer {
    Subject subject;
    std::string path;  // After the subject's array and index.
    std::string property;
    double factor = 1;  // The track's values over the file's.
};

// A path may stand for two properties, as a packed texture's does. "baseColorFactor" holds "color" and then
// "alpha". A camera's clip planes have a path for each kind of camera.
[[nodiscard]] std::span<const Pointer> all_pointers();

// As in "/materials/".
[[nodiscard]] std::string_view array_of(Subject subject);

}  // namespace halation::gltf
