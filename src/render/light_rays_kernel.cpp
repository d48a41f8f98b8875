// The radiosity method's rays. Direct light is found as the path tracer finds it at a white, matte surface:
// by shadow rays, and by rays in cosine-weighted directions, which also tell what surfaces are in sight.
#include "radiosity/light_rays.h"
#include "radiosity/lighting.h"
#include "render/guided_aim.h"
#include "render/wavefront.h"
#include "shade/light_sampling.h"

namespace halation::HALATION_TARGET {
namespace {

static_assert(LightRays::most_rays <= TileTask::max_rays);

// Takes a tile's worth of rays at a time, one kind after another. Each has a sample of the wavefront's.
class LightFinder {
public:
    LightFinder(const Lighting& lighting, LightRays& job)
        : job_(job),
          frame_{.stage = lighting.stage,
                 .tracer = lighting.tracer,
                 .paths = {.lights = lighting.emitters.data()}},
          wave_(frame_),
          lights_(frame_.paths.lights),
          finds_soft_light_(job.find == LightRays::Find::direct_light || job.find == LightRays::Find::all),
          lists_surfaces_(job.find == LightRays::Find::surfaces || job.find == LightRays::Find::all) {
        const auto is_lamp = [](const StageLight& light) {
            return light.kind == LightKind::point || light.kind == LightKind::spot;
        };
        const auto lamps = int(std::ranges::count_if(lighting.stage.lights, is_lamp));
        lamps_are_hard_ = lamps <= LightRays::most_hard_lights;
        has_soft_emitters_ = lights_.emitter_count > (lamps_are_hard_ ? lamps : 0);
        for (const StageLight& light : lighting.stage.lights) {
            if (light.kind == LightKind::sun || (is_lamp(light) && lamps_are_hard_))
                hard_lights_.push_back(light);
        }
        if (job.sun.cosine < 1)
            hard_lights_.push_back(
                {.kind = LightKind::sun, .backward = job.sun.direction, .intensity = job.sun.lux});
    }

    void send(size_t first_fan, size_t fan_count) {
        first_fan_ = first_fan;
        if (job_.find != LightRays::Find::surfaces) {
            set_out(fan_count, 1);
            for (const StageLight& light : hard_lights_) aim_at(light);
        }
        if (job_.find == LightRays::Find::hard_light) return;
        set_out(fan_count, job_.rays);
        if (finds_soft_light_ && has_soft_emitters_) aim_at_emitters();
        if (finds_soft_light_ && lights_.sky) aim_at_sky();
        look_around();
    }

    // The next three are for the wavefront.
    void begin(int bounce) { passed_ = &wave_.next_queue(bounce); }

    HALATION_LOOP void escape(int /*bounce*/, Mask active, const Flight& flight) {
        if (!finds_soft_light_) return;
        add_area_lights(active, flight, flight.far);
        Float3 light = splat(0.f);
        if (lights_.sky) {
            const Float2 uv = panorama_uv(wave_.stage.environment, flight.ray.direction);
            light = panorama_level(
                wave_.stage.environment, uv, 0,
                power_heuristic(flight.pdf, sky_pdf(lights_, uv)) * beside_sun(flight.ray.direction));
        }
        wave_.add(&TracedSample::light, active, flight.sample,
                  with_w(light * flight.weight, average(flight.weight)));
    }

    void shade(int /*bounce*/, const TracedBatch& batch) {
        for (int i = 0; i < batch.count; ++i) {
            if (finds_soft_light_) add_area_lights(batch.active[i], batch.flights[i], batch.distances[i]);
            if (finds_soft_light_) add_glow(batch, i);
            if (lists_surfaces_) list_glimpses(batch, i);
            if (!batch.material.see_through) continue;
            const Flight flight = batch.passed(i, batch.passing(i));
            passed_->push(batch.active[i] && largest(flight.weight) > 1e-3f, flight);
        }
    }

private:
    enum Dimension : uint8_t { around, emitter_choice, emitter_point, sky_point };

    // A vector of rays, before they have a direction.
    struct Start {
        Float3 position, normal, lift, face_normal;
        Sampler sampler;
        Int sample;
        Mask active;

