#pragma once

#include <halation/render.h>

#include <memory>

#include "render/film.h"
#include "render/kernels.h"
#include "render/trace_frame.h"

namespace halation {

// What a render is given.
struct Commission {
    const Kernels& kernels;
    const Scene& scene;
    const RenderOptions& options;
    const OnProgress& on_progress;
    Techniques techniques = Techniques::both;
};

// One of the renderers, with what it has built over a stage.
class Painter {
public:
    virtual ~Painter() = default;

    // A quick picture to meter: linear, unexposed and on nothing.
    [[nodiscard]] virtual LinearImage preview(const View& view) const = 0;
    // Fills the film's images, and what it knows of the frame's other members.
    virtual void paint(const View& view, const Film& film, Frame& frame) const = 0;
};

// The commission and the stage must outlive the result.
[[nodiscard]] std::unique_ptr<Painter> make_raster_painter(const Commission& commission, const Stage& stage);
[[nodiscard]] std::unique_ptr<Painter> make_ray_painter(const Commission& commission, const Stage& stage);

}  // namespace halation
