#include "radiosity/refinement.h"

#include <algorithm>
#include <cmath>
#include <queue>

#include "core/parallel.h"

namespace halation {
namespace {

// Contrasts run from 0 to 1. Even light on a flat patch counts as the first, and a radian's bend as the
// second.
constexpr float least_contrast = 0.06f, contrast_of_bend = 0.18f;
// A patch's hard light matters only for what it sends on; elements will draw it.
constexpr float weight_of_hard_light = 0.3f;

// A lamp lights the ceiling just above it so brightly that a patch which is half hidden there would add much
// to the whole room's light. So there the contrast may be more than 1.
constexpr float weight_of_glare = 0.4f;

struct Candidate {
    float gain;
    int32_t patch;

    bool operator<(const Candidate& other) const {
        return std::pair(gain, patch) < std::pair(other.gain, other.patch);
    }
};

// In corners that are darker than this, contrast is hard to see.
float dim_light(const PatchLights& lights) {
    std::vector<float> lit;
    for (const int32_t leaf : lights.equations.leaves) {
        if (const float light = brightness_of(lights.irradiance[leaf]); light > 0) lit.push_back(light);
    }
    if (lit.empty()) return 1;
    const auto middle = lit.begin() + std::ssize(lit) / 2;
    std::ranges::nth_element(lit, middle);
    return 0.3f * *middle;
}

// Over the lit area.
float mean_light(const PatchLights& lights) {
    double power = 0, area = 1e-300;
    for (const int32_t leaf : lights.equations.leaves) {
        const double light = brightness_of(lights.irradiance[leaf]), own = lights.tree.patches[leaf].area;
        if (light > 0) power += light * own, area += own;
    }
    return float(power / area);
}

// A back that is far darker than the fronts are is most likely the inside of a model with a hole in it.
void mark_unseen(const Stage& stage, PatchLights& lights) {
    PatchTree& tree = lights.tree;
    double on_fronts = 0, count = 1e-9;
    for (const int32_t leaf : lights.equations.leaves) {
        const float light = brightness_of(lights.irradiance[leaf]);
        if (!tree.patches[leaf].back && light > 0) on_fronts += std::log(light), ++count;
    }
    const auto dark = float(0.1 * std::exp(on_fronts / count));
    for (const int32_t leaf : lights.equations.leaves) {
        SurfacePatch& patch = tree.patches[leaf];
        const PlacedFace& face = tree.mesh.faces[tree.mesh.cells[tree.members_of(patch).front()].face];
        const bool is_culled =
            !stage.materials.materials[stage.instances[face.instance].material].double_sided;
        patch.is_unseen =
            patch.back && (is_culled || (count > 1 && brightness_of(lights.irradiance[leaf]) < dark));
    }
}

struct Contrasts {
    float smooth = 0, hard = 0;
    float glare = 0;  // The greatest step in the smooth light, over the scene's usual light.
    bool is_lit = false;
};

// Of each leaf, with its neighbours and within itself. What noise or a turn of the normal explains does not
// count.
std::vector<Contrasts> find_contrasts(const PatchLights& lights) {
    const Buckets<int32_t> neighbours = lights.tree.neighbours();
    const std::vector<int32_t>& leaves = lights.equations.leaves;
    const float dim = dim_light(lights), usual = std::max(mean_light(lights), 3 * dim);
    std::vector<Contrasts> all(leaves.size());
    parallel_ranges(leaves.size(), 1024, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            const Measurement& own = lights.measurements[leaves[i]];
            const float smooth = brightness_of(own.smooth().light), hard = brightness_of(own.hard.light);
            Contrasts& contrasts = all[i];
            contrasts = {.hard = own.hard_range / (own.hard_range + hard + 2 * smooth + dim),
                         .is_lit = smooth + hard > 0};
            for (const int32_t neighbour : neighbours[leaves[i]]) {
                const Measurement& other = lights.measurements[neighbour];
                const float its_smooth = brightness_of(other.smooth().facing(own.normal)),
                            its_hard = brightness_of(other.hard.facing(own.normal));
                const float sum = smooth + hard + its_smooth + its_hard + dim;
                const float noise =
                    (own.soft.noise + own.indirect.noise + other.soft.noise + other.indirect.noise) * 0.75f;
                contrasts.smooth = std::max(contrasts.smooth, (std::abs(smooth - its_smooth) - noise) / sum);
                contrasts.glare = std::max(contrasts.glare, std::abs(smooth - its_smooth) / usual);
                contrasts.hard = std::max(contrasts.hard, std::abs(hard - its_hard) / sum);
            }
        }
    });
    return all;
}

