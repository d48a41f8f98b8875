#pragma once

#include <halation/mesh.h>

#include <optional>

#include "geometry/buckets.h"

namespace halation::baking {

// A point on one of a list of triangles.
struct Spot {
    int32_t face = -1;
    Vec2f weights{0};  // Of its second and third corners.

    explicit operator bool() const { return face >= 0; }
};

template <class T>
[[nodiscard]] T blend(const std::array<T, 3>& corners, const Vec2f& weights) {
    return corners[0] + (corners[1] - corners[0]) * weights.x + (corners[2] - corners[0]) * weights.y;
}

// A triangle's corners in an image, in texels. Texel (0, 0) reaches from (0, 0) to (1, 1).
using FlatFace = std::array<Vec2f, 3>;

using Texel = glm::ivec2;

[[nodiscard]] inline Vec2f centre_of(Texel texel) { return Vec2f(texel) + 0.5f; }

[[nodiscard]] double area_of(const FlatFace& face);

// Adds each of a mesh's triangles, as a UV set puts it in a square image.
void lay_flat(const Mesh& mesh, int uv_set, int side, std::vector<FlatFace>& faces);

// Triangles laid out in a square image. Each texel lists all that touch it, however slightly.
class Sheet {
public:
    Sheet(int side, std::vector<FlatFace> faces);

    [[nodiscard]] int side() const { return side_; }
    [[nodiscard]] const FlatFace& face(size_t index) const { return faces_[index]; }
    [[nodiscard]] bool holds(Texel t) const { return t.x >= 0 && t.y >= 0 && t.x < side_ && t.y < side_; }
    [[nodiscard]] size_t index(Texel texel) const { return size_t(texel.y) * side_ + texel.x; }
    [[nodiscard]] Texel texel(size_t index) const { return {index % side_, index / side_}; }
    [[nodiscard]] size_t size() const { return size_t(side_) * side_; }

    // Empty beyond the image.
    [[nodiscard]] std::span<const uint32_t> faces_at(Texel texel) const {
        return holds(texel) ? touching_[index(texel)] : std::span<const uint32_t>();
    }

    // Beyond the face, some are negative.
    [[nodiscard]] Vec2f weights_of(uint32_t face, const Vec2f& point) const;

    // Nothing if no face is there.
    [[nodiscard]] Spot spot_at(const Vec2f& point) const;

    // The middle of the largest piece of a face that lies in a texel, and the area of all the pieces.
    [[nodiscard]] std::pair<Spot, float> largest_piece(Texel texel) const;

    // The point nearest to a texel's centre among the faces that touch it, or else its eight neighbours.
    [[nodiscard]] Spot nearest_spot(Texel texel) const;

private:
    int side_;
    std::vector<FlatFace> faces_;
    Buckets<uint32_t> touching_;
};

inline constexpr std::array<Texel, 8> around{
    {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};

}  // namespace halation::baking
