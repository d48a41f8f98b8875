#include "radiosity/rounds.h"

#include <halation/error.h>

#include <algorithm>
#include <cmath>

#include "radiosity/measuring.h"
#include "radiosity/refinement.h"
#include "radiosity/smoothing.h"
#include "radiosity/walls.h"

namespace halation {
namespace {

constexpr size_t usual_patches = 20'000, usual_direct_patches = 1000, most_usual_elements = 150'000;
constexpr float patch_tolerance = 0.003f, element_tolerance = 0.0009f;

// The share of the patches that there may be after each round of splitting, measuring and solving.
constexpr std::array round_shares{0.06, 0.3, 0.55, 0.75, 0.9, 1.0};

// Finds the light, and the patches that it needs, in turns.
class RadiosityRounds {
public:
    RadiosityRounds(const Lighting& lighting, const RadiositySettings& settings, PatchLights& lights)
        : stage_(lighting.stage),
          settings_(settings),
          lights_(lights),
          measuring_{lighting, settings.seed, [this](double done) { return report(done); }},
          fewest_(lights.tree.leaf_count()) {
        const bool is_direct = settings.solver == RadiositySolver::direct;
        if (is_direct) check_direct_size(std::max<size_t>(fewest_, settings.patches.value_or(0)));
        budget_ = std::max(fewest_, settings.patches ? size_t(*settings.patches)
                                    : is_direct      ? usual_direct_patches
                                                     : fewest_ + usual_patches);
        if (is_direct)
            budget_ = std::min(budget_, most_direct_patches - 50);  // A split may make many pieces.
    }

    void find_patches() {
        for (size_t round = 0; round < round_shares.size() && !stopped; ++round) {
            next_step(0.03 + 0.45 * round_shares[round]);
            const float tolerance = settings_.patches ? 0 : patch_tolerance * (round == 0 ? 2.5f : 1);
            const auto most =
                fewest_ + size_t(round_shares[round] * double(budget_ - std::min(fewest_, budget_)));
            std::vector<int32_t> patches = refine_patches(stage_, lights_, {most, tolerance}, round > 0);
            // The first round only shows roughly where the light is, so the second measures everything again.
            if (round < 2) patches = lights_.equations.leaves;
            if (round == 1 || round == 2) measuring_.guide = find_guide(measuring_, lights_);
            measure_and_solve(patches, round);
        }
    }

    // A link stays with its source when that is split, though it may have seen only the dark part. And the
    // patches that were left alone are more often those whose rays missed a bright spot. So all are measured
    // anew.
    void solve_finally() {
        next_step(0.86);
        if (!stopped) measure_and_solve(lights_.equations.leaves, round_shares.size());
        if (stopped) return;
        next_step(0.92);
        // The other solvers start afresh, and Gauss-Seidel too if its iterations are to be seen.
        const bool from_afresh = settings_.iterations || settings_.solver != RadiositySolver::gauss_seidel;
        if (from_afresh) lights_.irradiance = lights_.equations.direct;
        const auto sweeps = settings_.iterations ? std::optional(*settings_.iterations - 1) : std::nullopt;
        if (!solve_with(settings_.solver, {.sweeps = sweeps})) {
            throw Error(
                "the light grows without end: a closed room reflects all of some colour. Give its walls an "
                "albedo below 1, or limit the bounces or the iterations");
        }
    }

    void find_elements() {
        const size_t patches = lights_.tree.leaf_count();
        const size_t most = patches + std::min(8 * budget_, std::max(budget_, most_usual_elements));
        constexpr int rounds = 6;
        for (int round = 1; round <= rounds && !stopped; ++round) {
            next_step(0.92 + 0.08 * round / rounds);
            const size_t share = patches + (most - patches) * round / rounds;
            const std::vector<int32_t> elements = refine_elements(lights_, {share, element_tolerance});
            if (elements.empty()) return;
            measure_hard_light(measuring_, lights_, elements);
        }
    }

    [[nodiscard]] const Guide& guide() const { return measuring_.guide; }

