// Rays against fields.
#include <gtest/gtest.h>

#include <algorithm>

#include "support/fields.h"
#include "support/scenes.h"

namespace halation {
namespace {

// Each part is an object of its own, so that its id tells it. Rays do not use the triangles, so they are
// coarse.
Scene field_scene(const Field& field, const Material& material = {}, const Mat4d& place = Mat4d(1),
                  int resolution = 12) {
    Scene scene;
    for (Mesh& mesh : mesh_field(field, {resolution})) add_object(scene, std::move(mesh), material, place);
    return scene;
}

RayHit cast(LiveScene& live, const Vec3d& origin, const Vec3d& direction) {
    return live.cast({&origin, 1}, {&direction, 1})[0];
}

const LayerValues<float>& layer_values(const Frame& frame, size_t i) {
    return std::get<LayerValues<float>>(frame.layers[i].values);
}

TEST(TracedField, ASphereIsMetWhereAlgebraSaysAtAnyScale) {
    for (const double scale : {1e-4, 1.0, 3e3}) {
        const Mat4d place = translation(Vec3d(4e6, 0, 50) * scale) * scaling(Vec3d(-1, 2, 1) * scale) *
                            shear({{0, 1, 0}, 0}, {0.5, 0, 0});
        const Mat4d back = inverse(place);
        for (const Field& ball : {Field{shape::Sphere{0.9}}, formula("x^2 + y^2 + z^2 = 0.81")}) {
            LiveScene live(field_scene(ball, {}, place));
            Random random(1);
            for (int i = 0; i < 40; ++i) {
                const Vec3d on = normalize(random.point(1)) * 0.9,
                            from = on * (i % 2 == 0 ? 3 : 0.3) + random.point(0.3);
                const Vec3d origin = transform_point(place, from), way = transform_vector(place, on - from);
                const RayHit hit = cast(live, origin, way);
                EXPECT_LT(distance(transform_point(back, hit.position), on), 1e-5) << scale;
                EXPECT_LT(distance(Vec3d(hit.normal), transform_normal(place, on)), 1e-4) << scale;
            }
        }
    }
}

TEST(TracedField, RaysStopAtTheFirstChangeOfSign) {
    constexpr int rays = 100, steps = 200;
    std::vector<Field> fields = sample_fields();
    fields.insert(fields.end(), {{shape::Mandelbulb{8, 2}},
                                 {shape::Julia{.iterations = 4}},
                                 formula("y = 0.01 / x^2 + tan(4z) / 9")});
    Random random(2);
    for (size_t n = 0; n < fields.size(); ++n) {
        std::vector<Vec3d> origins, ways;
        for (int i = 0; i < rays; ++i) {
            origins.push_back(random.point(i % 2 == 0 ? 1.2 : 0.4));
            ways.push_back(i % 10 == 0 ? Mat3d(1)[i % 3] : normalize(random.point(0.5) - origins.back()));
        }
        const std::vector<RayHit> hits = LiveScene(field_scene(fields[n])).cast(origins, ways);
        std::vector<Vec3f> points;
        for (int i = 0; i < rays; ++i) {
            const double length = std::min(hits[i].distance, 4.0);
            for (int j = 0; j < steps; ++j)
                points.emplace_back(origins[i] + ways[i] * ((length - 1e-4) * j / (steps - 1)));
            points.emplace_back(origins[i] + ways[i] * (length + 3e-5));
        }
        const std::vector<FieldValue> values = evaluate(fields[n], points);
        for (int i = 0; i < rays; ++i) {
            const auto along = std::span(values).subspan(size_t(i) * (steps + 1), steps + 1);
            const bool inside = along[0].value < 0;
            const auto change =
                std::ranges::find_if(along, [&](const FieldValue& v) { return (v.value < 0) != inside; });
            EXPECT_EQ(change - along.begin(), hits[i].id != 0 ? steps : steps + 1)
                << "field " << n << ", ray " << i;
            EXPECT_TRUE(hits[i].id == 0 || (dot(Vec3d(hits[i].normal), ways[i]) > 0) == inside)
                << "field " << n << ", ray " << i;
        }
    }
}

TEST(TracedField, FacesThatCoincideLeaveNoSkin) {
    const Mat4d turn = translation({0.3, 0.1, 0.7}) * rotation({1, 2, 3}, 0.7);
    const auto first_met = [&](Field field, const Vec3d& origin, const Vec3d& way) {
        field.transform = turn;
        LiveScene live(field_scene(field));
        const RayHit hit = cast(live, transform_point(turn, origin), transform_vector(turn, way));
        return hit.id == 0 ? std::pair(-1, 0.0)
                           : std::pair(int(live.scene().meshes[hit.id - 1].field_part),
                                       std::round(hit.distance * 1e4) / 1e4);
    };
    const Field bored = subtracted({{shape::Box{{1, 0.3, 1}}}, at({}, shape::Cylinder{0.3, 0.3}, 1)});
    EXPECT_EQ(first_met(bored, {0.1, 1, 0}, {0, -1, 0.1}).first, -1);
    EXPECT_EQ(first_met(bored, {0, 0, 0}, {1, 0, 0}), std::pair(1, 0.3));
    const Field plug = at({}, shape::Cylinder{0.3, 0.3}, 2);
    for (const Field& inlaid : {united({bored, plug}), united({plug, bored})}) {
        EXPECT_EQ(first_met(inlaid, {0.1, 1, 0}, {0, -1, 0}), std::pair(2, 0.85));
        EXPECT_EQ(first_met(inlaid, {0, 0, 0}, {1, 0, 0}), std::pair(0, 0.5));
    }
}

TEST(TracedField, LayersAgreeWithThoseOfItsTriangles) {
    const std::vector<Field> fields = sample_fields();
    for (const size_t n : {0, 1, 2, 3, 5, 6, 8, 14}) {
        Scene scene = field_scene(fields[n], lambert(Vec3f(1)), Mat4d(1), 48);
        const Texture tilt = add_texture(scene, image_of(1, {{190, 160, 230, 255}}));
        for (Material& material : scene.materials) material.normal_texture = tilt;
        LiveScene live(std::move(scene));
        const Shot shot{.flow_pose = live.snapshot()};
        for (uint32_t node = 0; node < live.scene().nodes.size(); ++node)
            live.set_transform(node, rotation({0, 1, 0}, 0.3) * scaling({-1, 1, 1}));
        RenderOptions options = plain_options(24);
        options.eye = Vec3d(0.9, 1, n % 2 == 0 ? 1.2 : -1.2), options.fov = 45;
        options.layers = {"depth", "uv", "flow", "normal"};
        const Frame drawn = live.render(shot, options);
        options.renderer = Renderer::whitted;
        const Frame traced = live.render(shot, options);
        int covered = 0, agree = 0;
        for (size_t i = 0; i < layer_values(drawn, 0).size(); ++i) {
            const auto gap = [&](size_t layer, size_t at) {
                return std::abs(layer_values(drawn, layer)[at] - layer_values(traced, layer)[at]);
            };
            if (layer_values(drawn, 0)[i] == 0 && layer_values(traced, 0)[i] == 0) continue;
            ++covered, agree += std::max({gap(0, i), gap(1, 2 * i), gap(1, 2 * i + 1), gap(2, 2 * i) / 20,
                                          gap(3, 3 * i) / 10}) < 0.02f
                                    ? 1
                                    : 0;
        }
        EXPECT_GT(agree, 0.9 * covered) << "field " << n;
    }
}

TEST(TracedField, CoarseLandIsShadedWithoutFacets) {
    // A ridge along Z, whose sides slope by 1. Seen from above, the slope turns evenly over the middle half.
    RenderOptions options = plain_options(8);
    options.renderer = Renderer::whitted, options.eye = Vec3d(0, 9, 1), options.fov = 8;
    options.layers = {"position", "normal"};
    const Frame frame = render(field_scene({shape::Heights{3, 2, {0, 1, 0, 0, 1, 0}, {2, 1, 2}}}), options);
    for (size_t i = 0; i < 3 * 64; i += 3) {
        EXPECT_NEAR(layer_values(frame, 1)[i] / layer_values(frame, 1)[i + 1],
                    std::clamp(2 * layer_values(frame, 0)[i], -1.f, 1.f), 1e-3);
    }
}

TEST(TracedField, NoAcceleratorOrLevelOfDetailChangesIt) {
    Scene scene = field_scene(subtracted({{shape::Box{}}, at({}, shape::Sphere{0.65}, 1)}));
    add_object(scene, square_mesh(), {});  // Triangles, through the field's middle.
    RenderOptions options = plain_options(24);
    options.renderer = Renderer::whitted, options.eye = Vec3d(1, 1, 2), options.fov = 45;
    options.layers = {"depth"};
    const Frame usual = render(scene, options);
    options.lod = 8;
    for (const Accel accel : {Accel::embree, Accel::bvh, Accel::kd, Accel::bsp, Accel::octree, Accel::grid}) {
        options.accel = accel;
        const Frame frame = render(scene, options);
        for (size_t i = 0; i < layer_values(usual, 0).size(); ++i)
            ASSERT_NEAR(layer_values(frame, 0)[i], layer_values(usual, 0)[i], 1e-5) << int(accel);
    }
}

TEST(TracedField, WhiteAndGlassSolidsVanishUnderAnEvenSky) {
    Material glass;
    glass.color = Vec3f(1), glass.transmission = 1, glass.solid = true, glass.roughness = 0;
    RenderOptions options = path_options(8, 16);
    const Scratch scratch;
    LinearImage sky(8, 4);
    std::ranges::fill(sky.pixels, Vec4f(1));
    save(sky, scratch / "sky.exr");
    options.env = scratch / "sky.exr", options.bounces = 60, options.fov = 20;
    for (const Field& field : {Field{}, sample_fields()[5], sample_fields()[9], sample_fields()[14]}) {
        for (const Material& material : {lambert(Vec3f(1)), glass}) {
            options.eye = Vec3d(1, 1, 2);
            const Vec4d mean = mean_of(linear(field_scene(field, material), options));
            EXPECT_NEAR(mean.g / mean.a, 1, 0.03) << field.shape.index() << " " << material.transmission;
        }
    }
}

TEST(TracedField, ABallHasNoAcneAndIsPassedOnceOnEachSide) {
    for (const double scale : {1e-4, 1e3}) {
        for (const Field& ball :
             {Field{}, formula("hypot(x, y, z) = 0.5"), Field{shape::Box{Vec3d(1), 0.5}}}) {
            RenderOptions options = plain_options(16);
            options.renderer = Renderer::whitted, options.eye = Vec3d(0, 0, 20 * scale), options.fov = 2;
            options.layers = {"normal"};
            Scene scene = field_scene(ball, lambert(Vec3f(1)), scaling(Vec3d(scale)));
            add_light(scene, {.kind = LightKind::sun, .intensity = std::numbers::pi_v<float>}, {0, 0, 1});
            const Frame frame = render(scene, options, Pixels::linear);
            for (size_t i = 0; i < frame.linear.pixels.size(); ++i)
                ASSERT_NEAR(frame.linear.pixels[i].g, layer_values(frame, 0)[3 * i + 2], 5e-3) << scale;

            scene = field_scene(ball, unlit(Vec3f(1), 0.5f), scaling(Vec3d(scale)));
            for (const Vec4f& pixel : linear(scene, options).pixels)
                ASSERT_NEAR(pixel.a, 0.75, 1e-4) << scale;
        }
    }
}

TEST(TracedField, AGlowingBallGivesTheKnownIrradiance) {
    Material lamp = lambert(Vec3f(0));
    lamp.emission = Vec3f(1);
    Scene scene = field_scene({}, lamp, translation({0, 0, 2}), 48);
    add_object(scene, square_mesh(), lambert(Vec3f(1)));
    RenderOptions options = path_options(4, 64);
    options.fov = 0.1;
    EXPECT_NEAR(mean_of(linear(scene, options)).g, 1 / 16., 1e-3);  // The squared sine of its half angle.
}

TEST(TracedField, FollowsItsInstancesAndGoesWithItsVertices) {
    Scene scene = field_scene({});
    for (int i = 0; i < 300; ++i) scene.nodes[0].copies.push_back(translation({2 * i, 0, 0}));
    LiveScene live(std::move(scene));
    EXPECT_NEAR(cast(live, {400.3, 2, 0}, {0, -1, 0}).distance, 1.6, 1e-4);
    EXPECT_NEAR(cast(live, {401, 0.3, 0}, {-1, 0, 0}).distance, 0.6, 1e-4);
    live.set_transform(0, translation({0, -1, 0}));
    EXPECT_NEAR(cast(live, {400.3, 2, 0}, {0, -1, 0}).distance, 2.6, 1e-4);
    EXPECT_EQ(cast(live, {0, 2, 0}, {0, -1, 0}).triangle, -1);

    live.set_transform(0, scaling({1, 0, 1}));
    EXPECT_NEAR(cast(live, {0.1, 2, 0.1}, {0, -1, 0}).distance, 2, 1e-4);
    live.set_transform(0, Mat4d(1));
    const std::vector<Vec3f> same = live.scene().meshes[0].positions;
    live.set_vertices(0, same);
    EXPECT_GE(cast(live, {0.1, 2, 0.1}, {0, -1, 0}).triangle, 0);

    live.edit().meshes[0].field = std::make_shared<Field>(Field{shape::Sphere{0}});
    EXPECT_THROW((void)live.render(), std::invalid_argument);
}

}  // namespace
}  // namespace halation
