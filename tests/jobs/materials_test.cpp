// glTF's material extensions, against their specifications' formulas, in all three renderers.
#include <gtest/gtest.h>

#include <complex>

#include "support/scenes.h"

namespace halation {
namespace {

using std::numbers::pi;

RenderOptions narrow_options(Renderer renderer, int spp = 1) {
    RenderOptions options = path_options(3, spp);
    options.renderer = renderer;
    options.fov = 0.01;
    return options;
}

// The BRDF times the light's cosine, seen head-on.
Vec3f lit_from(const Vec3d& direction, Scene scene, Renderer renderer) {
    add_light(scene, {.kind = LightKind::sun}, direction);
    return center_of(linear(scene, narrow_options(renderer)));
}

TEST(Materials, ACoatAddsItsOwnHighlightAndDimsTheBase) {
    Material material = lambert(Vec3f(0.5f));
    material.emission = Vec3f(2);
    material.clearcoat = 0.5f, material.clearcoat_roughness = 0.3f;
    // Head-on, D = 1 / (pi alpha^2), V = 1/4 and F = 0.04.
    const double expected = (2 + 0.5 / pi) * (1 - 0.5 * 0.04) + 0.5 * 0.04 / (4 * pi * std::pow(0.3, 4));
    for (const Renderer renderer : renderers)
        EXPECT_NEAR(lit_from({0, 0, 1}, scene_of(square_mesh(), material), renderer).g, expected, 3e-3);
}

TEST(Materials, ACoatFollowsItsOwnNormalMap) {
    Scene scene = scene_of(square_mesh(), lambert(Vec3f(0)));
    Material& material = scene.materials[0];
    material.clearcoat = 1, material.clearcoat_roughness = 0.2f;
    material.clearcoat_normal_texture =
        add_texture(scene, image_of(1, {{191, 128, 238, 255}}));  // 30 degrees.
    for (const Renderer renderer : renderers) {
        EXPECT_GT(lit_from({std::sqrt(3), 0, 1}, scene, renderer).g, 1.5);
        EXPECT_LT(lit_from({0, 0, 1}, scene, renderer).g, 0.01);
    }
}

TEST(Materials, AnisotropyStretchesTheHighlightAsItsSpecificationSays) {
    // A black metal would reflect nothing head-on, so this is a black non-metal with f0 = 1.
    const Material plain{.color = Vec3f(0), .roughness = 0.3f, .ior = 0, .anisotropy = 0.6f};
    const double across = 0.09, along = glm::mix(across, 1.0, 0.36);
    Random random(2);
    for (int i = 0; i < 12; ++i) {
        Scene scene = scene_of(i < 6 ? square_with_tangents() : square_mesh(), plain);
        double turn = random.between(0, 6);
        scene.materials[0].anisotropy_rotation = float(turn);
        if (i % 2 == 0) {  // Its direction is (1, 1), and its strength 1.
            scene.materials[0].anisotropy_texture = add_texture(scene, image_of(1, {{255, 255, 255, 255}}));
            turn += pi / 4;
        }
        const Vec3d light = normalize(random.point(0.4) + Vec3d(0, 0, 1)),
                    local = light * Mat3d(rotation({0, 0, 1}, turn));
        const Vec3d half = normalize(local + Vec3d(0, 0, 1)), stretched = half / Vec3d(along, across, 1);
        const double density = 1 / (pi * along * across * std::pow(dot(stretched, stretched), 2));
        const double expected = density * 0.5 / (local.z + length(local * Vec3d(along, across, 1))) * local.z;
        EXPECT_NEAR(lit_from(light, scene, renderers.at(i % 3)).g, expected, 0.005 * expected) << i;
    }
}

// Airy's sum for one film, head-on, over the CIE 1931 observer as Wyman et al. 2013 fit it.
Vec3d airy_color(double ior, double nanometres, double base_ior) {
    const double top = (1 - ior) / (1 + ior), bottom = (ior - base_ior) / (ior + base_ior);
    Vec3d xyz(0), white(0);
    for (int nm = 380; nm < 780; ++nm) {
        const auto lobe = [nm](double centre, double below, double above) {
            return std::exp(-0.5 * std::pow((nm - centre) * (nm < centre ? below : above), 2));
        };
        const Vec3d observer(0.362 * lobe(442.0, 0.0624, 0.0374) + 1.056 * lobe(599.8, 0.0264, 0.0323) -
                                 0.065 * lobe(501.1, 0.0490, 0.0382),
                             0.821 * lobe(568.8, 0.0213, 0.0247) + 0.286 * lobe(530.9, 0.0613, 0.0322),
                             1.217 * lobe(437.0, 0.0845, 0.0278) + 0.681 * lobe(459.0, 0.0385, 0.0725));
        const std::complex<double> delayed = bottom * std::polar(1.0, 4 * pi * ior * nanometres / nm);
        xyz += observer * std::norm((top + delayed) / (1.0 + top * delayed)), white += observer;
    }
    const Mat3d to_rgb(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314,
                       0.0415560, 1.0572252);
    return (to_rgb * xyz) / (to_rgb * white);
}

TEST(Materials, AFilmHasTheColoursOfAirysFormula) {
    for (const auto& [ior, base] : {std::pair(1.8f, 1.5f), {1.3f, 2.f}}) {
        for (int nanometres = 100; nanometres < 700; nanometres += 70) {
            const Material material{.color = Vec3f(0),
                                    .roughness = 0,
                                    .ior = base,
                                    .iridescence = 1,
                                    .iridescence_ior = ior,
                                    .iridescence_max_thickness = float(nanometres)};
            RenderOptions options = narrow_options(renderers.at(nanometres % 3), 16);
            options.env = Vec3d(1);
            const Vec3d seen = center_of(linear(scene_of(square_mesh(), material), options));
            EXPECT_LT(largest_difference(seen, max(airy_color(ior, nanometres, base), 0.0)), 0.022)
                << ior << " " << nanometres;
        }
    }
}

TEST(Materials, GlossinessIsTheOppositeOfRoughness) {
    Scene glossy = scene_of(square_mesh(), {.roughness = 0.25f});
    glossy.materials[0].glossiness_texture = add_texture(glossy, image_of(1, {{0, 0, 0, 204}}));
    const Scene rough = scene_of(square_mesh(), {.roughness = 1 - 0.75f * 0.8f});
    EXPECT_NEAR(lit_from({0, 0, 1}, glossy, Renderer::raster).g,
                lit_from({0, 0, 1}, rough, Renderer::raster).g, 1e-3);
}

TEST(Materials, FiveTexturesEachFollowTheirOwnCoordinates) {
    Scene scene = scene_of(square_mesh(), lambert(Vec3f(1)));
    const Texture dark_then_white = add_texture(scene, image_of(2, {{0, 0, 0, 0}, {255, 255, 255, 255}}));
    Material& m = scene.materials[0];
    m.emission = m.sheen_color = Vec3f(1), m.metallic = 1;
    uint32_t set = 0;
    for (auto* slot : {&m.color_texture, &m.emission_texture, &m.sheen_color_texture, &m.metallic_texture,
                       &m.occlusion_texture})
        (*slot = dark_then_white)->uv_set = set++;
    RenderOptions options = narrow_options(Renderer::raster);
    options.env = Vec3d(1);
    for (const auto& [glow, open] : {std::pair(0.f, 1.f), {1.f, 0.f}, {1.f, 1.f}}) {
        scene.meshes[0].uv_sets.clear();
        for (const float value : {1.f, glow, 0.f, 0.f, open})
            scene.meshes[0].uv_sets.emplace_back(4, Vec2f(0.25f + value / 2));
        EXPECT_NEAR(center_of(linear(scene, options)).g, glow + open, 5e-3);
    }
}

// A wall that is white where x > 0 and black elsewhere, at z = -1.
Scene half_white_wall() {
    Scene scene = scene_of(square_mesh(), unlit(Vec3f(1)), translation({5, 0, -1}) * scaling(Vec3d(5)));
    add_object(scene, square_mesh(), unlit(Vec3f(0)), translation({-5, 0, -1}) * scaling(Vec3d(5)));
    return scene;
}

TEST(Materials, SolidGlassBendsEachColourByItsOwnIndexAndAbsorbs) {
    Scene scene = half_white_wall();  // It is inside the glass, which fills z < 0.
    add_object(scene, square_mesh(),
               {.color = Vec3f(1),
                .roughness = 0,
                .transmission = 1,
                .solid = true,
                .attenuation_color = Vec3f(0.5f),
                .thickness = 0.1134f,
                .dispersion = 8},
               scaling(Vec3d(10)));
    for (const Renderer renderer : renderers) {
        RenderOptions options = path_options(64, 8);
        options.renderer = renderer;
        options.eye = Vec3d(-1.53, 0, 1), options.target = Vec3d(-0.53, 0, 0), options.fov = 20;
        const LinearImage image = linear(scene, options);
        std::array<double, 3> lit{};
        for (int c = 0; c < 3; ++c) {
            for (int x = 0; x < 64; ++x) {
                for (int y = 28; y < 36; ++y) lit.at(c) += image.at(x, y)[c] / 8;
            }
            // The eye ray that just finds the white half, with indices of 1.4, 1.5 and 1.6.
            const double ior = 1.4 + 0.1 * c;
            double expected = 0;
            for (int x = 0; x < 640; ++x) {
                const double angle = pi / 4 + std::atan((x - 319.5) / 320 * std::tan(glm::radians(10.0)));
                const double inside = std::asin(std::sin(angle) / ior);
                if (-1.53 + std::tan(angle) + std::tan(inside) > 0)
                    expected += 0.1 * 0.945 * std::exp2(-1 / std::cos(inside));
            }
            // The rasterizer sees the wall from the eye, not from where the ray comes out.
            EXPECT_NEAR(lit.at(c), expected, renderer == Renderer::raster ? 0.9 : 0.5)
                << int(renderer) << " " << c;
        }
        EXPECT_GT(lit[0], lit[2] + 1.5) << int(renderer);
    }
}

TEST(Materials, RasterizedThinGlassLooksAsItDoesRayTraced) {
    Scene scene = scene_of(square_mesh(), unlit(Vec3f(0.8f)), translation({2, 0, -1}) * scaling(Vec3d(2)));
    add_object(scene, square_mesh(), {.color = {1, 0.5f, 0.5f}, .roughness = 0, .transmission = 1},
               scaling(Vec3d(0.2)));
    add_object(scene, square_mesh(), {.color = {0.9f, 0.9f, 0.4f}, .roughness = 0, .transmission = 1},
               translation({0, 0.15, -0.5}) * scaling(Vec3d(0.3)));
    RenderOptions options = plain_options(64);
    options.fov = 30;
    const LinearImage rasterized = linear(scene, options);
    options.renderer = Renderer::whitted;
    EXPECT_LT(largest_difference(rasterized, linear(scene, options)), 0.03);
    EXPECT_NEAR(rasterized.at(40, 24).b, 0.8 * 0.5 * 0.4 * 0.96 * 0.96, 0.005);
}

// It sticks out through the pane, so its nearest point is the nearer.
TEST(Materials, RasterizedGlassShowsTheGlassThatStandsInIt) {
    Scene scene = scene_of(square_mesh(), unlit(Vec3f(0.8f)), translation({0, 0, -1}) * scaling(Vec3d(2)));
    add_object(scene, square_mesh(), {.color = Vec3f(1), .roughness = 0, .transmission = 1},
               rotation({1, 0, 0}, 0.05) * scaling(Vec3d(0.6)));
    add_object(scene, square_mesh(), {.color = {1, 1, 0.2f}, .roughness = 0, .transmission = 1},
               translation({0, 0, -0.1}) * rotation({1, 0, 0}, 0.9) * scaling(Vec3d(0.3)));
    RenderOptions options = plain_options(64);
    options.fov = 30;
    const Vec4f middle = linear(scene, options).at(32, 32);
    EXPECT_NEAR(middle.b / middle.r, 0.2, 0.1);
}

}  // namespace
}  // namespace halation
