#pragma once

#include <atomic>

#include "flags.h"
#include "watched_model.h"

namespace halation::viewer {

// One picture that the page asks for.
struct Wish {
    Flags flags;
    std::optional<double> metered_exposure;
    // If set, the picture is a quick one for a moving view, and its sides are this share of those in `flags`.
    std::optional<double> draft_scale;
    bool jagged = false;  // A draft has no antialiasing.
    Rgba8 backdrop;       // Stands for transparency in a draft.
    int samples = 0;      // What the path tracer's last picture of this view had.
    bool urgent = false;  // The user has changed something, so earlier wishes are stale.
};

struct Drawn {
    Frame frame;
    RenderOptions options;        // Of the finished picture, with the scene's own settings.
    int samples = 0;              // For the next wish.
    bool by_file_camera = false;  // Then a draft has a depth layer, to find the pivot in.
    bool finished = false;        // It is what `halation render` would draw.
};

// Draws for one thread at a time.
class Easel {
public:
    // A layer that is asked for comes first in the frame, with the ids after it. Gives nothing if an urgent
    // wish comes while this one waits, or while it is drawn unless it is a draft. Throws as LiveScene::render
    // does.
    [[nodiscard]] std::optional<Drawn> draw(Model& model, const Wish& wish);

    // The first frame of the animation that the flags choose, framed as its video would be.
    [[nodiscard]] Drawn frame_animation(Model& model, const Flags& flags);

private:
    std::mutex turn_;
    std::atomic<uint64_t> urgent_wishes_ = 0;
};

}  // namespace halation::viewer
