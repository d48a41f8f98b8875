// Hair and fur: files, growth, and pictures.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <halation/fibre.h>

#include "stage/round_cone.h"
#include "support/scenes.h"

namespace halation {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Material hair_of(const Fibre& fibre) { return {.color = Vec3f(1), .fibre = std::make_shared<Fibre>(fibre)}; }

Mesh hair_ball(int count = 1500) {
    return grow_hair(sphere_mesh(2), {.count = count, .length = 1, .width = 0.04f, .segments = 3});
}

RenderOptions hair_options(Renderer renderer, int size, int spp) {
    RenderOptions options = path_options(size, spp);
    options.renderer = renderer, options.aa = Antialiasing::msaa;
    options.eye = Vec3d(0, 0, 40), options.fov = 6;
    return options;
}

Scene scene_from_text(std::string_view text, std::string_view extension) {
    return load(std::as_bytes(std::span(text)), extension);
}

template <class... Values>
std::string packed_words(Values... values) {
    std::string bytes;
    (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
    return bytes;
}

// Two strands, of two segments and of one.
std::string hair_file() {
    return "HAIR" + packed_words(2, 5, 7, 0, 0.f, 0.f, 1.f, 0.5f, 0.f) + std::string(88, ' ') +
           packed_words(uint16_t{2}, uint16_t{1}, 0.f, 0.f, 0.f, 0.f, 0.f, 1.f, 0.f, 1.f, 2.f, 3.f, 0.f, 0.f,
                        3.f, 0.f, 1.f, 0.3f, 0.2f, 0.1f, 0.5f, 0.f);
}

TEST(Hair, AFileGivesItsStrandsWidthsAndColour) {
    const Scene scene = scene_from_text(hair_file(), ".hair");
    const Mesh& mesh = scene.meshes.at(0);
    EXPECT_EQ(mesh.lines, (std::vector<Line>{{0, 1}, {1, 2}, {3, 4}}));
    EXPECT_EQ(mesh.widths, (std::vector{0.3f, 0.2f, 0.1f, 0.5f, 0.f}));
    EXPECT_EQ(mesh.positions[2], Vec3f(0, 1, 2));
    EXPECT_TRUE(scene.materials.at(0).fibre);
    EXPECT_LT(largest_difference(scene.materials[0].color, Vec3f(1, 0.214041, 0)), 1e-5);
}

TEST(Hair, ABadFileIsRefusedWithItsPlace) {
    std::string file = hair_file();
    for (size_t size = 0; size < file.size(); ++size)
        EXPECT_THROW((void)scene_from_text(file.substr(0, size), ".hair"), FileError) << size;
    file[128] = 3;
    EXPECT_THAT([&] { (void)scene_from_text(file, ".hair"); },
                ThrowsMessage<FileError>(HasSubstr("byte 8: it has 5 points, but its strands need 6")));
}

TEST(Hair, GrowsEvenlyAlongTheNormals) {
    Mesh skin = square_mesh();
    skin.positions[1].x = 5;  // One triangle is now three times the other.
    const Mesh hair = grow_hair(
        skin,
        {.count = 400, .length = 2, .width = 0.1f, .taper = 0.5f, .droop = 0, .frizz = 0, .segments = 4});
    ASSERT_EQ(hair.lines.size(), 1600U);
    int in_larger = 0;
    for (size_t root = 0; root < hair.positions.size(); root += 5) {
        in_larger += int(hair.positions[root].x > hair.positions[root].y);
        EXPECT_LT(distance(hair.positions[root + 4], hair.positions[root] + Vec3f(0, 0, 2)), 1e-5);
        EXPECT_FLOAT_EQ(hair.widths[root + 4], 0.05f);
        EXPECT_NEAR(hair.uv_sets[0][root + 4].y, (1 - hair.positions[root].y) / 2, 1e-5);
    }
    EXPECT_NEAR(in_larger, 300, 1);
}

TEST(Hair, DroopsCurlsAndClumps) {
    const auto tips = [](HairOptions options) {
        options.count = 200, options.length = 1, options.frizz = 0, options.segments = 32;
        const Mesh hair = grow_hair(square_mesh(), options);
        std::vector<Vec3f> offsets;
        for (size_t root = 0; root < hair.positions.size(); root += 33)
            offsets.push_back(hair.positions[root + 32] -
                              (options.clumping > 0 ? Vec3f(0) : hair.positions[root]));
        return offsets;
    };
    EXPECT_LT(tips({.droop = 100})[7].y, -0.95);
    EXPECT_NEAR(length(Vec2f(tips({.droop = 0, .curl = 3, .curl_radius = 0.2f})[7])), 0.2, 1e-4);
    const std::vector<Vec3f> clumped = tips({.clumping = 1, .clump_size = 20});
    const auto together =
        std::ranges::count_if(clumped, [&](const Vec3f& tip) { return distance(tip, clumped[7]) < 1e-5; });
    EXPECT_THAT(together, testing::AllOf(testing::Gt(8), testing::Lt(28)));
    EXPECT_THROW((void)grow_hair(Mesh()), std::invalid_argument);
    EXPECT_THROW((void)grow_hair(square_mesh(), {.count = 10'000'000}), std::invalid_argument);
}

TEST(Hair, ASceneFileGrowsItInTheObjectsUnitsAndCopiesShareIt) {
    const Scene scene = scene_from_text(R"(
        [[object]]
        name = "ball"
        shape = "sphere"
        radius = 4
        hair = { count = 300, length = 1, droop = 0, frizz = 0, material = { fibre = 1.3 } }
        [[object]]
        instance = "ball"
        position = [0, 20, 0])",
                                        ".toml");
    ASSERT_EQ(scene.meshes.size(), 2U);
    const Material& material = scene.materials[scene.meshes[1].material];
    EXPECT_EQ(material.color, Vec3f(1));
    EXPECT_EQ(material.fibre->eumelanin, 1.3f);
    EXPECT_NEAR(info(scene).bounds.max.y, 25, 0.1);
    EXPECT_THAT([] { (void)scene_from_text("[[object]]\nshape = 'box'\nhair = 9000000", ".toml"); },
                ThrowsMessage<FileError>(HasSubstr("72000000 segments")));
}

TEST(Hair, ARayEntersASegmentWhereItEntersTheFirstOfItsBalls) {
    Random random(3);
    int hits = 0;
    for (int i = 0; i < 400; ++i) {
        const Vec4f a(random.point(1), random.between(0, 1)), b(random.point(1), random.between(0, 1));
        const Vec3f way = normalize(i % 4 == 0 ? Vec3d(b - a) * random.between(-1, 1) + random.point(0.1)
                                               : random.point(1));
        const Vec3f origin = Vec3f(random.point(0.7)) - 5.f * way;
        double nearest = INFINITY;
        for (int step = 0; step <= 500; ++step) {
            const Vec4d ball = mix(Vec4d(a), Vec4d(b), step / 500.0);
            const Vec3d offset = Vec3d(ball) - Vec3d(origin);
            const double along = dot(offset, Vec3d(way)),
                         inside = ball.w * ball.w - dot(offset, offset) + along * along;
            if (inside > 0) nearest = std::min(nearest, along - std::sqrt(inside));
        }
        const auto entry =
            scalar::enter_cone({scalar::splat(origin), scalar::splat(way)}, {a.x, a.y, a.z, a.w},
                               {b.x - a.x, b.y - a.y, b.z - a.z, b.w - a.w});
        ASSERT_EQ(entry.exists, std::isfinite(nearest)) << i;
        if (!entry.exists) continue;
        EXPECT_NEAR(entry.distance, nearest, 2e-3) << i;
        ++hits;
    }
    EXPECT_GT(hits, 100);
}

TEST(Hair, AFibreCoversItsTrueWidthHoweverThin) {
    for (const Renderer renderer :
         {Renderer::raster, Renderer::whitted, Renderer::path, Renderer::radiosity}) {
        for (const float pixels : {0.2f, 5.f}) {
            const Mesh strand =
                make_strands({{-2, -0.13f, 0}, {0, 0, 0}, {2, 0.13f, 0}}, std::array{3U}, {pixels / 64});
            RenderOptions options = hair_options(renderer, 64, 16);
            options.fov = glm::degrees(2 * std::atan(1 / 40.0));
            const LinearImage image = linear(scene_of(strand, hair_of({}), scaling(Vec3d(2))), options);
            EXPECT_NEAR(mean_of(image).a * 64, pixels, 0.1 * pixels) << int(renderer);
            if (renderer != Renderer::raster || pixels > 1) continue;
            for (int x = 0; x < 64; ++x) {
                float column = 0;
                for (int y = 0; y < 64; ++y) column += image.at(x, y).a;
                EXPECT_NEAR(column, pixels, 0.06) << x;
            }
        }
    }
}

TEST(Hair, ClearHairAndFurAndWhiteFibresVanishUnderAnEvenSky) {
    for (const Material& material : {hair_of({}), hair_of({.medulla = 0.8f}), lambert(Vec3f(1))}) {
        for (const Renderer renderer : renderers) {
            if (!material.fibre && renderer != Renderer::path) continue;
            RenderOptions options = hair_options(renderer, 16, 16);
            options.env = Vec3d(1), options.bounces = 200;
            const Vec4d mean = mean_of(linear(scene_of(hair_ball(500), material), options));
            EXPECT_NEAR(mean.g / mean.a, 1, 0.01) << int(renderer);
        }
    }
}

TEST(Hair, PreviewsHaveAboutThePathTracersColour) {
    for (const Fibre& fibre :
         {Fibre{.eumelanin = 0.3f}, Fibre{.eumelanin = 1.3f}, Fibre{.eumelanin = 0.3f, .medulla = 0.7f}}) {
        Scene scene = scene_of(hair_ball(), hair_of(fibre));
        add_object(scene, sphere_mesh(2), lambert(Vec3f(0.2f)));
        add_light(scene, {.kind = LightKind::sun, .intensity = 2}, {1, 1, 1});
        const auto color_with = [&](Renderer renderer) {
            RenderOptions options = hair_options(renderer, 24, 16);
            options.env = Vec3d(0.5);
            return Vec3d(mean_of(linear(scene, options)));
        };
        const Vec3d truth = color_with(Renderer::path);
        for (const Renderer renderer : {Renderer::raster, Renderer::whitted})
            EXPECT_LT(largest_difference(color_with(renderer) / truth, Vec3d(1)), 0.25)
                << int(renderer) << " " << fibre.eumelanin;
    }
}

TEST(Hair, ItsPictureIsTheSameWithAnyAcceleratorAndThreadCount) {
    Material glowing = hair_of({.eumelanin = 0.5f});
    glowing.emission = Vec3f(0.1f);
    const Scene scene = scene_of(hair_ball(200), glowing);
    for (const Renderer renderer : {Renderer::raster, Renderer::path}) {
        RenderOptions options = hair_options(renderer, 16, 2);
        options.env = Vec3d(1), options.threads = 1;
        const LinearImage first = linear(scene, options);
        for (const Accel accel : {Accel::bvh, Accel::kd, Accel::grid}) {
            options.accel = accel, options.threads = 3;
            EXPECT_EQ(largest_difference(linear(scene, options), first), 0);
        }
    }
}

TEST(Hair, APanoramaPreviewsIt) {
    RenderOptions options = plain_options(16);
    options.panorama = true, options.fov = {}, options.eye = Vec3d(0, 0, 2.5), options.env = Vec3d(1);
    const Scene scene = scene_of(hair_ball(200), hair_of({}));
    const Vec4d mean = mean_of(linear(scene, options));
    EXPECT_NEAR(mean.g / mean.a, 1, 0.01);
    EXPECT_THAT(render(scene, options).warnings, testing::IsEmpty());
}

TEST(Hair, WhatMakesNoSenseIsRefused) {
    Scene scene = scene_of(hair_ball(3), hair_of({.roughness = 2}));
    const auto draw = [&] { (void)linear(scene, plain_options(4)); };
    EXPECT_THAT(draw, ThrowsMessage<std::invalid_argument>(
                          HasSubstr("materials[0].fibre.roughness must be from 0 to 1")));
    scene.materials[0] = {}, scene.meshes[0].widths[2] = -1;
    EXPECT_THAT(draw, ThrowsMessage<std::invalid_argument>(HasSubstr("meshes[0].widths[2] is -1")));
    EXPECT_THAT(render(scene_of(hair_ball(3), hair_of({})), hair_options(Renderer::radiosity, 4, 1)).warnings,
                testing::Contains(HasSubstr("hair has no part in a radiosity solution")));
    EXPECT_THAT(render(scene_of(square_mesh(), hair_of({})), plain_options(4)).warnings,
                testing::Contains(HasSubstr("fibre is left out")));
}

}  // namespace
}  // namespace halation
