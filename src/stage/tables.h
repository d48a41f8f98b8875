#pragma once

// Tables that tools/make_tables.cpp computes when halation is built, so that they cost nothing at start-up.
namespace halation::tables {

// A lobe's table holds two functions of roughness and of the cosine of a direction. There is a row for each
// roughness i / roughness_steps, and in it a cell for each cosine (j / cosine_steps)^2: the two values, and
// how each changes up to the next cell. One more cell ends the row, with their cosine-weighted means.
inline constexpr int roughness_steps = 128;
inline constexpr int cosine_steps = 16;
inline constexpr int row_words = 4 * (cosine_steps + 1);

// `lost` and `grazing`: with Schlick's Fresnel term, the GGX lobe reflects f0 (1 - lost - grazing) + f90
// grazing in a single bounce.
extern const float ggx[];
inline constexpr float ggx_min_alpha = 1e-3f;  // Narrower lobes are lost in rounding.

// The sheen lobe's albedo, and its masking: cosine (1/2 + Lambda).
extern const float sheen[];
inline constexpr float sheen_min_alpha = 0.03f;  // With straighter fibres, it reflects more than it receives.

// The texels of the built-in environment's Panorama.
inline constexpr int studio_width = 512;
extern const float studio[];

}  // namespace halation::tables
