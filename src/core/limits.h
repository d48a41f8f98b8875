#pragma once

#include <cstdint>

// What is refused before it is allocated. docs/formats.md lists these for users.
namespace halation::limits {

inline constexpr uint64_t triangles = 250'000'000;              // Stored in one scene.
inline constexpr uint64_t vertices = 250'000'000;               // Stored in one scene.
inline constexpr uint64_t instanced_triangles = 2'000'000'000;  // Counting every instance.
inline constexpr uint64_t emitters =
    16'000'000;  // Glowing triangles in the path tracer, counting every instance.
inline constexpr uint64_t strokes = 500'000'000;  // Points and lines to draw, counting every instance.
inline constexpr uint64_t drawn_strokes =
    12'000'000;  // Of those, in the picture and not hidden within a pixel.
// Faces on a line of sight: on average over a tile of the rasterizer's, or that one ray passes through.
inline constexpr int layers = 2'000;
inline constexpr uint64_t piled_faces = 50'000;  // That a ray must test in one place.
inline constexpr int image_side = 16'384;        // Of a texture, environment or picture.
// An image's pixels may fill this many bytes, and this many more for each byte of its file.
inline constexpr uint64_t image_bytes = 256 << 20, image_expansion = 4096;

// Likewise all of a scene's textures, with their mipmaps.
inline constexpr uint64_t all_texture_bytes = 2ULL << 30, all_texture_expansion = 64;

inline constexpr uint64_t texture_file_bytes = 1ULL << 30;
inline constexpr uint64_t all_texture_file_bytes = 8ULL << 30;  // Of one model.
inline constexpr uint64_t mtl_file_bytes = 256 << 20;
inline constexpr uint64_t mtl_materials = 1'000'000;
inline constexpr uint64_t ply_properties = 4096;             // Of one element.
inline constexpr uint64_t patch_degree = 64;                 // In a .bpt file.
inline constexpr uint64_t piped_bytes = uint64_t{16} << 30;  // Of a model read from a stream.

inline constexpr int cameras = 1'000'000;  // In one dataset.
inline constexpr uint64_t camera_file_bytes = 1ULL << 30;

inline constexpr uint64_t nodes = 16'000'000;
inline constexpr uint64_t nesting = 100'000;       // Levels of nodes.
inline constexpr uint64_t instances = 16'000'000;  // Meshes in places, counting a node's copies.
inline constexpr uint64_t deformed_bytes = 2ULL
                                           << 30;  // Skinned or morphed meshes, after each one's first pose.

// Times and values that sampling animations makes.
inline constexpr uint64_t animation_numbers = 250'000'000;
inline constexpr uint64_t hinges = 1024;  // In one chain.

// What assimp may use on one model: so much, and more for each part of the files that it reads.
inline constexpr uint64_t assimp_seconds = 20, assimp_seconds_per_mib = 4;
inline constexpr uint64_t assimp_bytes = 2ULL << 30, assimp_bytes_per_byte = 200;

inline constexpr uint64_t field_shapes = 1'000'000, field_nesting = 256;  // In one field.
inline constexpr uint64_t field_table_words = 500'000'000;  // Its heights, or its formulas' steps.
inline constexpr uint64_t formula_bytes = 65'536, formula_steps = 4096, formula_nesting = 200;
inline constexpr int orbit_iterations = 100, menger_iterations = 8;

inline constexpr double smallest_scene = 1e-7, largest_scene = 4e9;  // Across, in its own units.

// What a 3MF file may expand to, in bytes: a base, and a multiple of its size.
inline constexpr uint64_t package_base = 512 << 20, package_ratio = 64;
inline constexpr uint64_t component_depth = 256;  // In a 3MF file.

inline constexpr uint64_t scene_file_bytes = 64 << 20;
inline constexpr uint64_t scene_file_nodes = 4'000'000;  // With every instance, array and file expanded.
inline constexpr uint64_t scene_file_key_numbers = 200'000'000;  // Likewise.
inline constexpr uint64_t scene_file_depth = 64;  // Of groups, instances and files within each other.

}  // namespace halation::limits
