#pragma once

#include <optional>
#include <span>

#include "render/film.h"
#include "shade/shadow_data.h"
#include "stage/media/data.h"
#include "stage/stage.h"
#include "stage/view.h"

namespace halation {

// Media, to be laid over a picture of the surfaces.
struct MediaPreview {
    static constexpr int most_samples = 4;

    const Stage& stage;
    StageMedia media;
    View view;
    ShadowData shadows;
    bool casts_shadows;  // On surfaces. Media always shade themselves.

    // As in the layers.
    const Image<float>& depth;
    const Image<Vec3f>& normal;
    std::span<const Image<float>> sample_depths;  // At some points of each pixel, for smooth edges.

    Negative& picture;
    std::optional<Vec4f> ground;  // The plane's normal, and its height along that.
    Image<float>& ground_shadow;  // Only with a ground.
};

}  // namespace halation
