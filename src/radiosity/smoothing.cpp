#include "radiosity/smoothing.h"

#include <algorithm>
#include <cmath>

#include "core/loops.h"

namespace halation {
namespace {

// Replaces each leaf's estimate by change(the leaf, all the estimates as they were).
template <class Change>
void change_leaves(const std::vector<int32_t>& leaves, std::vector<Estimate>& estimates,
                   const Change& change) {
    const std::vector<Estimate> before = estimates;
    parallel_ranges(leaves.size(), 1024, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) estimates[leaves[i]] = change(leaves[i], before);
    });
}

void smooth_part(PatchLights& lights, const Buckets<int32_t>& neighbours, Estimate Measurement::* part) {
    const std::vector<int32_t>& leaves = lights.equations.leaves;
    std::vector<Estimate> estimates(lights.measurements.size());
    for (const int32_t leaf : leaves) estimates[leaf] = lights.measurements[leaf].*part;
    // Four groups of rays tell the noise only roughly, so that is evened out first.
    for (int pass = 0; pass < 2; ++pass) {
        change_leaves(leaves, estimates, [&](int32_t leaf, const std::vector<Estimate>& before) {
            float sum = before[leaf].noise;
            for (const int32_t other : neighbours[leaf]) sum += before[other].noise;
            return Estimate{before[leaf].value, sum / float(neighbours[leaf].size() + 1)};
        });
    }
    for (int pass = 0; pass < 8; ++pass) {
        change_leaves(leaves, estimates, [&](int32_t leaf, const std::vector<Estimate>& before) {
            const Estimate& own = before[leaf];
            const Vec3f& normal = lights.measurements[leaf].normal;
            const float brightness = brightness_of(own.value.facing(normal));
            // Beside this much light, a little noise does not show.
            const float need =
                own.noise / (own.noise + 0.02f * brightness_of(lights.irradiance[leaf]) + 1e-30f);
            Irradiance sum = own.value;
            float total = 1;
            for (const int32_t other : neighbours[leaf]) {
                const float gap = (brightness_of(before[other].value.facing(normal)) - brightness) /
                                  (own.noise + before[other].noise + 1e-30f);
                const float alike = std::max(8 * dot(normal, lights.measurements[other].normal) - 7, 0.f);
                const float weight =
                    need * alike * std::exp(-0.2f * gap * gap) *
                    std::min(lights.tree.patches[other].area / lights.tree.patches[leaf].area, 1.f);
                sum += before[other].value * weight, total += weight;
            }
            return Estimate{sum * (1 / total), own.noise / std::sqrt(std::sqrt(total))};
        });
    }
    for (const int32_t leaf : leaves) lights.measurements[leaf].*part = estimates[leaf];
}

VertexLight smooth_light_of(const Measurement& measurement) {
    const Vec3f indirect = measurement.indirect.value.light;
    return {measurement.smooth(), indirect,
            indirect + measurement.soft.value.light * (1 - measurement.of_lights), measurement.open};
}

// Calls visit(cell, corner) for each corner at the same vertex, up to any wall or crease.
template <class Visit>
void go_round(const CellMesh& mesh, int32_t start, bool back, const Visit& visit) {
    visit(start / 4, start % 4);
    for (int32_t corner = start;;) {
        const int32_t other = mesh.cells[corner / 4].open_across(corner % 4, back);
        if (other == Cell::none) break;
        corner = other - other % 4 + (other % 4 + 1) % 3;
        if (corner == start) return;
        visit(corner / 4, corner % 4);
    }
    for (int32_t corner = start;
         (corner = mesh.cells[corner / 4].open_across((corner % 4 + 2) % 3, back)) != Cell::none;)
        visit(corner / 4, corner % 4);
}

// Shepard's interpolation, between the patches that touch a point and their neighbours.
class PatchBlender {
public:
    PatchBlender(const PatchTree& tree, const Buckets<int32_t>& neighbours)
        : tree_(tree), neighbours_(neighbours) {}

    void touch(int32_t patch) {
        if (touching_.empty() || touching_.back() != patch) touching_.push_back(patch);
    }

    template <class Value>
    [[nodiscard]] auto finish(const Vec3f& point, const Value& value_of) {
        near_.clear();
        float largest = 0;
        for (const int32_t patch : touching_) {
            near_.push_back(patch),
                near_.insert(near_.end(), neighbours_[patch].begin(), neighbours_[patch].end());
            largest = std::max(largest, tree_.patches[patch].size);
        }
        touching_.clear();
        std::ranges::sort(near_);
        near_.erase(std::ranges::unique(near_).begin(), near_.end());
        decltype(value_of(0)) sum;
        float total = 0;
        for (const int32_t index : near_) {
            const SurfacePatch& patch = tree_.patches[index];
            const float size = std::max(patch.size, 1e-3f * largest + 1e-30f);
            const Vec3f offset = (point - patch.center) / (1.4f * size);
            const float squared = dot(offset, offset), inside = std::max(1 - squared, 0.f);
            // A sliver counts for little.
            const float weight = (inside * inside * inside + 1e-4f / (1 + squared * squared)) *
                                 (patch.area / size / size + 1e-6f);
            sum = sum + value_of(index) * weight, total += weight;
        }
        return sum * (1 / total);
    }

private:
    const PatchTree& tree_;
    const Buckets<int32_t>& neighbours_;
    std::vector<int32_t> touching_, near_;
};

