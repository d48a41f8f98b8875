// A path goes from collision to collision until it reaches a surface. At each it sends shadow rays, as at a
// surface. However many there are, they count as no bounce, but for a camera ray's first.
//
// A camera ray does not leave its picture's alpha to chance. It always goes on, dimmed by what it has passed
// through, while copies of it look for collisions and end if they find none.
#include "render/media/walk.h"

#include "render/media/lamp_glow.h"
#include "render/wavefront.h"
#include "scene/media.h"

namespace halation::HALATION_TARGET {

class MediaWalk::Walker : PathLights<Wavefront> {
public:
    explicit Walker(Wavefront& wavefront)
        : PathLights(wavefront), media_(*wavefront.frame.media), tracker_(*wavefront.media_tracker) {
        for (const StageLight& light : wave_.frame.stage.lights) {
            if (light.kind == LightKind::point || light.kind == LightKind::spot) lamps_.push_back(light);
        }
        if (lamps_.size() > most_aimed_lamps) lamps_.clear();
    }

    void walk(RayQueue& queue, Hit* hits) {
        bounce_ = queue.bounce;
        walkers_.count = 0;
        for_each_vector(queue, [&](int /*first*/, Mask active, Flight flight) {
            reseed(flight, 0);
            walkers_.push(active, flight);
        });
        queue.count = 0;
        for (int turn = 0; walkers_.count > 0 && turn < limits::scatterings; ++turn) {
            const Vec4f* directions = walkers_.rays().directions;
            for (int i = 0; i < walkers_.count; ++i) ends_[i] = directions[i].w;
            tracker_.collide(walkers_, ends_, volumes_);
            // A ray that ends at its collision is quicker to trace.
            for (int i = 0; i < walkers_.count; ++i) shortened_[i] = {Vec3f(directions[i]), ends_[i]};
            wave_.frame.tracer.closest({walkers_.rays().origins, shortened_, size_t(walkers_.count)}, false,
                                       found_);
            for (int i = 0, arrived = queue.count; i < walkers_.count; ++i) {
                if (found_[i].instance != Hit::nothing)
                    ends_[i] = found_[i].distance, volumes_[i] = MediaTracker::clear;
                if (volumes_[i] == MediaTracker::clear) hits[arrived++] = found_[i];
            }
            keep_collided(&queue);
            scatter();
        }
    }

    void look(RayQueue& queue, Hit* hits) {
        bounce_ = 0, scattered_ = nullptr;
        wave_.frame.tracer.closest(queue.rays(), true, hits);
        for (int i = 0; i < queue.count; ++i) {
            sights_[i] = hits[i].instance == Hit::nothing ? queue.rays().directions[i].w : hits[i].distance;
            through_[i] = Vec4f(1);
        }
        tracker_.dim(queue, sights_, true, through_);
        const int most_copies = count_copies(queue);
        if (most_copies == 0) return;
        for (int copy = 0; copy < most_copies; ++copy) send_copy(queue, copy);
        if (aims_at_lamps()) see_lamp_glow(queue);

        int kept = 0;
        refill(queue, [&](int first, Mask active, Flight flight) {
            const Float3 through = through_at(first);
            guide_the_denoiser(active, flight, load(sights_ + first), flight.weight * (splat(1.f) - through));
            flight.weight *= through;
            active = active && largest(flight.weight) > 0.f;
            queue.push(active, flight);
            for_each_lane(active, [&](int lane) { hits[kept++] = hits[first + lane]; });
        });
    }

private:
    static constexpr size_t most_aimed_lamps = 32;  // Each ray takes each in turn.
    static constexpr uint32_t glow_dimension = dimension_count, lamp_dimension = dimension_count + 1;

    // Calls visit(the index of the first, which lanes hold rays, the rays).
    template <class Visit>
    static HALATION_INLINE void for_each_vector(const RayQueue& queue, Visit visit) {
        for (int first = 0; first < queue.count; first += lane_count) {
            Flight flight;
            const Mask active = queue.fetch_from(first, flight);
            visit(first, active, flight);
        }
    }

    // The same, but the queue is emptied, and each ray may be pushed back to it.
    template <class Visit>
    static HALATION_INLINE void refill(RayQueue& queue, Visit visit) {
        const int count = std::exchange(queue.count, 0);
        for (int first = 0; first < count; first += lane_count) {
            Flight flight;
            queue.fetch(Gather(min(lane_index() + first, Int(count - 1)) << 2), flight);
            visit(first, lane_index() < count - first, flight);
        }
    }

