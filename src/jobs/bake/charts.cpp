#include "jobs/bake/charts.h"

#include "core/sets.h"
#include "geometry/sites.h"

namespace halation::baking {

std::vector<uint32_t> number_twins(const Mesh& mesh, std::optional<int> uv_set) {
    const Sites sites(mesh.positions);
    std::vector<uint32_t> numbers(mesh.positions.size());
    weld(numbers, numbers.size(), [&](size_t v) {
        const auto in_one_word = [](const Vec3f& normal) {
            const glm::uvec3 steps(round(clamp(normal, -1.f, 1.f) * 100.f) + 100.f);
            return steps.x << 16 | steps.y << 8 | steps.z;
        };
        WeldKey key =
            uv_set ? weld_key({mesh.uv_sets[*uv_set][v], 0}) : WeldKey{in_one_word(mesh.normals[v])};
        key[2] = sites.of_vertex[v];
        return key;
    });
    return numbers;
}

Charts find_charts(std::span<const Mesh> meshes, std::optional<int> uv_set) {
    Charts charts;
    for (const Mesh& mesh : meshes) {
        const std::vector<uint32_t> twins = number_twins(mesh, uv_set);
        DisjointSets sets(twins.size());
        for (const auto [a, b, c] : mesh.triangles)
            sets.join(twins[a], twins[b]), sets.join(twins[a], twins[c]);
        std::vector<uint32_t> numbers(twins.size(), UINT32_MAX);
        for (const Triangle& triangle : mesh.triangles) {
            uint32_t& number = numbers[sets.find(twins[triangle[0]])];
            if (number == UINT32_MAX) number = charts.count++;
            charts.of_face.push_back(number);
        }
    }
    return charts;
}

}  // namespace halation::baking
