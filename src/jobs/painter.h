#pragma once

#include <halation/live_scene.h>

#include <memory>

#include "jobs/staged_scene.h"
#include "render/film.h"
#include "render/kernels.h"
#include "render/trace_frame.h"

namespace halation {

class History;

// What a frame shares with the rest of its sequence. Its camera is then the options' own, and it has the
// same bits whatever was drawn before it.
struct Continuity {
    double ground = INFINITY;  // Its height in the world.
    Mat4d turn{1};             // Of the camera, round a turntable.
    Vec3d pivot{0}, spin_axis{0, 1, 0};
    double spin_rate = 0;             // At which that turn goes on, in radians a second.
    std::vector<bool> lights_beside;  // Of the scene's, those that go round with it. Empty if none do.
    History* history = nullptr;       // For temporal antialiasing.
};

// What a render is given.
struct Commission {
    const Kernels& kernels;
    const Scene& scene;
    const RenderOptions& options;
    const OnProgress& on_progress;
    Techniques techniques = Techniques::both;
    const Continuity* continuity = nullptr;
    // Empty, or whether each instance is left out of the rasterizer's picture. It still casts its shadow.
    std::span<const uint8_t> unseen = {};

    // For another picture of the same stage.
    [[nodiscard]] Commission with(const RenderOptions& others, const OnProgress& report) const {
        return {kernels, scene, others, report, techniques, continuity};
    }
};

// One of the renderers, with what it has built over a stage.
class Painter {
public:
    virtual ~Painter() = default;

    // A quick picture to meter: linear, unexposed and on nothing.
    [[nodiscard]] virtual LinearImage preview(const View& view) const = 0;
    // Fills the film, and what it knows of the frame's other members.
    virtual void paint(const Shot& shot, const View& view, const Film& film, Frame& frame) const = 0;
    // Fills layers alone. `left_out` is empty, or says of each instance whether it is.
    virtual void survey(const View& view, const LayerFilm& layers,
                        std::span<const uint8_t> left_out) const = 0;
};

// The arguments must outlive the result. With `rasterize_layers`, a ray tracer's layers are the rasterizer's
// own, unless the scene has fields.
[[nodiscard]] std::unique_ptr<Painter> make_raster_painter(const Commission& commission, StagedScene& staged);
[[nodiscard]] std::unique_ptr<Painter> make_ray_painter(const Commission& commission, StagedScene& staged,
                                                        bool rasterize_layers);
[[nodiscard]] std::unique_ptr<Painter> make_diagnostic_painter(const Commission& commission,
                                                               StagedScene& staged);

}  // namespace halation
