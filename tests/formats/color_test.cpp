#include <halation/error.h>
#include <halation/load.h>
#include <halation/spectrum_file.h>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/scratch.h"

namespace halation {
namespace {

class ColorFiles : public testing::Test {
public:
    Scratch folder;

    Spectrum spectrum(std::string_view text, std::string_view column = {}) {
        return load_spectrum(folder.write("s.csv", text), SpectrumKind::reflectance, column);
    }
    Scene scene(std::string_view text) { return load(folder.write("scene.toml", text)); }
    Material material(std::string_view keys) {
        const Scene read = scene(fmt::format("object = {{ shape = 'box', material = {{ {} }} }}", keys));
        return read.materials[read.meshes[0].material];
    }
    Light light(std::string_view keys) { return scene(fmt::format("light = {{ {} }}", keys)).lights.at(0); }

    static std::string error_of(const std::function<void()>& work) try {
        work();
        return "no error";
    } catch (const FileError& error) {
        return error.what();
    }
};

TEST_F(ColorFiles, SpectraAreReadAsPeopleSaveThem) {
    using namespace std::string_view_literals;
    for (const std::string_view text : std::initializer_list<std::string_view>{
             "400,0.25\n700,0.5",
             ("\xEF\xBB\xBFSample 3, run 2\r\n\r\n\"Wavelength\";\"R\"\r\n700;0,5\r\n400;0,25\r\n;\r\nEnd of "
              "data\r\n"),
             "# a comment\n0.4 25\n0.7 50\n", "nm\tR (%)\r400,0\t25,0\r700,0\t50,0\r",
             "4e-7,25%\n7e-7,50 %\n", "Wavelength (\u00C5),R\n4000,.25\n7000,.5\n",
             ",wavelength,R\n0,400,0.25\n1,700,0.5\n",
             "R,Wavelength,note\n0.25,400 nm,ok\n0.5,700 nm,\n0.5,700,again\n", "400,0 0,25\n700,0 0,5\n",
             "Wavelength (nm) R (%)\n400 25\n700 50", "Wavelength (\xC5),R\n4000,.25\n7000,.5\n",
             "Start wavelength,400\nPoints,2\n400,0.25\n700,0.5", "nm,R,note\n400,0.25\n700,0.5,ok",
             "\xFF\xFE.\0004\0,\0002\0005\0\n\0.\0007\0,\0005\0000\0"sv}) {
        SCOPED_TRACE(text);
        const Spectrum read = spectrum(text);
        EXPECT_THAT(read.nanometres, testing::Pointwise(testing::DoubleNear(1e-9), {400., 700.}));
        EXPECT_THAT(read.values, testing::ElementsAre(0.25, 0.5));
    }
    EXPECT_EQ(spectrum("nm,a,b\n400,1,0.5\n700,1,0.5", "B").values[0], 0.5);
    EXPECT_EQ(spectrum("400,1,0.5\n700,1,0.5", "3").values[0], 0.5);
    EXPECT_EQ(spectrum("Wavelength,a,b\n-,-,-\n400,1,0.5\n700,1,0.5", "b").values[0], 0.5);
    EXPECT_EQ(spectrum("Wavelength,R\nnm,%\n400,1\n700,1").values[0], 0.01);
    EXPECT_EQ(spectrum("nm,Grey 18%\n400,0.18\n700,0.18").values[0], 0.18);
}

TEST_F(ColorFiles, BadSpectraSayWhatIsWrong) {
    const std::pair<std::string_view, std::string_view> cases[]{
        {"", "holds no spectrum"},
        {"400,0.5", "at least two"},
        {"400,n/a\n450,1\n700,1", "line 1: expected a wavelength and a value"},
        {"n/a,1\n450,1\n700,1", "line 1: expected a wavelength and a value"},
        {"nm,R\nabout 400,1\n450,1\n700,1", "line 2: expected a wavelength and a value"},
        {"nm,R\n400,\n450,1\n700,1", "line 2: expected a wavelength and a value"},
        {"nm,a,b\n400,,1\n700,1,1", "several columns"},
        {"Wavenumber,R\n400,1\n4000,1", R"(needs wavelengths, not "Wavenumber")"},
        {"400,1\n500,\n700,1", "line 2: expected a value, but found nothing"},
        {"400,1\n500,nan\n700,1", "line 2: expected a value"},
        {"400,1\nsecond run\n700,1", "line 2: expected numbers"},
        {"400,1\n500,0,5\n700,1", "line 2: expected 2 columns"},
        {"400,1\n400,0.5\n700,1", "line 2: the wavelength 400 comes twice"},
        {"-400,1\n700,1", "line 1: a wavelength must be above 0"},
        {"400;1,250\n700;1,500", "decimals or thousands"},
        {"400;0,5\n1.100;0,5", "a point and others a comma"},
        {"nm,a,b\n400,1,1\n700,1,1", R"(column must be one of "a", "b")"},
        {"900,1\n1700,1", "miss the visible"},
        {"400,1\n500,1", "must span 450 to 650"},
        {"200,2.4\n400,0.2\n500,0.2\n600,0.2\n700,0.2", "noise or percentages"},
        {"nm;W\n400;250\n700;1.310", R"(line 3: the point in "1.310")"},
        {"nm,Absorbance\n400,1\n700,1", R"(not "Absorbance")"},
        {"400,-1\n700,1", "cannot be negative"},
        {"400,9000\n700,1", "a reflectance runs from 0 to 1"}};
    for (const auto& [text, message] : cases)
        EXPECT_THAT(error_of([&] { spectrum(text); }), testing::HasSubstr(std::string(message))) << text;
}

TEST_F(ColorFiles, AMaterialTakesEverySpace) {
    for (const std::string_view steel :
         {"srgb = [0.2, 0.4, 0.6]", "linear = [0.033105, 0.132868, 0.318547]",
          "xyz = [0.118655, 0.125059, 0.319266]", "xyy = [0.210763, 0.222138, 0.125059]",
          "lab = [42.009163, -0.145938, -32.845134]", "luv = [42.009163, -20.24415, -47.559332]",
          "hsv = [210, 0.666667, 0.6]", "hsl = [210, 0.5, 0.4]", "cmy = [0.8, 0.6, 0.4]",
          "cmyk = [0.666667, 0.333333, 0, 0.4]", "ypbpr = [0.363, 0.133747, -0.116262]",
          "ypbpr709 = [0.37192, 0.122914, -0.109169]"}) {
        const Vec3f color = material(fmt::format("color = {{ {} }}", steel)).color;
        EXPECT_LT(distance(color, Vec3f(0.033105, 0.132868, 0.318547)), 1e-5) << steel;
    }
    const Material ramp = material("patterns = { kind = 'noise', ramp = [{ hsv = [0, 1, 1] }, '2000K'] }");
    EXPECT_EQ(ramp.patterns.at(0).ramp.at(0).color, Vec3f(1, 0, 0));
    EXPECT_EQ(ramp.patterns.at(0).ramp.at(1).color.r, 1);
}

TEST_F(ColorFiles, ASpectrumIsAReflectanceOrAnEmissionByItsKey) {
    folder.write("flat.csv", "360,50\n780,50");
    const Material both = material("color = 'flat.csv', emission = 'flat.csv', emission_strength = 3");
    EXPECT_LT(distance(both.color, Vec3f(0.5)), 1e-3);
    EXPECT_LT(distance(convert_color(both.emission, ColorSpace::linear, ColorSpace::xyy),
                       Vec3f(0.33331, 0.33329, 3)),
              1e-4);
}

TEST_F(ColorFiles, AColorOutsideTheGamutKeepsItsLuminanceAndWarns) {
    const Scene read = scene("object = { shape = 'box', material.color = { xyy = [0.16, 0.8, 0.3] } }");
    const Vec3d color = read.materials[read.meshes[0].material].color;
    EXPECT_NEAR(luminance_of(color), 0.3, 1e-6);
    EXPECT_EQ(color, clamp(color, 0., 1.));
    EXPECT_THAT(read.warnings,
                testing::ElementsAre(testing::HasSubstr("line 1: color is outside the sRGB gamut")));
    EXPECT_THAT(scene("material.a.color = { lab = [53.24, 80.09, 67.2] }").warnings, testing::IsEmpty());
}

TEST_F(ColorFiles, WattsFollowTheColor) {
    const auto lumens = [&](std::string_view keys) {
        const Light read = light(fmt::format("kind = 'point', {}", keys));
        return 4 * std::numbers::pi * read.intensity * luminance_of(read.color);
    };
    folder.write("green.csv", "554,0\n555,7\n556,0");
    EXPECT_NEAR(lumens("watts = 2, color = 'green.csv'"), 2 * 683, 0.2);
    EXPECT_NEAR(lumens("watts = 60, color = '2700K'"), 750, 15);
    EXPECT_NEAR(lumens("watts = 10"), 954, 3);
    EXPECT_NEAR(lumens("watts = 9, efficacy = 90, color = '2700K'"), 810, 1e-3);
    EXPECT_NEAR(lumens("lumens = 500, color = { kelvin = 1200 }"), 500, 1e-3);
    EXPECT_NEAR(light("kind = 'area', size = 2, watts = 1, efficacy = 100").intensity, 25 / std::numbers::pi,
                1e-5);
    const Scene keyed =
        scene("light = { kind = 'point', watts = 1, efficacy = 10, animate = [{ time = 1, watts = 3 }] }");
    EXPECT_THAT(keyed.animations.at(0).tracks.at(0).values,
                testing::Pointwise(testing::FloatNear(1e-5), {0.795775f, 2.387324f}));
}

TEST_F(ColorFiles, MistakesAreNamed) {
    const std::pair<std::string_view, std::string_view> cases[]{
        {"light = { kind = 'point', lux = 1 }", "measured in candela, lumens or watts, not lux"},
        {"light = { kind = 'area', candela = 1 }", "measured in nits, lumens or watts, not candela"},
        {"light = { kind = 'sun', watts = 1 }", "measured in lux, not watts"},
        {"light = { kind = 'environment', lumens = 1 }", "measured in nits or lux, not lumens"},
        {"light = { kind = 'spot', watts = 1, lumens = 1 }", "cannot be combined"},
        {"light = { kind = 'spot', efficacy = 90 }", "efficacy needs watts"},
        {"light.key = { kind = 'point', color = 2700 }", R"(color = "2700K")"},
        {"material.fog = { color = '#ff0000', medium = { density = 5 } }", "put color inside medium"},
        {"light.key = { kind = 'spot', kelvin = 2700 }", R"(color = "2700K")"},
        {"light = { kind = 'spot', color = '27K' }", "kelvin must be a number from 500"},
        {"material.a.color = { srgb = [255, 0, 0] }", "srgb must be 3 numbers from 0 to 1"},
        {"material.a.color = { hsl = [20, 50, 50] }", "each a number from 0 to 1"},
        {"material.a.color = { xyz = [41, 21, 2] }", "has a luminance of 21"},
        {"material.a.color = { lab = [50, 0, 0], kelvin = 3000 }", "just one"},
        {"material.a.color = { Lab = [50, 0, 0] }", R"(did you mean "lab")"},
        {"material.a.color = 'none.csv'", "none.csv"}};
    for (const auto& [text, message] : cases)
        EXPECT_THAT(error_of([&] { scene(text); }), testing::HasSubstr(std::string(message))) << text;
}

}  // namespace
}  // namespace halation
