#include "jobs/view_factors/shooting.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/parallel.h"
#include "core/sampling.h"

namespace halation::factors {
namespace {

constexpr uint32_t most_in_batch = 256;

// Rays from an element, spread evenly over its area and by the cosine over their directions.
class Spray {
public:
    explicit Spray(std::span<const Shard> shards) : shards_(shards) {
        double area = 0;
        areas_.reserve(shards.size() + 1);
        areas_.push_back(0);
        for (const Shard& shard : shards) {
            const Vec3d normal = shard.area_vector();
            areas_.push_back(area += length(normal));
            const auto& [a, b, c] = shard.corners;
            launches_.push_back(
                {scalar::Axes(scalar::splat(Vec3f(normalize(normal)))),
                 a + normalize(normal) * Shooter::clearance(a, std::max(distance(a, b), distance(a, c)))});
        }
    }

    void aim(const SobolPoint& point, Vec4f& origin, Vec4f& direction) const {
        const double area = (point[2] + 0.5) * 0x1p-32 * areas_.back();
        const size_t i = std::ranges::upper_bound(areas_, area) - areas_.begin() - 1;
        const double reach = std::sqrt((area - areas_[i]) / (areas_[i + 1] - areas_[i]));
        const auto& [a, b, c] = shards_[i].corners;
        origin = {launches_[i].corner + (b - a + (c - b) * (point[3] * 0x1p-32)) * reach, 0};
        const scalar::Float3 way = launches_[i].axes.to_world(
            scalar::sample_cosine({scalar::unit_float(point[0]), scalar::unit_float(point[1])}));
        direction = {way.x, way.y, way.z, INFINITY};
    }

private:
    struct Launch {
        scalar::Axes axes;
        Vec3d corner;  // The first, lifted clear of the triangle.
    };

    std::span<const Shard> shards_;
    std::vector<double> areas_;  // Of all the triangles before each.
    std::vector<Launch> launches_;
};

Scene scene_of_triangles(std::span<const Shard> shards) {
    Scene scene;
    scene.materials.emplace_back();
    scene.nodes.emplace_back().meshes = {0};
    Mesh& mesh = scene.meshes.emplace_back();
    mesh.flat = true;
    for (const Shard& shard : shards) {
        const auto first = uint32_t(mesh.positions.size());
        mesh.triangles.push_back({first, first + 1, first + 2});
        for (const Vec3d& corner : shard.corners) mesh.positions.emplace_back(corner);
    }
    return scene;
}

}  // namespace

uint32_t mixed(uint32_t seed, uint32_t value) {
    return scalar::hash(seed + scalar::hash(value + 0x9e3779b9U));
}

SobolPoint random_shift(uint32_t seed) {
    return {mixed(seed, 0), mixed(seed, 1), mixed(seed, 2), mixed(seed, 3)};
}

// The stage's origin is that of the surfaces, since both are the middle of the same triangles.
Shooter::Shooter(const Surfaces& surfaces, double tolerance, uint32_t seed)
    : surfaces_(surfaces),
      tolerance_(tolerance),
      seed_(seed),
      scene_(scene_of_triangles(surfaces.triangles)) {
    staged_.check(scene_);
    staged_.update(scene_, {});
    tracer_ = &staged_.tracer(fastest<Kernels>(), RenderOptions().accel);

    for (uint32_t i = 0; i < surfaces.elements.size(); ++i) elements_.resize(surfaces.elements[i].end, i);
    if (const std::vector<int32_t>& sources = staged_.stage.meshes.meshes[0].sources; !sources.empty()) {
        const std::vector<uint32_t> in_order = std::exchange(elements_, {});
        for (const int32_t source : sources) elements_.push_back(in_order[source]);
    }
}

// Several shifts of one Sobol sequence are independent estimates, so their spread gives the standard error
// (Cranley and Patterson 1976). The rays are doubled until every column's is well under the tolerance.
double Shooter::find_row(size_t element, std::span<double> row) const {
    constexpr uint32_t runs = 16;
    constexpr double errors_in_tolerance = 4;
    const size_t columns = row.size() + 1;
    const Spray spray(surfaces_.in(surfaces_.elements[element]));
    std::vector<std::vector<uint64_t>> counts(runs, std::vector<uint64_t>(columns));
    std::vector<double> means(columns);
    // The first round has enough rays to meet a speck whose share is the tolerance.
    for (uint32_t done = 0, wanted = std::bit_ceil(uint32_t(4 / tolerance_ / runs));;
         done = wanted, wanted *= 2) {
        const uint32_t batch = std::min(most_in_batch, wanted - done);
        parallel_for(runs, [&](size_t run) {
            const SobolPoint shift = random_shift(mixed(mixed(seed_, uint32_t(element)), uint32_t(run)));
            std::array<Vec4f, most_in_batch> origins, directions;
            for (uint32_t first = done; first < wanted; first += batch) {
                const SobolPoint start = sobol_point(first);
                for (uint32_t i = 0; i < batch; ++i) {
                    SobolPoint point;
                    for (size_t k = 0; k < 4; ++k)
                        point[k] = uint32_t(sobol_table[k][i]) ^ start[k] ^ shift[k];
                    spray.aim(point, origins[i], directions[i]);
                }
                tally({origins.data(), directions.data(), batch}, counts[run]);
            }
        });
        double variance = 0;
        for (size_t column = 0; column < columns; ++column) {
            double sum = 0, squares = 0;
            for (const std::vector<uint64_t>& run : counts) {
                const double share = double(run[column]) / wanted;
                sum += share, squares += share * share;
            }
            means[column] = sum / runs;
            variance = std::max(variance, (squares - sum * sum / runs) / (runs * (runs - 1)));
        }
        if (errors_in_tolerance * std::sqrt(variance) <= tolerance_ || wanted == 1U << 31) break;
    }
    std::copy_n(means.begin(), row.size(), row.begin());
    return means.back();
}

void Shooter::tally(const Rays& rays, std::span<uint64_t> counts) const {
    std::array<Hit, most_in_batch> hits;
    tracer_->closest(rays, false, hits.data());
    for (const Hit& hit : std::span(hits).first(rays.count)) {
        ++counts[hit.instance == Hit::nothing ? surfaces_.elements.size() : elements_[hit.triangle]];
        if (hit.instance != Hit::nothing && hit.front == 0) ++counts.back();
    }
}

}  // namespace halation::factors
