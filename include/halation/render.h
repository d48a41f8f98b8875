#pragma once

#include <halation/image.h>
#include <halation/layer.h>
#include <halation/options.h>
#include <halation/scene.h>

namespace halation {

/// Which of a frame's two images to fill.
enum class Pixels : uint8_t { color, linear, both };

/// In milliseconds.
struct Timings {
    double load = 0, prepare = 0, render = 0, write = 0;
};

struct Frame {
    ColorImage color;             ///< Exposed and tone mapped.
    LinearImage linear;           ///< Exposed only, and only if RenderOptions::exposure is set.
    std::vector<Layer> layers;    ///< In the order of RenderOptions::layers.
    std::vector<Sighting> boxes;  ///< With RenderOptions::boxes: the objects that show, by id.
    Camera camera;                ///< As given, or as chosen.
    double exposure = 0;          ///< In stops, as given or as metered.
    double env_intensity = 1;     ///< As given, or as raised by metering to fill the shadows of a sun.
    int spp = 0;                  ///< The most samples that a pixel got; if stopped, the fewest.
    int64_t dropped_samples = 0;  ///< For being NaN or infinite.
    int64_t device_rays = 0;      ///< How many rays a GPU traced for it.
    bool stopped = false;         ///< By the progress callback; the images hold what there was.
    bool blank = false;           ///< Nothing of the scene shows.
    std::vector<std::string>
        warnings;  ///< What was left out in drawing. The reader's are in Scene::warnings.
    Timings ms;
};

struct Progress {
    double done;  ///< From 0 to 1.
    double seconds_left;
};

/// The ray tracers call it a few times a second, on the caller's thread. Returning false stops the render.
using OnProgress = std::function<bool(const Progress&)>;

/// Draws a scene. On one build and processor, the result has the same bits at any thread count.
/// Throws std::invalid_argument for a scene or options that make no sense, and Error for what cannot be done
/// with them, such as a camera that the scene lacks or an environment file that is not there.
[[nodiscard]] Frame render(const Scene& scene, const RenderOptions& options = {},
                           Pixels pixels = Pixels::color, const OnProgress& on_progress = {});

}  // namespace halation
