#pragma once

#include <atomic>
#include <bit>
#include <memory>
#include <utility>

#include "core/denormals.h"
#include "core/limits.h"
#include "core/parallel.h"
#include "render/camera_flights.h"
#include "render/media/tracker.h"
#include "render/sample_keeper.h"
#include "shade/environment.h"

namespace halation::HALATION_TARGET {

// What the Whitted tracer and the path tracer share: all of a tile's rays advance together, a bounce at a
// time, and are sorted by the material that they hit, so that shading fills its lanes (Laine et al. 2013,
// "Megakernels Considered Harmful"). Each thread has its own.
class Wavefront : public SampleKeeper<Wavefront> {
public:
    using Queue = RayQueue;

    explicit Wavefront(const TraceFrame& trace_frame)
        : frame(trace_frame),
          settings(frame.paths),
          stage(frame.stage.data()),
          media_tracker(frame.media ? std::make_unique<MediaTracker>(*frame.media) : nullptr),
          grid_(camera_rays(frame.view)),
          counts_(frame.stage.materials.materials.size() + 1),
          shadows_(take_queue(0, true)) {}

    // Sends the task's camera rays, and all that follow from them. `renderer` has:
    //  footprint: the width of a camera ray's cone, in pixels;
    //  position(flight, sample_count): where in the pixel each ray goes, given its seed and index;
    //  find_hits(queue, hits), if it does more than ask the tracer;
    //  begin(bounce): before each queue's rays are handed to it;
    //  escape(bounce, active, flight): for rays that hit nothing;
    //  shade(bounce, batch): for the others. It may push rays to queues from `next_queue`, and call `shine`.
    template <class Renderer>
    void trace_tile(const TileTask& task, Renderer& renderer) {
        landings_ = task.landings;
        std::fill_n(samples, task.tile.width * task.tile.height * task.sample_count, TracedSample{});
        if (settings.ground)
            std::fill_n(samples + TracedSample::on_ground, TileTask::max_rays, TracedSample{});
        dense_ = Renderer::footprint < 0.5f;
        push_camera_rays(task, renderer, next_queue(0));
        trace_waiting(renderer);
    }

    // Sends the rays that have been queued, and all that follow from them.
    template <class Renderer>
    void trace_waiting(Renderer& renderer) {
        while (!waiting_.empty()) {
            std::unique_ptr<RayQueue> queue = std::move(waiting_.back());
            waiting_.pop_back();
            if (queue->count > 0) {
                bounce_ = queue->bounce, layers_ = queue->layers;
                if (layers_ > limits::layers) refuse_layers();
                if constexpr (requires { renderer.find_hits(*queue, hits_.data()); }) {
                    renderer.find_hits(*queue, hits_.data());
                } else {
                    frame.tracer.closest(queue->rays(), queue->bounce == 0, hits_.data());
                }
                renderer.begin(queue->bounce);
                for_each_batch(
                    *queue, hits_, order_,
                    [&](Mask active, const Flight& flight) {
                        renderer.escape(queue->bounce, active, flight);
                    },
                    [&](const TracedBatch& batch) { renderer.shade(queue->bounce, batch); });
            }
            spare_.push_back(std::move(queue));
        }
        trace_shadows();
        bounce_ = -1, layers_ = 0;
    }

    // By the rays being shaded, since they were last scattered.
    [[nodiscard]] int layers_passed() const { return layers_; }

    // An empty queue, which will be traced later.
    RayQueue& next_queue(int bounce) {
        RayQueue& queue = *waiting_.emplace_back(take_queue(bounce, false));
        queue.layers = bounce == bounce_ ? layers_ + 1 : 0;
        return queue;
    }

    HALATION_INLINE void add(Vec4f TracedSample::* part, Mask chosen, Int sample, const Float4& value) {
        alignas(Float) Vec4f values[lane_count];
        alignas(Int) int32_t indices[lane_count];
        store_interleaved(value, &values[0].x);
        store(sample, indices);
        for_each_lane(chosen, [&](int lane) { samples[indices[lane]].*part += values[lane]; });
    }

    HALATION_INLINE void shine(Mask chosen, Int sample, Float3 light, const Ray& ray, Float far) {
        if (shadows_->count > RayQueue::capacity - lane_count) trace_shadows();
        Flight flight;
        flight.ray = ray, flight.far = far, flight.weight = light, flight.sample = sample;
        shadows_->push(chosen, flight);
    }

