#include "radiosity/measuring.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/parallel.h"
#include "core/sampling.h"
#include "radiosity/near_links.h"

namespace halation {
namespace {

constexpr int rays_in_fan = 8;
constexpr int fan_groups = 4;  // How far these differ tells the noise.

// By its place, so that a patch which stays from one frame to the next keeps its noise.
uint32_t seed_of(const SurfacePatch& patch, uint32_t seed) {
    seed = 2 * seed + uint32_t(patch.back);
    for (int axis = 0; axis < 3; ++axis)
        seed = scalar::hash(seed + std::bit_cast<uint32_t>(patch.center[axis]));
    return seed;
}

// Spreads them evenly over the patch. Each group has a stretch of the patch's samples to itself.
void add_fans(const Stage& stage, const PatchTree& tree, int32_t index, int count, uint32_t seed,
              LightRays& rays) {
    const SurfacePatch& patch = tree.patches[index];
    const std::span<const int32_t> members = tree.members_of(patch);
    seed = seed_of(patch, seed);
    const double shift = scalar::unit_float(seed), turn = scalar::unit_float(scalar::hash(seed));
    size_t member = 0;
    double before = 0, area = tree.mesh.cells[members[0]].area();
    for (int i = 0; i < count; ++i) {
        const double target = (i + shift) / count * patch.area;
        while (before + area < target && member + 1 < members.size())
            before += std::exchange(area, tree.mesh.cells[members[++member]].area());
        const auto depth = float(std::sqrt(std::clamp((target - before) / (area + 1e-300), 0.0, 1.0))),
                   across = float(glm::fract(turn + i * 0.6180339887));
        // Clear of the edges, where walls stand.
        const Vec3f w = mix(Vec3f(1 - depth, depth * (1 - across), depth * across), Vec3f(1 / 3.f), 0.02f);
        const Cell& cell = tree.mesh.cells[members[member]];
        const PlacedFace& face = tree.mesh.faces[cell.face];
        const Vec2f weights = cell.weights[0] * w.x + cell.weights[1] * w.y + cell.weights[2] * w.z;
        rays.fans.push_back({receptor_at(stage, {face.instance, face.triangle, weights, patch.back}), seed,
                             uint32_t((i % fan_groups * (count / fan_groups) + i / fan_groups) * rays.rays)});
    }
}

class GroupedSum {
public:
    void add(size_t fan, const Irradiance& light) { groups_[fan % fan_groups] += light; }

