#pragma once

// Tables that tools/make_tables.cpp computes when halation is built, so that they cost nothing at start-up.
namespace halation::tables {

// How much light the GGX lobe reflects in a single bounce. With Schlick's Fresnel term, that is
// f0 (1 - lost - grazing) + f90 grazing. There is a row for each roughness i / ggx_roughness_steps, and in it
// a cell for each cosine j / ggx_cosine_steps: lost, grazing, and how each changes up to the next cell. One
// more cell ends the row, with their cosine-weighted means.
inline constexpr int ggx_roughness_steps = 128;
inline constexpr int ggx_cosine_steps = 64;
inline constexpr int ggx_row_words = 4 * (ggx_cosine_steps + 2);
extern const float ggx_albedo[];

// Narrower lobes than this are lost in rounding.
inline constexpr float ggx_min_alpha = 1e-3f;

// The texels of the built-in environment's Panorama.
inline constexpr int studio_width = 512;
extern const float studio[];

}  // namespace halation::tables
