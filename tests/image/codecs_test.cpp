#include <cstdio>  // jpeglib.h needs it first.

#include <jpeglib.h>
#include <stb_image_write.h>

#include "image/pictures.h"

namespace halation {
namespace {

using namespace std::string_literals;

int largest_difference(const ColorImage& a, const ColorImage& b) {
    EXPECT_EQ(a.pixels.size(), b.pixels.size());
    int largest = 0;
    for (size_t i = 0; i < std::min(a.pixels.size(), b.pixels.size()); ++i) {
        const Rgba8 p = a.pixels[i];
        const Rgba8 q = b.pixels[i];
        largest = std::max({largest, abs(p.r - q.r), abs(p.g - q.g), abs(p.b - q.b), abs(p.a - q.a)});
    }
    return largest;
}

// 16 x 16 pixels, each with these samples.
std::string flat_jpeg(const std::vector<uint8_t>& samples, J_COLOR_SPACE given, J_COLOR_SPACE stored,
                      bool progressive) {
    jpeg_compress_struct jpeg{};
    jpeg_error_mgr errors{};
    jpeg.err = jpeg_std_error(&errors);
    jpeg_create_compress(&jpeg);
    std::string file(10'000, 0);
    auto* start = reinterpret_cast<uint8_t*>(file.data());
    unsigned long size = file.size();
    jpeg_mem_dest(&jpeg, &start, &size);
    jpeg.image_width = jpeg.image_height = 16;
    jpeg.input_components = int(samples.size());
    jpeg.in_color_space = given;
    jpeg_set_defaults(&jpeg);
    jpeg_set_colorspace(&jpeg, stored);
    jpeg_set_quality(&jpeg, 100, TRUE);
    if (progressive) jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    std::vector<uint8_t> row;
    for (int x = 0; x < 16; ++x) row.insert(row.end(), samples.begin(), samples.end());
    JSAMPROW rows = row.data();
    for (int y = 0; y < 16; ++y) jpeg_write_scanlines(&jpeg, &rows, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return file.substr(0, size);
}

void append(void* file, void* bytes, int size) {
    static_cast<std::string*>(file)->append(static_cast<char*>(bytes), size);
}

TEST(Jpeg, EveryColorSpaceDecodesWholeOrNotAtAll) {
    const auto expect_color = [](const std::string& file, Rgba8 color) {
        ColorImage expected(16, 16);
        std::ranges::fill(expected.pixels, color);
        EXPECT_LE(largest_difference(decoded(file).image, expected), 1);
        EXPECT_FALSE(decoded(file).has_alpha);
        expect_every_cut_refused(file);
    };
    for (const bool progressive : {false, true}) {
        expect_color(flat_jpeg({90}, JCS_GRAYSCALE, JCS_GRAYSCALE, progressive), {90, 90, 90, 255});
        expect_color(flat_jpeg({200, 100, 50}, JCS_RGB, JCS_YCbCr, progressive), {200, 100, 50, 255});
        expect_color(flat_jpeg({250, 100, 0, 204}, JCS_CMYK, JCS_CMYK, progressive), {200, 80, 0, 255});
        expect_color(flat_jpeg({250, 100, 0, 204}, JCS_CMYK, JCS_YCCK, progressive), {200, 80, 0, 255});
    }
}

TEST(Jpeg, WritingKeepsTheColorOfSinglePixelsAndDropsAlpha) {
    // Noise is the hardest case. With colour at half resolution, it would be off by more than 100.
    const ColorImage opaque = noise_image(61, 47, true);
    ColorImage clear = opaque;
    for (Rgba8& pixel : clear.pixels) pixel.a = 0;
    const std::string file = saved_as("a.jpg", clear);
    EXPECT_LT(largest_difference(decoded_by_stb(file), opaque), 32);
    EXPECT_LE(largest_difference(decoded(file).image, decoded_by_stb(file)), 3);
}

TEST(Jpeg, MissingPixelsAreRefusedSilently) {
    std::string file = saved_as("a.jpeg", noise_image(32, 32, true));
    testing::internal::CaptureStderr();
    expect_refused(file.substr(0, file.size() - 100) + "\xff\xd9", "premature end of data segment");
    file.replace(file.find("\xff\xc0") + 5, 4, "0000");  // Height and width become 0x3030.
    expect_refused(file, "too few bytes for 12336 x 12336 pixels");
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(Jpeg, PaddingInTheHeaderIsHarmless) {
    const std::string file = saved_as("a.jpg", noise_image(8, 8, true));
    const std::string padded = std::string(file).insert(file.find("\xff\xc0"), 3, '\0');
    EXPECT_EQ(decoded(padded).image.pixels, decoded(file).image.pixels);
}

TEST(Tga, DecodesPlainAndRunLengthFiles) {
    const ColorImage image = noise_image(9, 7, false);
    for (const int run_length : {0, 1}) {
        std::string file;
        stbi_write_tga_with_rle = run_length;
        stbi_write_tga_to_func(append, &file, image.width, image.height, 4, image.pixels.data());
        EXPECT_EQ(decoded(file).image.pixels, image.pixels);
        EXPECT_TRUE(decoded(file).has_alpha);
        expect_every_cut_refused(file);
    }
}

TEST(Tga, AnUndeclaredChannelOfZerosIsNotAlpha) {
    // One column of two 32-bit pixels: bottom first, and blue first.
    const DecodedImage result = decoded("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\2\0\x20\0"s + "\1\2\3\0\4\5\6\0"s);
    EXPECT_EQ(result.image.pixels, (decltype(ColorImage::pixels){{6, 5, 4, 255}, {3, 2, 1, 255}}));
    EXPECT_FALSE(result.has_alpha);
}

TEST(Bmp, DecodesWholeOrNotAtAll) {
    const ColorImage image = noise_image(9, 7, false);
    std::string file;
    stbi_write_bmp_to_func(append, &file, image.width, image.height, 4, image.pixels.data());
    EXPECT_EQ(decoded(file).image.pixels, image.pixels);
    expect_every_cut_refused(file);
}

TEST(Decode, SaysWhatItCanRead) {
    expect_refused("", "the image is empty");
    expect_refused("<html><body>404 Not Found</body></html>", "not a PNG, JPEG, TGA or BMP image");
}

TEST(Save, TheExtensionPicksTheFormat) {
    const auto is = [](bool linear, bool has_alpha) {
        return testing::Optional(testing::FieldsAre(linear, has_alpha));
    };
    EXPECT_THAT(output_format("a.png"), is(false, true));
    EXPECT_THAT(output_format("a.JPG"), is(false, false));
    EXPECT_THAT(output_format("a.exr"), is(true, true));
    EXPECT_THAT(output_format("a.npy"), is(true, true));
    EXPECT_FALSE(output_format("a.gif"));
}

TEST(Save, ARefusalWritesNothing) {
    const Scratch scratch;
    EXPECT_THROW(save(ColorImage(1, 1), scratch / "a.exr"), FileError);
    EXPECT_THROW(save(LinearImage(1, 1), scratch / "a.png"), FileError);
    EXPECT_THROW(save(ColorImage(), scratch / "a.png"), std::invalid_argument);
    EXPECT_TRUE(std::filesystem::is_empty(scratch.folder()));
}

}  // namespace
}  // namespace halation
