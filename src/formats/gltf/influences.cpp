#include "formats/gltf/influences.h"

#include <algorithm>
#include <cmath>

namespace halation::gltf {
namespace {

constexpr size_t set_size = 4;

// Quantised weights seldom sum to 1. A vertex with none follows the first joint that it names, as in
// three.js. Returns whether it had any.
bool normalize(std::span<Influence> influences) {
    double sum = 0;
    for (const Influence& influence : influences) sum += influence.weight;
    if (sum == 0) influences[0].weight = 1;
    for (Influence& influence : influences) {
        if (sum > 0) influence.weight = float(influence.weight / sum);
        if (influence.weight == 0) influence.joint = 0;  // Exporters leave any number in an unused place.
    }
    return sum > 0;
}

}  // namespace

void read_influences(const Primitive& primitive, const Selection& vertices, BuiltMesh& built) {
    const size_t each = set_size * primitive.influence_sets.size();
    std::vector<Influence>& influences = built.mesh.influences;
    influences = large_vector<Influence>(each * vertices.count);
    size_t first = 0;
    for (const InfluenceSet& set : primitive.influence_sets) {
        // Some exporters store joints as floats, which in any case hold all 16 bits of a valid one.
        const auto joints = read_vectors<Vec4f>(set.joints, vertices);
        const auto weights = read_vectors<Vec4f>(set.weights, vertices);
        for (size_t vertex = 0; vertex < vertices.count; ++vertex) {
            for (int i = 0; i < int(set_size); ++i) {
                const float joint = joints[vertex][i];
                const float weight = weights[vertex][i];
                built.zeroed |= !std::isfinite(weight);
                influences[vertex * each + first + i] = {
                    joint >= 0 && joint < 0x1p32f ? uint32_t(joint) : UINT32_MAX,
                    std::isfinite(weight) ? std::max(weight, 0.f) : 0};
            }
        }
        first += set_size;
    }
    for (size_t i = 0; i < influences.size(); i += each)
        built.unweighted += normalize({&influences[i], each}) ? 0 : 1;
}

}  // namespace halation::gltf
