#pragma once

#include <halation/fibre.h>
#include <halation/scene.h>

#include "formats/scene_file/keys.h"

namespace halation::scene_file {

class Stock;
struct Object;
struct Pieces;

// The hair that grows on an object.
struct Coat {
    HairOptions options;
    std::optional<uint32_t> material;
    std::string recipe;
};

// The key `fibre` of a material. It follows `color`.
void declare_fibre(Keys& key, Material& material);

// The key `hair` of an object.
void declare_hair(Keys& key, std::optional<Coat>& coat);
// Its keys, but for the material.
void declare_hair_options(Keys& key, HairOptions& options);

// Grows objects' hair. Equal hair on equal meshes is shared.
class Groomer {
public:
    // Gives each of the object's nodes the hair of its meshes. `sizing` takes the first node's space to the
    // object's own, in which lengths are given, and `placing` takes that to its holder's.
    void grow(Scene& scene, const Pieces& pieces, const Object& object, const Mat4d& sizing,
              const Mat4d& placing);

private:
    std::map<std::string, uint32_t> grown_;  // Geometries, by their recipes.
    std::optional<uint32_t> default_material_;
    uint64_t segments_ = 0;
};

}  // namespace halation::scene_file
