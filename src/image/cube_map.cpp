#include "image/cube_map.h"

#include <halation/transform.h>

#include <cmath>
#include <utility>

#include "color/srgb.h"
#include "core/parallel.h"
#include "image/conversions.h"
#include "image/panorama.h"

namespace halation {
namespace {

constexpr int most_unfolded_side = 512;
constexpr int column_axis[3]{2, 0, 0}, row_axis[3]{1, 2, 1};

struct Place {
    int face;
    Vec2f point;  // From -1 to 1.
};

Place place_of(const Vec3f& direction) {
    const Vec3f size = abs(direction);
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    return {2 * axis + (direction[axis] < 0 ? 1 : 0),
            Vec2f(direction[column_axis[axis]], direction[row_axis[axis]]) / size[axis]};
}

// To the middle of a texel.
Vec3d direction_of(int face, int x, int y, int side) {
    Vec3d direction(face % 2 == 0 ? 1 : -1);
    direction[column_axis[face / 2]] = (2.0 * x + 1) / side - 1;
    direction[row_axis[face / 2]] = (2.0 * y + 1) / side - 1;
    return direction;
}

// The border is at -1 and at `side`.
auto* row_of(auto& cube, int face, int y) {
    const Level& level = cube.faces[face];
    return &cube.texels[level.first_texel + size_t(y + 1) * level.row_length + 1];
}

CubeMap empty_cube(int side) {
    CubeMap cube{.side = side};
    size_t count = 0;
    for (int face = 0; face < 6; ++face) count = add_level(cube.faces, side + 2, side + 2);
    cube.texels = Buffer<Vec4f>(count);
    return cube;
}

// Also fills the extra column and row that every Level has.
void add_borders(CubeMap& cube) {
    const int side = cube.side;
    const auto index = [side](float at) { return std::clamp(int((at + 1) / 2 * float(side)), 0, side - 1); };
    for (int face = 0; face < 6; ++face) {
        for (int y = -1; y <= side + 1; ++y) {
            for (int x = -1; x <= side + 1; x = x == -1 && y >= 0 && y < side ? side : x + 1) {
                const auto [other, point] = place_of(direction_of(face, x, y, side));
                row_of(cube, face, y)[x] = row_of(cube, other, index(point.y))[index(point.x)];
            }
        }
    }
}

Vec4f light_of(const Vec4f& pixel) { return usable_light(pixel); }

Vec4f light_of(Rgba8 pixel) {
    static const auto light = [] {
        std::array<float, 256> table{};
        for (int byte = 0; byte < 256; ++byte) table[byte] = float(srgb_to_linear(byte / 255.0));
        return table;
    }();
    return {light[pixel.r], light[pixel.g], light[pixel.b], 1};
}

void copy_face(const auto& image, const Mat3d& axes, CubeMap& cube) {
    const int side = cube.side, face = place_of(-axes[2]).face;
    const auto source_of = [&](int x, int y) {
        const Vec3d seen = direction_of(face, x, y, side) * axes;
        return std::lround(((1 - seen.y) * side - 1) / 2) * side + std::lround(((1 + seen.x) * side - 1) / 2);
    };
    const ptrdiff_t first = source_of(0, 0), across = source_of(1, 0) - first, down = source_of(0, 1) - first;
    parallel_ranges(side, 16, [&](size_t begin, size_t end) {
        for (int y = int(begin); y < int(end); ++y) {
            Vec4f* row = row_of(cube, face, y);
            for (int x = 0; x < side; ++x) row[x] = light_of(image.pixels[first + x * across + y * down]);
        }
    });
}

// Every texel counts, so that a small sun keeps its energy.
CubeMap shrink(const CubeMap& cube, int side) {
    CubeMap small = empty_cube(side);
    const auto start = [&](int i) { return i * cube.side / side; };
    parallel_for(size_t(6) * side, [&](size_t task) {
        const int face = int(task) / side, y = int(task) % side, top = start(y), bottom = start(y + 1);
        for (int x = 0, left = 0; x < side; left = start(++x)) {
            const int right = start(x + 1);
            Vec4f sum(0);
            for (int j = top; j < bottom; ++j) {
                const Vec4f* row = row_of(cube, face, j);
                for (int i = left; i < right; ++i) sum += row[i];
            }
            row_of(small, face, y)[x] = sum / float((right - left) * (bottom - top));
        }
    });
    add_borders(small);
    return small;
}

Vec4f filtered(const CubeMap& cube, const Vec3f& direction) {
    const auto [face, point] = place_of(direction);
    const Vec2f at = (point + 1.f) * (0.5f * float(cube.side)) + 0.5f;  // From the middle of the border.
    const int x = int(at.x), y = int(at.y);
    const Vec4f *top = row_of(cube, face, y - 1) + x - 1, *bottom = row_of(cube, face, y) + x - 1;
    const Vec2f share = at - Vec2f(x, y);
    return mix(mix(top[0], top[1], share.x), mix(bottom[0], bottom[1], share.x), share.y);
}

}  // namespace

int CubeFace::side() const {
    return std::visit([](const auto& held) { return held.width; }, image);
}

Vec4f CubeFace::light_at(int x, int y) const {
    return std::visit([&](const auto& held) { return light_of(held.at(x, y)); }, image);
}

Mat3d face_axes(int turns_right, int turns_up) {
    const double right_angle = glm::radians(90.0);
    const Mat3d axes(rotation({0, 1, 0}, -right_angle * turns_right) *
                     rotation({1, 0, 0}, right_angle * turns_up));
    return {round(axes[0]), round(axes[1]), round(axes[2])};
}

CubeMap make_cube_map(std::array<CubeFace, 6> faces) {
    CubeMap cube = empty_cube(faces.front().side());
    for (CubeFace& face : faces)  // Each is freed as soon as it is copied.
        std::visit([&](const auto& image) { copy_face(image, face.axes, cube); },
                   std::exchange(face.image, {}));
    add_borders(cube);
    return cube;
}

LinearImage unfold(const CubeMap& cube, int samples) {
    if (cube.side > most_unfolded_side) return unfold(shrink(cube, most_unfolded_side), samples);
    const int height = std::max(2 * cube.side, 64);
    LinearImage panorama(2 * height, height);
    std::vector<Vec3f> horizon(size_t(panorama.width) * samples);
    for (size_t i = 0; i < horizon.size(); ++i)
        horizon[i] = panorama_direction((double(i) + 0.5) / double(horizon.size()), 0.5);
    parallel_for(height, [&](size_t y) {
        for (int j = 0; j < samples; ++j) {
            const Vec3f meridian = panorama_direction(0.5, (double(y) + (j + 0.5) / samples) / height);
            const Vec3f* around = horizon.data();
            for (int x = 0; x < panorama.width; ++x) {
                Vec4f sum(0);
                for (int i = 0; i < samples; ++i, ++around)
                    sum += filtered(cube, {around->x * meridian.x, meridian.y, around->z * meridian.x});
                panorama.at(x, int(y)) += sum / float(samples * samples);
            }
        }
    });
    return panorama;
}

}  // namespace halation
