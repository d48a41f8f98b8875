#include "geometry/cut_finer.h"

#include <algorithm>

namespace halation {
namespace {

// Two kinds of value that cannot simply be averaged, with the `+` and `scaled` that a RefinementStep asks
// for.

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

void blend_attribute(const RefinementSteps& steps, Attribute& attribute) {
    if (attribute.values.empty()) return;
    const size_t each = attribute.components, count = attribute.values.size() / each;
    std::vector<float> finer(steps.finest.vertex_count * each);
    for (size_t component = 0; component < each; ++component) {
        std::vector<float> values(count);
        for (size_t v = 0; v < count; ++v) values[v] = attribute.values[v * each + component];
        if (attribute.discrete) {
            std::vector<WeightedLabel> labels(count);
            std::ranges::transform(values, labels.begin(),
                                   [](float value) { return WeightedLabel{value, 1}; });
            steps.blend(labels);
            values.resize(labels.size());
            std::ranges::transform(labels, values.begin(), &WeightedLabel::value);
        } else {
            steps.blend(values);
        }
        for (size_t v = 0; v < values.size(); ++v) finer[v * each + component] = values[v];
    }
    attribute.values = std::move(finer);
}

void blend_influences(const RefinementSteps& steps, size_t vertex_count, std::vector<Influence>& influences) {
    if (influences.empty()) return;
    std::vector<Binding> bindings(vertex_count);
    for (size_t i = 0; i < influences.size(); ++i)
        bindings[i / (influences.size() / vertex_count)].add(influences[i]);
    steps.blend(bindings);

    size_t each = 1;
    for (const Binding& binding : bindings) {
        while (each < binding.influences.size() && binding.influences[each].weight > 0) ++each;
    }
    influences.clear();
    for (const Binding& binding : bindings) {
        float sum = 0;
        for (const Influence& influence : binding.influences) sum += influence.weight;
        const Binding whole = scaled(binding, sum > 0 ? 1 / sum : 0);
        influences.insert(influences.end(), whole.influences.begin(), whole.influences.begin() + each);
    }
}

// For a Mesh or a MorphTarget.
void blend_shape(const RefinementSteps& steps, Normals normals, auto& shape) {
    if (normals == Normals::ignored) shape.normals.clear(), shape.tangents.clear();
    steps.blend(shape.positions), steps.blend(shape.normals), steps.blend(shape.tangents);
    steps.blend(shape.colors);
    for (std::vector<Vec2f>& uvs : shape.uv_sets) steps.blend(uvs);
}

}  // namespace

std::vector<uint32_t> cut_finer(RefinementSteps steps, Normals normals, Mesh& mesh) {
    blend_influences(steps, mesh.positions.size(), mesh.influences);
    blend_shape(steps, normals, mesh), steps.blend(mesh.widths);
    for (MorphTarget& target : mesh.morph_targets) blend_shape(steps, normals, target);
    for (Attribute& attribute : mesh.attributes) blend_attribute(steps, attribute);
    for (Vec3f& normal : mesh.normals) normal = length(normal) > 0 ? normalize(normal) : normal;
    return std::move(steps.finest.corners);
}

}  // namespace halation
