#pragma once

#include <halation/math.h>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace halation {

/// What one of the scene's cameras sees.
struct CameraPicture {
    uint32_t camera = 0;
    int width = 512, height = 512;
};

/// An image file's bytes. They are decoded only if a material that is drawn needs them.
struct EncodedImage {
    std::string name;  ///< For messages: "wood.png" or "images[2]".
    std::vector<std::byte> bytes;
    std::optional<CameraPicture> picture;  ///< Drawn for each pose, instead of the bytes.
};

enum class Wrap : uint8_t { repeat, clamp, mirror };

enum class TextureFilter : uint8_t { nearest, bilinear, bicubic, trilinear, anisotropic };

/// An image, and how it lies on a mesh.
struct Texture {
    uint32_t image = 0;
    uint32_t uv_set = 0;
    glm::mat3x2 uv_transform{1};  ///< Takes (u, v, 1) to the image's coordinates.
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    bool pixelated = false;  ///< Magnify by the nearest texel.
};

enum class PatternKind : uint8_t { gradient, checker, noise, clouds, marble, wood, volume };
enum class PatternSpace : uint8_t { object, world, uv };
enum class PatternTarget : uint8_t { color, emission, roughness, metallic, bump };

struct RampStop {
    float at = 0;  ///< From 0 to 1.
    Vec3f color{0};
};

/// A solid texture: a number from 0 to 1 at each point of space, which a ramp turns into a colour. That
/// multiplies one of a material's values.
struct Pattern {
    PatternKind kind = PatternKind::noise;
    PatternTarget target = PatternTarget::color;
    PatternSpace space = PatternSpace::object;
    Vec3f size{1};        ///< Of a square, a cloud or ten rings, or of a whole gradient or volume.
    Vec3f position{0};    ///< Of its middle.
    Vec3f axis{0, 1, 0};  ///< Along a gradient or a trunk, and across marble's veins.
    Vec3f velocity{0};    ///< It drifts this far in a second.
    float turbulence = 1;
    int octaves = 4;
    uint32_t seed = 0;
    std::vector<RampStop> ramp;     ///< In rising order. Without any, it has the kind's own colours.
    std::optional<uint32_t> image;  ///< A volume's slices, one below the other.
    int slices = 0;                 ///< How many; 0 if they are square.
};

/// An image cast down its node's -Z, like paint, onto the surfaces that face it within a box about the node.
struct Decal {
    std::string name;
    uint32_t node = 0;
    uint32_t image = 0;
    Vec3f size{1};
    Vec3f color{1};
    float alpha = 1;
};

}  // namespace halation
