#include "stage/thicket.h"

#include <halation/transform.h>

#include <numbers>

#include "core/parallel.h"
#include "stage/strands.h"

namespace halation {
namespace {

constexpr double most_thicket_cells = 1 << 18, most_thicket_side = 256;
constexpr int thicket_margin = 2;
constexpr float face_depth = 40;

// How many fibres, or faces, a ray crosses in each cell. Positions are in cells.
class FibreDensity {
public:
    explicit FibreDensity(const Thicket& thicket)
        : counts_(thicket.counts), cells_(size_t(counts_.x) * counts_.y * counts_.z) {}

    // From a random direction, a fibre shows pi / 4 of its length.
    void add_segment(const Vec4f& a, const Vec4f& b) {
        const float length = distance(Vec3f(a), Vec3f(b));
        const int steps = int(std::min(length, float(2 * most_thicket_side))) + 1;
        for (int i = 0; i < steps; ++i) {
            const Vec4f ball = mix(a, b, (float(i) + 0.5f) / float(steps));
            add(ball, std::numbers::pi_v<float> / 2 * ball.w * length / float(steps));
        }
    }

    // It lies a little under its face, or it would darken the short fur that shares its cells.
    void add_face(const Vec3f& a, const Vec3f& b, const Vec3f& c, int halvings_left) {
        const Vec3f low = min(a, min(b, c)), high = max(a, max(b, c)), area = cross(b - a, c - a) / 2.f;
        if (any(lessThan(high, Vec3f(0))) || any(greaterThan(low, Vec3f(counts_))) ||
            !(length(area) > 1e-12f))
            return;
        const float ab = distance(a, b), bc = distance(b, c), ca = distance(c, a);
        if (std::max({ab, bc, ca}) < 1.5f || length(area) < 0.1f || halvings_left == 0) {
            add((a + b + c) / 3.f - 1.5f * normalize(area), std::min(length(area), 1.f));
        } else if (ab < std::max(bc, ca)) {
            add_face(b, c, a, halvings_left);
        } else {
            add_face(a, (a + b) / 2.f, c, halvings_left - 1),
                add_face((a + b) / 2.f, b, c, halvings_left - 1);
        }
    }

    // From each cell's middle to the edge of the grid, in steps to a neighbour.
    [[nodiscard]] std::vector<float> sums_along(const glm::ivec3& step) const {
        std::vector<float> sums(cells_.size());
        const float half = length(Vec3f(step)) / 2;
        const auto in_order = [&](int i, int axis) { return step[axis] > 0 ? counts_[axis] - 1 - i : i; };
        for (int z = 0; z < counts_.z; ++z) {
            for (int y = 0; y < counts_.y; ++y) {
                for (int x = 0; x < counts_.x; ++x) {
                    const glm::ivec3 at(in_order(x, 0), in_order(y, 1), in_order(z, 2)), next = at + step;
                    sums[index(at)] = half * cells_[index(at)] +
                                      (holds(next) ? sums[index(next)] + half * cells_[index(next)] : 0);
                }
            }
        }
        return sums;
    }

private:
    [[nodiscard]] bool holds(const glm::ivec3& at) const {
        return at.x >= 0 && at.y >= 0 && at.z >= 0 && at.x < counts_.x && at.y < counts_.y &&
               at.z < counts_.z;
    }
    [[nodiscard]] size_t index(const glm::ivec3& at) const {
        return (at.z * counts_.y + at.y) * counts_.x + at.x;
    }
    void add(const Vec3f& at, float depth) {
        if (all(greaterThanEqual(at, Vec3f(0)) && lessThan(at, Vec3f(counts_))))
            cells_[index(at)] += std::min(depth, 1e6f);
    }

    glm::ivec3 counts_;
    std::vector<float> cells_;
};

Thicket lay_out_thicket(const Stage& stage) {
    Box3d bounds;
    for (size_t i = 0; i < stage.fixed_instances; ++i) {
        if (stage.strands->of_mesh(stage.instances[i].mesh)) bounds.add(stage.box_of(i));
    }
    if (bounds.empty()) bounds.add(Vec3d(0));
    const Vec3d size = bounds.size();
    const double cell =
        std::max({std::cbrt(size.x * size.y * size.z / most_thicket_cells), length(size) / most_thicket_side,
                  1e-6 * length(stage.bounds.size()), 1e-20});
    return {bounds.min - thicket_margin * cell, float(1 / cell),
            glm::ivec3(size / cell) + 2 * thicket_margin + 1};
}

void measure_density(const Stage& stage, const Thicket& thicket, FibreDensity& fibres, FibreDensity& faces) {
    const Mat4d to_cells = scaling(Vec3d(thicket.per_cell)) * translation(-Vec3d(thicket.corner));
    for (size_t i = 0; i < stage.fixed_instances; ++i) {
        const StageInstance& instance = stage.instances[i];
        const StageMaterial& material = stage.materials.materials[instance.material];
        if (material.on_strands) {
            const PlacedStrands strands(stage, i);
            const Vec4f corner(thicket.corner, 0);
            for (size_t k = 0; k < strands.segments.size(); ++k) {
                const auto [a, b] = strands.ends(k);
                fibres.add_segment((a - corner) * thicket.per_cell, (b - corner) * thicket.per_cell);
            }
        }
        if (material.see_through || material.has_glass || material.shows_scenery) continue;
        const StageMesh& mesh = stage.meshes.meshes[instance.mesh];
        const glm::mat4x3 map(to_cells * to_stage(instance));
        for (Triangle corners :
             std::span(stage.meshes.triangles).subspan(mesh.first_triangle, mesh.triangle_count)) {
            if (instance.handedness < 0) std::swap(corners[1], corners[2]);
            const auto at = [&](int k) {
                return map * Vec4f(stage.meshes.position(mesh, int32_t(corners[k])), 1);
            };
            faces.add_face(at(0), at(1), at(2), 40);
        }
    }
}

}  // namespace

void grow_thicket(Stage& stage) {
    if (!stage.strands->thicket_depths.empty()) return;
    Thicket thicket = lay_out_thicket(stage);
    FibreDensity fibres(thicket), faces(thicket);
    measure_density(stage, thicket, fibres, faces);
    std::vector<float> fibre_sums[8], face_sums[8];
    parallel_for(8, [&](size_t i) {
        const glm::ivec3 step = 2 * glm::ivec3(i & 1, i >> 1 & 1, i >> 2) - 1;
        fibre_sums[i] = fibres.sums_along(step), face_sums[i] = faces.sums_along(step);
    });
    std::vector<float>& depths = stage.strands->thicket_depths;
    depths.resize(Thicket::cell_words * fibre_sums[0].size());
    for (size_t cell = 0; cell < fibre_sums[0].size(); ++cell) {
        float* words = &depths[Thicket::cell_words * cell];
        for (int i = 0; i < 8; ++i) {
            words[i] = fibre_sums[i][cell] + face_depth * face_sums[i][cell];
            words[8] += std::min(face_sums[i][cell], 1.f) / 8;
        }
    }
    thicket.depths = depths.data();
    stage.strands->data.thicket = thicket;
}

}  // namespace halation