    // Each stretch of a path needs numbers of its own, also after a face that it has passed straight through.
    HALATION_INLINE void reseed(Flight& flight, int copy) const {
        flight.seed =
            hash(flight.seed ^ hash(as_bits(bits_of(flight.near)) + uint32_t(16 * bounce_ + copy + 1)));
    }

    // After the tinted glass that it is in.
    static HALATION_INLINE Float3 weight_at(const Flight& flight, Float distance) {
        if (!any(largest(flight.absorption) > 0.f)) return flight.weight;
        return flight.weight * transmittance(flight.absorption * (0.69314718f * distance));
    }

    [[nodiscard]] HALATION_INLINE Float3 through_at(int first) const {
        return xyz(Gather((lane_index() + first) << 2)(&through_[0].x));
    }

    [[nodiscard]] bool scatters() const {
        return bounce_ == 0 ? settings_.orders.last > 0 : wave_.frame.bounces > 0;
    }

    [[nodiscard]] bool aims_at_lights() const {
        return scatters() && settings_.orders.include(std::max(bounce_, 1)) &&
               settings_.techniques != Techniques::materials_only && !wave_.is_scouting();
    }

    [[nodiscard]] bool aims_at_lamps() const { return !lamps_.empty() && aims_at_lights(); }

    // The stretch of a ray from its first medium to its last.
    [[nodiscard]] HALATION_LOOP Float2 reach_of(const Flight& flight, Float far) const {
        Float2 reach{INFINITY, 0.f};
        for (const StageMedium& volume : volumes_of(media_)) {
            const Chord chord = chord_of(volume, flight.ray, flight.near, far);
            reach = {select(chord.exists(), min(reach.x, chord.entry), reach.x),
                     select(chord.exists(), max(reach.y, chord.exit), reach.y)};
        }
        return reach;
    }

    // A medium is a white surface that faces the camera. Against the background, the denoiser divides both
    // light and normals by about the alpha, which would make fireflies of the rare collisions in a faint
    // fringe. So there the albedo is raised, and the normal shortened to keep the fringe apart from the rest.
    HALATION_INLINE void guide_the_denoiser(Mask active, const Flight& flight, Float sight, Float3 stopped) {
        const Float share = average(stopped);
        const Float faintness = select(sight == flight.far, max(share, 1e-6f), Float(1.f));
        wave_.add(&TracedSample::albedo, active, flight.sample, with_w(stopped * rsqrt(faintness), 0.f));
        wave_.add(&TracedSample::normal, active, flight.sample,
                  with_w(flight.ray.direction * -(share * faintness), 0.f));
    }

    // A thin medium takes more, so that about one of them collides. Returns the most.
    HALATION_LOOP int count_copies(const RayQueue& queue) {
        int most = 0;
        for_each_vector(queue, [&](int first, Mask active, const Flight& flight) {
            const Float2 reach = reach_of(flight, load(sights_ + first));
            const Float stopped = 1.f - smallest(through_at(first));
            const Float copies = select(stopped > 0.f, clamp(floor(1.4f / stopped), 1.f, 6.f), Float(1.f));
            store(select(active && reach.x < reach.y, copies, Float(0.f)), copies_ + first);
            most = std::max(most, max_of_lanes(to_int(load(copies_ + first))));
        });
        return most;
    }

    HALATION_LOOP void push_copies(const RayQueue& queue, int copy) {
        walkers_.count = 0;
        for_each_vector(queue, [&](int first, Mask /*active*/, Flight flight) {
            const Float copies = load(copies_ + first);
            flight.far = load(sights_ + first), flight.weight = flight.weight * (1.f / copies);
            reseed(flight, copy);
            walkers_.push(copies > float(copy), flight);
        });
    }

    void send_copy(const RayQueue& queue, int copy) {
        push_copies(queue, copy);
        for (int turn = 0; walkers_.count > 0 && turn < limits::scatterings; ++turn) {
            for (int i = 0; i < walkers_.count; ++i) ends_[i] = walkers_.rays().directions[i].w;
            tracker_.collide(walkers_, ends_, volumes_);
            keep_collided(nullptr);
            scatter();
        }
    }

