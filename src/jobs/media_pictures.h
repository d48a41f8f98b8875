#pragma once

// Pictures of stages that have media. All renderers but the path tracer draw the surfaces alone, and then lay
// a preview over them.
#include "jobs/antialiasing.h"

namespace halation {

// As `antialias`, and just that if there are no media. Without `clusters`, surfaces cast no shadows into
// them.
void antialias_with_media(const Sitting& sitting, const Clusters* clusters, const DrawPass& draw);

// For Painter::preview.
void add_media_to_preview(const Commission& commission, const Stage& stage, const Painter& painter,
                          const View& view, LinearImage& picture);

// As Kernels::develop_picture, but a glow that hides nothing still shows where alpha is straight. Returns
// whether anything showed.
bool develop_media(const Kernels& kernels, Negative picture, const Stage& stage, const View& view, Film film);

}  // namespace halation