// `contrasts` has each patch's, which is trusted for two halvings.
// gain_of(patch, contrast) says what a split would bring.
template <class Gain>
std::vector<int32_t> split_best(PatchLights& lights, std::span<const int32_t> candidates,
                                std::span<const float> contrasts, const Refinement& refinement,
                                const Gain& gain_of) {
    PatchTree& tree = lights.tree;
    std::priority_queue<Candidate> queue;
    const auto offer = [&](int32_t patch, float contrast) {
        const float gain = gain_of(tree.patches[patch], contrast);
        if (gain > refinement.tolerance) queue.push({gain, patch});
    };
    for (const int32_t patch : candidates) offer(patch, contrasts[patch]);
    const auto first_new = int32_t(tree.patches.size());
    while (!queue.empty() && tree.leaf_count() < refinement.most_leaves) {
        // Those that are nearly as good as the best would come before its children, so all go at once. Walls
        // may make more than two pieces of one, so they take only some of the room that is left.
        const size_t most = (refinement.most_leaves - tree.leaf_count()) / 4 + 1;
        std::vector<int32_t> chosen;
        for (const float enough = 0.8f * queue.top().gain;
             !queue.empty() && queue.top().gain >= enough && chosen.size() < most; queue.pop())
            chosen.push_back(queue.top().patch);
        const auto first_child = int32_t(tree.patches.size());
        tree.split(chosen);
        for (int32_t child = first_child; child < std::ssize(tree.patches); ++child) {
            const int32_t parent = tree.patches[child].parent;
            offer(child, parent < first_new ? contrasts[parent] : 0);
        }
    }
    lights.grow();
    const std::vector<int32_t>& leaves = lights.equations.leaves;
    return {std::ranges::lower_bound(leaves, first_new), leaves.end()};
}

}  // namespace

float apparent_size(const PatchTree& tree, const SurfacePatch& patch) {
    // A thin strip covers less of a picture than a square as long.
    const float size = std::sqrt(patch.size * std::min(patch.size, 1.3f * std::sqrt(patch.area)));
    return size / tree.mesh.scale_at(patch.center, patch.size) * (patch.is_unseen ? 0.2f : 1);
}

std::vector<int32_t> refine_patches(const Stage& stage, PatchLights& lights, const Refinement& refinement,
                                    bool has_light) {
    mark_unseen(stage, lights);
    const std::vector<int32_t>& leaves = lights.equations.leaves;
    const std::vector<Contrasts> contrasts =
        has_light ? find_contrasts(lights) : std::vector(leaves.size(), Contrasts{.is_lit = true});
    std::vector<int32_t> candidates;
    std::vector<float> of_patch(lights.tree.patches.size());
    for (size_t i = 0; i < leaves.size(); ++i) {
        const float contrast = of_patch[leaves[i]] =
            std::max({contrasts[i].smooth, weight_of_hard_light * contrasts[i].hard,
                      weight_of_glare * (std::sqrt(contrasts[i].glare) - 1)});
        if (contrasts[i].is_lit || contrast > 0) candidates.push_back(leaves[i]);
    }
    return split_best(lights, candidates, of_patch, refinement,
                      [&](const SurfacePatch& patch, float contrast) {
                          return apparent_size(lights.tree, patch) *
                                 (least_contrast + contrast_of_bend * patch.bend() + contrast);
                      });
}

std::vector<int32_t> refine_elements(PatchLights& lights, const Refinement& refinement) {
    const std::vector<Contrasts> contrasts = find_contrasts(lights);
    std::vector<float> of_patch(lights.tree.patches.size());
    for (size_t i = 0; i < contrasts.size(); ++i) of_patch[lights.equations.leaves[i]] = contrasts[i].hard;
    return split_best(lights, lights.equations.leaves, of_patch, refinement,
                      [&](const SurfacePatch& patch, float contrast) {
                          return apparent_size(lights.tree, patch) * contrast;
                      });
}

}  // namespace halation
