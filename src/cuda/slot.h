#pragma once

// One pixel's samples, one after another, a bounce at a time. They are summed in a fixed order, and by one
// thread at a time, so a picture has the same bits however the device shares out its work.
#include "core/limits.h"
#include "cuda/search.h"
#include "render/camera_flights.h"
#include "render/path_tracer.h"

namespace halation::HALATION_TARGET {

struct alignas(16) Slot {
    struct alignas(16) Leg {
        Flight flight;
        int bounce, layers;  // As in RayQueue.
        int unused[2] = {};  // With padding here instead, nvcc would copy it a byte at a time.
    };
    struct alignas(16) Shadow {
        enum class Fate : uint8_t { clear, veiled, blocked };

        Ray ray;
        float far;
        Float3 light;
        bool on_ground;
        Fate fate;
    };

    // Only a camera ray branches: in two, and it may also pass through. The last leg is the one being traced.
    Leg legs[3];
    Shadow shadows[DeviceJob::rays_per_slot - 1];
    Hit hit;
    TracedSample sample;
    float ground_lit;
    int leg_count, shadow_count;
    int samples_begun;
    bool sample_has_ended;  // It waits only for its last shadow rays.

    // Ray 0 is the last leg's, and the rest are the shadows'.
    template <bool has_fields>
    HALATION_INLINE void send(int ray, Search<has_fields>& search) const {
        if (ray > 0) return search.begin(shadows[ray - 1].ray, 0, shadows[ray - 1].far, Seeking::blocker);
        const Leg& leg = legs[leg_count - 1];
        search.begin(leg.flight.ray, leg.flight.near, leg.flight.far,
                     leg.bounce == 0 ? Seeking::seen : Seeking::nearest);
    }

    template <bool has_fields>
    HALATION_INLINE void receive(int ray, const Search<has_fields>& search) {
        if (ray == 0) {
            hit = search.hit;
        } else if (search.hit.instance != Hit::nothing) {
            shadows[ray - 1].fate = Shadow::Fate::blocked;
        } else if (search.is_veiled) {
            shadows[ray - 1].fate = Shadow::Fate::veiled;
        }
    }
};

// Takes a shadow ray that nothing opaque blocks through one see-through face after another.
HALATION_INLINE void filter_shadow(const DeviceJob& job, Slot::Shadow& shadow) {
    if (shadow.fate != Slot::Shadow::Fate::veiled) return;
    Flight flight{.ray = shadow.ray, .far = shadow.far, .weight = shadow.light};
    Detours detours;
    Search<true> search(job.frame, detours);
    for (int layers = 0; largest(flight.weight) > 0.f; ++layers) {
        search.begin(flight.ray, flight.near, flight.far, Seeking::see_through);
        search.finish();
        if (search.hit.instance == Hit::nothing) break;
        if (layers > limits::layers) return void(count_up(job.tally->too_deep));
        const TracedBatch batch(job.frame.stage, flight, search.hit, true);
        flight = batch.passed(0, batch.passing(0));
    }
    shadow.light = flight.weight;
}

// What a Wavefront is to a tile, for a slot.
class SlotWave : public SampleKeeper<SlotWave> {
public:
    struct Queue {
        SlotWave* wave;
        int bounce, layers;

        HALATION_INLINE void push(bool chosen, const Flight& flight) const {
            if (!chosen) return;
            if (layers > limits::layers) return void(count_up(wave->job_.tally->too_deep));
            wave->slot_.legs[wave->slot_.leg_count++] = {flight, bounce, layers};
        }
    };

    HALATION_INLINE SlotWave(const DeviceJob& job, int pixel, Slot& slot)
        : settings(job.frame.settings), stage(job.frame.stage), job_(job), pixel_(pixel), slot_(slot) {}

    HALATION_INLINE void clear() {
        job_.sums[pixel_] = {}, slot_.sample = {}, slot_.ground_lit = 0;
        slot_.leg_count = slot_.shadow_count = slot_.samples_begun = 0, slot_.sample_has_ended = false;
    }

    // Takes in what the slot's rays have found, and gives it new ones. Returns whether it is to be called
    // again.
    HALATION_INLINE bool advance() {
        gather_shadows();
        if (slot_.sample_has_ended) {
            if (!slot_.sample.add_to(job_.sums[pixel_], slot_.ground_lit))
                count_up(job_.tally->dropped_samples);
            slot_.sample = {}, slot_.ground_lit = 0, slot_.sample_has_ended = false;
        }
        PathTracer<SlotWave> tracer(*this);
        if (slot_.leg_count > 0) {
            const Slot::Leg leg = slot_.legs[--slot_.leg_count];
            passed_ = {this, leg.bounce, leg.layers + 1}, scattered_ = {this, leg.bounce + 1, 0};
            tracer.begin(leg.bounce);
            if (slot_.hit.instance == Hit::nothing) {
                tracer.escape(leg.bounce, true, leg.flight);
            } else {
                tracer.shade(leg.bounce, TracedBatch(stage, leg.flight, slot_.hit, true));
            }
            slot_.sample_has_ended = slot_.leg_count == 0;
        }
        if (slot_.leg_count == 0 && slot_.samples_begun < job_.sample_count) begin_sample(tracer);
        return slot_.leg_count > 0 || slot_.sample_has_ended;
    }

    // The rest is for the path tracer.
    HALATION_INLINE Queue& next_queue(int bounce) { return bounce == passed_.bounce ? passed_ : scattered_; }
    [[nodiscard]] HALATION_INLINE int layers_passed() const { return passed_.layers - 1; }

    HALATION_INLINE void add(Vec4f TracedSample::* part, bool chosen, int /*sample*/, const Float4& value) {
        if (chosen) slot_.sample.*part += Vec4f(value.x, value.y, value.z, value.w);
    }

    HALATION_INLINE void shine(bool chosen, int sample, Float3 light, const Ray& ray, float far) {
        if (chosen)
            slot_.shadows[slot_.shadow_count++] = {ray, far, light, sample == TracedSample::on_ground,
                                                   Slot::Shadow::Fate::clear};
    }

    // The host finds the guide.
    static constexpr bool is_scouting() { return false; }
    static HALATION_INLINE void note_landings(bool /*active*/, Float3 /*position*/, float /*light*/) {}

    const PathSettings& settings;
    const StageData& stage;

private:
    HALATION_INLINE void gather_shadows() {
        for (int i = 0; i < slot_.shadow_count; ++i) {
            const Slot::Shadow& shadow = slot_.shadows[i];
            if (shadow.fate == Slot::Shadow::Fate::blocked) continue;
            if (shadow.on_ground) slot_.ground_lit += shadow.light.y;
            add(&TracedSample::light, !shadow.on_ground, 0, with_w(shadow.light, 0.f));
        }
        slot_.shadow_count = 0;
    }

    HALATION_INLINE void begin_sample(const PathTracer<SlotWave>& tracer) {
        const int32_t place = job_.pixels[pixel_];
        const Flight flight = camera_flight(
            job_.frame.camera, job_.frame.footprint * PathTracer<SlotWave>::footprint, settings.seed,
            place & 0xffff, place >> 16, job_.first_sample + slot_.samples_begun++,
            [&](const Flight& seeded) { return tracer.position(seeded, job_.sample_count); });
        slot_.legs[slot_.leg_count++] = {flight, 0, 0};
    }

    const DeviceJob& job_;
    const int pixel_;
    Slot& slot_;
    Queue passed_{}, scattered_{};
};

}  // namespace halation::HALATION_TARGET
