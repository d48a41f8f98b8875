#include <halation/error.h>
#include <halation/mesher.h>
#include <halation/transform.h>

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "core/parallel.h"
#include "geometry/field/compile.h"
#include "geometry/kernels.h"
#include "geometry/weld.h"

namespace halation {
namespace {

using shape::Operation;
using std::numbers::pi;
using testing::HasSubstr;
using testing::ThrowsMessage;

Field combined(Operation operation, std::vector<Field> of, double blend = 0) {
    return {shape::Combination{operation, std::move(of), blend}};
}

template <class Visit>
void for_each_triangle(std::span<const Mesh> meshes, const Visit& visit) {
    for (const Mesh& mesh : meshes) {
        for (const Triangle& triangle : mesh.triangles) {
            const Vec3d a = mesh.positions[triangle[0]], b = mesh.positions[triangle[1]],
                        c = mesh.positions[triangle[2]];
            visit(mesh, triangle, (a + b + c) / 3.0, cross(b - a, c - a) / 2.0);
        }
    }
}

double volume(std::span<const Mesh> meshes) {
    double sum = 0;
    for_each_triangle(meshes, [&](const Mesh&, const Triangle&, Vec3d middle, Vec3d area) {
        sum += dot(middle, area) / 3;
    });
    return sum;
}

double area(std::span<const Mesh> meshes) {
    double sum = 0;
    for_each_triangle(meshes, [&](const Mesh&, const Triangle&, Vec3d, Vec3d area) { sum += length(area); });
    return sum;
}

// Once welded by position, each edge must be run along once each way. The Euler characteristic comes with it.
testing::AssertionResult is_closed(std::span<const Mesh> meshes, int* euler = nullptr) {
    std::vector<WeldKey> corners;
    for (const Mesh& mesh : meshes) {
        for (const Triangle& triangle : mesh.triangles) {
            for (const uint32_t vertex : triangle) {
                if (!std::isfinite(length(Vec3d(mesh.positions[vertex] + mesh.normals[vertex]))))
                    return testing::AssertionFailure() << "a vertex is not finite";
                corners.push_back(weld_key(mesh.positions[vertex]));
            }
        }
    }
    const size_t count = corners.size();
    std::vector<uint32_t> ids(count), edge_ids(2 * count);
    const size_t vertices = weld(ids, count / 6, [&](size_t i) { return corners[i]; }).size();
    const auto edge_of = [&](size_t i) {
        const size_t corner = i % count;
        const uint32_t from = ids[corner], to = ids[corner % 3 == 2 ? corner - 2 : corner + 1];
        return i < count ? WeldKey{from, to, 0} : WeldKey{to, from, from == to};
    };
    if (weld(edge_ids, count, edge_of).size() != count || (count > 0 && edge_ids[count - 1] != count - 1)) {
        return testing::AssertionFailure()
               << "an edge is open, has no length, or is in more than two triangles";
    }
    if (euler) *euler = int(vertices) - int(count / 6);
    return testing::AssertionSuccess();
}

Box3f bounds_of(const Mesh& mesh) {
    Box3f box;
    for (const Vec3f& position : mesh.positions) box.add(position);
    return box;
}

const Mat4d askew = rotation({1, 2, 3}, 0.7);

TEST(MeshField, CsgHasItsAnalyticVolumeAndGenus) {
    const Field ball{shape::Sphere{1}}, rod{shape::Cylinder{0.5, 3}};
    struct Case {
        const char* name;
        Field field;
        double volume;
        int euler;
    };
    const std::vector<Case> cases{
        {"napkin ring", combined(Operation::subtract, {ball, rod}), pi / 6 * std::pow(3, 1.5), 0},
        {"Steinmetz solid",
         combined(Operation::intersect, {rod, {rod.shape, rotation({1, 0, 0}, pi / 2), 1}}), 2 / 3.0, 2},
        {"two balls", combined(Operation::unite, {ball, {ball.shape, translation({1, 0, 0}), 1}}), 9 * pi / 4,
         2},
        {"flush hole",
         combined(Operation::subtract,
                  {{shape::Box{{2, 0.5, 2}}, askew}, {shape::Cylinder{0.5, 0.5}, askew}}),
         2 - pi / 8, 0}};
    for (const Case& one : cases) {
        const std::vector<Mesh> meshes = mesh_field(one.field);
        int euler = 0;
        EXPECT_TRUE(is_closed(meshes, &euler)) << one.name;
        EXPECT_EQ(euler, one.euler) << one.name;
        EXPECT_NEAR(volume(meshes) / one.volume, 1, 0.001) << one.name;
    }
}

TEST(MeshField, KeepsTheEdgesOfATiltedBoxSharp) {
    const Field box = combined(Operation::unite, {{shape::Box{{1, 2, 3}}, askew}});
    const std::vector<Mesh> meshes = mesh_field(box, {32});
    EXPECT_NEAR(volume(meshes), 6, 1e-3);
    EXPECT_NEAR(area(meshes), 22, 0.03);  // Folds would add to it.
    const Mat3d to_box = transpose(Mat3d(askew));
    for_each_triangle(meshes, [&](const Mesh& mesh, const Triangle& triangle, Vec3d middle, Vec3d) {
        const Vec3d normal = to_box * Vec3d(mesh.normals[triangle[0]]);
        ASSERT_NEAR(dot(to_box * middle, normal), dot(abs(normal), Vec3d(0.5, 1, 1.5)), 1e-3);
        for (const uint32_t vertex : triangle)
            ASSERT_GT(dot(mesh.normals[vertex], mesh.normals[triangle[0]]), 0.9999f);
    });
}

TEST(MeshField, PartsMeetAlongTheirTrueBorder) {
    const Field blob = combined(Operation::unite,
                                {{shape::Sphere{}, askew * translation({-0.4, 0, 0}), 7},
                                 {shape::Sphere{}, askew * translation({0.4, 0, 0}), 3},
                                 {shape::Sphere{0.1}, Mat4d(1), 5}},
                                0.3);
    const std::vector<Mesh> meshes = mesh_field(blob, {32});
    ASSERT_EQ(meshes.size(), 2);
    EXPECT_TRUE(is_closed(meshes));
    for (const Mesh& mesh : meshes) {
        EXPECT_EQ(mesh.field_part, &mesh == meshes.data() ? 3 : 7);
        EXPECT_NE(mesh.field, nullptr);
        const Vec3f own_way = Vec3f(askew[0]) * (mesh.field_part == 3 ? 1.f : -1.f);
        for (const Vec3f& position : mesh.positions)
            ASSERT_GT(dot(position, own_way), -0.005f);  // A cell is 0.05.
    }
}

TEST(MeshField, SmallHolesAndThinWallsShowByDefault) {
    std::vector<Field> slab{{shape::Box{{10, 0.02, 3}}}};
    for (const double x : {-4.0, 0.3, 2.0})
        slab.push_back({shape::Cylinder{0.005, 1}, translation({x, 0, x / 4})});
    std::vector<std::string> warnings;
    int euler = 0;
    const std::vector<Mesh> meshes = mesh_field(combined(Operation::subtract, slab), {}, &warnings);
    EXPECT_TRUE(is_closed(meshes, &euler));
    EXPECT_EQ(euler, 2 - 2 * 3);
    EXPECT_NEAR(volume(meshes), 0.6, 0.6 * 0.001);

    const auto pipe =
        mesh_field(combined(Operation::subtract, {{shape::Cylinder{0.1, 0.3}}, {shape::Cylinder{0.098, 1}}}),
                   {}, &warnings);
    EXPECT_NEAR(volume(pipe) / (pi * 0.3 * (0.01 - 0.098 * 0.098)), 1, 0.005);
    EXPECT_THAT(warnings, testing::IsEmpty());

    slab[0].shape = shape::Box{{10, 0.5, 3}};
    (void)mesh_field(combined(Operation::subtract, slab), {64}, &warnings);
    EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("a resolution of 3000")));
}

