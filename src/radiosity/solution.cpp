#include "radiosity/solution.h"

#include <algorithm>
#include <numeric>

#include "radiosity/rounds.h"
#include "radiosity/smoothing.h"

namespace halation {

struct Radiosity::State {
    const Lighting& lighting;
    CellMesh mesh;
    PatchLights lights{mesh};
    std::vector<CellFrame> frames;
    CellLights drawn;
    Guide guide;
    bool stopped = false, shows_patches = false;
};

Radiosity::Radiosity(const Lighting& lighting, const RadiositySettings& settings)
    : state_(new State{lighting, cells_for(lighting, settings)}) {
    PatchLights& lights = state_->lights;
    const auto [guide, neighbours, stopped] = solve_in_rounds(lighting, settings, lights);
    state_->drawn = settings.show_patches ? outline_patches(lights) : interpolate(lights, neighbours);
    state_->frames = large_vector<CellFrame>(state_->mesh.cells.size());
    std::ranges::transform(state_->mesh.cells, state_->frames.begin(), &Cell::frame);
    state_->guide = guide, state_->stopped = stopped, state_->shows_patches = settings.show_patches;

    for (const int32_t leaf : lights.equations.leaves)
        lights.irradiance[leaf] =
            lights.measurements[leaf].smooth().light + lights.measurements[leaf].hard.light;
    lights.equations.pull_up(lights.irradiance);
    lights.find_even_patches();
}

Radiosity::~Radiosity() = default;

bool Radiosity::stopped() const { return state_->stopped; }

bool Radiosity::is_dark() const {
    return std::ranges::all_of(state_->lights.irradiance,
                               [](const Vec3f& light) { return light == Vec3f(0); });
}

float Radiosity::patch_area(const SurfacePoint& point) const {
    const int32_t owner =
        state_->mesh.owners[data().cell_at(point.instance, point.triangle, point.weights)][point.back];
    return owner == Cell::none ? 0 : state_->lights.tree.patches[owner].area;
}

Vec3f Radiosity::irradiance(const SurfacePoint& point) const {
    const PatchLight light = data();
    const VertexLight found =
        light.at(light.cell_at(point.instance, point.triangle, point.weights), point.back, point.weights);
    return found.whole.facing(receptor_at(state_->lighting.stage, point).normal);
}

std::vector<Vec3f> Radiosity::gather(std::span<const Receptor> points, int samples, Reach reach,
                                     uint32_t seed) const {
    const PatchLights& lights = state_->lights;
    std::vector<Vec3f> sums(points.size(), Vec3f(0));
    const float hard = reach == Reach::whole ? 1 : 0;
    send_fans(state_->lighting, points, samples, seed, {.guide = state_->guide},
              [&](const LightRays& rays, size_t first, int fans) {
                  for (size_t i = 0; i < rays.light.size(); ++i)
                      sums[first + i / fans] +=
                          (hard * rays.light[i].hard.light + rays.light[i].soft.light) / float(fans);
                  // Glimpses come in an order that depends on the other points, so each ray's are summed
                  // first.
                  std::vector<Vec3f> seen(rays.feelers.size(), Vec3f(0));
                  for (const Glimpse& glimpse : rays.glimpses) {
                      const Feeler feeler{rays.feelers[glimpse.feeler].direction,
                                          rays.feelers[glimpse.feeler].share / float(fans)};
                      const int32_t source = lights.source_of(glimpse, feeler);
                      const Vec3f light = source == Cell::none ? Vec3f(0) : lights.irradiance[source];
                      seen[glimpse.feeler] += glimpse.albedo * light * feeler.share;
                  }
                  const size_t each = size_t(rays.rays) * fans;
                  for (size_t i = 0; i < seen.size() / each; ++i)
                      sums[first + i] += std::accumulate(&seen[i * each], &seen[i * each] + each, Vec3f(0));
              });
    return sums;
}

PatchLight Radiosity::data() const {
    const State& state = *state_;
    return {state.mesh.offsets.data(), state.mesh.forks.data(),     state.frames.data(),
            state.drawn.cells.data(),  state.drawn.vertices.data(), state.shows_patches};
}

}  // namespace halation