    // Whether these paths are for a guide, which wants to hear where they land.
    [[nodiscard]] bool is_scouting() const { return landings_ != nullptr; }

    void note_landings(Mask active, Float3 position, Float light) const {
        alignas(Float) Vec4f points[lane_count];
        store_interleaved(with_w(position, light), &points[0].x);
        for_each_lane(active, [&](int lane) {
            const Vec4f& point = points[lane];
            landings_->push_back({point, point.w});
        });
    }

    // Returns how many samples were not finite, and so were dropped.
    int add_to_pixels(const TileTask& task, PixelSums* picture) const {
        int dropped = 0;
        const TracedSample* sample = samples;
        for (int i = 0; i < task.tile.width * task.tile.height; ++i) {
            PixelSums& sums = picture[size_t(task.tile.y + i / task.tile.width) * frame.view.width +
                                      task.tile.x + i % task.tile.width];
            // Summed apart, so that small samples are not lost against a long render's total.
            PixelSums round{};
            for (const TracedSample* end = sample + task.sample_count; sample != end; ++sample) {
                const float ground_lit = settings.ground ? sample[TracedSample::on_ground].light.g : 0;
                dropped += sample->add_to(round, ground_lit) ? 0 : 1;
            }
            sums += round;
        }
        return dropped;
    }

    const TraceFrame& frame;
    const PathSettings& settings;
    const StageData stage;
    const std::unique_ptr<MediaTracker> media_tracker;
    TracedSample samples[2 * TileTask::max_rays];

private:
    using Hits = std::array<Hit, RayQueue::capacity>;
    using Order = std::array<int32_t, RayQueue::capacity + lane_count>;

    std::unique_ptr<RayQueue> take_queue(int bounce, bool is_shadow) {
        if (spare_.empty()) spare_.push_back(std::make_unique_for_overwrite<RayQueue>());
        std::unique_ptr<RayQueue> queue = std::move(spare_.back());
        spare_.pop_back();
        queue->count = 0, queue->bounce = bounce, queue->is_shadow = is_shadow;
        return queue;
    }

    // A pixel's samples are neighbours in the queue, so a packet of them is as coherent as can be.
    template <class Renderer>
    void push_camera_rays(const TileTask& task, const Renderer& renderer, RayQueue& queue) const {
        const int count = task.tile.width * task.tile.height * task.sample_count;
        const float footprint = frame.view.footprint_width() * Renderer::footprint;
        const auto quotient = [](Int x, int divisor) {
            return to_int((to_float(x) + 0.5f) / float(divisor));
        };
        for (int first = 0; first < count; first += lane_count) {
            const Int sample = lane_index() + first;
            const Int pixel = quotient(sample, task.sample_count), row = quotient(pixel, task.tile.width);
            Flight flight = camera_flight(
                grid_, footprint, settings.seed, pixel - row * task.tile.width + task.tile.x,
                row + task.tile.y, sample - pixel * task.sample_count + task.first_sample,
                [&](const Flight& seeded) { return renderer.position(seeded, task.sample_count); });
            flight.sample = sample;
            queue.push(flight.sample < count, flight);
        }
    }

    // A counting sort by material; rays that hit nothing come under the one after the last.
    template <class Escape, class Shade>
    void for_each_batch(const RayQueue& queue, const Hits& hits, Order& order, Escape escape, Shade shade) {
        const int nothing = int(counts_.size()) - 1;
        int32_t keys[RayQueue::capacity];
        std::vector<std::pair<int, int>> runs;  // Material, and where it ends in `order`.
        for (int i = 0; i < queue.count; ++i) {
            keys[i] = hits[i].instance == Hit::nothing ? nothing : stage.instances[hits[i].instance].material;
            if (counts_[keys[i]]++ == 0) runs.emplace_back(keys[i], 0);
        }
        int total = 0;
        for (auto& [material, end] : runs) end = total += std::exchange(counts_[material], total);
        for (int i = 0; i < queue.count; ++i) order[counts_[keys[i]]++] = i;
        for (const auto& [material, end] : runs) counts_[material] = 0;

        int first = 0;
        for (const auto& [material, end] : runs) {
            for (; first < end; first += material == nothing ? lane_count : HitBatch::capacity) {
                if (material != nothing) {
                    shade(TracedBatch(stage, material, queue, hits.data(), &order[first],
                                      std::min(end - first, HitBatch::capacity), dense_));
                    continue;
                }
                const Mask active = lane_index() < end - first;
                Flight flight;
                queue.fetch(Gather(select(active, load(&order[first]), Int(order[first])) << 2), flight);
                escape(active, flight);
            }
            first = end;
        }
    }