    // Adds what the walkers pass on their way. A ray gets this far as often as light would, so nothing dims
    // what it finds. Those that have not collided go to `arrived`, if anywhere.
    HALATION_LOOP void keep_collided(RayQueue* arrived) {
        refill(walkers_, [&](int first, Mask active, const Flight& flight) {
            const Float end = load(ends_ + first);
            const Int volume = load(volumes_ + first);
            const Mask collided = active && volume != MediaTracker::clear;
            if (media_.glows && settings_.orders.include(bounce_)) add_emission(active, flight, end);
            if (bounce_ > 0 && aims_at_lamps()) shine_lamp(active, flight, lamp_glow(active, flight, end));
            if (lights_.area_count > 0) add_area_lights(bounce_, collided, flight, end);
            if (arrived) arrived->push(active && !collided, flight);
            store_chosen(collided, end, ends_ + walkers_.count);
            store_chosen(collided, volume, volumes_ + walkers_.count);
            walkers_.push(collided, flight);
        });
    }

    // Evenly spaced points with a random start sum it without bias.
    HALATION_LOOP void add_emission(Mask active, const Flight& flight, Float end) {
        const Float u = Sampler(flight.seed, flight.index).pair(glow_dimension).x;
        Float3 light = splat(0.f);
        for (const StageMedium& volume : volumes_of(media_)) {
            if (volume.emission == Vec3f(0)) continue;
            const Chord chord = chord_of(volume, flight.ray, flight.near, end);
            const Float length = chord.exit - chord.entry;
            const bool varies = volume.emission_grid.pairs || volume.interior.corners;
            const Float steps = floor(length * ((!varies        ? 0
                                                 : bounce_ == 0 ? 48
                                                                : 16) /
                                                volume.diagonal)) +
                                1.f;
            Mask going = active && chord.exists();
            for (float step = 0; any(going); ++step, going = going && step < steps) {
                const Float distance = chord.entry + (step + u) * length / steps;
                light += select(going,
                                emission_at(volume, chord.at(distance), going) * weight_at(flight, distance) *
                                    (length / steps),
                                splat(0.f));
            }
        }
        wave_.add(bounce_ == 0 ? &TracedSample::glow : &TracedSample::light, active, flight.sample,
                  with_w(light, 0.f));
    }

    [[nodiscard]] HALATION_LOOP LampGlow lamp_glow(Mask active, const Flight& flight, Float far) const {
        const Float2 reach = reach_of(flight, far);
        if (active = active && reach.x < reach.y; !any(active)) return {0.f, splat(0.f), splat(0.f)};
        LampGlow glow =
            sample_lamp_glow(media_, lamps_, active, flight.ray, reach.x, reach.y,
                             Sampler(flight.seed, flight.index).pair(lamp_dimension), bounce_ == 0 ? 4 : 1);
        const Float3 offset = glow.lamp - (flight.ray.origin + flight.ray.direction * glow.distance);
        glow.light = select(active, glow.light * weight_at(flight, glow.distance + sqrt(dot(offset, offset))),
                            splat(0.f));
        return glow;
    }

    HALATION_INLINE void shine_lamp(Mask active, const Flight& flight, const LampGlow& glow) {
        wave_.shine_from(active && largest(glow.light) > 0.f, flight.sample, glow.light,
                         flight.ray.origin + flight.ray.direction * glow.distance, glow.lamp);
    }

    // A camera ray takes the glow from all of its length, and dims it, which leaves less noise than its
    // copies would.
    HALATION_LOOP void see_lamp_glow(const RayQueue& queue) {
        walkers_.count = 0;
        for_each_vector(queue, [&](int first, Mask active, Flight flight) {
            reseed(flight, 0);
            const LampGlow glow = lamp_glow(active, flight, load(sights_ + first));
            active = active && largest(glow.light) > 0.f;
            // It waits there to be dimmed, with its lamp in place of a normal.
            flight.weight = glow.light, flight.far = glow.distance, flight.normal = glow.lamp;
            store_chosen(active, glow.distance, ends_ + walkers_.count);
            walkers_.push(active, flight);
        });
        tracker_.dim(walkers_, ends_, false, walkers_.weights());
        for_each_vector(walkers_, [&](int /*first*/, Mask active, const Flight& flight) {
            shine_lamp(active, flight, {flight.far, flight.normal, flight.weight});
        });
    }

