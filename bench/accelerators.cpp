// Prints a Markdown table of how fast each accelerator builds and traces. See docs/accelerators.md.
#include <fmt/core.h>
#include <halation/load.h>
#include <halation/transform.h>

#include <numeric>
#include <random>

#include "core/denormals.h"
#include "jobs/stopwatch.h"
#include "render/kernels.h"
#include "stage/view.h"

namespace halation {
namespace {

constexpr int picture_side = 512, tile_side = 8, samples = 16;
constexpr int tile_step = 4;  // Every fourth tile is traced, across and down.
constexpr size_t batch_size = tile_side * tile_side * samples;
constexpr int rounds = 3;
constexpr float infinity = std::numeric_limits<float>::infinity();

constexpr std::pair<std::string_view, Accel> kinds[] = {
    {"embree", Accel::embree}, {"bvh", Accel::bvh}, {"bvh-median", Accel::bvh_median},
    {"kd", Accel::kd},         {"bsp", Accel::bsp}, {"octree", Accel::octree},
    {"grid", Accel::grid}};

struct RayList {
    std::vector<Vec4f> origins, directions;

    void add(const Vec3f& origin, const Vec3f& direction, float near, float far) {
        origins.emplace_back(origin, near);
        directions.emplace_back(normalize(direction), far);
    }
    [[nodiscard]] size_t size() const { return origins.size(); }
    [[nodiscard]] Rays batch(size_t first) const {
        return {&origins[first], &directions[first], std::min(batch_size, size() - first)};
    }
};

std::vector<Hit> closest(const Accelerator& accelerator, const RayList& rays, Query query) {
    std::vector<Hit> hits(rays.size());
    for (size_t i = 0; i < rays.size(); i += batch_size) accelerator.closest(rays.batch(i), query, &hits[i]);
    return hits;
}

// The rays that a path tracer would send.
class Workload {
public:
    RayList camera, bounce, shadow;

    Workload(const Scene& scene, const Stage& stage, const Accelerator& accelerator)
        : stage_(stage), offset_(1e-5f * float(length(stage.bounds.size()))) {
        add_camera_rays(camera_rays(view_of(scene)));
        const RayList first = scatter(camera, closest(accelerator, camera, Query::coherent));
        const RayList second = scatter(first, closest(accelerator, first, Query::scattered));
        for (const RayList* rays : {&first, &second}) {
            bounce.origins.insert(bounce.origins.end(), rays->origins.begin(), rays->origins.end());
            bounce.directions.insert(bounce.directions.end(), rays->directions.begin(),
                                     rays->directions.end());
        }
        add_shadow_rays(scene);
    }

private:
    float uniform() { return std::uniform_real_distribution<float>()(random_); }

    // The scene's first camera, or a view of it all.
    [[nodiscard]] View view_of(const Scene& scene) const {
        View view{.half_height = 0.4, .width = picture_side, .height = picture_side};
        view.camera_to_stage =
            look_at(Vec3d(0.5, 0.5, 0.7) * length(stage_.bounds.size()), Vec3d(0), {0, 1, 0});
        if (!scene.cameras.empty()) {
            view.camera_to_stage =
                translation(-stage_.origin) * rest_pose(scene).node_to_world[scene.cameras[0].node];
            view.half_height = std::tan(glm::radians(scene.cameras[0].fov) / 2);
        }
        return view;
    }

    void add_camera_rays(const RayGrid& grid) {
        for (int top = 0; top < picture_side; top += tile_step * tile_side) {
            for (int left = 0; left < picture_side; left += tile_step * tile_side) {
                for (size_t i = 0; i < batch_size; ++i) {
                    const int pixel = int(i / samples), column = left + pixel % tile_side,
                              row = top + pixel / tile_side;
                    const float x = float(column) + uniform(), y = float(row) + uniform();
                    camera.add(grid.origin, grid.direction + x * grid.step_x + y * grid.step_y, 0, infinity);
                }
            }
        }
    }

    [[nodiscard]] Mat3d corners(int32_t instance, int32_t triangle) const {
        const StageInstance& placed = stage_.instances[instance];
        Mat3d corners;
        for (int i = 0; i < 3; ++i) {
            const Vec3f stored = stage_.meshes.position(stage_.meshes.meshes[placed.mesh],
                                                        int32_t(stage_.meshes.triangles[triangle][i]));
            corners[i] = to_stage(placed) * Vec4d(stored, 1);
        }
        return corners;
    }

