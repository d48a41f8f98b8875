#pragma once

#include <halation/scene.h>

#include <functional>
#include <set>
#include <span>
#include <string_view>

#include "core/buffer.h"

// Scenes to the bytes of model files. The writers touch no disk, and trust the scene to be valid.
namespace halation::writing {

// What the file could not hold.
using Warnings = std::set<std::string>;

// Takes a file that belongs beside the model, such as ".mtl" or "-1.png", and returns its whole name.
using AddSideFile = std::function<std::string(std::string_view ending, std::span<const std::byte> bytes)>;

// One mesh in one place.
struct Part {
    uint32_t node;
    const Mesh* mesh;
    Mat4d to_world;
};

// A scene as the formats without a hierarchy see it.
struct FlatModel {
    const Scene& scene;  // For names, materials and images.
    std::vector<Part> parts;
    Axis up = Axis::y;
    std::optional<Vec3d> far_center;  // If the model is too far from the origin for floats.
};

// `root` is applied to the whole scene. `animations` stand in for its own, and are as animate/bake.h makes
// them. The `unmipped` image is to be filtered without mipmaps. Throws Error, with the cause alone, if it
// does not fit the format.
[[nodiscard]] Buffer<std::byte> encode_glb(const Scene& scene, std::span<const Animation> animations,
                                           const Mat4d& root, Warnings& warnings,
                                           std::optional<uint32_t> unmipped = {});

[[nodiscard]] Buffer<std::byte> encode_obj(const FlatModel& model, const AddSideFile& add_file,
                                           Warnings& warnings);
[[nodiscard]] Buffer<std::byte> encode_ply(const FlatModel& model, const AddSideFile& add_file,
                                           Warnings& warnings);
[[nodiscard]] Buffer<std::byte> encode_stl(const FlatModel& model, const AddSideFile& add_file,
                                           Warnings& warnings);

struct FlatFormat {
    std::string_view extension;
    Buffer<std::byte> (*encode)(const FlatModel&, const AddSideFile&, Warnings&);
    std::optional<Axis> up;  // To which models are turned, if it has a custom.
};

inline constexpr std::array flat_formats{FlatFormat{".obj", encode_obj, Axis::y},
                                         FlatFormat{".ply", encode_ply, {}},
                                         FlatFormat{".stl", encode_stl, Axis::z}};

}  // namespace halation::writing
