#pragma once

#include <halation/animation.h>
#include <halation/appearance.h>
#include <halation/math.h>
#include <halation/mesh.h>
#include <halation/texture.h>

#include <cstddef>
#include <filesystem>
#include <numbers>
#include <optional>
#include <string>
#include <vector>

// Axes and units are glTF's: right-handed, metres, linear Rec. 709 colours.
namespace halation {

enum class AlphaMode : uint8_t { opaque, mask, blend };

/// How light is worked out: physically, by one of the classic models, or not at all.
enum class Shading : uint8_t { pbr, unlit, flat, gouraud, phong, blinn };

/// An MTL file's Ka, Ks and Ns, for classic shading. Kd and Ke are the material's `color` and `emission`.
struct ClassicTerms {
    bool has_ambient = false;  ///< Otherwise it is Kd.
    Vec3f ambient{0}, specular{0};
    float shininess = 1;
};

/// glTF's metallic-roughness material. Each texture multiplies its factors.
/// The defaults are the light grey plastic that a model without materials gets.
struct Material {
    std::string name;
    Vec3f color{0.45f};
    float alpha = 1;
    float metallic = 0;
    float roughness = 0.4f;
    float specular = 1;       ///< Scales a non-metal's highlight; 0 leaves a pure Lambert surface.
    float ior = 1.5f;         ///< The index of refraction, which sets how much a non-metal reflects head-on.
    Vec3f specular_color{1};  ///< Tints that head-on reflection.
    Vec3f sheen_color{0};     ///< Of a layer of fine fibres on top, as on velvet.
    float sheen_roughness = 0;
    float transmission = 0;  ///< The share of a non-metal that is glass, tinted by `color`.
    bool solid = false;      ///< The glass fills a closed mesh, and refracts. Otherwise it is a thin wall.
    Vec3f attenuation_color{1};  ///< What white light becomes after `attenuation_distance` in solid glass.
    float attenuation_distance = 1;
    float thickness = 0;   ///< Of solid glass, in the mesh's units. Only the rasterizer needs to be told.
    float dispersion = 0;  ///< Of solid glass: 20 over its Abbe number.
    float clearcoat = 0;   ///< The strength of a layer of varnish over everything else.
    float clearcoat_roughness = 0;
    float clearcoat_normal_scale = 1;
    float anisotropy = 0;           ///< From 0 to 1: how far highlights stretch along the tangent.
    float anisotropy_rotation = 0;  ///< From the tangent towards the bitangent, in radians.
    float iridescence = 0;          ///< The strength of a thin film, as on a soap bubble.
    float iridescence_ior = 1.3f;
    float iridescence_min_thickness = 100;  ///< In nanometres, where its texture is 0.
    float iridescence_max_thickness = 400;  ///< Where its texture is 1, or if there is none.
    Vec3f emission{0};                      ///< In nits.
    float normal_scale = 1;
    float occlusion_strength = 1;

    std::optional<ClassicTerms> classic;  ///< Without them, they are derived from the rest.

    std::optional<Conductor> conductor;  ///< The metal then reflects by Fresnel's equations, times `color`.
    std::shared_ptr<const MeasuredBrdf> measured;  ///< It replaces the layers above, times `color`.
    std::shared_ptr<const Fibre> fibre;  ///< Lines that have widths then scatter light as hair does.
    /// It fills closed meshes. They then have no surface, unless they are solid glass.
    std::shared_ptr<const Medium> medium;

    AlphaMode alpha_mode = AlphaMode::opaque;
    float alpha_cutoff = 0.5f;  ///< With AlphaMode::mask, less alpha than this is a hole.
    bool double_sided = true;   ///< Otherwise the camera sees through back faces.
    bool unlit = false;         ///< Show `color` as it is, whatever the light.