    [[nodiscard]] Estimate estimate(const Vec3f& normal) const {
        Irradiance sum = std::accumulate(groups_.begin(), groups_.end(), Irradiance());
        sum.lean -= normal * dot(sum.lean, normal);
        double squares = 0;
        for (const Irradiance& group : groups_)
            squares += std::pow(double(brightness_of(group.light * float(fan_groups) - sum.light)), 2);
        return {sum, float(std::sqrt(squares / (fan_groups * (fan_groups - 1))))};
    }

private:
    std::array<Irradiance, fan_groups> groups_;
};

void note_hard_light(const LightRays& rays, size_t first, size_t count, Measurement& measurement) {
    Vec3f normal(0);
    Irradiance sum;
    float darkest = INFINITY, brightest = 0;
    for (size_t i = first; i < first + count; ++i) {
        const Irradiance& light = rays.light[i].hard;
        normal += rays.fans[i].from.normal, sum += light * (1 / float(count));
        darkest = std::min(darkest, brightness_of(light.light)),
        brightest = std::max(brightest, brightness_of(light.light));
    }
    measurement.normal = normal / std::max(length(normal), 1e-20f);
    sum.lean -= measurement.normal * dot(sum.lean, measurement.normal);
    measurement.hard = sum, measurement.hard_range = brightest - darkest;
}

void note_soft_light(std::span<const FanLight> fans, Measurement& measurement) {
    const float share = 1 / float(fans.size());
    GroupedSum soft;
    float of_lights = 0, open = 0;
    for (size_t i = 0; i < fans.size(); ++i)
        soft.add(i, fans[i].soft * share), of_lights += fans[i].of_lights * share,
            open += fans[i].open * share;
    measurement.soft = soft.estimate(measurement.normal), measurement.open = std::min(open, 1.f);
    measurement.of_lights =
        of_lights > 0 ? std::min(of_lights / brightness_of(measurement.soft.value.light), 1.f) : 0;
}

// Each ray is a sample of the form factors (Malley 1988, "A Shading Method for Computer Generated Images"),
// so they sum to one, and none passes through a wall.
void link(PatchLights& lights, int32_t patch, const PatchRays& own, std::span<const uint32_t> glimpses) {
    const LightRays& rays = own.rays;
    Measurement& measurement = lights.measurements[patch];
    std::vector<FoundLink> found;
    found.reserve(glimpses.size());
    GroupedSum indirect;
    for (const uint32_t index : glimpses) {
        const Glimpse& glimpse = rays.glimpses[index];
        const Feeler feeler{rays.feelers[glimpse.feeler].direction,
                            rays.feelers[glimpse.feeler].share / float(own.fan_count)};
        const int32_t source = lights.source_of(glimpse, feeler);
        if (source == Cell::none || !(brightness_of(glimpse.albedo) > 0)) continue;
        found.push_back({{source, glimpse.albedo * feeler.share}, glimpse.first ? feeler.share : 0});
        const size_t fan = glimpse.feeler / rays_in_fan;
        const Vec3f light = found.back().link.share * lights.irradiance[source];
        indirect.add(fan, Irradiance::from(feeler.direction, rays.fans[fan].from.normal, light));
    }
    measurement.indirect = indirect.estimate(measurement.normal);

    std::ranges::sort(found, {}, [](const FoundLink& one) { return one.link.source; });
    size_t count = 0;
    for (size_t i = 0; i < found.size(); ++i) {
        if (count > 0 && found[count - 1].link.source == found[i].link.source) {
            found[count - 1].link.share += found[i].link.share,
                found[count - 1].form_factor += found[i].form_factor;
        } else {
            found[count++] = found[i];
        }
    }
    found.resize(count);
    use_closed_forms(lights.tree, patch, own, glimpses, found);
    std::vector<PatchLink> links(count);
    std::ranges::transform(found, links.begin(), &FoundLink::link);
    lights.equations.links[patch] = std::move(links);
}

// Calls take(a batch of the patches, their rays, where each one's fans start) on many threads.
template <class Take>
void send_from(const Measuring& measuring, const PatchTree& tree, std::span<const int32_t> patches,
               const LightRays& settings, const std::function<int(int32_t)>& fans_of, const Take& take) {
    std::vector<size_t> cuts{0};
    for (size_t i = 0, fans = 0; i < patches.size(); ++i) {
        fans += fans_of(patches[i]);
        if (fans >= 2048 || i + 1 == patches.size()) cuts.push_back(i + 1), fans = 0;
    }
    const size_t at_once = size_t{12} * thread_count(), batches = cuts.size() - 1;
    for (size_t done = 0; done < batches && measuring.carry_on(double(done) / double(batches));
         done += at_once) {
        parallel_for(std::min(at_once, batches - done), [&](size_t i) {
            const std::span<const int32_t> batch =
                patches.subspan(cuts[done + i], cuts[done + i + 1] - cuts[done + i]);
            LightRays rays = settings;
            rays.sun = measuring.sun;
            std::vector<size_t> starts{0};
            for (const int32_t patch : batch) {
                add_fans(measuring.lighting.stage, tree, patch, fans_of(patch), measuring.seed, rays);
                starts.push_back(rays.fans.size());
            }
            measuring.lighting.kernels.send_rays(measuring.lighting, rays);
            take(batch, rays, starts);
        });
    }
}

}  // namespace

void measure(const Measuring& measuring, PatchLights& lights, std::span<const int32_t> patches,
             const std::function<int(int32_t)>& rays_of) {
    const auto fans_of = [&](int32_t patch) {
        return fan_groups * ((rays_of(patch) - 1) / (fan_groups * rays_in_fan) + 1);
    };
    send_from(
        measuring, lights.tree, patches, {.rays = rays_in_fan, .guide = measuring.guide}, fans_of,
        [&](std::span<const int32_t> batch, const LightRays& rays, const std::vector<size_t>& starts) {
            std::vector<uint32_t> owners(rays.fans.size());
            for (uint32_t i = 0; i < batch.size(); ++i)
                std::fill_n(&owners[starts[i]], starts[i + 1] - starts[i], i);
            const Buckets<uint32_t> glimpses(batch.size(), [&](const auto& put) {
                for (uint32_t i = 0; i < rays.glimpses.size(); ++i)
                    put(owners[rays.glimpses[i].feeler / rays_in_fan], i);
            });
            for (size_t i = 0; i < batch.size(); ++i) {
                const PatchRays own{rays, starts[i], starts[i + 1] - starts[i]};
                Measurement& measurement = lights.measurements[batch[i]];
                note_hard_light(rays, own.first_fan, own.fan_count, measurement);
                note_soft_light(std::span(rays.light).subspan(own.first_fan, own.fan_count), measurement);
                measurement.rays = int(own.fan_count) * rays_in_fan;
                lights.equations.direct[batch[i]] = measurement.hard.light + measurement.soft.value.light;
                link(lights, batch[i], own, glimpses[i]);
            }
        });
}

void measure_hard_light(const Measuring& measuring, PatchLights& lights, std::span<const int32_t> patches) {
    constexpr int points = 8;
    send_from(
        measuring, lights.tree, patches, {.find = LightRays::Find::hard_light},
        [](int32_t /*patch*/) { return points; },
        [&](std::span<const int32_t> batch, const LightRays& rays, const std::vector<size_t>& starts) {
            for (size_t i = 0; i < batch.size(); ++i)
                note_hard_light(rays, starts[i], points, lights.measurements[batch[i]]);
        });
}

// A place matters by the share of a receiver's light that one ray to it brings.
Guide find_guide(const Measuring& measuring, const PatchLights& lights) {
    const auto smooth_light = [&](int32_t patch) {
        return brightness_of(lights.measurements[patch].smooth().light);
    };
    std::vector<int32_t> lit, some;
    std::ranges::copy_if(lights.equations.leaves, std::back_inserter(lit),
                         [&](int32_t patch) { return smooth_light(patch) > 0; });
    for (size_t i = 0; i < lit.size(); i += lit.size() / 768 + 1) some.push_back(lit[i]);
    std::vector<std::vector<Landing>> parts(some.size());
    send_from(
        measuring, lights.tree, some, {.find = LightRays::Find::surfaces, .rays = rays_in_fan},
        [](int32_t /*patch*/) { return fan_groups; },
        [&](std::span<const int32_t> batch, const LightRays& rays, const std::vector<size_t>& /*starts*/) {
            for (const Glimpse& glimpse : rays.glimpses) {
                const int32_t source = lights.source_of(glimpse, {rays.feelers[glimpse.feeler].direction, 0});
                if (source == Cell::none) continue;
                const float light = brightness_of(glimpse.albedo * lights.irradiance[source]);
                const float share =
                    light / (smooth_light(batch[glimpse.feeler / (fan_groups * rays_in_fan)]) + light / 100);
                std::vector<Landing>& landings = parts[batch.data() - some.data()];
                landings.push_back({glimpse.position, 0});
                if (share > 0) landings.push_back({glimpse.position, share});
            }
        });
    std::vector<Landing> all;
    for (const auto& part : parts) all.insert(all.end(), part.begin(), part.end());
    return find_bright_spots(all);
}

}  // namespace halation
