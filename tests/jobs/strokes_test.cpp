// Points, lines, outlines and wireframes.
#include <gtest/gtest.h>

#include "support/scenes.h"

namespace halation {
namespace {

RenderOptions smooth_options(Renderer renderer, int size = 64) {
    RenderOptions options = path_options(size, 16);
    options.renderer = renderer;
    options.aa = Antialiasing::msaa;
    return options;
}

double covered_pixels(const LinearImage& image) { return mean_of(image).a * double(image.pixels.size()); }

Mesh cloud_of(std::vector<Vec3f> positions) {
    Mesh mesh;
    mesh.positions = std::move(positions);
    for (uint32_t i = 0; i < mesh.positions.size(); ++i) mesh.points.push_back(i);
    return mesh;
}

TEST(Strokes, APointHasItsSizePlaceAndColourAtAnyDistance) {
    for (const Renderer renderer : renderers) {
        for (const float distance : {0.01f, 1.f, 500.f}) {
            Mesh mesh = cloud_of({Vec3f(0, 0, 1) + Vec3f(0.5f, 0.25f, -1) * distance});
            mesh.colors = {{0.25f, 0.5f, 1, 1}};
            RenderOptions options = smooth_options(renderer);
            options.point_size = 10;
            const LinearImage image = linear(scene_of(mesh, lambert(Vec3f(1))), options);
            EXPECT_NEAR(covered_pixels(image), 25 * std::numbers::pi, 2) << distance;
            EXPECT_LT(largest_difference(image.at(48, 24), Vec4f(0.25f, 0.5f, 1, 1)), 1e-5);
        }
    }
}

TEST(Strokes, ALineKeepsItsWidthEvenWhereItPassesBehindTheCamera) {
    Mesh mesh;
    mesh.positions = {{0, -0.5f, -7}, {0, -0.5f, 20}};
    mesh.lines = {{0, 1}};
    for (const Renderer renderer : renderers) {
        RenderOptions options = smooth_options(renderer);
        options.line_width = 3;
        const LinearImage image = linear(scene_of(mesh, unlit(Vec3f(1))), options);
        for (const int y : {30, 36, 50, 63}) {
            double width = 0;
            for (int x = 0; x < 64; ++x) width += image.at(x, y).a;
            EXPECT_NEAR(width, y < 32 ? 0 : 3, 0.15) << y;
        }
    }
}

TEST(Strokes, ACloudOfAnyDensityLooksLikeTheSurfaceThatItSamples) {
    RenderOptions options = smooth_options(Renderer::raster, 96);
    options.eye = Vec3d(0, 0, 3), options.fov = 50, options.env = Sky::studio;
    const LinearImage solid = linear(scene_of(sphere_mesh(5), lambert(Vec3f(0.5f))), options);
    Random random(3);
    for (const size_t count : {20'000, 300'000}) {
        std::vector<Vec3f> positions;
        while (positions.size() < count) {
            if (const Vec3d point = random.point(1); length(point) < 1)
                positions.emplace_back(normalize(point));
        }
        const Scene scene = scene_of(cloud_of(positions), lambert(Vec3f(0.5f)));
        const LinearImage cloud = linear(scene, options);
        EXPECT_NEAR(covered_pixels(cloud) / covered_pixels(solid), 1.05, 0.05) << count;
        double difference = 0;
        for (int i = 0; i < 40 * 40; ++i)
            difference +=
                largest_difference(cloud.at(28 + i % 40, 28 + i / 40), solid.at(28 + i % 40, 28 + i / 40));
        EXPECT_LT(difference / (40 * 40), 0.015) << count;
    }
}

TEST(Strokes, AStrayPointDoesNotShrinkItsCloudToASpeck) {
    std::vector<Vec3f> positions = sphere_mesh(4).positions;
    const RenderOptions options{.size = {48, 48}};
    const double clean = covered_pixels(linear(scene_of(cloud_of(positions), {}), options));
    positions.emplace_back(0, 300, 0);
    const Frame frame = render(scene_of(cloud_of(positions), {}), options, Pixels::linear);
    EXPECT_NEAR(covered_pixels(frame.linear) / clean, 1, 0.1);
    EXPECT_EQ(frame.warnings.size(), 1);
}

TEST(Strokes, OutlinesFollowCreasesAndWireframesEveryEdge) {
    const Scene scene = scene_of(square_mesh(), unlit(Vec3f(1)), scaling(Vec3d(0.5)));
    for (const Renderer renderer : renderers) {
        RenderOptions options = smooth_options(renderer);
        options.line_width = 4;
        const auto look = [&](const Vec4f& border, const Vec4f& diagonal, const Vec4f& inside) {
            const LinearImage image = linear(scene, options);
            EXPECT_LT(largest_difference(image.at(16, 30), border), 0.05);
            EXPECT_LT(largest_difference(image.at(32, 31), diagonal), 0.05);
            EXPECT_LT(largest_difference(image.at(24, 24), inside), 0.05);
        };
        const Vec4f ink(0, 0, 0, 1), face(1);
        options.outlines = true;
        look(ink, face, face);
        options.wireframe = Wireframe::over;
        look(ink, ink, face);
        options.wireframe = Wireframe::only;
        look(ink, ink, Vec4f(0));
    }
}

TEST(Strokes, EdgesBehindASurfaceStayHidden) {
    Scene scene = scene_of(square_mesh(), unlit(Vec3f(1)), scaling(Vec3d(2)));
    add_object(scene, square_mesh(), unlit(Vec3f(1)), translation({0, 0, -0.2}) * scaling(Vec3d(0.5)));
    RenderOptions options = smooth_options(Renderer::raster);
    options.outlines = true;
    EXPECT_NEAR(mean_of(linear(scene, options)).g, 1, 1e-5);
}

}  // namespace
}  // namespace halation
