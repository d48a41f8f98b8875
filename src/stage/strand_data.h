#pragma once

// Hair and fur, as kernels see them.
#include <halation/math.h>

#include <cstdint>

namespace halation {

// Marschner's three lobes, what goes round more often, and what fur's medulla scatters on the first crossing
// and on later ones.
enum FibreLobe : uint8_t { lobe_r, lobe_tt, lobe_trt, lobe_rest, lobe_tts, lobe_trts, fibre_lobe_count };

struct StageFibre {
    struct Lobe {
        float sin_shift, cos_shift;  // Of its cone, towards the tip.
        float variance;              // Along the fibre.
        float scale;                 // Of the logistic distribution around it, in turns.
        float floor;                 // exp(-2 / variance)
        float trimmed;               // The share of that distribution within half a turn.
    };

    Lobe lobes[fibre_lobe_count];
    int lobe_count;
    float ior, cuticle_layers;
    float medulla, medulla_scattering;  // Rates say how often light halves along a radius.
    float dye;                          // The rate of absorption is this times the square of log2(colour).
    const StageFibre* blurred;          // The same with wider lobes, for previews.
};

// A round cone between two of a mesh's vertices. Kernels read it as four words.
struct StrandSegment {
    uint32_t vertices[2];
    float radii[2];
};

// How many fibres light crosses on its way into each cell of a grid, from the eight octants, and then the
// share of those in which a face stops it.
struct Thicket {
    static constexpr int cell_words = 12;

    Vec3f corner{0};
    float per_cell = 0;
    glm::ivec3 counts{0};
    const float* depths = nullptr;  // An octant's bits are set for +X, +Y and +Z, from the lowest.
};

struct StageStrands {
    const StrandSegment* segments = nullptr;
    Thicket thicket;  // Only for previews.
};

}  // namespace halation
