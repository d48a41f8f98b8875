// Conductors, measured BRDFs and the gonioreflectometer.
#include <gmock/gmock.h>

#include <complex>

#include "stage/conductor.h"
#include "stage/measured.h"
#include "stage/measured_view.h"
#include "support/scenes.h"

namespace halation {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const Conductor textbook_metal{Vec3f(0.2f), Vec3f(3)}, perfect_metal{Vec3f(0), Vec3f(1e3f)};
const Material red_plastic{.name = "red", .color = {0.6f, 0.1f, 0.05f}, .roughness = 0.3f};

Material brushed_copper() {
    Material material = material_of(conductor_named("copper"), 0.35f);
    material.anisotropy = 0.6f, material.anisotropy_rotation = 0.5f;
    return material;
}

Vec3f direction_from(double theta_degrees, double phi_degrees) {
    const double theta = glm::radians(theta_degrees), phi = glm::radians(phi_degrees);
    return Vec3d(std::sin(theta) * std::cos(phi), std::sin(theta) * std::sin(phi), std::cos(theta));
}

Vec3f brdf_at(const Material& material, const Vec3f& eye, const Vec3f& light) {
    return evaluate_brdf(material, std::span(&eye, 1), std::span(&light, 1)).front();
}

// Summed over the pixels and channels, as a share of the second's sum.
double share_that_differs(const LinearImage& a, const LinearImage& b) {
    double apart = 0, total = 0;
    for (size_t i = 0; i < a.pixels.size(); ++i) {
        apart += dot(abs(a.pixels[i] - b.pixels[i]), {1, 1, 1, 0});
        total += dot(b.pixels[i], {1, 1, 1, 0});
    }
    return apart / total;
}

// A ball whose grain runs round Y, under a lamp from the front and one that grazes it.
Scene lit_ball(const Material& material) {
    Mesh ball = sphere_mesh(3);
    for (const Vec3f& normal : ball.normals) ball.tangents.emplace_back(cross({0.1f, 1, 0.1f}, normal), 1);
    Scene scene = scene_of(ball, material, scaling(Vec3d(0.68)));
    add_light(scene, {.kind = LightKind::sun}, {1, 1, 2});
    add_light(scene, {.kind = LightKind::point, .intensity = 20}, {-4, -1, 0.5});
    return scene;
}

LinearImage ball_picture(const Material& material, Renderer renderer) {
    RenderOptions options = path_options(24, 8);
    options.renderer = renderer, options.shadows = renderer == Renderer::path ? Switch::on : Switch::off;
    return linear(lit_ball(material), options);
}

TEST(Conductors, FresnelsTermHasTheKnownValues) {
    EXPECT_NEAR(scalar::conductor_reflectance(0.2f, 3, 1), 0.923372, 1e-6);
    EXPECT_NEAR(scalar::conductor_reflectance(0.2f, 3, 0.5f), 0.918411, 1e-6);
    EXPECT_NEAR(scalar::conductor_reflectance(1.5f, 0, 0.5f), 0.089187, 1e-6);
}

TEST(Conductors, FresnelsTermIsThatOfComplexArithmetic) {
    Random random(1);
    for (int i = 0; i < 2000; ++i) {
        const auto eta = float(std::pow(10, random.between(-2, 2))),
                   k = float(std::pow(10, random.between(-1, 2))), cosine = float(random.between(0, 1));
        const double c = cosine;
        const std::complex<double> squared = std::pow(std::complex<double>(eta, k), 2),
                                   root = std::sqrt(squared - (1 - c * c));
        const double s = norm((c - root) / (c + root)), p = norm((squared * c - root) / (squared * c + root));
        ASSERT_NEAR(scalar::conductor_reflectance(eta, k, cosine), (s + p) / 2, 2e-6)
            << eta << " " << k << " " << c;
    }
}

TEST(Conductors, AMirrorReflectsByFresnelInEveryRenderer) {
    for (const Renderer renderer : renderers) {
        for (const auto& [degrees, expected] : {std::pair(0.0, 0.923372), std::pair(60.0, 0.918411)}) {
            // A mirror still has faint tails, and it takes many shadow rays to find their 0.2%.
            RenderOptions options = path_options(1, 16384);
            options.renderer = renderer, options.fov = 0.01, options.env = Vec3f(1);
            const Scene scene = scene_of(square_mesh(), material_of(textbook_metal, 0),
                                         rotation({0, 1, 0}, glm::radians(degrees)));
            EXPECT_NEAR(center_of(linear(scene, options)).g, expected, 1e-3)
                << int(renderer) << " " << degrees;
        }
    }
}

TEST(Conductors, APerfectOneVanishesInTheFurnaceAndAnyIsReciprocal) {
    for (const float rough : {0.2f, 0.6f, 1.f}) {
        const Reflectance found = measure(material_of(perfect_metal, rough));
        for (const Vec3d& albedo : found.reflected) EXPECT_NEAR(albedo.r, 1, 0.006) << rough;
    }
    EXPECT_LT(measure(material_of(conductor_named("gold"))).reciprocity_error, 1e-4);
}

TEST(Conductors, RenderersAgreeUnderAnEvenSkyAndUnderLamps) {
    Material layered = brushed_copper();
    layered.metallic = 0.7f, layered.clearcoat = 1, layered.clearcoat_roughness = 0.4f,
    layered.iridescence = 0.5f;
    for (const Material& material :
         {material_of(conductor_named("iron"), 0.3f), material_of(conductor_named("gold"), 0.8f)}) {
        const Reflectance found = measure(material);
        for (const size_t i : {0, 9, 15}) {
            RenderOptions options = plain_options(1);
            options.env = Vec3f(1), options.shadows = Switch::off;
            const Scene scene =
                scene_of(square_mesh(), material, rotation({0, 1, 0}, glm::radians(found.angles[i])));
            EXPECT_LT(largest_difference(Vec3d(center_of(linear(scene, options))), found.reflected[i]), 0.01)
                << i;
        }
    }
    EXPECT_LT(
        share_that_differs(ball_picture(layered, Renderer::raster), ball_picture(layered, Renderer::whitted)),
        0.005);
}

TEST(Conductors, NamedOnesHaveTheirPublishedColours) {
    // Johnson and Christy's spectra, head-on, in linear sRGB.
    const auto head_on = [](std::string_view name) {
        const auto [red, green, blue] = scalar::conductor_reflectance(conductor_named(name), 1);
        return Vec3f(red, green, blue);
    };
    EXPECT_LT(largest_difference(head_on("copper"), {0.932f, 0.623f, 0.522f}), 1e-3);
    EXPECT_LT(largest_difference(head_on("gold"), {0.995f, 0.728f, 0.365f}), 1e-3);
    for (const std::string_view name : conductor_names()) EXPECT_GT(head_on(name).r, 0.5) << name;
}

// Each cell holds its own three indices.
TEST(Merl, ACellIsFoundByItsThreeAngles) {
    MeasuredBrdf table{.colors = {{1, 90, 90, 180}, std::vector<Vec4f>(size_t{90} * 90 * 180)}};
    for (int i = 0; i < 90 * 90 * 180; ++i)
        table.colors.values[i] = glm::ivec4(i / (90 * 180), i / 180 % 90, i % 180, 0);
    Random random(2);
    std::vector<Vec3f> eyes, lights, cells;
    while (cells.size() < 2000) {
        const Vec3d place = Vec3d(random.color()) * Vec3d(90, 90, 360);
        const Vec3d cell = floor(place), within = cell + 0.05 + 0.9 * (place - cell);
        const Mat3d to_half(rotation({0, 0, 1}, random.between(0, 6)) *
                            rotation({0, 1, 0}, glm::radians(within.x * within.x / 90)));
        const Vec3d eye = to_half * Vec3d(direction_from(within.y, within.z)),
                    light = to_half * Vec3d(direction_from(within.y, within.z + 180));
        if (std::min(eye.z, light.z) < 0.01 || cell.x < 2 || cell.y < 1) continue;
        eyes.emplace_back(eye), lights.emplace_back(light),
            cells.emplace_back(cell.x, cell.y, std::fmod(cell.z, 180));
    }
    const std::vector<Vec3f> found = evaluate_brdf(material_of(std::move(table)), eyes, lights);
    for (size_t i = 0; i < cells.size(); ++i) ASSERT_LT(largest_difference(found[i], cells[i]), 1e-3) << i;
}

TEST(Tabulate, AMaterialThatIsReadBackRendersAsTheOriginal) {
    const std::vector<std::tuple<Material, std::string, double>> cases{
        {red_plastic, "a.bsdf", 0.01}, {brushed_copper(), "b.bsdf", 0.02}, {red_plastic, "c.binary", 0.02}};
    for (const auto& [original, name, tolerance] : cases) {
        const Material copy =
            material_of(load_measured(encode(tabulate(original, *brdf_layout_of(name))), name));
        for (const Renderer renderer : renderers) {
            EXPECT_LT(share_that_differs(ball_picture(copy, renderer), ball_picture(original, renderer)),
                      tolerance)
                << name << " " << int(renderer);
        }
        // The path tracer finds the sky by sampling the table, and the others by its stand-in.
        for (const Renderer renderer : {Renderer::path, Renderer::raster, Renderer::radiosity}) {
            RenderOptions options = path_options(16, 64);
            options.renderer = renderer, options.env = Vec3f(1);
            EXPECT_LT(largest_difference(mean_of(linear(lit_ball(copy), options)),
                                         mean_of(linear(lit_ball(original), options))),
                      renderer == Renderer::path ? 0.005 : 0.03)
                << name << " " << int(renderer);
        }
    }
}

TEST(Tabulate, AWhiteTableVanishesInTheFurnace) {
    const Material white_rgl = material_of(tabulate(material_of(perfect_metal, 0.5f)));
    const Material white_merl = material_of(MeasuredBrdf{.colors = {{1, 1, 1, 1}, {Vec4f(1 / scalar::pi)}}});
    for (const Material& material : {white_rgl, white_merl}) {
        const Reflectance found = measure(material);
        for (const Vec3d& albedo : found.reflected) EXPECT_NEAR(albedo.g, 1, 0.01);
        EXPECT_LT(found.reciprocity_error, 0.01);
    }
}

TEST(Tabulate, AMirrorsTableReflectsWhatTheMirrorDoes) {
    const Material mirror = material_of(conductor_named("copper"), 0);
    for (const BrdfLayout layout : {BrdfLayout::rgl, BrdfLayout::merl})
        EXPECT_NEAR(measure(material_of(tabulate(mirror, layout))).energy, measure(mirror).energy, 0.04);
}

TEST(Tabulate, MerlsLayoutRefusesAGrain) {
    EXPECT_THROW((void)tabulate(brushed_copper(), BrdfLayout::merl), std::invalid_argument);
    EXPECT_THROW((void)measure(unlit(Vec3f(1))), std::invalid_argument);
}

// Uneven values, for three views over this share of a turn.
MeasuredBrdf uneven_table(int symmetry) {
    Random random(3);
    const auto grid = [&](std::array<uint32_t, 4> shape) {
        BrdfGrid<float> made{shape, std::vector<float>(size_t{shape[0]} * shape[1] * shape[2] * shape[3])};
        for (float& value : made.values) value = float(random.between(0.2, 1));
        return made;
    };
    const float step = scalar::pi / float(symmetry);
    MeasuredBrdf table{.layout = BrdfLayout::rgl,
                       .phi_i = {-scalar::pi, step - scalar::pi, 2 * step - scalar::pi},
                       .theta_i = {0, 1.5f},
                       .ndf = grid({1, 1, 5, 4}),
                       .sigma = grid({1, 1, 3, 3}),
                       .vndf = grid({3, 2, 6, 7}),
                       .luminance = grid({3, 2, 4, 4})};
    table.colors = {table.luminance.shape, {table.luminance.values.begin(), table.luminance.values.end()}};
    return table;
}

TEST(Rgl, AWarpIsUndone) {
    const PreparedBrdf table(std::make_shared<MeasuredBrdf>(uneven_table(1)));
    const scalar::ViewBlend views(table, {0, 0.3f}, {1, 0.6f});
    const scalar::Warp warp(table.facets, views);
    for (uint32_t i = 0; i < 500; ++i) {
        const scalar::Float2 sample = scalar::Sampler(1, i).pair(0), back = warp.undo(warp(sample)).sample;
        ASSERT_LT(std::hypot(back.x - sample.x, back.y - sample.y), 1e-5) << i;
    }
}

TEST(Rgl, APartOfATurnIsCompletedBySymmetry) {
    const Vec3f eye = direction_from(40, -120), light = direction_from(25, 70);
    const Material half = material_of(uneven_table(2)), quarter = material_of(uneven_table(4));
    const auto change = [&](const Material& material, const Vec3f& mirror) {
        return largest_difference(brdf_at(material, eye * mirror, light * mirror),
                                  brdf_at(material, eye, light));
    };
    EXPECT_LT(change(half, {-1, -1, 1}), 1e-5);
    EXPECT_GT(change(half, {-1, 1, 1}), 1e-3);
    EXPECT_LT(change(quarter, {-1, 1, 1}), 1e-5);
    EXPECT_LT(change(quarter, {1, -1, 1}), 1e-5);
}

TEST(Rgl, TheCorpusFileHasMitsubasValues) {
    const auto corpus = corpus_folder();
    if (!corpus) GTEST_SKIP() << "HALATION_CORPUS is not set";
    const Material film = material_of(load_measured(*corpus / "brdf/vch_golden_yellow_rgb.bsdf"));
    // The angles of the eye and of the light, and the BRDF by Mitsuba 3.9's `measured`.
    const std::vector<std::pair<Vec4d, Vec3f>> known{{{10, 0, 12, 170}, {7.4961f, 3.8460f, -0.31694f}},
                                                     {{40, 30, 35, 200}, {2.7518f, 1.4929f, 0.032260f}},
                                                     {{70, -100, 65, 85}, {4.5849f, 3.1641f, 1.7153f}},
                                                     {{50, 0, 20, 60}, {0.0085291f, 0.010346f, 0.0030580f}},
                                                     {{85, 45, 60, 225}, {1.3114f, 1.0845f, 0.87912f}}};
    for (const auto& [angles, value] : known) {
        const Vec3f found =
            brdf_at(film, direction_from(angles.x, angles.y), direction_from(angles.z, angles.w));
        EXPECT_LT(largest_difference(found, value), 1e-3 * value.r) << angles.x << " " << angles.z;
    }
}

TEST(Measure, FindsLambertsAlbedoAndWhatIsUnphysical) {
    const Reflectance matte = measure(lambert({0.2f, 0.5f, 0.8f}));
    EXPECT_NEAR(matte.energy, 0.8, 1e-3);
    EXPECT_NEAR(matte.lobes[1][100].g, 0.5 / scalar::pi, 1e-4);
    EXPECT_THAT(plot(matte), HasSubstr("energy at most 0.800"));
    EXPECT_NEAR(measure(material_of(MeasuredBrdf{.colors = {{1, 1, 1, 1}, {Vec4f(1)}}})).energy, scalar::pi,
                0.02);
    EXPECT_GT(measure(material_of(uneven_table(1))).reciprocity_error, 0.1);
    const Reflectance glass = measure({.color = Vec3f(1), .roughness = 0, .transmission = 1, .solid = true});
    EXPECT_NEAR(glass.reflected[12].g, 0.089187, 1e-3);
}

TEST(Measure, AJobChoosesAMaterialAndKeepsItsInputs) {
    Scratch scratch;
    save(uneven_table(1), scratch / "in.bsdf");
    MeasureJob job{.input = scratch.write(
                       "a.toml",
                       "material = { a = { conductor = 'gold' }, b = { measured = 'in.bsdf' } }\n"
                       "object = [{ shape = 'box', material = 'a' }, { shape = 'box', material = 'b' }]"),
                   .outputs = {scratch / "plot.svg"}};
    EXPECT_THAT(run(job).report.error.value_or(""), HasSubstr("choose one with --material: a, b"));
    job.material = "a";
    EXPECT_THAT(run(job).report.outputs, ElementsAre(scratch / "plot.svg"));
    job.outputs = {scratch / "in.bsdf"};
    EXPECT_THAT(run(job).report.error.value_or(""), HasSubstr("will not replace an input"));
    job.outputs = {scratch / "table.csv"};
    EXPECT_THROW((void)run(job), std::invalid_argument);
}

TEST(StandIns, AreWhatOtherFormatsGet) {
    const Scratch scratch;
    Scene scene = scene_of(square_mesh(), material_of(textbook_metal));
    add_object(scene, square_mesh(), material_of(tabulate(red_plastic)));
    EXPECT_THAT(save(scene, scratch / "a.glb").warnings, ElementsAre(HasSubstr("plain materials stand in")));
    const std::vector<Material> written = load(scratch / "a.glb").materials;
    EXPECT_NEAR(written[0].color.g, 0.923372, 1e-5);
    EXPECT_LT(largest_difference(written[1].color, red_plastic.color), 0.04);
    EXPECT_NEAR(written[1].roughness, red_plastic.roughness, 0.03);
    EXPECT_LT(written[1].metallic, 0.05);
}

TEST(StandIns, UnsoundValuesAreRefused) {
    MeasuredBrdf table = uneven_table(1);
    table.vndf.values.pop_back();
    Material coated = material_of(uneven_table(1));
    coated.clearcoat = 1;
    for (const Material& material :
         {material_of(table), coated, material_of(Conductor{Vec3f(NAN), Vec3f(1)})})
        EXPECT_THROW((void)linear(scene_of(square_mesh(), material), plain_options(4)),
                     std::invalid_argument);
}

}  // namespace
}  // namespace halation
