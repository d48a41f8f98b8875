#pragma once

#include <halation/mesher.h>

#include "formats/scene_file/description.h"

namespace halation::scene_file {

// A solid, or else a way to make a mesh or a whole model.
struct ShapeDraft {
    Field field;
    MeshingOptions meshing;
    std::function<Mesh()> make_mesh;
    std::function<Scene()> make_model;

    [[nodiscard]] bool is_solid() const { return !make_mesh && !make_model; }
};

// `shape`, and the keys of that shape. Returns its name, or nothing if there is no such key.
std::string_view declare_shape(Keys& key, ShapeDraft& draft);

// In surfaces.cpp.
void declare_tube(Keys& key, ShapeDraft& draft);
void declare_patches(Keys& key, ShapeDraft& draft);
void declare_mesh(Keys& key, ShapeDraft& draft);

// In bodies/optimized.cpp.
void declare_optimized(Keys& key, ShapeDraft& draft);

}  // namespace halation::scene_file