        [[nodiscard]] HALATION_INLINE Float3 origin(Float3 direction) const {
            return position + lift * grazing(face_normal, direction);
        }
        [[nodiscard]] HALATION_INLINE Float cosine(Float3 direction) const {
            return max(dot(normal, direction), 0.f);
        }
    };

    [[nodiscard]] HALATION_INLINE Float beside_sun(Float3 direction) const {
        return select(dot(direction, splat(job_.sun.direction)) > job_.sun.cosine, Float(0.f), Float(1.f));
    }

    HALATION_LOOP void set_out(size_t fan_count, int rays) {
        rays_ = rays, count_ = int(fan_count) * rays;
        const auto* words = reinterpret_cast<const float*>(&job_.fans[first_fan_]);
        for (int first = 0; first < count_; first += lane_count) {
            const Int sample = min(lane_index() + first, Int(count_ - 1));
            const Int fan = to_int((to_float(sample) + 0.5f) / float(rays));
            const Gather at(fan * int(sizeof(Fan) / sizeof(float)));
            const Float4 last = at(words + 10);  // It ends with the seed and the first sample.
            starts_[first / lane_count] = {
                xyz(at(words)),
                xyz(at(words + 3)),
                xyz(at(words + 6)),
                xyz(at(words + 9)),
                {hash(as_bits(bits_of(last.z))), as_bits(bits_of(last.w) + sample - fan * rays)},
                sample,
                lane_index() < count_ - first};
        }
    }

    // Calls send(start) for each vector of rays. It returns their directions, and in w what each ray's light
    // is to be multiplied by.
    template <class Send>
    HALATION_INLINE void send_all(Send send) {
        for (int i = 0; i < count_; ++i) wave_.samples[i].light = wave_.samples[i].glow = Vec4f(0);
        for (int first = 0; first < count_; first += lane_count)
            store_interleaved(send(starts_[first / lane_count]), &directions_[first].x);
        wave_.trace_waiting(*this);
    }

    // Calls note(the fan's light, the ray's, its sample) for each ray.
    template <class Note>
    void collect(Irradiance FanLight::* part, Note note) {
        for (int i = 0, fan = int(first_fan_); i < count_; ++fan) {
            FanLight& sum = job_.light[fan];
            const Vec3f normal = job_.fans[fan].from.normal;
            for (const int end = i + rays_; i < end; ++i) {
                const Vec3f direction = directions_[i];
                const Vec3f light = Vec3f(wave_.samples[i].light + wave_.samples[i].glow) * directions_[i].w;
                if (!std::isfinite(brightness_of(light))) continue;
                note(sum, light, i);
                if (brightness_of(light) > 0) sum.*part += Irradiance::from(direction, normal, light);
            }
        }
    }

    HALATION_INLINE void shine(const Start& start, Float3 light, Float3 to_light, const Float3* end) {
        const Mask lit = start.active && largest(light) > 0.f;
        if (end) {
            wave_.shine_from(lit, start.sample, light, start.origin(to_light), *end);
        } else {
            wave_.shine(lit, start.sample, light, {start.origin(to_light), to_light}, INFINITY);
        }
    }

    void aim_at(const StageLight& light) {
        const Float3 end = splat(light.position);
        send_all([&](const Start& start) {
            const auto [to_light, strength] = arrival(light, start.position);
            shine(start, splat(light.intensity) * (strength * start.cosine(to_light)), to_light,
                  light.kind == LightKind::sun ? nullptr : &end);
            return with_w(to_light, 1.f);
        });
        collect(&FanLight::hard, [](FanLight& /*sum*/, const Vec3f& /*light*/, int /*i*/) {});
    }

    // The part of a light sample that is left when the cosine-weighted rays have had their share.
    static HALATION_INLINE Float3 received(const Start& start, const LightSample& sample) {
        const Float cosine = start.cosine(sample.to_light);
        return sample.light * (cosine * (1.f - power_heuristic(cosine * (1 / pi), sample.pdf)));
    }

