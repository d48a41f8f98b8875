#pragma once

// Chooses among glowing triangles and lamps, by roughly how much light each gives a point.
#include "core/sampling.h"
#include "stage/emitters.h"

namespace halation::HALATION_TARGET {

struct Receiver {
    Float3 position;
    Float3 normal;  // Zero where light counts from all sides.
};

struct EmitterChoice {
    Int emitter;
    Float probability;  // 0 if nothing can shine there.
};

class LightTree {
public:
    HALATION_INLINE LightTree(const LightData& lights, const Receiver& receiver)
        : words_(reinterpret_cast<const float*>(lights.nodes)),
          root_count_(lights.root_count),
          receiver_(receiver),
          all_round_(select(dot(receiver.normal, receiver.normal) < 0.5f, Float(1.f), Float(0.f))) {
        for (int i = 0; i < root_count_; ++i) root_weights_[i] = importance(Broadcast(Int(i * node_words)));
    }

    [[nodiscard]] HALATION_INLINE EmitterChoice choose(Float u) const {
        return descend([&](const Float* weights, int count, Float total, int /*bits*/) {
            const Float target = u * total;
            Int child = 0;
            Float before = 0.f, chosen_before = 0.f, chosen_weight = 0.f;
            for (int i = 0; i < count; ++i) {
                const Mask reached = target >= before && weights[i] > 0.f;
                child = select(reached, Int(i), child);
                chosen_before = select(reached, before, chosen_before);
                chosen_weight = select(reached, weights[i], chosen_weight);
                before += weights[i];
            }
            u = reuse(target, chosen_before, chosen_weight);
            return Step{child, chosen_weight};
        });
    }

    // That `choose` gives the emitter with this trail.
    [[nodiscard]] HALATION_INLINE Float probability(Int trail) const {
        const EmitterChoice choice = descend([&](const Float* weights, int count, Float /*total*/, int bits) {
            Step step{trail & ((1 << bits) - 1), 0.f};
            trail = trail >> bits;
            for (int i = 0; i < count; ++i) step.weight = select(step.child == i, weights[i], step.weight);
            return step;
        });
        return choice.probability;
    }

private:
    static constexpr int node_words = sizeof(LightNode) / sizeof(float);

    struct Step {
        Int child;
        Float weight;
    };

    template <class Pick>
    HALATION_INLINE EmitterChoice descend(Pick pick) const {
        Float probability = 1.f;
        Int link = 0;
        Mask descending = link == 0;
        const auto step_down = [&](const Float* weights, int count, int bits) {
            Float total = 1e-37f;
            for (int i = 0; i < count; ++i) total += weights[i];
            const Step step = pick(weights, count, total, bits);
            probability = select(descending, probability * step.weight / total, probability);
            const Int node = select(descending, link + step.child, Int(0));
            link = select(descending, bits_of(Gather(node * node_words)(words_ + 8).x), link);
            descending = link > -1 && probability > 0.f;
        };
        step_down(root_weights_, root_count_, LightData::root_bits);
        while (any(descending)) {
            const Gather children(select(descending, link, Int(0)) * node_words);
            Float weights[4];
            for (int i = 0; i < 4; ++i) weights[i] = importance(children, i * node_words);
            step_down(weights, 4, 2);
        }
        return {max(-1 - link, Int(0)), probability};
    }

    // Power times both cosines over the distance squared. It is zero only where no light can arrive.
    template <class Fetch>
    [[nodiscard]] HALATION_INLINE Float importance(const Fetch& node, int offset = 0) const {
        const Float4 sphere = node(words_ + offset), cone = node(words_ + offset + 4);
        const Float3 to_light = xyz(sphere) - receiver_.position, axis = xyz(cone);
        const Float inverse_distance = fast_rsqrt(dot(to_light, to_light) + 0.5f * square(sphere.w) + 1e-24f);
        const Float towards = -dot(axis, to_light), axis2 = dot(axis, axis);
        const Float leaving =
            (select(cone.w < 0.f, towards, abs(towards)) + sphere.w) * inverse_distance + (1.f - axis2);
        const Float arriving = (dot(receiver_.normal, to_light) + sphere.w) * inverse_distance + all_round_;
        return abs(cone.w) * saturate(leaving) * saturate(arriving) * square(inverse_distance);
    }

    const float* words_;
    int root_count_;
    Receiver receiver_;
    Float all_round_;
    Float root_weights_[1 << LightData::root_bits];
};

}  // namespace halation::HALATION_TARGET