    std::optional<Texture> color_texture;            ///< sRGB.
    std::optional<Texture> alpha_texture;            ///< The image's alpha channel.
    bool alpha_from_grey = false;                    ///< If that image has no alpha channel, use its green.
    std::optional<Texture> metallic_texture;         ///< The blue channel.
    std::optional<Texture> roughness_texture;        ///< The green channel.
    std::optional<Texture> occlusion_texture;        ///< The red channel.
    std::optional<Texture> normal_texture;           ///< In tangent space; green points up the image.
    std::optional<Texture> emission_texture;         ///< sRGB.
    std::optional<Texture> transmission_texture;     ///< The red channel.
    std::optional<Texture> specular_texture;         ///< The alpha channel.
    std::optional<Texture> specular_color_texture;   ///< sRGB.
    std::optional<Texture> sheen_color_texture;      ///< sRGB.
    std::optional<Texture> sheen_roughness_texture;  ///< The alpha channel.
    std::optional<Texture> glossiness_texture;       ///< The alpha channel multiplies 1 - `roughness`.
    std::optional<Texture> thickness_texture;        ///< The green channel.
    std::optional<Texture> clearcoat_texture;        ///< The red channel.
    std::optional<Texture> clearcoat_roughness_texture;  ///< The green channel.
    std::optional<Texture> clearcoat_normal_texture;     ///< As `normal_texture`.
    std::optional<Texture> anisotropy_texture;   ///< A direction in red and green, and the strength in blue.
    std::optional<Texture> iridescence_texture;  ///< The red channel.
    std::optional<Texture> iridescence_thickness_texture;  ///< The green channel.
    std::optional<Texture> bump_texture;                   ///< Heights, in the first channel.
    float bump_height = 0.01f;                             ///< Of white over black, in scene units.
    std::optional<Texture> light_texture;  ///< Baked light: what a white, matte surface there sends out.
    float light_intensity = 1;             ///< The nits that 1 in `light_texture` stands for.

    std::vector<Pattern> patterns;
};

/// The joints that bend a mesh, through its `influences`.
struct Skin {
    std::vector<uint32_t> joints;      ///< Nodes.
    std::vector<Mat4d> mesh_to_joint;  ///< For each joint, its inverse bind matrix.
};

struct Body;     // See body.h.
struct Physics;  // Likewise.

/// A place in the hierarchy. One that has meshes is an object; objects' ids count from 1 in node order.
struct Node {
    std::string name;
    std::optional<uint32_t> parent;  ///< Always an earlier node.
    Mat4d transform{1};              ///< From this node's space to its parent's; affine.
    std::vector<uint32_t> meshes;
    std::vector<Mat4d> copies;  ///< If there are any, the meshes are drawn at each, in this node's space.
    std::vector<float> morph_weights;  ///< For the meshes' morph targets; those that it lacks are 0.
    std::optional<uint32_t> skin;      ///< Then its joints alone place the meshes that have influences.
    bool visible = true;               ///< Otherwise the meshes and lights here and below are left out.
    bool one_object = false;           ///< It is an object, and the nodes below it are only its pieces.
    bool backdrop = false;  ///< Automatic framing leaves it out, with all below it, if anything else shows.
    std::shared_ptr<const Body> body;  ///< It is simulated, with all that is below it.
};

/// A camera that the scene holds. It looks down its node's -Z, with +Y up.
struct SceneCamera {
    std::string name;
    uint32_t node = 0;
    bool ortho = false;
    double fov = 30;    ///< Vertical, in degrees, if in perspective.
    double height = 2;  ///< Of the view, in scene units, if orthographic.
    double near = 0;    ///< Nothing closer is drawn.
    double far = std::numeric_limits<double>::infinity();
    double aspect = 0;  ///< The shot's width over its height, if known. A narrower picture shows more height.
};

enum class LightKind : uint8_t { point, spot, sun, area };

/// Shines from its node's origin, or down its -Z. An area light shows in reflections, but not to the camera.
struct Light {
    std::string name;
    uint32_t node = 0;
    LightKind kind = LightKind::point;
    Vec3f color{1};
    float intensity = 1;  ///< Candela; lux if a sun; nits if an area.
    float range = std::numeric_limits<float>::infinity();
    float inner_angle = 0;  ///< A spot fades between these angles from its axis, in radians.
    float outer_angle = std::numbers::pi_v<float> / 4;
    Vec2f size{1};  ///< Of an area light: a rectangle along its node's X and Y.
};

enum class Axis : uint8_t { x, y, z, minus_x, minus_y, minus_z };

/// A render option that a scene file sets, as the text that its flag would take.
struct Setting {
    std::string name, text;
    std::string place;  ///< For messages: "line 12".
};

/// Plain data, with indices for references.
struct Scene {
    std::vector<Node> nodes;
    std::vector<Mesh> meshes;
    std::vector<Material> materials;
    std::vector<EncodedImage> images;
    std::vector<Skin> skins;
    std::vector<SceneCamera> cameras;
    std::vector<Light> lights;
    std::vector<Decal> decals;
    Axis up = Axis::y;
    /// The names that LoadOptions::variant can take for this file.
    std::vector<std::string> variants;
    std::vector<Animation> animations;
    std::shared_ptr<const Physics> physics;  ///< Without it, bodies have the defaults.

    std::vector<Setting> settings;

    /// The file that this was read from, then every file that it refers to.
    std::vector<std::filesystem::path> files;
    /// What the reader repaired or left out, one printable line each.
    std::vector<std::string> warnings;
};

}  // namespace halation
