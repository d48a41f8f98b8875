#pragma once

#include <halation/math.h>
#include <halation/mesh.h>

#include <cstdint>
#include <span>
#include <vector>

namespace halation {

struct AtlasOptions {
    int resolution = 1024;  ///< The square image's side in texels, from 4 to 16384.
    /// No two charts touch one texel, and at least this many whole texels lie between those that they touch.
    /// From 0 to 64. Bilinear filtering needs 2.
    int padding = 2;
    /// The UV set to replace or add, from 0 to 7. Missing sets before it get the same coordinates.
    int uv_set = 0;
};

/// Throws std::invalid_argument if an option is out of range.
void check(const AtlasOptions& options);

/// A mesh where it stands. One that stands in several places is listed, and gets texels, for each.
struct AtlasInput {
    const Mesh* mesh = nullptr;
    Mat4d transform{1};
};

struct UnwrappedMesh {
    /// The same triangles in the same order and space, with vertices split along the seams. It has no
    /// `field`. A polygon that a seam crosses becomes its triangles.
    Mesh mesh;
    std::vector<uint32_t> source_vertices;  ///< For each vertex, the input's vertex that it copies.
    /// For each triangle, its chart. An edge is a seam where the charts on its two sides differ.
    std::vector<uint32_t> charts;
};

struct Atlas {
    /// The chart of a triangle with no area. Its corners all lie at UV (0, 0).
    static constexpr uint32_t no_chart = UINT32_MAX;

    std::vector<UnwrappedMesh> meshes;  ///< One for each input.
    uint32_t chart_count = 0;           ///< Charts are numbered through all the meshes. None spans two.
    double used = 0;                    ///< The triangles' area as a share of the image's.
    double texels_per_unit = 0;         ///< Of length, after the transforms.
};

/// Cuts the meshes into nearly flat charts, and packs those into the unit square at one texel density. Charts
/// narrower than a texel are enlarged. No triangles overlap, and none is mirrored: each runs
/// counter-clockwise in the image, whose v axis points down. The result is the same for any thread count.
/// Throws Error, naming a resolution that would do, if the charts cannot fit, and std::invalid_argument if an
/// option is out of range.
[[nodiscard]] Atlas unwrap(std::span<const AtlasInput> inputs, const AtlasOptions& options = {});

[[nodiscard]] inline Atlas unwrap(const Mesh& mesh, const AtlasOptions& options = {}) {
    const AtlasInput input{&mesh};
    return unwrap({&input, 1}, options);
}

}  // namespace halation
