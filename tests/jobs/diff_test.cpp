#include <gmock/gmock.h>

#include "support/scenes.h"

namespace halation {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// The figures are scikit-image's.
TEST(Diff, MeasuresOpaquePicturesAsUsual) {
    const Difference found = diff(
        image_of(4, {{200, 30, 40, 255}, {10, 20, 250, 255}, {128, 128, 128, 255}, {0, 255, 0, 255}}),
        image_of(4, {{190, 50, 40, 255}, {60, 20, 200, 255}, {128, 128, 128, 255}, {250, 240, 10, 255}}));
    EXPECT_NEAR(found.psnr, 10.5768, 1e-4);
    EXPECT_THAT(found.delta_e.pixels,
                testing::Pointwise(testing::FloatNear(0.01f), {2.955f, 5.670f, 0.000f, 24.829f}));
    EXPECT_NEAR(found.mean, 8.364, 0.01);
    EXPECT_EQ(found.changed_pixels, 3);
}

TEST(Diff, ThePercentileForgivesOnePixelInAHundred) {
    ColorImage black(20, 10);
    std::ranges::fill(black.pixels, Rgba8{0, 0, 0, 255});
    ColorImage spotted = black;
    for (const double expected : {0, 0, 100}) {
        *std::ranges::find(spotted.pixels, black.pixels[0]) = {255, 255, 255, 255};
        EXPECT_NEAR(diff(black, spotted).p99, expected, 1e-4);
        EXPECT_NEAR(diff(black, spotted).max, 100, 1e-4);
    }
}

TEST(Diff, CoverageCountsAndColourUnderNoneDoesNot) {
    const ColorImage clear = image_of(1, {{0, 0, 0, 0}});
    EXPECT_EQ(diff(clear, image_of(1, {{9, 200, 30, 0}})).psnr, INFINITY);
    EXPECT_NEAR(diff(clear, image_of(1, {{0, 0, 0, 255}})).max, 100, 1e-4);
    EXPECT_NEAR(diff(clear, image_of(1, {{255, 255, 255, 255}})).psnr, 10 * std::log10(2), 1e-9);
}

TEST(Diff, IsSymmetricAndZeroOnlyForEqualPictures) {
    Random random(2);
    const ColorImage a = random.image(40, 30), b = random.image(40, 30);
    EXPECT_EQ(diff(a, a).max, 0);
    EXPECT_GT(diff(a, b).changed_pixels, 1190);
    EXPECT_THAT(diff(a, b).delta_e.pixels,
                testing::Pointwise(testing::FloatNear(1e-4f), diff(b, a).delta_e.pixels));
}

TEST(Diff, ReadsFilesAtTheirFullDepthAndRange) {
    Scratch folder;
    // One grey pixel of 16 bits, whose value is 1.
    const uint8_t deep_png[] = {137, 80,  78,  71, 13, 10, 26, 10,  0,   0,  0,  13, 73,  72,  68, 82, 0,
                                0,   0,   1,   0,  0,  0,  1,  16,  0,   0,  0,  0,  106, 238, 71, 22, 0,
                                0,   0,   11,  73, 68, 65, 84, 120, 156, 99, 96, 96, 4,   0,   0,  4,  0,
                                2,   191, 122, 63, 74, 0,  0,  0,   0,   73, 69, 78, 68,  174, 66, 96, 130};
    write_file(folder / "deep.png", std::as_bytes(std::span(deep_png)));
    save(image_of(1, {{0, 0, 0, 255}}), folder / "black.png");
    EXPECT_NEAR(diff(folder / "deep.png", folder / "black.png").psnr, 20 * std::log10(65535), 1e-6);

    LinearImage linear(1, 1);
    const auto saved = [&](const Vec4f& pixel, std::string_view name) {
        linear.pixels[0] = pixel;
        save(linear, folder / name);
        return folder / name;
    };
    // sRGB 128 is 0.21586, and linear alpha is premultiplied.
    save(image_of(1, {{128, 128, 128, 51}}), folder / "grey.png");
    EXPECT_LT(diff(saved(Vec4f(Vec3f(0.21586f), 1) * 0.2f, "a.npy"), folder / "grey.png").max, 1e-3);
    EXPECT_GT(diff(saved({2, 2, 2, 1}, "a.npy"), saved({4, 4, 4, 1}, "b.exr")).max, 5);
    EXPECT_THAT([&] { (void)diff(saved({NAN, 0, 0, 1}, "a.npy"), folder / "b.exr"); },
                ThrowsMessage<Error>(HasSubstr("a.npy: pixel (0, 0) is not finite")));

    const Buffer<std::byte> whole = read_file(folder / "a.npy");
    for (size_t size = 0; size < whole.size(); ++size) {
        write_file(folder / "cut.npy", std::span(whole).first(size));
        EXPECT_THROW((void)diff(folder / "cut.npy", folder / "b.exr"), FileError) << size;
    }
}

TEST(Diff, NamesBothSizesIfTheyDiffer) {
    EXPECT_THAT([] { (void)diff(Random(1).image(2, 3), Random(1).image(3, 2)); },
                ThrowsMessage<Error>(HasSubstr("2 x 3 pixels, but the second picture is 3 x 2")));
}

}  // namespace
}  // namespace halation
