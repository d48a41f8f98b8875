#pragma once

// What the options make of the sky, the stage and the film.
#include "jobs/painter.h"

namespace halation {

// Throws FileError.
[[nodiscard]] Environment load_environment(const RenderOptions& options);

// Turned and scaled as the options ask.
void set_environment(Stage& stage, const Environment& environment, const Scene& scene,
                     const RenderOptions& options);

// All but the count of rays.
[[nodiscard]] StagedScene::Needs needs_of(const Scene& scene, const RenderOptions& options, bool traced);

// Makes the frame's images, at its camera's size, and a film that fills them at its exposure.
[[nodiscard]] Film make_film(const RenderOptions& options, Pixels pixels, Frame& frame);

// Gives the stage the levels of detail and the strokes for a view.
void face_view(StagedScene& staged, const View& view, const RenderOptions& options, bool traced);

}  // namespace halation
