#include "rigid_scenes.h"
#include "simulate/rigid/collider.h"

namespace halation::simulate::rigid {
namespace {

TEST(RigidMass, PrimitivesHaveTheirTextbookMoments) {
    // The shape, its volume, the height of its centre, and its inertia about X and Y for each kilogram.
    const std::pair<const char*, Vec4d> cases[]{
        {R"(shape = "sphere", radius = 2)", {32 * pi / 3, 0, 1.6, 1.6}},
        {R"(shape = "sphere", radius = 1, scale = [1, 2, 3])", {8 * pi, 0, 13.0 / 5, 2}},
        {R"(shape = "box", size = [1, 2, 3])", {6, 0, 13.0 / 12, 10.0 / 12}},
        {R"(shape = "cylinder", radius = 1, height = 3)", {3 * pi, 0, 1, 0.5}},
        {R"(shape = "cone", radius = 1, height = 4)", {4 * pi / 3, -1, 0.75, 0.3}},
        {R"(shape = "torus", radius = 2, tube_radius = 0.5)", {pi * pi, 0, 2 + 5.0 / 32, 4 + 3.0 / 16}}};
    for (const auto& [shape, truth] : cases) {
        const Scene scene = Trial::scene_from(scene_text(fmt::format(R"({{ {}, body = "rigid" }})", shape)));
        const World world(scene, 0);
        const Moments moments =
            Colliders().get(world.bodies[0], 1)->moments.mapped(Colliders::frame_of(world.bodies[0]));
        const Vec4d found(moments.volume, moments.center().y, moments.inertia()[0].x, moments.inertia()[1].y);
        EXPECT_LT(distance(found, truth), 1e-4) << shape;
    }
}

TEST(RigidMass, AMeshMayBeInsideOutOrHaveASmallHole) {
    const Scene scene = Trial::scene_from(scene_text(
        R"({ shape = "box", size = [1, 2, 8], position = [1, 2, 3], rotation = [20, 30, 40], body = "rigid" })"));
    Surface surface = World(scene, 0).bodies[0].surface();
    const Moments whole = Solid(surface).moments(0.01);
    for (Triangle& triangle : surface.triangles) std::swap(triangle[0], triangle[1]);
    const auto area = [&](const Triangle& t) {
        return length(
            cross(surface.points[t[1]] - surface.points[t[0]], surface.points[t[2]] - surface.points[t[0]]));
    };
    surface.triangles.erase(std::ranges::min_element(surface.triangles, {}, area));
    const Moments mended = Solid(surface).moments(0.01);
    EXPECT_NEAR(mended.volume, 16, 1e-4);
    EXPECT_LT(distance(mended.center(), Vec3d(1, 2, 3)), 1e-5);
    for (int i = 0; i < 3; ++i) EXPECT_LT(distance(mended.inertia()[i], whole.inertia()[i]), 1e-5);
    EXPECT_GT(std::abs(whole.inertia()[0].z), 0.1);
    surface.triangles.resize(2);
    EXPECT_NEAR(Solid(surface).moments(0.01).volume, 0.01 * surface.area(), 1e-6) << "It is a sheet.";
}

}  // namespace
}  // namespace halation::simulate::rigid