    [[gnu::noinline]] void trace_shadows() {
        uint8_t blocked[RayQueue::capacity + lane_count] = {};
        frame.tracer.blocked_by_opaque(shadows_->rays(), blocked);
        if (media_tracker) media_tracker->dim_shadows(*shadows_, blocked);
        if (frame.tracer.has_see_through()) {
            filter_shadows(blocked);
        } else {
            for (int i = 0; i < shadows_->count; ++i) {
                const Vec4f& entry = shadows_->weight_and_sample(i);
                if (blocked[i] == 0) light_arrives(entry, shadows_->rays().origins[i]);
            }
        }
        shadows_->count = 0;
    }

    HALATION_INLINE void light_arrives(const Vec4f& light_and_sample, const Vec3f& position) {
        const int sample = std::bit_cast<int32_t>(light_and_sample.w);
        samples[sample].light += Vec4f(Vec3f(light_and_sample), 0);
        if (landings_)
            landings_->push_back({position, light_and_sample.r + light_and_sample.g + light_and_sample.b});
    }

    // Takes the shadow rays that nothing opaque blocks through one see-through face after another.
    void filter_shadows(const uint8_t* blocked) {
        std::unique_ptr<RayQueue> current = take_queue(0, true), next = take_queue(0, true);
        for (int first = 0; first < shadows_->count; first += lane_count) {
            const Int rays = min(lane_index() + first, Int(shadows_->count - 1));
            Flight flight;
            shadows_->fetch(Gather(rays << 2), flight);
            current->push(lane_index() < shadows_->count - first && load(blocked + first) == 0, flight);
        }
        for (int layers = 0; current->count > 0; std::swap(current, next), next->count = 0) {
            if (layers++ > limits::layers) refuse_layers();
            frame.tracer.closest_see_through(current->rays(), shadow_hits_.data());
            for (int i = 0; i < current->count; ++i) {
                if (shadow_hits_[i].instance == Hit::nothing)
                    light_arrives(current->weight_and_sample(i), current->rays().origins[i]);
            }
            for_each_batch(
                *current, shadow_hits_, shadow_order_, [](Mask /*active*/, const Flight& /*flight*/) {},
                [&](const TracedBatch& batch) {
                    for (int i = 0; i < batch.count; ++i) {
                        const Flight flight = batch.passed(i, batch.passing(i));
                        next->push(batch.active[i] && largest(flight.weight) > 0.f, flight);
                    }
                });
        }
        spare_.push_back(std::move(current)), spare_.push_back(std::move(next));
    }

    const RayGrid grid_;
    std::vector<Landing>* landings_ = nullptr;
    int bounce_ = -1, layers_ = 0;  // Of the queue being shaded.
    bool dense_ = false;            // Many samples cover each pixel, each with a cone much narrower than it.
    std::vector<int32_t> counts_;
    std::vector<std::unique_ptr<RayQueue>> waiting_, spare_;
    std::unique_ptr<RayQueue> shadows_;
    Hits hits_, shadow_hits_;
    Order order_{}, shadow_order_{};
};

// Runs the tasks on a Renderer for each thread. Returns how many samples were dropped.
template <class Renderer>
int64_t trace_tiles(const TraceFrame& frame, std::span<const TileTask> tasks, PixelSums* picture) {
    struct Worker {
        Wavefront wavefront;
        Renderer renderer{wavefront};

        explicit Worker(const TraceFrame& shared) : wavefront(shared) {}
    };
    std::vector<std::unique_ptr<Worker>> workers(thread_count());
    std::atomic<int64_t> dropped = 0;
    parallel_for(tasks.size(), [&](size_t i) {
        const FlushDenormals flush_denormals;
        std::unique_ptr<Worker>& worker = workers[thread_index()];
        if (!worker) worker = std::make_unique<Worker>(frame);
        worker->wavefront.trace_tile(tasks[i], worker->renderer);
        dropped += worker->wavefront.add_to_pixels(tasks[i], picture);
    });
    return dropped;
}

}  // namespace halation::HALATION_TARGET
