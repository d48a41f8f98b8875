// A chart takes the side that can be reached from a camera. Where no camera reaches, it keeps its front,
// unless that is shut away and its back is not.
#include "jobs/bake/sides.h"

#include <algorithm>
#include <cmath>

#include "core/parallel.h"
#include "core/sampling.h"

namespace halation::baking {
namespace {

using Votes = std::vector<Vec2f>;  // For each chart: for its front, and for its back.

// Takes each ray on from what it has hit: through it, or off it as from a matte surface.
RayList walk_on(const Faces& faces, const RayList& rays, std::span<const Hit> hits, uint32_t step) {
    RayList next;
    for (uint32_t i = 0; i < rays.size(); ++i) {
        const Hit& hit = hits[i];
        if (hit.instance == Hit::nothing) continue;
        const StageMaterial& material = faces.material_of(faces.face_of(hit));
        if ((material.see_through || material.has_glass) && i % 2 == 0) {
            next.add(rays.origins[i], rays.directions[i], INFINITY,
                     hit.distance + 2 * Tracer::margin(rays.origins[i], hit.distance));
        } else if (hit.front != 0 || material.double_sided) {
            Receptor from =
                receptor_at(faces.stage, {hit.instance, hit.triangle, Vec2f(1 / 3.f), hit.front == 0});
            from.position = rays.point(i, 0.999f * hit.distance);
            next.add_fan({from.position, from.face_normal}, 1, step, INFINITY, i);
        }
    }
    return next;
}

// Random walks from the eyes vote for the sides that they meet, and the sooner the more.
Votes votes_of_visitors(const Faces& faces, std::span<const Vec3f> eyes) {
    constexpr uint32_t party = 1024, steps = 5;
    const size_t parties = eyes.empty() ? 0 : std::clamp<size_t>(faces.charts.count / 64, 1, 32);
    std::vector<std::vector<std::pair<uint32_t, Vec2f>>> ballots(parties);
    parallel_for(parties, [&](size_t p) {
        RayList rays;
        for (uint32_t i = p * party; i < (p + 1) * party; ++i) {
            const Vec2f u = even_pair(0, i);
            const auto [x, y, z] = scalar::on_sphere(1 - 2 * u.x, u.y);
            rays.add(eyes[i % eyes.size()], normalize(Vec3f(x, y, z)));
        }
        for (uint32_t step = 0; step < steps; ++step) {
            const std::vector<Hit> hits = rays.closest(faces.tracer, step == 0);
            const float weight = std::ldexp(1.f, -int(step));
            for (const Hit& hit : hits) {
                if (hit.instance == Hit::nothing) continue;
                ballots[p].emplace_back(faces.chart_of(faces.face_of(hit)),
                                        hit.front != 0 ? Vec2f(weight, 0) : Vec2f(0, weight));
            }
            rays = walk_on(faces, rays, hits, p * steps + step);
        }
    });
    Votes votes(faces.charts.count, Vec2f(0));
    for (const auto& some : ballots) {
        for (const auto& [chart, vote] : some) votes[chart] += vote;
    }
    return votes;
}

// Spots spread by area over some faces.
std::vector<Spot> spots_on(const Faces& faces, std::span<const uint32_t> chart) {
    double area = 0;
    for (const uint32_t face : chart) area += faces.area(face);
    const double headroom = faces.headroom();
    const double count = std::floor(std::clamp(1000 * area / (headroom * headroom), 12.0, 128.0));
    std::vector<Spot> spots;
    double passed = 0;
    for (const uint32_t face : chart) {
        for (passed += faces.area(face); (double(spots.size()) + 0.5) * area < passed * count;) {
            const Vec2f u = even_pair(chart.front(), spots.size());
            const auto [x, y] = scalar::sample_triangle({u.x, u.y});
            spots.push_back({int32_t(face), {x, y}});
        }
    }
    return spots;
}

// From 0 to 1: how much the space before one side of some spots is like a place that people look from. That
// is roomy, and has the baked sides of other things in view. The void under a scene is no such place.
float appeal_of(const Faces& faces, std::span<const Spot> spots, bool back, const Vec3f& up) {
    RayList rays;
    for (const Spot& spot : spots) {
        SurfacePoint point = faces.point(spot);
        point.back = back;
        rays.add_fan(receptor_at(faces.stage, point), 1, ~uint32_t(spots.front().face), INFINITY,
                     rays.size());
    }
    const float roomy = faces.headroom() / 2;
    float sum = 0;
    for (size_t i = 0; const Hit& hit : rays.closest(faces.tracer)) {
        const float rise = dot(Vec3f(rays.directions[i++]), up);
        if (hit.instance == Hit::nothing) {
            sum += std::clamp(1 + 1.6f * rise, 0.2f, 1.f);
        } else if (faces.material_of(faces.face_of(hit)).see_through) {
            sum += 0.7f;
        } else {
            sum += std::min(hit.distance / roomy, 1.f) * (faces.meets_baked_side(hit) ? 1 : 0.25f);
        }
    }
    return spots.empty() ? 0 : sum / float(spots.size());
}

}  // namespace

void choose_sides(Faces& faces, std::span<const Vec3f> eyes, const Vec3f& up) {
    if (std::ranges::none_of(faces.stage.materials.materials, &StageMaterial::double_sided)) return;
    const Buckets<uint32_t> charts(faces.charts.count, [&](const auto& put) {
        for (uint32_t face = 0; face < faces.size(); ++face) put(faces.chart_of(face), face);
    });
    const Votes votes = votes_of_visitors(faces, eyes);
    std::vector<uint32_t> unvisited;
    for (uint32_t chart = 0; chart < charts.size(); ++chart) {
        if (!faces.material_of(charts[chart].front()).double_sided) continue;
        faces.backs[chart] = votes[chart].y > std::max(1.5f * votes[chart].x, 0.9f);
        if (!faces.backs[chart] && votes[chart].x < 0.9f) unvisited.push_back(chart);
    }
    // The second round knows which sides of the other charts count.
    for (int round = 0; round < 2; ++round) {
        std::vector<uint8_t> backs(unvisited.size());
        parallel_for(unvisited.size(), [&](size_t i) {
            const std::vector<Spot> spots = spots_on(faces, charts[unvisited[i]]);
            const float front = appeal_of(faces, spots, false, up);
            backs[i] = front < 0.55f && appeal_of(faces, spots, true, up) > 1.5f * front ? 1 : 0;
        });
        for (size_t i = 0; i < unvisited.size(); ++i) faces.backs[unvisited[i]] = backs[i] != 0;
    }
}

}  // namespace halation::baking