    void aim_at_emitters() {
        alignas(Float) float is_light[TileTask::max_rays];
        float* next = is_light;
        send_all([&](const Start& start) {
            const EmitterChoice choice = LightTree(lights_, {start.position, start.normal})
                                             .choose(start.sampler.pair(emitter_choice).x);
            const LightSample sample = sample_emitter(wave_.stage, lights_, choice, start.position,
                                                      start.sampler.pair(emitter_point));
            const Mask lamp = sample.pdf == unhittable;
            shine(start,
                  received(start, sample) * select(lamp, Float(lamps_are_hard_ ? 0.f : 1.f), Float(1.f)),
                  sample.to_light, &sample.end);
            store(select(lamp || choice.emitter < lights_.area_count, Float(1.f), Float(0.f)), next);
            next += lane_count;
            return with_w(sample.to_light, 1.f / float(rays_));
        });
        collect(&FanLight::soft, [&](FanLight& sum, const Vec3f& light, int i) {
            sum.of_lights += brightness_of(light) * is_light[i];
        });
    }

    void aim_at_sky() {
        send_all([&](const Start& start) {
            const LightSample sample =
                sample_sky(wave_.stage.environment, lights_, start.sampler.pair(sky_point));
            shine(start, received(start, sample) * beside_sun(sample.to_light), sample.to_light, nullptr);
            return with_w(sample.to_light, 1.f / float(rays_));
        });
        collect(&FanLight::soft, [](FanLight& /*sum*/, const Vec3f& /*light*/, int /*i*/) {});
    }

    // A direction, and in w the cosine's density over the one that it was drawn with.
    [[nodiscard]] HALATION_LOOP Float4 direction_around(const Start& start) const {
        const Float2 u = start.sampler.pair(around);
        const Axes axes(start.normal);
        if (job_.guide.share == 0) return with_w(axes.to_world(sample_cosine(u)), 1.f);
        const GuidedAim aim(job_.guide, {start.position, start.normal});
        const Float odds = select(aim.possible(), Float(job_.guide.share), Float(0.f));
        const Float3 direction = select(u.x < odds, aim.sample({reuse(u.x, 0.f, odds), u.y}),
                                        axes.to_world(sample_cosine({reuse(u.x, odds, 1.f - odds), u.y})));
        const Float pdf = start.cosine(direction) * (1 / pi);
        return with_w(direction, pdf / max(mix(pdf, aim.pdf(direction), odds), 1e-20f));
    }

    void look_around() {
        RayQueue& queue = wave_.next_queue(1);
        send_all([&](const Start& start) {
            const Float4 chosen = direction_around(start);
            const Float3 direction = xyz(chosen);
            Flight flight;
            flight.ray = {start.origin(direction), direction};
            flight.weight = splat(1.f), flight.sample = start.sample;
            flight.width = 0.f, flight.spread = 0.05f;
            flight.normal = start.normal, flight.pdf = start.cosine(direction) * (1 / pi);
            flight.absorption = splat(0.f), flight.hue = 0.f, flight.seed = flight.index = Bits(0U);
            // One that would enter its own face is left out, and the others stand for it.
            const Mask leaves = chosen.w > 0.f && dot(direction, start.face_normal) > 0.f;
            queue.push(start.active && leaves, flight);
            return with_w(direction, select(leaves, chosen.w * (pi / float(rays_)), Float(0.f)));
        });
        level_shares();
        collect(&FanLight::soft, [&](FanLight& sum, const Vec3f& /*light*/, int i) {
            sum.of_lights += brightness_of(wave_.samples[i].glow) * directions_[i].w;
            sum.open += wave_.samples[i].light.w * directions_[i].w / pi;
        });
        for (int i = 0; lists_surfaces_ && i < count_; ++i)
            job_.feelers.push_back({directions_[i], directions_[i].w / pi});
    }

    // So that the shares of the fans that have one seed add up to exactly 1.
    void level_shares() {
        const auto seed_of = [&](int ray) { return job_.fans[first_fan_ + ray / rays_].seed; };
        for (int begin = 0, end = 0; begin < count_; begin = end) {
            while (end < count_ && seed_of(end) == seed_of(begin)) end += rays_;
            double sum = 0;
            for (int i = begin; i < end; ++i) sum += directions_[i].w;
            const float scale = sum > 0 ? float(pi * double(end - begin) / rays_ / sum) : 0;
            for (int i = begin; i < end; ++i) directions_[i].w *= scale;
        }
    }

