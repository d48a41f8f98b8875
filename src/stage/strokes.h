#pragma once

#include "stage/stage.h"
#include "stage/view.h"

namespace halation {

// In pixels.
struct Pen {
    std::optional<double> point_size;  // Otherwise points are sized to their density.
    double line_width;
    bool previews_fibres = false;  // The path tracer needs no ribbons.
};

// Turns the stage's points into discs and its lines into ribbons, in place of those made for an earlier view.
// They are then triangles like any others, to every renderer.
void draw_strokes(Stage& stage, View view, const Pen& pen);

}  // namespace halation