    // A point on the unit sphere, added to the normal, gives the directions of a matte surface.
    RayList scatter(const RayList& rays, std::span<const Hit> hits) {
        RayList scattered;
        std::normal_distribution<float> gauss;
        for (size_t i = 0; i < hits.size(); ++i) {
            if (hits[i].instance == Hit::nothing) continue;
            const Mat3d p = corners(hits[i].instance, hits[i].triangle);
            const Vec3f direction = rays.directions[i], face = normalize(cross(p[1] - p[0], p[2] - p[0]));
            const Vec3f normal = faceforward(face, direction, face);
            scattered.add(Vec3f(rays.origins[i]) + hits[i].distance * direction + offset_ * normal,
                          normal + normalize(Vec3f{gauss(random_), gauss(random_), gauss(random_)}), 0,
                          infinity);
        }
        return scattered;
    }

    // From where the bounces start to random points on emitters, or to a sun if there are none.
    void add_shadow_rays(const Scene& scene) {
        std::vector<Mat3d> emitters;
        for (size_t i = 0; i < stage_.instances.size(); ++i) {
            const uint32_t index = stage_.instances[i].mesh;
            if (scene.materials[scene.meshes[index].material].emission == Vec3f(0)) continue;
            const StageMesh& mesh = stage_.meshes.meshes[index];
            for (int32_t j = 0; j < mesh.triangle_count; ++j)
                emitters.push_back(corners(int32_t(i), mesh.first_triangle + j));
        }
        for (const Vec3f origin : bounce.origins) {
            if (emitters.empty()) {
                shadow.add(origin, {1, 2, 1}, 0, infinity);
                continue;
            }
            const float u = std::sqrt(uniform()), v = uniform();
            const Vec3f target = emitters[random_() % emitters.size()] * Vec3d(1 - u, u * v, u - u * v);
            shadow.add(origin, target - origin, 0, distance(origin, target) - offset_);
        }
    }

    const Stage& stage_;
    float offset_;
    std::mt19937 random_{1};
};

// The best of all rounds, in milliseconds.
struct Times {
    double build = infinity, camera = infinity, bounce = infinity, shadow = infinity;
};

void time_tracing(const Accelerator& accelerator, const Workload& work, Times& times) {
    const FlushDenormals flush;
    Hit hits[batch_size];
    uint8_t blocked[batch_size];
    const auto time = [](const RayList& rays, double& best, const auto& trace) {
        Stopwatch stopwatch;
        for (size_t i = 0; i < rays.size(); i += batch_size) trace(rays.batch(i));
        best = std::min(best, stopwatch.lap());
    };
    time(work.camera, times.camera,
         [&](const Rays& rays) { accelerator.closest(rays, Query::coherent, hits); });
    time(work.bounce, times.bounce,
         [&](const Rays& rays) { accelerator.closest(rays, Query::scattered, hits); });
    time(work.shadow, times.shadow, [&](const Rays& rays) { accelerator.blocked(rays, blocked); });
}

std::string speed(const RayList& rays, double milliseconds, double embree_milliseconds) {
    return fmt::format("{:.1f} ({:.0f}%)", double(rays.size()) / milliseconds / 1000,
                       100 * embree_milliseconds / milliseconds);
}

void compare(const std::filesystem::path& file) {
    Scene scene = load(file);
    const Stage stage = prepare(scene, rest_pose(scene), {}, Glass::traced, scene.warnings);
    std::vector<int32_t> instances(stage.instances.size());
    std::iota(instances.begin(), instances.end(), 0);
    const auto build = [&](Accel kind) {
        return make_accelerator(kind, stage, instances, instruction_sets<Kernels>()[0].kernels->make_bvh);
    };
    const Workload work(scene, stage, *build(Accel::embree));

    Times times[std::size(kinds)];
    for (int round = 0; round < rounds; ++round) {
        for (size_t i = 0; i < std::size(kinds); ++i) {
            Stopwatch stopwatch;
            const auto accelerator = build(kinds[i].second);
            times[i].build = std::min(times[i].build, stopwatch.lap());
            time_tracing(*accelerator, work, times[i]);
        }
    }
    for (size_t i = 0; i < std::size(kinds); ++i) {
        fmt::print("| {} | {} | {:.1f} | {} | {} | {} |\n", file.stem().string(), kinds[i].first,
                   times[i].build, speed(work.camera, times[i].camera, times[0].camera),
                   speed(work.bounce, times[i].bounce, times[0].bounce),
                   speed(work.shadow, times[i].shadow, times[0].shadow));
    }
}

}  // namespace
}  // namespace halation

int main(int argc, char** argv) try {
    if (argc < 2) throw std::invalid_argument("usage: bench_accelerators MODEL...");
    fmt::print("| Scene | Accelerator | Build, ms | Camera, Mrays/s | Bounce, Mrays/s | Shadow, Mrays/s |\n");
    fmt::print("|---|---|--:|--:|--:|--:|\n");
    for (const char* file : std::span(argv + 1, argc - 1)) halation::compare(file);
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    std::fputs("\n", stderr);
    return 1;
}
