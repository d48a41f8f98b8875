#include <gmock/gmock.h>

#include "formats/lens_file.h"
#include "support/cameras.h"

namespace halation {
namespace {

Prescription lens_from(std::string_view text) {
    return read_lens("lens.csv", std::as_bytes(std::span(text)));
}

TEST(Lens, TheDoubleGaussHasItsKnownFigures) {
    const Prescription lens = lens_from(double_gauss_text);
    const Paraxial figures = paraxial(lens);
    EXPECT_NEAR(figures.focal_length, 50.3582, 1e-3);
    EXPECT_NEAR(figures.back_focus, 36.1059, 1e-3);
    EXPECT_NEAR(figures.entrance_pupil, 24.8051, 1e-3);
    EXPECT_NEAR(figures.f_number, 2.030, 1e-3);
    EXPECT_EQ(figures.stop, 5);
    EXPECT_NEAR(axis_crossing(lens, 5).value_or(0), 36.0616, 1e-3);
    EXPECT_NEAR(axis_crossing(lens, 10).value_or(0), 36.0899, 1e-3);
    EXPECT_FALSE(axis_crossing(lens, 13));
    EXPECT_NEAR(film_distance(lens, INFINITY).value_or(0), 36.1059, 1e-3);
    EXPECT_FALSE(film_distance(lens, 40));
}

TEST(Lens, AThinOneFollowsTheLensmakersEquation) {
    Random random(3);
    for (int i = 0; i < 20; ++i) {
        const double front = random.between(30, 90), back = -random.between(30, 900),
                     index = random.between(1.4, 1.9);
        const Prescription lens{{{front, 0, index, 10}, {back, 0, 1, 12}}};
        const double focal_length = 1 / ((index - 1) * (1 / front - 1 / back));
        EXPECT_NEAR(paraxial(lens).focal_length, focal_length, 1e-9);
        EXPECT_NEAR(paraxial(lens).entrance_pupil, 10, 1e-9);
        EXPECT_NEAR(film_distance(lens, 2000).value_or(0), 1 / (1 / focal_length - 1 / 2000.0), 1e-9);
    }
    const Prescription fifty{{{50, 0, 1.5, 25}, {-50, 0, 1, 25}}};
    EXPECT_NEAR(film_distance(fifty, 2000).value_or(0), 51.282051, 1e-6);
}

TEST(Lens, IsReadAsPeopleSaveIt) {
    for (const char* text :
         {"radius,gap,index,diameter\n51.5,2.5,1.5,20\n0,0,1,20\n",
          ("\xEF\xBB\xBFMy lens\r\n\r\nRadius (mm);Thickness (mm);Nd;Diameter "
           "(mm)\r\n51,5;2,5;1,5;20\r\nInfinity;;;20\r\n;;;\r\n"),
          "Surf\tSemi-Diameter\tRadius\tThickness\tIndex\n1\t10\t51.5\t2.5\t1.5\n2\t10\tflat\t\tair",
          "# radius sep n aperture\n100\n 51.5\t\t2.5  1.5 20 # front\r0 0 0 20",
          "Radius [cm] Gap (m) Index Diameter Conic\n5.15 0.0025 1.5 20 0\n0 0 1 20 0",
          "51.5mm,2.5 mm,1.5,20mm\n0,0,1,20", "```csv\n51.5,2.5,1.5,20\n0,0,1,20\n```\n",
          "\"51.5\",\"2.5\",\"1.5\",\"20\"\ninf, 0, 1, 20"}) {
        SCOPED_TRACE(text);
        const Paraxial figures = paraxial(lens_from(text));
        EXPECT_NEAR(figures.focal_length, 103, 1e-9);
        EXPECT_NEAR(figures.back_focus, 103 - 2.5 / 1.5, 1e-9);
        EXPECT_NEAR(figures.entrance_pupil, 20, 1e-9);
    }
}

TEST(Lens, ABadOneIsRefusedWithThePlaceAndTheCause) {
    const std::pair<const char*, const char*> mistakes[] = {
        {"", "lists no surfaces"},
        {"50,2,1.5,20\n-50,x,1,20", "line 2: expected a number for gap, but found \"x\""},
        {"50,,1.5,20\n-50,0,1,20", "line 1: expected a number for gap"},
        {"50,2,1.5\n-50,0,1", "line 1: expected a number for diameter"},
        {"1,50,2,1.5,20\n2,-50,0,1,20", "line 1: expected 4 columns"},
        {"radius,gap,glass,diameter\n50,2,BK7,20", "no column ior"},
        {"radius,gap,index,diameter,conic\n50,2,1.5,20,-1", "line 2: its \"conic\" is not 0"},
        {"50,2,0.5,20\n-50,0,1,20", "line 1: the index must be"},
        {"50,-2,1.5,20\n-50,0,1,20", "line 1: the gap must be"},
        {"5,2,1.5,20\n-50,0,1,20", "line 1: a sphere of radius 5"},
        {"50,2,1.5,20\n-50,0,1.6,20", "must have air behind it"},
        {"-50,2,1.5,20\n50,0,1,20", "makes no image"}};
    for (const auto& mistake : mistakes) {
        EXPECT_THAT([&] { (void)lens_from(mistake.first); },
                    testing::ThrowsMessage<FileError>(testing::HasSubstr(mistake.second)));
    }
}

}  // namespace
}  // namespace halation