TEST(MeshField, FormulasAndFractalsAreClosed) {
    const auto meshed = [](const Shape& shape, int resolution) {
        const std::vector<Mesh> meshes = mesh_field({shape}, {resolution});
        EXPECT_TRUE(is_closed(meshes)) << "shape " << shape.index();
        return volume(meshes);
    };
    // A gyroid halves space, and its bounds close it.
    EXPECT_NEAR(
        meshed(shape::Formula{"sin(x)*cos(y) + sin(y)*cos(z) + sin(z)*cos(x)", {Vec3d(-pi), Vec3d(pi)}}, 32),
        4 * pi * pi * pi, 0.3);
    EXPECT_NEAR(meshed(shape::Formula{"sqrt(x) - 0.5"}, 24), 1, 0.02);  // Undefined below x = 0.
    const shape::Formula speck{"x^2 + y^2 + z^2 - 1", {Vec3d(-50), Vec3d(50)}};
    EXPECT_NEAR(meshed(speck, 0) / (4 * pi / 3), 1, 0.005);
    EXPECT_NEAR(meshed(shape::Menger{2}, 27), 400 / 729.0, 1e-3);
    EXPECT_GT(meshed(shape::Mandelbulb{}, 32), 1);
    EXPECT_GT(meshed(shape::Julia{}, 32), 0.1);
}

