// Each sampler against its pdf, and each material for energy and reciprocity.
#include <set>

#include "render/guided_aim.h"
#include "shade/light_sampling.h"
#include "shade/scatter.h"
#include "support/chi_square.h"
#include "support/scenes.h"

namespace halation::scalar {
namespace {

Stage stage_of(const Scene& scene, const Environment& environment = {}) {
    std::vector<std::string> warnings;
    return prepare(scene, rest_pose(scene), environment, Glass::traced, warnings);
}

// A material on a surface whose seen side faces +Z.
class Patch {
public:
    explicit Patch(const Material& material)
        : stage_(stage_of(scene_of(square_with_tangents(), material))), data_(stage_.data()) {}

    // It lasts until the next call.
    Scatterer seen_from(Float3 to_eye, float side = 1) {
        surface_.normal = {0, 0, 1}, surface_.to_eye = to_eye, surface_.side = side;
        surface_.tangent = {0.6f, 0.8f, 0, 1};
        Finishes<1> finishes;
        finishes.find(data_, *data_.materials, &surface_, 1);
        make_bsdf(data_, *data_.materials, finishes, 0, surface_, bsdf_);
        view_.cosine = to_eye.z;
        complete_outlooks(data_, *data_.materials, &bsdf_, 0, 1, &view_);
        return {data_, *data_.materials, surface_, bsdf_, view_};
    }

private:
    Stage stage_;
    StageData data_;
    Surface surface_{};
    Bsdf bsdf_{};
    Outlook view_{};
};

std::vector<Material> white_materials(float rough) {
    const Vec3f white(1);
    return {{.name = "plastic", .color = white, .roughness = rough},
            {.name = "metal", .color = white, .metallic = 1, .roughness = rough},
            {.name = "thin glass", .color = white, .roughness = rough, .transmission = 1},
            {.name = "solid glass", .color = white, .roughness = rough, .transmission = 1, .solid = true},
            {.name = "mixture",
             .color = white,
             .metallic = 0.3f,
             .roughness = rough,
             .transmission = 0.5f,
             .solid = true}};
}

std::vector<Material> layered_materials(float rough) {
    std::vector<Material> materials;
    for (Material material : white_materials(rough)) {
        material.clearcoat = 0.8f, material.clearcoat_roughness = 0.5f;
        material.iridescence = 0.7f;
        material.anisotropy = 0.7f, material.anisotropy_rotation = 1;
        materials.push_back(material);
    }
    return materials;
}

std::vector<Material> materials_with_own_lobes() {
    Material brushed = material_of(conductor_named("copper"), 0.6f);
    brushed.name = "brushed copper", brushed.anisotropy = 0.7f;
    Material gold = material_of(conductor_named("gold"), 0.6f), rgl = material_of(tabulate(gold)),
             grained = material_of(tabulate(brushed)),
             merl = material_of(MeasuredBrdf{
                 .colors = {{1, 3, 1, 2},
                            {Vec4f(2), Vec4f(1), Vec4f(0.5f), Vec4f(0.1f), Vec4f(0.2f), Vec4f(-1)}}});
    gold.name = "gold", rgl.name = "RGL", grained.name = "anisotropic RGL", merl.name = "MERL";
    return {gold, brushed, rgl, grained, merl};
}

double albedo(const Scatterer& scatterer) {
    double sum = 0;
    for (uint32_t i = 0; i < 16384; ++i) {
        const ScatterSample drawn = scatterer.sample(Sampler(7, i).pair(0));
        const Scattering scattering = scatterer.evaluate(drawn.to_light);
        if (drawn.valid && scattering.pdf > 0) sum += scattering.value.y / scattering.pdf / 16384;
    }
    return sum;
}

TEST(Sampling, EveryMaterialFollowsItsPdf) {
    for (const float rough : {0.6f, 1.f}) {
        std::vector<Material> materials = white_materials(rough);
        materials.push_back(
            {.name = "velvet", .roughness = rough, .sheen_color = Vec3f(1), .sheen_roughness = rough});
        if (rough < 1) std::ranges::copy(layered_materials(rough), std::back_inserter(materials));
        if (rough < 1) std::ranges::copy(materials_with_own_lobes(), std::back_inserter(materials));
        for (const Material& material : materials) {
            Patch patch(material);
            for (const float side : {1.f, -1.f}) {
                if (side < 0 && !material.solid) continue;
                const Scatterer scatterer = patch.seen_from(on_sphere(0.7f, 0.1f), side);
                const auto sample = [&](Float2 u) {
                    const ScatterSample drawn = scatterer.sample(u);
                    return drawn.valid ? std::optional(drawn.to_light) : std::nullopt;
                };
                EXPECT_LT(chi_square_deviation(sample, [&](Float3 d) { return scatterer.evaluate(d).pdf; }),
                          chi_square_limit)
                    << material.name << " " << rough << " " << side;
            }
        }
    }
}

TEST(Sampling, TheTestItselfCatchesASlightlyWrongPdf) {
    const auto sample = [](Float2 u) { return sample_cosine(u); };
    EXPECT_LT(chi_square_deviation(sample, [](Float3 d) { return max(d.z, 0.f) / pi; }), chi_square_limit);
    EXPECT_GT(chi_square_deviation(
                  sample, [](Float3 d) { return std::pow(max(d.z, 0.f), 1.15f) * 2.15f / (2 * pi); }),
              chi_square_limit);
}

TEST(Sampling, EveryWhiteMaterialScattersAllLight) {
    for (const float rough : {0.f, 0.3f, 1.f}) {
        for (const Material& material : white_materials(rough)) {
            if (material.name == "thin glass" && rough == 0) continue;  // Its light passes, unscattered.
            Patch patch(material);
            for (const float cosine : {0.2f, 0.9f, -0.2f, -0.9f}) {
                const Scatterer scatterer = patch.seen_from(on_sphere(abs(cosine), 0), cosine < 0 ? -1 : 1);
                EXPECT_NEAR(albedo(scatterer), 1, 0.012) << material.name << " " << rough << " " << cosine;
            }
        }
    }
}

TEST(Sampling, ACoatNeitherAddsNorLosesLight) {
    for (const float rough : {0.f, 0.4f, 1.f}) {
        for (Material material : white_materials(0.4f)) {
            material.clearcoat = 1, material.clearcoat_roughness = rough;
            Patch patch(material);
            for (const float cosine : {0.2f, 0.9f})
                EXPECT_NEAR(albedo(patch.seen_from(on_sphere(cosine, 0))), 1, 0.012)
                    << material.name << " " << rough;
        }
    }
}

// Its lost light is made up from the isotropic table, which is furthest off at a grazing view across the
// grain.
TEST(Sampling, BrushedWhiteMetalReflectsNearlyAllLight) {
    for (const float rough : {0.f, 0.4f, 0.8f}) {
        for (const float strength : {0.3f, 0.7f, 1.f}) {
            Patch patch({.color = Vec3f(1), .metallic = 1, .roughness = rough, .anisotropy = strength});
            for (const float cosine : {0.2f, 0.6f, 1.f}) {
                const double along = albedo(patch.seen_from(on_sphere(cosine, 0.148f))),
                             across = albedo(patch.seen_from(on_sphere(cosine, 0.398f)));
                EXPECT_NEAR(along, 1, 0.07) << rough << " " << strength << " " << cosine;
                EXPECT_NEAR(across, cosine < 0.5 ? 0.92 : 1, cosine < 0.5 ? 0.14 : 0.05)
                    << rough << " " << strength << " " << cosine;
            }
        }
    }
}

TEST(Sampling, EveryMaterialIsReciprocal) {
    Random random(1);
    for (const Material& material : white_materials(0.6f)) {
        Patch patch(material);
        for (int i = 0; i < 300; ++i) {
            const Float3 a = on_sphere(float(random.between(0.1, 1)), float(random.between(0, 1)));
            const Float3 b = on_sphere(float(random.between(0.1, 1)) * (i % 2 == 0 ? 1.f : -1.f),
                                       float(random.between(0, 1)));
            const Float3 flip{1, 1, b.z < 0 ? -1.f : 1.f};
            const float there = patch.seen_from(a).evaluate(b).value.x / abs(b.z);
            const float back = patch.seen_from(b * flip, flip.z).evaluate(a * flip).value.x / a.z;
            // Refraction squeezes a beam into 1 / ior^2 of its solid angle.
            ASSERT_NEAR(there, back * (b.z < 0 && material.solid ? 2.25f : 1), 2e-3 * there)
                << material.name << " " << i;
        }
    }
}

TEST(Sampling, FresnelAndSnellGiveTheKnownValues) {
    const auto at = [](double degrees, float eta) {
        return refraction(float(std::cos(glm::radians(degrees))), eta);
    };
    for (const auto& [degrees, reflectance] :
         {std::pair(0, 0.04), {45, 0.050240}, {60, 0.089187}, {80, 0.387704}}) {
        EXPECT_NEAR(at(degrees, 1.5f).reflectance, reflectance, 1e-5);
    }
    EXPECT_NEAR(at(56.309932, 1.5f).reflectance, 0.147929 / 2, 1e-5);
    EXPECT_NEAR(glm::degrees(std::acos(at(45, 1.5f).cos_inside)), 28.125506, 1e-3);
    EXPECT_LT(at(41.8, 1 / 1.5f).reflectance, 1);
    EXPECT_EQ(at(41.82, 1 / 1.5f).reflectance, 1);
    double mean = 0;
    for (int i = 0; i < 1000; ++i)
        mean += refraction(std::sqrt((float(i) + 0.5f) / 1000), 1.5f).reflectance / 1000;
    EXPECT_NEAR(mean, 0.091778, 1e-4);
}

TEST(Sampling, SixteenPairsFillEveryKindOfStratum) {
    for (uint32_t dimension = 0; dimension < 20; ++dimension) {
        for (const int columns : {1, 2, 4, 8, 16}) {
            std::set<int> cells;
            for (uint32_t i = 16; i < 32; ++i) {
                const Float2 u = Sampler(5, i).pair(dimension);
                cells.insert(int(u.x * float(columns)) + columns * int(u.y * 16 / float(columns)));
            }
            EXPECT_EQ(cells.size(), 16) << dimension << " " << columns;
        }
    }
}

TEST(Sampling, TheCosineIntegralHasTheKnownVariance) {
    constexpr int count = 40'000;
    double sum = 0, squares = 0;
    for (uint32_t i = 0; i < count; ++i) {
        const double estimate = 2 * pi * on_sphere(unit_float(hash(i + 1)), 0).z;
        sum += estimate / count, squares += estimate * estimate / count;
    }
    EXPECT_NEAR(sum, pi, 4 * pi / std::sqrt(3.0 * count));
    EXPECT_NEAR((squares - sum * sum) / (pi * pi / 3), 1, 0.05);
}

TEST(Sampling, TheSkyFollowsItsPdf) {
    Environment studio = Environment::studio();
    studio.upright = rotation({1, 2, 3}, 1);
    const Stage stage = stage_of({}, studio);
    const Emitters emitters(stage);
    const StageEnvironment sky = stage.environment.data();
    const LightData lights = emitters.data();
    EXPECT_LT(chi_square_deviation([&](Float2 u) { return sample_sky(sky, lights, u).to_light; },
                                   [&](Float3 d) { return sky_pdf(lights, panorama_uv(sky, d)); }),
              chi_square_limit);
}

TEST(Sampling, TheLightTreeAndItsTrianglesFollowTheirPdf) {
    // From inside a glowing sphere, each direction has one triangle.
    const Stage stage = stage_of(scene_of(sphere_mesh(2), {.emission = Vec3f(1)}));
    const Emitters emitters(stage);
    const LightData lights = emitters.data();
    const Receiver receiver{{0.2f, 0.1f, 0.3f}, {0, 0, 0}};
    const LightTree tree(lights, receiver);
    const auto sample = [&](Float2 u) {
        return sample_emitter(stage.data(), lights, tree.choose(u.x), receiver.position,
                              {u.y, unit_float(hash(as_bits(bits_of(u.x))))})
            .to_light;
    };
    const auto pdf = [&](Float3 d) {
        float nearest = INFINITY;
        int triangle = 0;
        for (const Emitter& emitter : std::span(lights.emitters, lights.emitter_count)) {
            const Float3 normal = cross(splat(emitter.edge1), splat(emitter.edge2));
            const float distance = dot(splat(emitter.corner) - receiver.position, normal) / dot(d, normal);
            if (distance > 0 && distance < nearest) nearest = distance, triangle = emitter.triangle;
        }
        return emitter_pdf(lights, receiver, emitter_of(lights, 0, triangle), d, nearest);
    };
    EXPECT_LT(chi_square_deviation(sample, pdf), chi_square_limit);
}

TEST(Sampling, TheGuideFollowsItsPdf) {
    const GuidedAim aim(
        {.spots = {{{1, 0, 2}, 1.4f, 1}, {{-1, 1, 1}, 1, 2}, {{0.4f, -0.9f, 3}, 2, 3}}, .spot_count = 3},
        {{0, 0, 0}, {0, 0, 1}});
    EXPECT_LT(
        chi_square_deviation([&](Float2 u) { return aim.sample(u); }, [&](Float3 d) { return aim.pdf(d); }),
        chi_square_limit);
}

}  // namespace
}  // namespace halation::scalar