struct FirstCorner {
    int32_t corner;
    bool back;
};

// One for each vertex of each side: the lowest of the corners that meet there.
std::vector<FirstCorner> find_vertices(const CellMesh& mesh) {
    return collect_ranges<FirstCorner>(
        mesh.cells.size(), 8192, [&](size_t begin, size_t end, std::vector<FirstCorner>& firsts) {
            for (auto cell = int32_t(begin); cell < int32_t(end); ++cell) {
                for (int i = 0; i < 6 && mesh.is_whole(cell) && mesh.has_area(cell); ++i) {
                    const FirstCorner own{4 * cell + i % 3, i >= 3};
                    const auto is_lower = [&](int edge) {
                        return uint32_t(mesh.cells[cell].open_across(edge % 3, own.back)) <
                               uint32_t(4 * cell);
                    };
                    if (is_lower(i) || is_lower(i + 2)) continue;
                    int32_t lowest = own.corner;
                    go_round(mesh, own.corner, own.back, [&](int32_t other, int corner) {
                        lowest = std::min(lowest, 4 * other + corner);
                    });
                    if (lowest == own.corner) firsts.push_back(own);
                }
            }
        });
}

}  // namespace

void smooth_noise(PatchLights& lights, const Buckets<int32_t>& neighbours) {
    smooth_part(lights, neighbours, &Measurement::soft),
        smooth_part(lights, neighbours, &Measurement::indirect);
}

CellLights interpolate(const PatchLights& lights, const Buckets<int32_t>& neighbours) {
    const PatchTree& tree = lights.tree;
    const bool has_elements = tree.patches.size() > neighbours.size();
    const Buckets<int32_t> of_elements = has_elements ? tree.neighbours() : Buckets<int32_t>();
    const bool has_hard_light = std::ranges::any_of(lights.measurements, [](const Measurement& measurement) {
        return measurement.hard_range > 0 || measurement.hard.light != Vec3f(0);
    });
    std::vector<int32_t> patch_of(tree.patches.size());
    for (int32_t i = 0; i < std::ssize(patch_of); ++i)
        patch_of[i] = size_t(i) < neighbours.size() ? i : patch_of[tree.patches[i].parent];

    CellLights result{.cells = large_vector<CellLight>(2 * tree.mesh.cells.size())};
    const std::vector<FirstCorner> firsts = find_vertices(tree.mesh);
    result.vertices =
        large_vector<VertexLight>(firsts.size() + 1);  // The first is for the cells that have no area.
    parallel_ranges(firsts.size(), 2048, [&](size_t begin, size_t end) {
        PatchBlender patches(tree, neighbours), elements(tree, has_elements ? of_elements : neighbours);
        for (size_t i = begin + 1; i <= end; ++i) {
            const FirstCorner first = firsts[i - 1];
            go_round(tree.mesh, first.corner, first.back, [&](int32_t cell, int corner) {
                result.cells[2 * cell + first.back].vertices[corner] = int32_t(i);
                const int32_t owner = tree.mesh.owners[cell][first.back];
                patches.touch(patch_of[owner]);
                if (has_hard_light) elements.touch(owner);
            });
            const Vec3f point = tree.mesh.cells[first.corner / 4].corners[first.corner % 4];
            VertexLight& light = result.vertices[i];
            light = patches.finish(
                point, [&](int32_t patch) { return smooth_light_of(lights.measurements[patch]); });
            if (has_hard_light)
                light.whole += elements.finish(
                    point, [&](int32_t element) { return lights.measurements[element].hard; });
        }
    });
    return result;
}

CellLights outline_patches(const PatchLights& lights) {
    const CellMesh& mesh = lights.tree.mesh;
    CellLights result{std::vector<CellLight>(2 * mesh.cells.size()), std::vector<VertexLight>(1)};
    for (const Measurement& measurement : lights.measurements) {
        result.vertices.push_back(smooth_light_of(measurement));
        result.vertices.back().whole = {measurement.smooth().light + measurement.hard.light};
    }
    for (int32_t i = 0; i < std::ssize(result.cells); ++i) {
        if (!mesh.is_whole(i / 2)) continue;
        const int32_t owner = mesh.owners[i / 2][i % 2];
        result.cells[i] = {{owner + 1, owner + 1, owner + 1}, 0};
        for (int edge = 0; edge < 3; ++edge) {
            const int32_t other = mesh.cells[i / 2].across[edge];
            if (other == Cell::none || mesh.owners[other / 4][i % 2] != owner)
                result.cells[i].borders |= 1 << edge;
        }
    }
    return result;
}

}  // namespace halation