    bool stopped = false;

private:
    void next_step(double end) { step_ = {step_.y, end}; }

    bool report(double done) {
        stopped = stopped || (settings_.carry_on && !settings_.carry_on(glm::mix(step_.x, step_.y, done)));
        return !stopped;
    }

    void measure_and_solve(std::span<const int32_t> patches, size_t round) {
        if (patches.empty()) return;
        // The rays that decided how many a patch gets would bias its light.
        measuring_.seed = 8 * settings_.seed + uint32_t(round);
        measure(measuring_, lights_, patches, [&](int32_t patch) { return rays_of(patch, round); });
        if (stopped) return;
        solve_with(RadiositySolver::gauss_seidel, {.tolerance = 3e-3, .sweeps = 20});
        lights_.find_even_patches();
    }

    // Noise shows more on a large patch. One whose earlier rays agreed, as they do under an open sky, needs
    // fewer. The rounds that only steer the refinement take half.
    [[nodiscard]] int rays_of(int32_t patch, size_t round) const {
        const float light = brightness_of(lights_.irradiance[patch]);
        if (round == 0 || light == 0) return settings_.rays / 4;
        const float fineness =
            settings_.patches ? std::max(std::sqrt(float(budget_) / usual_patches), 1.f) : 1;
        const float size = 32 * fineness * apparent_size(lights_.tree, lights_.tree.patches[patch]);
        const Measurement& earlier = lights_.measurements[patch];
        const float noise =
            std::hypot(earlier.soft.noise, earlier.indirect.noise) * std::sqrt(float(earlier.rays)) / light;
        // The first round's rays met no light, so they tell nothing of the indirect part's noise.
        const float need =
            std::max(noise, round == 1 ? brightness_of(earlier.indirect.value.light) / light : 0);
        const float share = size * std::clamp(need, 0.3f, 1.5f);
        const float doublings = std::clamp(std::round(std::log2(share)), -2.f, 2.f);
        return int(float(settings_.rays) *
                   std::exp2(round < round_shares.size() ? doublings - 1 : doublings));
    }

    bool solve_with(RadiositySolver solver, Convergence convergence) {
        convergence.carry_on = [&] { return report(1); };
        const bool settles = solve(lights_.equations, solver, convergence, lights_.irradiance);
        for (const int32_t leaf : lights_.equations.leaves) {
            // Its lean and its noise were measured in the light of the round before.
            Estimate& indirect = lights_.measurements[leaf].indirect;
            const Vec3f light = max(lights_.irradiance[leaf] - lights_.equations.direct[leaf], 0.f);
            const float before = brightness_of(indirect.value.light),
                        change = before > 0 ? std::min(brightness_of(light) / before, 2.f) : 0;
            indirect = {{light, indirect.value.lean * change}, indirect.noise * change};
        }
        return settles;
    }

    const Stage& stage_;
    const RadiositySettings& settings_;
    PatchLights& lights_;
    Measuring measuring_;
    size_t fewest_, budget_;
    Vec2d step_{0, 0.03};  // The shares done before it and after it.
};

}  // namespace

CellMesh cells_for(const Lighting& lighting, const RadiositySettings& settings) {
    CellMesh mesh(lighting.stage);
    const size_t usual = settings.solver == RadiositySolver::direct ? usual_direct_patches : usual_patches;
    cut_along_walls(mesh, lighting.tracer, settings.patches.value_or(usual));
    return mesh;
}

RoundsOutcome solve_in_rounds(const Lighting& lighting, const RadiositySettings& settings,
                              PatchLights& lights) {
    RadiosityRounds rounds(lighting, settings, lights);
    rounds.find_patches();
    rounds.solve_finally();
    for (std::vector<PatchLink>& links : lights.equations.links) links = std::vector<PatchLink>();
    Buckets<int32_t> neighbours = lights.tree.neighbours();
    if (!settings.show_patches) smooth_noise(lights, neighbours);
    if (!settings.indirect_only) rounds.find_elements();
    return {rounds.guide(), std::move(neighbours), rounds.stopped};
}

}  // namespace halation
