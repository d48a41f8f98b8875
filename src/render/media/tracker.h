#pragma once

#include "render/ray_queue.h"
#include "stage/media/data.h"

namespace halation::HALATION_TARGET {

struct Chord;

// Takes a queue's rays through media, without bias, by null collisions (Novák et al. 2018, "Monte Carlo
// Methods for Volumetric Light Transport Simulation"). Media are independent of each other, so it takes them
// one at a time, and a ray need not know what it is in. Each ray goes from its `near` to its element of
// `ends`, which has room for a SIMD load after the last. Each thread has its own.
class MediaTracker {
public:
    static constexpr int room = RayQueue::capacity + lane_count;
    static constexpr int32_t clear = -1;

    explicit MediaTracker(const StageMedia& media) : media_(media) {}

    // Ends each ray at its first collision, and says in which volume that is, or `clear`. The rays' seeds
    // must be new to it.
    void collide(const RayQueue& queue, float* ends, int32_t* volumes);

    // Multiplies the first three words of each weight by the share of light that gets through. `finely` takes
    // longer, and leaves less noise.
    void dim(const RayQueue& queue, const float* ends, bool finely, Vec4f* weights);

    // The same, for the shadow rays that are not blocked.
    void dim_shadows(RayQueue& shadows, const uint8_t* blocked);

private:
    // A vector of rays on their way through one volume's blocks. All are Floats, to be moved as one array.
    struct Leg {
        Float3 origin, direction;  // In blocks, from where it entered.
        Float distance, length;    // From there: so far, and in all.
        Float depth;               // The optical depth that is left before the next tentative collision.
        Float random, ray;         // The bits of a counter, and of its index in the queue.
        Float entry;
        Float3 through;  // Only for dimming.
    };
    static constexpr int leg_words = sizeof(Leg) / sizeof(Float);

    // Returns the new count.
    int keep(Mask chosen, const Leg& leg, int count);
    int start(Mask chosen, const StageMedium& volume, const Chord& chord, Float u, Bits random, int first,
              int count);
    template <bool Dims, class Finish>
    void follow(const StageMedium& volume, int count, float boost, float faint, Finish finish);

    const StageMedia media_;
    alignas(64) float legs_[leg_words][room + 16] = {};
};

}  // namespace halation::HALATION_TARGET
