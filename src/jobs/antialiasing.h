#pragma once

#include <functional>

#include "jobs/painter.h"

namespace halation {

// As given, or the default of the options' method.
[[nodiscard]] int samples_per_pixel(const RenderOptions& options);

// A picture that a painter has been asked for.
struct Sitting {
    const Commission& commission;
    const StagedScene& staged;
    const Painter& painter;
    const View& view;
    const Film& film;
    Frame& frame;

    [[nodiscard]] Negative blank_negative() const;
};

// One drawing of it. The view may be shifted by a part of a pixel.
struct Pass {
    View view;
    Film film;
    int sample_count;                           // 1, 2, 4 or 8.
    std::function<bool(double done)> carry_on;  // For a pass that takes long. False means stop.
};

// Returns whether anything showed.
using DrawPass = std::function<bool(const Pass&)>;

// Fills the film with as many passes as the options' method or the view's aperture takes, and says in the
// frame how that went. Layers are never shifted or blended.
void antialias(const Sitting& sitting, const DrawPass& draw);

}  // namespace halation