    // Where the density differs between channels, a collision leaves some of the light alone. The path
    // follows that or what is scattered, in proportion (Kutz et al. 2017, "Spectral and Decomposition
    // Tracking for Rendering Heterogeneous Volumes"), so its weight never grows.
    HALATION_LOOP void scatter() {
        refill(walkers_, [&](int first, Mask active, Flight flight) {
            const Float distance = load(ends_ + first);
            const Int words =
                select(active, load(volumes_ + first), Int(volumes_[first])) * int(sizeof(StageMedium) / 4);
            const Float4 struck = look_up(&media_.volumes->scattered.x, words),
                         spared = look_up(&media_.volumes->unscathed.x, words);
            const Sampler sampler(flight.seed, flight.index);
            const Float2 u = sampler.pair(survival);
            const Float3 turning = scatters() ? xyz(struck) : splat(0.f);
            const Float turned = dot(flight.weight, turning),
                        total = turned + dot(flight.weight, xyz(spared));
            const Mask turns = active && u.y * total < turned;
            flight.weight *=
                select(turns, turning * (total / turned), xyz(spared) * (total / (total - turned)));

            const Float3 position = flight.ray.origin + flight.ray.direction * distance;
            flight.weight = select(turns, weight_at(flight, distance), flight.weight);
            if (any(turns) && aims_at_lights())
                add_direct_light(turns, flight, sampler, position, struck.w, spared.w);

            const Float odds = min(largest(flight.weight) * (bounce_ == 0 ? 8.f : 4.f), 1.f);
            const Mask alive = active && total > 0.f && u.x < odds;
            flight.weight = flight.weight * (1.f / odds), flight.seed = hash(flight.seed + 1U);
            const Float3 onwards = sample_phase(struck.w, flight.ray.direction, sampler.pair(direction));
            flight.pdf = select(turns, phase(struck.w, dot(onwards, flight.ray.direction)), flight.pdf);
            flight.ray = {select(turns, position, flight.ray.origin),
                          select(turns, onwards, flight.ray.direction)};
            flight.normal = select(turns, splat(0.f), flight.normal);
            flight.near = select(turns, Float(0.f), distance),
            flight.far = select(turns, Float(INFINITY), flight.far);
            flight.width += select(turns, flight.spread * distance, Float(0.f));
            flight.spread = select(turns, Float(0.05f), flight.spread);
            walkers_.push(bounce_ == 0 ? alive && !turns : alive, flight);
            if (bounce_ > 0) return;
            if (!scattered_ || scattered_->count > RayQueue::capacity - lane_count)
                scattered_ = &wave_.next_queue(1);
            scattered_->push(alive && turns, flight);
        });
    }

    HALATION_LOOP void add_direct_light(Mask active, const Flight& flight, const Sampler& sampler,
                                        Float3 position, Float anisotropy, Float peak_rate) {
        sample_lights(
            {position, splat(0.f)}, [&](int dimension) { return sampler.pair(dimension); },
            [&](const LightSample& sample, bool distant) {
                const Float pdf = phase(anisotropy, dot(sample.to_light, flight.ray.direction));
                const Float left =
                    !lamps_.empty() && !distant
                        ? select(sample.pdf == unhittable,
                                 1.f - equiangular_share(peak_rate, sample.end - position), Float(1.f))
                        : Float(1.f);
                return Scattering{splat(pdf * left), pdf};
            },
            [&](const Reservoir& reservoir, bool distant) {
                const Float3 offset = reservoir.end - position;
                const Float3 weight = distant ? flight.weight : weight_at(flight, sqrt(dot(offset, offset)));
                shine(active, flight.sample, weight * reservoir.estimate(), position, reservoir, distant);
            });
    }

    static constexpr int room = MediaTracker::room;

    const StageMedia media_;
    MediaTracker& tracker_;
    std::vector<StageLight> lamps_;  // Those whose glow rays aim at.
    int bounce_ = 0;
    RayQueue* scattered_ = nullptr;  // For the copies of camera rays.

    RayQueue walkers_;
    float ends_[room] = {};  // These four have an element for each walker,
    int32_t volumes_[room] = {};
    Vec4f shortened_[room];
    Hit found_[room];
    float sights_[room] = {};  // and these three for each camera ray.
    Vec4f through_[room] = {};
    float copies_[room] = {};
};

MediaWalk::MediaWalk(Wavefront& wavefront) : walker_(std::make_unique<Walker>(wavefront)) {}
MediaWalk::~MediaWalk() = default;

void MediaWalk::trace(RayQueue& queue, Hit* hits) {
    queue.bounce == 0 ? walker_->look(queue, hits) : walker_->walk(queue, hits);
}

}  // namespace halation::HALATION_TARGET
