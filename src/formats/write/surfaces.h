#pragma once

#include <halation/transform.h>

#include <bit>
#include <cstring>

#include "formats/write/writers.h"
#include "geometry/normals.h"

// A mesh's vertices and faces as the writers need them.
namespace halation::writing {

inline constexpr size_t grain = 1 << 14;

// The normals that the mesh is drawn with, on vertices split to carry them. Empty if its own will do.
[[nodiscard]] CreasedNormals drawn_normals(const Mesh& mesh);

// The coordinates at which `texture` is read, before its transform; empty if the mesh lacks them.
[[nodiscard]] std::span<const Vec2f> uvs_for(const Mesh& mesh, const Texture& texture);

// Where OBJ and PLY, whose v runs up the image, find that texel.
[[nodiscard]] inline Vec2f upward_uv(const Texture& texture, const Vec2f& uv) {
    const Vec2f placed = texture.uv_transform * Vec3f(uv, 1);
    return {placed.x, 1 - placed.y};
}

// The nearest sRGB level, from 0 to 255.
[[nodiscard]] uint8_t srgb_level(float linear);

// Takes a part's vertices to the world.
struct Placement {
    explicit Placement(const Mat4d& map)
        : to_world(map), for_normals(normal_matrix(map)), mirrors(glm::determinant(Mat3d(map)) < 0) {}

    [[nodiscard]] Vec3d point(const Vec3f& position) const { return to_world * Vec4d(position, 1); }
    [[nodiscard]] Vec3f normal(const Vec3f& stored) const {
        return unit_or_zero(for_normals * Vec3d(stored));
    }
    [[nodiscard]] Vec3f face_normal(const Mesh& mesh, std::span<const uint32_t> face) const;
    // A mirror turns a face inside out, and listing its corners backwards turns it back.
    [[nodiscard]] uint32_t corner(std::span<const uint32_t> face, size_t k) const {
        return face[mirrors ? face.size() - 1 - k : k];
    }

    static Vec3f unit_or_zero(const Vec3d& v) { return length(v) > 0 ? normalize(v) : Vec3d(0); }

    Mat4d to_world;
    Mat3d for_normals;
    bool mirrors;
};

// Copies a value's bytes to `out`, and moves that past them.
template <class T>
void put(std::byte*& out, const T& value) {
    static_assert(std::endian::native == std::endian::little);
    std::memcpy(out, &value, sizeof value);
    out += sizeof value;
}

}  // namespace halation::writing
