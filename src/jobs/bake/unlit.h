#pragma once

// An unlit material is one picture times its vertices' colours, so light and colour must be merged in those.
#include "jobs/bake/faces.h"
#include "jobs/bake/gauge.h"
#include "jobs/bake/layout.h"

namespace halation::baking {

// How light becomes colour.
struct Studio {
    const Kernels& kernels;
    const Faces& faces;
    DabPainting look;  // With no dabs.
};

// What stands in for a material, but for its colours.
[[nodiscard]] Material unlit_like(const Material& material);

// Gives the still life unlit materials, with pictures on UV set 0, and moves the light map to set 1. Those
// that were unlit already stay as they are.
void paint_pictures(StillLife& still, const Studio& studio, const Layout& layout, const LinearImage& light,
                    int texture_size, Pace& pace);

// Gives the meshes normals, and copies of the vertices on creases, which are to have two colours.
void split_creases(StillLife& still);

// The light near each corner of each face, times how much it counts; and in w, how much that is.
[[nodiscard]] std::vector<Vec4f> light_at_corners(const Faces& faces, const Gauge& gauge,
                                                  const RenderOptions& options, Pace& pace);

// Puts that light in the vertices' colours.
void paint_vertices(StillLife& still, const Studio& studio, std::span<const Vec4f> at_corners,
                    BakedMaterials kind);

}  // namespace halation::baking
