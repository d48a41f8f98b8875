#pragma once

#include <halation/math.h>
#include <halation/memory.h>

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace halation {

template <class T>
using LayerValues = std::vector<T, PaddedAllocator<T>>;

/// What one sample at each pixel's centre sees. It is never blended, exposed or tone mapped.
///
///     name      channels  background
///     depth     1         0    Along the camera's axis, in scene units.
///     distance  1         0    Along the ray.
///     position  3         0    In the world.
///     normal    3         0    In the world, as it is shaded, on the side that is seen.
///     uv        2         0    The mesh's first set; (0, 0) is an image's top left corner.
///     albedo    3         0    The linear base colour.
///     id        1 int     0    The object's.
///     triangle  1 int     -1   Counted through the object's meshes in turn: triangles, lines, then points.
///     flow      2         0    In pixels, right and down, to where the point is in another pose.
///
/// Any other name is a vertex attribute's; it is 0 on meshes without it.
struct Layer {
    std::string name;
    int width = 0, height = 0, channels = 1;
    std::variant<LayerValues<float>, LayerValues<int32_t>> values;  ///< Row by row, from the top left.
};

/// Columns from `left` up to but not including `right`, and rows likewise.
struct PixelBox {
    int left = 0, top = 0, right = 0, bottom = 0;
    bool operator==(const PixelBox&) const = default;
};

/// How much of an object shows in a picture.
struct Sighting {
    int id = 0;
    std::string name;
    PixelBox box;        ///< Around the pixels that have its id.
    PixelBox whole_box;  ///< Around those that would if nothing were in front of it. It stays in the picture.
    int64_t pixels = 0, whole_pixels = 0;

    [[nodiscard]] double visible_fraction() const { return double(pixels) / double(whole_pixels); }
};

}  // namespace halation
