#pragma once

// The stage as kernels see it: plain structs behind plain pointers. Kernels trust it, and check nothing.
// Positions are relative to the middle of the scene, so floats hold them well wherever the scene is.
#include <halation/scene.h>

#include "image/mipmap.h"
#include "scene/material_slots.h"

namespace halation {

// A texture in use.
struct Map {
    const uint32_t* texels = nullptr;  // Null if the material has no such map.
    const Level* levels = nullptr;
    int level_count = 0;
    int uv_slot = 0;  // Which of a vertex's pairs of coordinates.
    Vec3f to_u{1, 0, 0};
    Vec3f to_v{0, 1, 0};
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    bool pixelated = false;
    int placement = 0;  // Maps of a material with the same number have their texels at the same indices.
};

struct ColorMap {
    Map map;
    ColorSlot slot;
};

// Scalars often share an image, one in each channel. Each is its offset plus its scale times the channel.
struct ScalarMap {
    static constexpr ScalarSlot unused = scalar_slot_count;

    Map map;
    ScalarSlot slots[4] = {unused, unused, unused, unused};
    float scales[4] = {}, offsets[4] = {};
};

// Thin glass that is smoother than this lets rays through unbent, shadow rays too.
inline constexpr float clear_glass_roughness = 0.1f;

inline constexpr int max_uv_slots = 5;

// A vertex is a row of floats: position and u, normal and v, then these where its material uses them.
struct VertexLayout {
    int stride = 8;
    int tangent = 0;  // Offsets into the row; 0 if absent.
    int color = 0;
    int more_uvs = 0;
};

struct Decor;
struct StageFibre;
struct StageMeasured;
struct StageOptics;
struct StageProbe;
struct StageStrands;

// A scene's material, together with the layout of the vertices that it is on.
struct StageMaterial {
    VertexLayout layout;
    Vec3f colors[color_slot_count];
    float scalars[scalar_slot_count];
    float alpha = 1, alpha_cutoff = 0;
    float normal_scale = 1, coat_normal_scale = 1;
    Vec2f grain_turn{1, 0};  // The cosine and sine of its rotation.
    float film_ior = 1;
    AlphaMode alpha_mode = AlphaMode::opaque;
    bool double_sided = true;
    bool unlit = false;
    bool has_roughness_map = false;
    // Shading skips the lobes that a material lacks.
    bool has_metal = false, has_sheen = false, has_glass = false;
    bool has_coat = false, has_grain = false, has_film = false;  // Clearcoat, anisotropy and iridescence.
    bool has_tangent = false;

    bool shows_scenery = false;  // The rasterizer's glass, instead of `has_glass`: see shade/scenery.h.
    bool solid = false;
    float ior = 1.5f;
    float dispersion = 0;                // Red's index is this much less, and blue's this much more.
    Vec3f absorption{0};                 // Of solid glass: light halves this many times in a unit of length.
    const float* glass_table = nullptr;  // See tabulate_glass.
    bool see_through = false;  // Some rays pass straight through: it has alpha, or is thin, clear glass.

    // If set, glossy lobes reflect this and not the environment. It already shows what blocks the sky.
    const StageProbe* probe = nullptr;

    bool on_field = false;  // Rays meet its meshes' fields, and not their triangles.

    const Decor* decor = nullptr;  // If it has patterns, bumps or a light map, or the scene has decals.
    bool has_glow_pattern = false, has_baked_light = false;

    bool has_conductor = false;
    Conductor conductor;
    const StageMeasured* measured = nullptr;
    const StageFibre* fibre = nullptr;
    bool on_strands = false;  // Its hits are on fibres, and not on triangles.

    bool has_classic = false, ambient_is_mapped = false;
    ClassicTerms classic;