    HALATION_LOOP void add_area_lights(Mask active, const Flight& flight, Float far) {
        for (int first = 0; first < lights_.area_count; first += 2) {
            const auto [found, emitter, distance] = meet_area_light(lights_, first, flight.ray);
            const Mask lit = active && found && distance > flight.near && distance <= far * (1 + 1e-5f);
            if (!any(lit)) continue;
            const Float share = share_against(emitter, flight, distance);
            wave_.add(&TracedSample::glow, lit, flight.sample,
                      with_w(flight.weight * splat(lights_.emitters[first].radiance) * share, 0.f));
        }
    }

    [[nodiscard]] HALATION_LOOP Float share_against(Int emitter, const Flight& flight, Float distance) const {
        return power_heuristic(flight.pdf, emitter_pdf(lights_, {flight.ray.origin, flight.normal}, emitter,
                                                       flight.ray.direction, distance));
    }

    HALATION_LOOP void add_glow(const TracedBatch& batch, int i) {
        const StageMaterial& material = batch.material;
        if (!material.unlit && !emits(material) && !material.has_baked_light) return;
        const Flight& flight = batch.flights[i];
        Float3 light = batch.emitted(i);
        if (emits(material))
            light = light * share_against(emitter_of(lights_, batch.instance(i), batch.triangle(i)), flight,
                                          batch.distances[i]);
        if (material.has_baked_light && !material.unlit) light += batch.baked(i) * batch.alphas[i];
        wave_.add(&TracedSample::light, batch.active[i], flight.sample, with_w(light * flight.weight, 0.f));
    }

    // Every lobe counts as matte.
    HALATION_LOOP void list_glimpses(const TracedBatch& batch, int i) {
        const Flight& flight = batch.flights[i];
        const Albedo lobes = albedo_of(batch.material, batch.bsdf(i), batch.views[i]);
        const Float3 albedo = batch.material.unlit
                                  ? splat(0.f)
                                  : each(lobes.glossy + lobes.broad + splat(1.f - batch.through_coat(i)),
                                         [](Float x) { return saturate(x); });
        alignas(Float) Vec4f albedos[lane_count], positions[lane_count], others[lane_count];
        store_interleaved(with_w(albedo * flight.weight * batch.alphas[i], batch.surfaces[i].side),
                          &albedos[0].x);
        store_interleaved(with_w(batch.surfaces[i].position, batch.distances[i]), &positions[0].x);
        store_interleaved({to_float(flight.sample), flight.near, 0.f, 0.f}, &others[0].x);
        for_each_lane(batch.active[i], [&](int lane) {
            const int hit = i * lane_count + lane;
            job_.glimpses.push_back({uint32_t(job_.feelers.size()) + uint32_t(others[lane].x),
                                     batch.instances[hit], batch.triangles[hit], albedos[lane].w < 0,
                                     others[lane].y == 0, positions[lane].w, positions[lane], albedos[lane]});
        });
    }

    LightRays& job_;
    const TraceFrame frame_;
    Wavefront wave_;
    const LightData& lights_;
    const bool finds_soft_light_, lists_surfaces_;
    bool lamps_are_hard_, has_soft_emitters_;
    std::vector<StageLight> hard_lights_;
    RayQueue* passed_ = nullptr;

    size_t first_fan_ = 0;
    int rays_ = 0, count_ = 0;  // In each fan, and in all.
    Start starts_[TileTask::max_rays / lane_count];
    alignas(Float) Vec4f directions_[TileTask::max_rays];
};

}  // namespace

void send_light_rays(const Lighting& lighting, LightRays& job) {
    const FlushDenormals flush_denormals;
    job.light.assign(job.fans.size(), {});
    job.feelers.clear(), job.glimpses.clear();
    const auto finder = std::make_unique<LightFinder>(lighting, job);
    const size_t fitting = TileTask::max_rays / job.rays;
    for (size_t first = 0, end = 0; first < job.fans.size(); first = end) {
        // Fans with one seed stay together if they can.
        end = std::min(first + fitting, job.fans.size());
        size_t cut = end;
        while (cut > first && cut < job.fans.size() && job.fans[cut].seed == job.fans[cut - 1].seed) --cut;
        if (cut > first) end = cut;
        finder->send(first, end - first);
    }
}

}  // namespace halation::HALATION_TARGET
