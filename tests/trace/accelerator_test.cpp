#include <halation/error.h>

#include "core/parallel.h"
#include "trace/assembly.h"
#include "trace/brute_force.h"

namespace halation {
namespace {

void add_triangle(Mesh& mesh, const Vec3f& a, const Vec3f& b, const Vec3f& c) {
    const auto first = uint32_t(mesh.positions.size());
    mesh.positions.insert(mesh.positions.end(), {a, b, c});
    mesh.triangles.push_back({first, first + 1, first + 2});
}

// Triangles of all sizes, with some slivers, lines and points among them.
Mesh random_mesh(Random& random, int count) {
    Mesh mesh;
    for (int i = 0; i < count; ++i) {
        const double size = std::exp(random.between(-4, 0));
        const Vec3d a = random.point(1), b = a + random.point(size), c = a + random.point(size);
        if (i % 16 == 13) add_triangle(mesh, a, a, a);
        if (i % 16 == 14) add_triangle(mesh, a, b, b);
        add_triangle(mesh, a, b, i % 16 == 15 ? b + random.point(size / 100) : c);
    }
    return mesh;
}

void add_instance(Scene& scene, uint32_t mesh, const Mat4d& transform) {
    scene.nodes.push_back({"", std::nullopt, transform, {mesh}});
}

// Instances are stretched; some are mirrored, and some squashed flat or to a point.
Scene random_scene(Random& random, double scale = 1) {
    Scene scene;
    const Mat4d to_scale = scaling(Vec3d(scale));
    add_object(scene, random_mesh(random, 300), {}, to_scale);
    add_object(scene, sphere_mesh(2), {}, to_scale * scaling(Vec3d(0.5)));
    add_object(scene, square_mesh(), {}, to_scale * translation({0, 0, -2}) * scaling(Vec3d(3)));
    for (int i = 0; i < 8; ++i) {
        const Vec3d stretch = (random.point(0.3) + 0.6) * Vec3d(i % 4 < 2 ? 1 : -1, 1, 1);
        add_instance(scene, i % 2,
                     to_scale * translation(random.point(1.5)) * random.turn() * scaling(stretch));
    }
    add_instance(scene, 1, to_scale * translation({1, 1, 1}) * scaling({1, 0, 1}));
    add_instance(scene, 1, scaling(Vec3d(0)));
    return scene;
}

// Enough further triangles, none with any area, that meshes are shared rather than flattened.
void add_ballast(Scene& scene) {
    Mesh mesh;
    mesh.positions = {{0, 0, 0}};
    mesh.normals = {{0, 0, 1}};
    mesh.triangles.resize(8192);
    add_object(scene, mesh, {}, translation({0.123, 0.234, 0.345}));
    scene.nodes.resize(scene.nodes.size() + 1000, scene.nodes.back());
}

// Bundles like a camera's; then rays of all kinds, some along an axis, and some cut short or empty.
RayList random_rays(Random& random, double scale = 1) {
    RayList rays;
    for (int bundle = 0; bundle < 16; ++bundle) {
        const Vec3d eye = random.point(3), forward = random.point(1) - eye;
        const double lens = bundle % 2 * 0.1, far = bundle % 4 < 2 ? infinity : 3;
        for (int i = 0; i < 16; ++i) {
            rays.add((eye + random.point(lens)) * scale, forward + random.point(0.2),
                     random.between(0, 2) * scale, far * scale);
        }
    }
    for (int i = 0; i < 501; ++i) {
        Vec3d direction = random.point(1);
        if (i % 5 < 2) direction[i % 3] *= 0;  // Which keeps its sign.
        if (i % 5 == 0) direction[(i + 1) % 3] *= 0;
        const double near = i % 4 == 1 ? random.between(0, 1) : 0,
                     far = i % 2 == 1 ? random.between(0, 3) : infinity;
        rays.add(random.point(2) * scale, direction, near * scale, far * scale);
    }
    return rays;
}

void expect_brute_force_hits(const Stage& stage, std::span<const int32_t> instances, const RayList& rays,
                             double tolerance) {
    const BruteForce truth(stage, instances, rays, tolerance);
    EXPECT_GT(truth.sure_hits(), rays.size() / 10);
    for (const Contender& contender : all_contenders()) {
        SCOPED_TRACE(contender.name);
        truth.check(*contender.build(stage, instances));
    }
}

TEST(Accelerators, AgreeWithBruteForceAtAnyScale) {
    for (unsigned seed = 0; const double scale : {1.0, 1.0, 1.0, 1e-6, 1e7}) {
        SCOPED_TRACE(++seed);
        Random random(seed);
        const Stage stage = stage_of(random_scene(random, scale));
        expect_brute_force_hits(stage, all_instances(stage), random_rays(random, scale), 1e-4 * scale);
    }
}

TEST(Accelerators, SeeOnlyTheInstancesTheyAreGiven) {
    Random random(6);
    const Stage stage = stage_of(random_scene(random));
    expect_brute_force_hits(stage, std::array{9, 2, 6, 5}, random_rays(random), 1e-4);
}

TEST(Accelerators, AgreeWithBruteForceWhenMeshesAreShared) {
    Random random(7);
    Scene scene = random_scene(random);
    const std::vector<int32_t> solid = all_instances(stage_of(scene));
    add_ballast(scene);
    const Stage stage = stage_of(scene);
    // All but the square, which has one instance, and the flattened sphere, whose transform has no inverse.
    ASSERT_EQ(assemble(stage, all_instances(stage)).copies.size(), stage.instances.size() - 2);

    const RayList rays = random_rays(random);
    const BruteForce truth(stage, solid, rays, 1e-4);
    for (const Contender& contender : instancing_contenders()) {
        SCOPED_TRACE(contender.name);
        truth.check(*contender.build(stage, all_instances(stage)));
    }
}

TEST(Accelerators, CopeWithHeapsThatNoPlaneDivides) {
    Random random(8);
    Mesh coincident, tangled, nested;
    for (int i = 0; i < 2000; ++i) {
        add_triangle(coincident, {-2, -2, -1}, {2, -2, 1}, {0, 2, 0});
        add_triangle(tangled, random.point(2), random.point(2), random.point(2));
        const auto size = float(2 * std::pow(0.97, i));
        add_triangle(nested, {size, -size, 0}, {-size, 0, size}, {0, size, size});
    }
    for (const Mesh& mesh : {coincident, tangled, nested}) {
        const Stage stage = stage_of(scene_of(mesh, {}));
        expect_brute_force_hits(stage, all_instances(stage), random_rays(random), 1e-4);
    }
}

class EachAccelerator : public testing::TestWithParam<Contender> {};
INSTANTIATE_TEST_SUITE_P(, EachAccelerator, testing::ValuesIn(all_contenders()),
                         testing::PrintToStringParamName());

void expect_no_hits(const Accelerator& accelerator, const RayList& rays) {
    for (const Query query : {Query::coherent, Query::scattered, Query::fronts_only}) {
        for (const Hit& hit : rays.closest(accelerator, query)) ASSERT_EQ(hit.instance, Hit::nothing);
    }
    EXPECT_EQ(rays.blocked(accelerator), std::vector<uint8_t>(rays.size(), 0));
}

TEST_P(EachAccelerator, FindsBothSidesOfASquareEvenInAMirror) {
    RayList rays;
    rays.add({0.5, -0.5, 2}, {0, 0, -1});
    rays.add({-0.5, -2.5, -4}, {0, 3, 4});
    for (const double mirror : {1, -1}) {
        const Stage stage = stage_of(scene_of(square_mesh(), {}, scaling({1, 1, mirror})));
        const std::vector<Hit> hits = rays.closest(*GetParam().build(stage, std::array{0}), Query::scattered);
        EXPECT_EQ(hits[0].triangle, 0);
        EXPECT_FLOAT_EQ(hits[0].distance, 2);
        EXPECT_EQ(hits[0].front, int(mirror > 0));
        EXPECT_EQ(hits[1].triangle, 1);
        EXPECT_FLOAT_EQ(hits[1].distance, 5);
        EXPECT_EQ(hits[1].front, int(mirror < 0));
    }
}

TEST_P(EachAccelerator, FindsNothingWhereNothingHasArea) {
    Random random(9);
    RayList rays = random_rays(random);
    rays.add({0, 0, 1}, {0, 0, -1});
    const Stage point = stage_of(scene_of(sphere_mesh(2), {}, scaling(Vec3d(0))));
    expect_no_hits(*GetParam().build(point, all_instances(point)), rays);
    expect_no_hits(*GetParam().build(point, {}), rays);
    expect_no_hits(*GetParam().build(stage_of({}), {}), rays);
}

TEST_P(EachAccelerator, FindsNothingAlongBrokenRays) {
    const Stage stage = stage_of(scene_of(sphere_mesh(3), {}));
    const auto accelerator = GetParam().build(stage, all_instances(stage));
    for (int fault = 0; fault < 7; ++fault) {
        SCOPED_TRACE(fault);
        RayList rays;
        for (int i = 0; i < 16; ++i) {
            rays.add({fault == 0 ? NAN : 0, fault == 1 ? infinity : 0, 0}, {1, 2, fault == 2 ? NAN : 3},
                     fault == 3 ? NAN : 0.5,
                     fault == 4   ? NAN
                     : fault == 5 ? 0.25
                     : fault == 6 ? -infinity
                                  : 9);
        }
        expect_no_hits(*accelerator, rays);
    }
    expect_no_hits(*accelerator, {});
}

// Every triangle has a twin, so any change in the structure's order would show.
TEST_P(EachAccelerator, GivesTheSameBitsOnAnyNumberOfThreads) {
    const bool builds_in_parallel = GetParam().make_bvh != nullptr;
    Scene scene = scene_of(sphere_mesh(builds_in_parallel ? 6 : 3), {});
    add_instance(scene, 0, Mat4d(1));
    const Stage stage = stage_of(scene);
    Random random(10);
    const RayList rays = random_rays(random);
    const auto hits_on = [&](int threads) {
        std::vector<std::array<int32_t, 4>> words;
        with_threads(threads, [&] {
            for (const Hit& hit :
                 rays.closest(*GetParam().build(stage, all_instances(stage)), Query::scattered)) {
                words.push_back(std::bit_cast<std::array<int32_t, 4>>(hit));
            }
        });
        return words;
    };
    EXPECT_EQ(hits_on(1), hits_on(3));
}

// From inside instance 0, at points along each edge of each triangle.
RayList rays_at_seams(const Stage& stage, Random& random, bool at_vertices) {
    const Mat4d place = to_stage(stage.instances[0]);
    RayList rays;
    for (int32_t triangle = 0; triangle < stage.meshes.meshes[0].triangle_count; ++triangle) {
        const Mat3d corners = corners_of(stage, 0, triangle);
        const Vec3d origin = Vec3f(place * Vec4d(triangle % 2 == 0 ? Vec3d(0) : random.point(0.3), 1));
        for (int i = 0; i < 3; ++i) {
            for (const double along : {0.0, 0.5, random.between(0.01, 0.99), random.between(0, 1e-6)}) {
                if (along < 0.01 && !at_vertices) continue;
                rays.add(origin, mix(corners[i], corners[(i + 1) % 3], along) - origin);
            }
        }
    }
    return rays;
}

void expect_no_leaks(const Contender& contender, bool shared) {
    Random random(11);
    for (const double distance : {0.0, 3.0, 1e4}) {
        for (const Mat4d& shape : {Mat4d(1), random.turn() * scaling({0.3, -1, 20})}) {
            Scene scene = scene_of(sphere_mesh(3), {}, translation(Vec3d(distance)) * shape);
            // The stage is centred, so only a counterweight keeps the sphere from its origin.
            if (distance > 0) add_instance(scene, 0, translation(Vec3d(-distance)) * shape);
            if (shared) add_ballast(scene);
            const Stage stage = stage_of(scene);
            const auto accelerator = contender.build(stage, all_instances(stage));
            // Embree seals edges, but rounding can open a gap where they meet.
            const RayList rays = rays_at_seams(stage, random, contender.kind != Accel::embree);
            for (const Query query : {Query::coherent, Query::scattered}) {
                EXPECT_EQ(std::ranges::count(rays.closest(*accelerator, query), 0, &Hit::instance),
                          rays.size())
                    << distance;
            }
            EXPECT_EQ(std::ranges::count(rays.blocked(*accelerator), 1), rays.size()) << distance;
        }
    }
}

TEST_P(EachAccelerator, LetsNoRayOutOfAClosedMesh) { expect_no_leaks(GetParam(), false); }

TEST(Accelerators, LetNoRayOutOfASharedClosedMesh) {
    for (const Contender& contender : instancing_contenders()) {
        SCOPED_TRACE(contender.name);
        expect_no_leaks(contender, true);
    }
}

TEST(Accelerators, RefuseToFlattenMoreThanFits) {
    Scene scene;
    add_ballast(scene);
    scene.nodes.resize(40'000, scene.nodes.back());
    const Stage stage = stage_of(scene);
    EXPECT_THROW((void)make_accelerator(Accel::grid, stage, all_instances(stage), nullptr), Error);
}

}  // namespace
}  // namespace halation