    int uv_slot_count = 0;
    int color_map_count = 0, scalar_map_count = 0;
    ColorMap color_maps[color_slot_count];
    ScalarMap scalar_maps[scalar_slot_count];
    Map normal_map, coat_normal_map, alpha_map;
    Map tangent_map;       // Whose coordinates give the tangents, if the vertices have none.
    int alpha_shift = 24;  // Where in a texel of `alpha_map` the alpha is.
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
    Vec3f slack;  // Along each axis, more than rounding can move a point of it.
    int32_t material;
};

struct FieldData;

// The field of an instance whose material is `on_field`. Kernels read it four words at a time.
struct FieldPlacement {
    Vec4f to_field[3];  // The rows of a linear map, for after their fourth column has been subtracted.
    int32_t field;
    uint32_t part;
    int32_t unused[2];
};

struct StageLight {
    LightKind kind;
    Vec3f position;
    Vec3f backward;  // Against the direction of shining.
    Vec3f intensity;
    float inverse_range_squared;
    float cone_scale, cone_offset;
    Vec3f half_edges[2];  // Of an area light. Their cross product points `backward`.
};

// The light from infinitely far away: the levels of a Panorama.
struct StageEnvironment {
    const Vec4f* texels = nullptr;  // Null for darkness.
    const Level* levels = nullptr;
    Vec3f axes[3];  // The panorama's X, Y and Z.
    float intensity = 1;
    const Vec4f* cube_texels = nullptr;  // If the sky is a CubeMap, which is sharper than the first level.
    const Level* cube_faces = nullptr;
};

// The scene as seen from one point. Each texel's w is 1 over the distance to what it shows.
struct StageProbe {
    StageEnvironment light;
    Vec3f position;
};

// For each layer of the rasterizer's glass, a picture of what is behind it, and ever more blurred copies.
struct Scenery {
    const Vec4f* texels = nullptr;  // Premultiplied.
    const Level* levels = nullptr;
    int level_count = 0;              // In each layer.
    const int32_t* layers = nullptr;  // Each instance's.
    Vec4f to_u, to_v, to_w;           // From the stage to the picture's (u w, v w, w).
    float blur = 0;                   // How many pixels it smears where light spreads by a radian.
};

struct ClassicSky {
    Vec3f ambient{0};
    StageLight suns[3];
    int sun_count = 0;
};

constexpr bool is_classic(Shading shading) { return shading >= Shading::flat; }

struct StageData {
    const float* vertices = nullptr;
    const int32_t* triangles = nullptr;  // Three vertex numbers each, counted from the mesh's first.
    const StageInstance* instances = nullptr;
    const StageMaterial* materials = nullptr;
    const StageLight* lights = nullptr;
    int light_count = 0;
    StageEnvironment environment;
    Scenery scenery;
    const float* ggx_table = nullptr;  // See stage/tables.h.
    const float* sheen_table = nullptr;
    const FieldData* fields = nullptr;
    const FieldPlacement* field_placements = nullptr;  // One for each instance, if there are fields.
    const StageStrands* strands = nullptr;
    TextureFilter texture_filter = TextureFilter::trilinear;
    Shading shading = Shading::pbr;
    ClassicSky classic_sky;  // Only for classic shading.
};

struct Lens {
    bool distorts;
    Vec2f focal_length, principal_point;  // As in View.
    float coefficients[12];
};

// A camera's rays. The one through the point (x, y), in pixels from the picture's top left corner, starts at
// origin, along direction; one of the two has x step_x + y step_y added.
struct RayGrid {
    Vec3f origin, origin_dx, origin_dy;
    Vec3f direction, direction_dx, direction_dy;
    bool parallel;      // Then only the origin changes; otherwise only the direction.
    float near, range;  // Along the axis, which directions advance by 1. Parallel rays start at `near`.
    Lens lens;
    Vec3f step_x, step_y;  // From one pixel to the next. The changes above are across a sample's footprint.
    const StageOptics* optics = nullptr;  // If set, it makes the rays.
};

}  // namespace halation
