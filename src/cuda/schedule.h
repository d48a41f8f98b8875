#pragma once

// A device's whole program: the path tracer's stages, and the two orders in which they can be run. Include it
// first, in a file of its own, as it sets how all lane code is compiled.
//
// A stage is called with a job and a thread's number. A `Device` is a Processor whose launch<Stage>(job,
// count) starts that many threads.
#define HALATION_DEVICE
#define HALATION_TARGET device

#include "cuda/processor.h"
#include "cuda/slot.h"
// NOLINTBEGIN(bugprone-suspicious-include)
#include "render/field_triangle_kernel.cpp"
#include "render/strand_triangle_kernel.cpp"
#include "shade/decor_kernel.cpp"
#include "shade/own_lobes_kernel.cpp"
// NOLINTEND(bugprone-suspicious-include)

namespace halation::device {

HALATION_INLINE Slot& slot_of(const DeviceJob& job, int pixel) {
    return static_cast<Slot*>(job.slots)[pixel];
}
HALATION_INLINE int first_ray(const Slot& slot) { return slot.leg_count > 0 ? 0 : 1; }

struct Clear {
    static HALATION_INLINE void run(const DeviceJob& job, int pixel) {
        SlotWave(job, pixel, slot_of(job, pixel)).clear();
        job.live[pixel] = pixel;
    }
};

// Shades the live slots, and lists their new rays.
struct Advance {
    static HALATION_INLINE void run(const DeviceJob& job, int thread) {
        const int pixel = job.live[thread];
        Slot& slot = slot_of(job, pixel);
        if (!SlotWave(job, pixel, slot).advance()) return;
        job.going_on[count_up(job.tally->going_on)] = pixel;
        const int first = first_ray(slot), count = slot.shadow_count + 1 - first;
        int32_t* rays = job.rays + count_up(job.tally->rays, count);
        for (int i = 0; i < count; ++i) rays[i] = pixel * DeviceJob::rays_per_slot + first + i;
    }
};

// Some rays take many times the steps of others. So a warp's threads stay, and take new rays whenever a
// quarter of them are idle (Aila and Laine 2009, "Understanding the Efficiency of Ray Traversal on GPUs").
template <bool has_fields>
struct Traverse {
    static HALATION_INLINE void run(const DeviceJob& job, int /*thread*/) {
        constexpr int per_slot = DeviceJob::rays_per_slot;
        Detours detours;
        Search<has_fields> search(job.frame, detours);
        int32_t ray = 0;
        for (bool is_busy = false, any_left = true;;) {
            if (any_left && count_in_warp(!is_busy) >= warp_size / 4) {
                const uint32_t taken = is_busy ? 0 : count_up(job.tally->rays_taken);
                any_left = count_in_warp(taken >= uint32_t(job.ray_count)) == 0;
                if (!is_busy && taken < uint32_t(job.ray_count)) {
                    ray = job.rays[taken], is_busy = true;
                    slot_of(job, ray / per_slot).send(ray % per_slot, search);
                }
            }
            if (count_in_warp(is_busy) == 0) return;
            if (!is_busy) continue;
            is_busy = search.step();
            if (!is_busy) slot_of(job, ray / per_slot).receive(ray % per_slot, search);
        }
    }
};

struct FilterShadows {
    static HALATION_INLINE void run(const DeviceJob& job, int thread) {
        const int pixel = job.rays[thread] / DeviceJob::rays_per_slot,
                  ray = job.rays[thread] % DeviceJob::rays_per_slot;
        if (ray > 0) filter_shadow(job, slot_of(job, pixel).shadows[ray - 1]);
    }
};

// All of the above for one pixel, with its slot in the thread's own memory.
struct TracePixel {
    static HALATION_INLINE void run(const DeviceJob& job, int pixel) {
        Slot slot;
        SlotWave wave(job, pixel, slot);
        Detours detours;
        Search<true> search(job.frame, detours);
        uint32_t rays = 0;
        for (wave.clear(); wave.advance();) {
            for (int ray = first_ray(slot); ray <= slot.shadow_count; ++ray, ++rays) {
                slot.send(ray, search), search.finish(), slot.receive(ray, search);
                if (ray > 0) filter_shadow(job, slot.shadows[ray - 1]);
            }
        }
        count_up(job.tally->rays, rays);
    }
};

template <class Stage, class Device>
DeviceTally run_and_count(Device& device, const DeviceJob& job, int count, Processor::Outcome& outcome) {
    DeviceTally tally{};
    device.template launch<Stage>(job, count);
    device.download(&tally, job.tally, sizeof tally);
    outcome.rays += tally.rays, outcome.dropped_samples += tally.dropped_samples;
    outcome.too_deep = outcome.too_deep || tally.too_deep > 0;
    const DeviceTally none{};
    device.upload(job.tally, &none, sizeof none);
    return tally;
}

// Shading needs many registers and traversal few, so apart, more rays are on their way at once (Laine et al.
// 2013, "Megakernels Considered Harmful"). A slot whose path ends begins its next sample in the same step.
template <class Device>
Processor::Outcome run_wavefront(Device& device, DeviceJob job) {
    constexpr int most_traversers = 1 << 18;  // Those that do not fit at once find no rays left.
    Processor::Outcome outcome;
    run_and_count<Clear>(device, job, job.pixel_count, outcome);
    for (int live = job.pixel_count; live > 0 && !outcome.too_deep; std::swap(job.live, job.going_on)) {
        const DeviceTally tally = run_and_count<Advance>(device, job, live, outcome);
        live = int(tally.going_on), job.ray_count = int(tally.rays);
        if (job.ray_count == 0 || outcome.too_deep) continue;
        const int traversers =
            std::min((job.ray_count + warp_size - 1) / warp_size * warp_size, most_traversers);
        job.frame.has_fields ? device.template launch<Traverse<true>>(job, traversers)
                             : device.template launch<Traverse<false>>(job, traversers);
        if (job.frame.has_see_through) device.template launch<FilterShadows>(job, job.ray_count);
    }
    return outcome;
}

template <class Device>
Processor::Outcome run_megakernel(Device& device, const DeviceJob& job) {
    Processor::Outcome outcome;
    run_and_count<TracePixel>(device, job, job.pixel_count, outcome);
    return outcome;
}

}  // namespace halation::device