TEST(MeshField, AFormulaWithoutBoundsShowsAllOfItsSolid) {
    const auto volume_of = [](const Field& field) { return volume(mesh_field(field, {48})); };
    const auto of_text = [&](const char* text) { return volume_of({shape::Formula{text}}); };
    EXPECT_NEAR(of_text("x^2 + y^2 + z^2 = 25") / (500 * pi / 3), 1, 0.01);
    EXPECT_NEAR(of_text("hypot(x - 100, y, z) = 2") / (32 * pi / 3), 1, 0.01);
    EXPECT_NEAR(of_text("x^2 + y^2 + z^2 = 1e-6") / (4e-9 * pi / 3), 1, 0.01);
    EXPECT_NEAR(of_text("(hypot(x, z) - 3)^2 + y^2 = 0.25") / (1.5 * pi * pi), 1, 0.02);
    // These have no end.
    EXPECT_NEAR(of_text("y = x / 2"), 4, 0.01);
    EXPECT_NEAR(of_text("x^2 + z^2 = 0.25"), pi / 2, 0.01);
    EXPECT_NEAR(of_text("x^2 + z^2 = 36") / (16 * 36 * pi), 1, 0.01);
    const Field ball{shape::Sphere{6}}, waves{shape::Formula{"sin(x)"}};
    for (const Operation operation : {Operation::intersect, Operation::subtract})
        EXPECT_NEAR(volume_of(combined(operation, {ball, waves})) / (144 * pi), 1, 0.01);
    EXPECT_NEAR(volume_of(combined(Operation::intersect, {{shape::Formula{"x"}}, {shape::Formula{"y"}}})), 2,
                0.01);
}

TEST(MeshField, CoarseLandIsShadedWithoutFacets) {
    // A ridge along Z, whose sides slope by 1.
    const Mesh ridge = mesh_field({shape::Heights{3, 2, {0, 1, 0, 0, 1, 0}, {2, 1, 2}}}).at(0);
    int on_top = 0;
    for (size_t i = 0; i < ridge.positions.size(); ++i) {
        const Vec3f normal = ridge.normals[i];
        if (normal.y <= 0) continue;
        ++on_top;
        ASSERT_NEAR(normal.x / normal.y, std::clamp(2 * ridge.positions[i].x, -1.f, 1.f), 1e-4);
    }
    EXPECT_GT(on_top, 100);
}

Field random_tree(std::mt19937& random, int depth) {
    const auto between = [&](double low, double high) {
        return low + (high - low) * double(random()) / 0x1p32;
    };
    const std::array<Shape, 6> shapes{shape::Sphere{}, shape::Box{{1, 0.03, 1}}, shape::Box{},
                                      shape::Cone{},   shape::Torus{},           shape::Cylinder{0.25}};
    Field field{shapes[random() % shapes.size()], Mat4d(1), uint32_t(random() % 3)};
    if (depth > 0) {
        const auto operation = Operation(random() % 3);
        field = combined(operation, {random_tree(random, depth - 1), random_tree(random, depth - 1)},
                         random() % 4 == 0 ? 0.1 : 0);
    }
    // Half of them stay square, so that faces coincide.
    if (random() % 2) {
        field.transform = translation({between(-0.2, 0.2), between(-0.2, 0.2), 0}) *
                          rotation({between(-1, 1), between(-1, 1), 1}, between(0, 3)) *
                          scaling({between(-1.5, -0.5), 1, 1});
    }
    return field;
}

TEST(MeshField, RandomTreesAreClosedAndTheSameOnAnyThreads) {
    for (int seed = 0; seed < 30; ++seed) {
        std::mt19937 random(seed);
        const Field tree =
            combined(Operation::unite, {random_tree(random, 1 + seed % 3), {shape::Sphere{0.2}}});
        std::vector<Mesh> one, many;
        with_threads(1, [&] { one = mesh_field(tree, {20 + seed}); });
        with_threads(3, [&] { many = mesh_field(tree, {20 + seed}); });
        EXPECT_TRUE(is_closed(one)) << "seed " << seed;
        EXPECT_TRUE(std::ranges::equal(one, many,
                                       [](const Mesh& a, const Mesh& b) {
                                           return a.positions == b.positions && a.normals == b.normals &&
                                                  a.uv_sets == b.uv_sets && a.triangles == b.triangles;
                                       }))
            << "seed " << seed;
    }
}

