#pragma once

// The stage as kernels see it: plain structs behind plain pointers. Kernels trust it, and check nothing.
// Positions are relative to the middle of the scene, so floats hold them well wherever the scene is.
#include <halation/scene.h>

#include "image/mipmap.h"

namespace halation {

// A texture in use.
struct Map {
    const uint32_t* texels = nullptr;  // Null if the material has no such map.
    const Level* levels = nullptr;
    int level_count = 0;
    int uv_slot = 0;  // Which of a vertex's two pairs of coordinates.
    Vec3f to_u{1, 0, 0};
    Vec3f to_v{0, 1, 0};
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    bool pixelated = false;
    int placement = 0;  // Maps of a material with the same number have their texels at the same indices.
};

// Occlusion, roughness and metalness usually share an image, as its red, green and blue.
struct PackedMap {
    Map map;
    bool occlusion = false, roughness = false, metallic = false;
};

// A vertex is a row of floats: position and u, normal and v, then these where its material uses them.
struct VertexLayout {
    int stride = 8;
    int tangent = 0;  // Offsets into the row; 0 if absent.
    int color = 0;
    int second_uv = 0;
};

// A scene's material, together with the layout of the vertices that it is on.
struct StageMaterial {
    VertexLayout layout;
    Vec3f color{1};
    Vec3f emission{0};
    float alpha = 1, alpha_cutoff = 0;
    float metallic = 0, roughness = 1, specular = 1;
    float normal_scale = 1, occlusion_strength = 1;
    AlphaMode alpha_mode = AlphaMode::opaque;
    bool double_sided = true;
    bool unlit = false;

    int uv_slot_count = 0;
    Map color_map, emission_map, normal_map, alpha_map;
    int alpha_shift = 24;  // Where in a texel of `alpha_map` the alpha is.
    PackedMap packed_maps[3];
    int packed_map_count = 0;
};

// One mesh in one place. Kernels read it four words at a time.
struct StageInstance {
    Vec4f to_stage[3];  // Rows.
    Vec3f normal_row_x;
    int32_t first_vertex_word;
    Vec3f normal_row_y;
    float handedness;  // -1 if the transform mirrors, and so turns the triangles' winding over.
    Vec3f normal_row_z;
    uint32_t mesh;
};

struct StageLight {
    LightKind kind;
    Vec3f position;
    Vec3f backward;  // Against the direction of shining.
    Vec3f intensity;
    float inverse_range_squared;
    float cone_scale, cone_offset;
};

// The light from infinitely far away: the levels of a Panorama.
struct StageEnvironment {
    const Vec4f* texels = nullptr;  // Null for darkness.
    const Level* levels = nullptr;
    Vec3f axes[3];  // The panorama's X, Y and Z.
};

struct StageData {
    const float* vertices = nullptr;
    const int32_t* triangles = nullptr;  // Three vertex numbers each, counted from the mesh's first.
    const StageInstance* instances = nullptr;
    const StageMaterial* materials = nullptr;
    const StageLight* lights = nullptr;
    int light_count = 0;
    StageEnvironment environment;
    const float* ggx_albedo = nullptr;  // See stage/tables.h.
};

// A camera's rays. The one through the point (x, y), in pixels from the picture's top left corner, starts at
// origin + x origin_dx + y origin_dy; its direction is made likewise.
struct RayGrid {
    Vec3f origin, origin_dx, origin_dy;
    Vec3f direction, direction_dx, direction_dy;
};

}  // namespace halation
