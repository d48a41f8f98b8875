#pragma once

#include <halation/image.h>

#include <array>
#include <variant>

#include "image/mipmap.h"

namespace halation {

// What a camera in the middle of a cube sees through one of its faces.
struct CubeFace {
    std::variant<LinearImage, ColorImage> image;  // Square. An sRGB image's alpha is ignored.
    Mat3d axes{1};  // The camera's: it looks down -Z, and Y is up in the image. Each is along an axis.

    [[nodiscard]] int side() const;
    // Negative and NaN values count as 0.
    [[nodiscard]] Vec4f light_at(int x, int y) const;
};

// For a camera that starts level, facing -Z, and turns right and then up by these numbers of right angles.
[[nodiscard]] Mat3d face_axes(int turns_right, int turns_up = 0);

// The faces at +X, -X, +Y, -Y, +Z and -Z. Their columns and rows run along Z and Y, X and Z, and X and Y.
// Each has a border of one texel from its neighbours, so that filtering leaves no seams.
struct CubeMap {
    int side = 0;  // Without the border.
    std::vector<Level> faces;
    Buffer<Vec4f> texels;
};

// The faces have one size, and come in any order.
[[nodiscard]] CubeMap make_cube_map(std::array<CubeFace, 6> faces);

// An equirectangular image, up to 2048 texels wide. Each is the mean of `samples` x `samples` directions.
[[nodiscard]] LinearImage unfold(const CubeMap& cube, int samples);

}  // namespace halation