TEST(MeshField, StaysPreciseFarFromTheOrigin) {
    Field far = combined(Operation::unite, {{shape::Sphere{1e-3}, translation({4.5e6, 0, 0})}});
    const std::vector<Mesh> meshes = mesh_field(far, {32});
    EXPECT_NEAR(volume(meshes) / (4e-9 * pi / 3), 1, 0.002);
    EXPECT_NEAR(meshes[0].origin.x, 4.5e6, 1e-6);
    EXPECT_NEAR(evaluate(*meshes[0].field, meshes[0].positions)[0].value, 0, 2e-6);
}

TEST(MeshField, RefusesWhatIsEmptyEndlessOrTooLarge) {
    const auto meshing = [](const Field& field, int resolution = 0) {
        return [=] { return mesh_field(field, {resolution}); };
    };
    const Field ball{shape::Sphere{}}, ground{shape::Plane{}};
    EXPECT_THAT(meshing({shape::Formula{"x*x + 1"}}), ThrowsMessage<Error>(HasSubstr("empty")));
    EXPECT_THAT(meshing(combined(Operation::intersect, {ball, {ball.shape, translation({3, 0, 0})}})),
                ThrowsMessage<Error>(HasSubstr("empty")));
    EXPECT_THAT(meshing(combined(Operation::intersect, {ground, ground})),
                ThrowsMessage<std::invalid_argument>(HasSubstr("no end")));
    EXPECT_THAT(meshing({shape::Menger{}}, 20'000), ThrowsMessage<Error>(HasSubstr("million triangles")));
    EXPECT_THAT(meshing(ball, 60'000), ThrowsMessage<Error>(HasSubstr("million triangles")));
    EXPECT_THROW(meshing(ball, -1)(), std::invalid_argument);
}

TEST(MeshField, TrianglesDoNotStretchAcrossTextureSeams) {
    for (const Shape& shape :
         {Shape(shape::Torus{}), Shape(shape::Cone{}), Shape(shape::Box{Vec3d(1), 0.3})}) {
        const std::vector<Mesh> meshes = mesh_field(combined(Operation::unite, {{shape, askew}}), {32});
        for_each_triangle(meshes, [&](const Mesh& mesh, const Triangle& triangle, Vec3d middle, Vec3d) {
            if (distance(middle, Vec3d(askew[1]) / 2.0) < 0.15) return;  // All of u meets at the cone's tip.
            const auto& uvs = mesh.uv_sets[0];
            ASSERT_LT(distance(uvs[triangle[0]], uvs[triangle[1]]), 0.4f) << "shape " << shape.index();
        });
    }
}

// Lone shapes.

const std::vector<std::pair<Shape, double>> lone_shapes{
    {shape::Sphere{2}, 32 * pi / 3},
    {shape::Box{{1, 2, 3}}, 6},
    {shape::Box{{2, 2, 3}, 0.5}, 2 + 5 + pi + pi / 6},
    {shape::Box{{1, 1, 1}, 0.5}, pi / 6},
    {shape::Cylinder{1, 3}, 3 * pi},
    {shape::Cone{1, 3}, pi},
    {shape::Cone{1, 3, 2}, 7 * pi},
    {shape::Torus{2, 0.5}, pi* pi},
    {shape::Capsule{1, 3}, 7 * pi / 3},
    {shape::Heights{3, 2, {0, 1, 0, 0, 1, 0}, {2, 1, 3}}, 6 * (0.5 + shape::Heights::base)}};

TEST(MeshField, LoneShapesAreClosedEvenWhenMirrored) {
    for (const auto& [shape, expected] : lone_shapes) {
        const std::vector<Mesh> meshes = mesh_field({shape, askew * scaling({-2, 1, 1}), 4});
        ASSERT_EQ(meshes.size(), 1);
        EXPECT_EQ(meshes[0].field_part, 4);
        EXPECT_TRUE(is_closed(meshes)) << "shape " << shape.index();
        EXPECT_NEAR(volume(meshes) / expected, 2, 0.01) << "shape " << shape.index();
        for_each_triangle(meshes, [&](const Mesh& mesh, const Triangle& triangle, Vec3d, Vec3d area) {
            ASSERT_GT(dot(Vec3d(mesh.normals[triangle[0]]), area), 0);
        });
    }
}

TEST(MeshField, LoneShapesHaveTheTextureThatRaysSee) {
    for (const auto& [shape, expected] : lone_shapes) {
        const std::vector<Mesh> meshes = mesh_field({shape});
        const CompiledField field = compile({shape});
        double differing = 0;
        for_each_triangle(meshes, [&](const Mesh& mesh, const Triangle& triangle, Vec3d middle, Vec3d area) {
            const Vec3f point = middle, normal = normalize(area);
            const uint32_t node = 0;
            Vec2f traced, sum(0);
            fastest<GeometryKernels>().mesher.texture_field(field.data(), {&point, 1}, &normal, &node,
                                                            &traced);
            for (const uint32_t vertex : triangle) sum += mesh.uv_sets[0][vertex];
            if (distance(traced, sum / 3.f) > 0.02f) differing += length(area);
        });
        EXPECT_EQ(differing, 0) << "shape " << shape.index();
    }
}

TEST(MeshField, BoxesAndPlanesAreExactAsTriangles) {
    const Mesh box = mesh_field({shape::Box{{1, 2, 3}}})[0], plane = mesh_field({shape::Plane{{2, 3}}})[0];
    EXPECT_EQ(box.triangles.size(), 12);
    EXPECT_EQ(box.polygon_sizes, std::vector<uint32_t>(6, 4));
    EXPECT_EQ(plane.triangles.size(), 2);
    EXPECT_EQ(bounds_of(plane).max, Vec3f(1, 0, 1.5));
    EXPECT_TRUE(!box.field && !plane.field);

    const Mesh torus = mesh_field({shape::Torus{2, 0.5}}, {13})[0];
    EXPECT_EQ(bounds_of(torus).min, Vec3f(-2.5, -0.5, -2.5));
    EXPECT_NE(torus.field, nullptr);
}

// Sampled grids.

TEST(MeshGrid, ASampledBallHasItsVolumeAndNormals) {
    const Vec3d origin(-1.2, -1.1, -1.3), cell(0.06, 0.05, 0.08);
    std::vector<float> distances(41 * 47 * 34);
    for (int i = 0; i < 41 * 47 * 34; ++i)
        distances[i] = float(length(origin + cell * Vec3d(i % 41, i / 41 % 47, i / (41 * 47))));
    const Mesh ball = mesh_grid({distances, {41, 47, 34}, origin, cell}, 1);
    EXPECT_TRUE(is_closed({&ball, 1}));
    EXPECT_NEAR(volume({&ball, 1}) / (4 * pi / 3), 1, 0.002);
    for (size_t i = 0; i < ball.positions.size(); ++i)
        ASSERT_GT(dot(ball.normals[i], normalize(ball.positions[i])), 0.9999f);
}

TEST(MeshGrid, TheGridsSidesCloseIt) {
    const std::vector<float> values(17 * 33 * 2, -1);
    const Mesh full = mesh_grid({values, {17, 33, 2}});
    EXPECT_TRUE(is_closed({&full, 1}));
    EXPECT_NEAR(volume({&full, 1}), 16 * 32, 0.05);
    EXPECT_THAT(mesh_grid({values, {17, 33, 2}}, -1).triangles, testing::IsEmpty());
    EXPECT_THROW((void)mesh_grid({values, {17, 33, 3}}), std::invalid_argument);
    EXPECT_THROW((void)mesh_grid({values, {17, 33, 2}, Vec3d(0), Vec3d(0)}), std::invalid_argument);
}

TEST(MeshGrid, NoiseIsClosedWithZerosInfinitiesAndNaN) {
    const std::array<float, 8> choices{-1, 1, -0.3f, 0, -1e-30f, NAN, -INFINITY, INFINITY};
    for (int seed = 0; seed < 14; ++seed) {
        std::mt19937 random(seed);
        std::array<int, 3> dimensions{19, 18, 6};
        std::ranges::rotate(dimensions, dimensions.begin() + seed % 3);
        std::vector<float> values(19 * 18 * 6);
        for (float& value : values) value = choices[random() % (2 + seed % 7)];
        const Mesh mesh = mesh_grid({values, dimensions, Vec3d(-3), Vec3d(0.5)});
        EXPECT_TRUE(is_closed({&mesh, 1})) << "seed " << seed;
        EXPECT_GT(volume({&mesh, 1}), 0) << "seed " << seed;
    }
}

}  // namespace
}  // namespace halation
