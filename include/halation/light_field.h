#pragma once

// A grid of pinhole views across a camera's aperture. refocus.h makes them, and takes pictures from them.
#include <halation/camera.h>
#include <halation/image.h>
#include <halation/tone.h>

#include <string>

namespace halation {

struct LightField {
    static constexpr uint64_t most_rays = 1 << 27;  ///< Pixels, in all the views.
    static constexpr int most_views_across = 33;

    /// Columns from left to right and rows from the top, evenly from rim to rim of the aperture. Each view is
    /// sheared so that the plane at `focus` is in the same place in all.
    Size grid{0, 0};
    Camera camera;            ///< From the middle of the aperture.
    double aperture = 0;      ///< Its diameter, in scene units.
    double focus = 0;         ///< In scene units; it may be infinite.
    double focal_length = 0;  ///< In millimetres.
    double f_number = 0;      ///< Of that aperture.
    double exposure = 0;      ///< The stops that were metered, if `linear` is not exposed already.
    Tonemap tonemap = Tonemap::neutral;
    std::optional<Rgba8> background;

    std::vector<Vec4f> linear;  ///< View by view, each as a LinearImage.
    std::vector<float> depth;   ///< Likewise, each as the depth layer.

    /// These two are not saved. If it was stopped, the later views are empty.
    std::vector<std::string> warnings;
    bool stopped = false;
};

/// Throws std::invalid_argument, naming the member that makes no sense.
void check(const LightField& field);

/// Where a view is, to the right of the middle and above it, in scene units.
[[nodiscard]] Vec2d view_offset(const LightField& field, int column, int row);

/// An .npz file; docs/light-fields.md lists its arrays. These throw FileError for a file that cannot be
/// written or used.
void save(const LightField& field, const std::filesystem::path& file);
[[nodiscard]] LightField load_light_field(const std::filesystem::path& file);

/// The same in memory.
[[nodiscard]] std::string encode(const LightField& field);
[[nodiscard]] LightField decode_light_field(std::span<const std::byte> bytes);

}  // namespace halation
