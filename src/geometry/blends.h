#pragma once

// Vertex values that cannot simply be averaged, with the `+` and `scaled` that a RefinementStep asks for.
#include <halation/mesh.h>

#include <algorithm>

namespace halation {

// A discrete value. A blend takes the one with the most weight.
struct WeightedLabel {
    float value = 0, weight = 0;

    friend WeightedLabel operator+(const WeightedLabel& a, const WeightedLabel& b) {
        return a.weight >= b.weight ? a : b;
    }
    friend WeightedLabel scaled(const WeightedLabel& label, double share) {
        return {label.value, label.weight * float(share)};
    }
};

// The joints that move a vertex most, strongest first.
struct Binding {
    std::array<Influence, 8> influences{};

    void add(const Influence& more) {
        auto* slot = std::ranges::find(influences, more.joint, &Influence::joint);
        if (slot != influences.end()) {
            slot->weight += more.weight;
        } else if (slot = &influences.back(); more.weight > slot->weight) {
            *slot = more;
        }
        for (; slot != influences.begin() && slot->weight > slot[-1].weight; --slot)
            std::swap(*slot, slot[-1]);
    }

    friend Binding operator+(Binding a, const Binding& b) {
        for (const Influence& influence : b.influences) a.add(influence);
        return a;
    }
    friend Binding scaled(Binding binding, double weight) {
        for (Influence& influence : binding.influences) influence.weight *= float(weight);
        return binding;
    }
};

}  // namespace halation
