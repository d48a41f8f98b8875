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
        const std::string unended = file.substr(0, file.size() - 2);
        EXPECT_EQ(decoded(unended).image.pixels, decoded(file).image.pixels);
        expect_every_cut_refused(unended);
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

TEST(Jpeg, ASlightCutIsMendedOnlyIfThatCanBeReported) {
    const std::string file = saved_as("a.jpg", noise_image(8, 160, true));
    const std::string cut = file.substr(0, file.size() - 20);
    expect_refused(cut, "cut short");
    std::string repair;
    const ColorImage mended = decoded(cut, {.repair = &repair}).image;
    EXPECT_THAT(repair, testing::HasSubstr("lacks its last 8 rows"));
    EXPECT_EQ(mended.at(3, 159), decoded(file).image.at(3, 151));
    EXPECT_THROW(decoded(file.substr(0, file.size() * 2 / 3), {.repair = &repair}), Error);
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

using Pixels = decltype(ColorImage::pixels);
constexpr Rgba8 red{255, 0, 0, 255}, green{0, 255, 0, 255}, blue{0, 0, 255, 255};

std::string words(std::initializer_list<uint32_t> values) {
    return {reinterpret_cast<const char*>(values.begin()), 4 * values.size()};
}

// `table` is its palette or its masks.
std::string bmp(uint32_t width, int height, uint32_t depth, uint32_t coding, const std::string& table,
                const std::string& pixels) {
    return "BM" +
           words({0, 0, uint32_t(54 + table.size()), 40, width, uint32_t(height), depth << 16 | 1, coding, 0,
                  0, 0, 0, 0}) +
           table + pixels;
}

TEST(Bmp, DecodesPalettesRunsAndBitFields) {
    const std::string palette = words({0xff0000, 0xff00, 0xff});
    EXPECT_EQ(decoded(bmp(3, 1, 1, 0, palette, "\xa0")).image.pixels, (Pixels{green, red, green}));
    EXPECT_EQ(decoded(bmp(3, 2, 8, 1, palette, "\3\1\0\0\0\3\2\1\0\0\0\1"s)).image.pixels,
              (Pixels{blue, green, red, green, green, green}));
    EXPECT_EQ(decoded(bmp(4, -1, 4, 2, palette, "\0\2\1\0\3\x12\0\1"s)).image.pixels,
              (Pixels{red, green, blue, green}));
    EXPECT_EQ(decoded(bmp(2, 1, 16, 3, words({0xf800, 0x7e0, 0x1f}), words({0x841007e0}))).image.pixels,
              (Pixels{green, {132, 130, 132, 255}}));
    EXPECT_EQ(decoded(bmp(1, 1, 32, 0, "", words({0xff}))).image.pixels, Pixels{blue});
    expect_refused(bmp(1, 1, 8, 0, palette, "\7"), "colour 7 of a palette of 3");
    expect_refused(bmp(16'000, 16'000, 8, 1, palette, "\0\1"s), "may expand to 256 MiB");
}

TEST(Tga, DecodesPalettesAndSixteenBitsFromAnyCorner) {
    // Colours 5 and 6, in a row that starts on the right.
    EXPECT_EQ(decoded("\0\1\1\5\0\2\0\x18\0\0\0\0\2\0\1\0\x08\x10"s + "\xff\0\0\0\xff\0\5\6"s).image.pixels,
              (Pixels{green, blue}));
    // A column from the top, with one bit of alpha.
    EXPECT_EQ(decoded("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\2\0\x10\x21"s + words({0x001ffc00})).image.pixels,
              (Pixels{red, {0, 0, 255, 0}}));
}

TEST(Pnm, DecodesTextAndBinaryAtAnyDepth) {
    EXPECT_EQ(decoded("P3\r\n# GIMP\r\n2 1\r\n15\r\n15 0 0  0 5 15").image.pixels,
              (Pixels{red, {0, 85, 255, 255}}));
    const std::string grey = "P5 1 1 1000\n\0\xc8"s;
    EXPECT_EQ(decoded(grey).image.pixels, (Pixels{{51, 51, 51, 255}}));
    expect_every_cut_refused(grey);
}

// One red pixel: the codes are "clear", 0 and "end", in three bits each.
const std::string red_gif = "GIF89a\1\0\1\0\x80\0\0\xff\0\0\0\0\0,\0\0\0\0\1\0\1\0\0\2\2\x44\1\0"s;

TEST(Gif, DecodesWholeOrNotAtAll) {
    EXPECT_EQ(decoded(red_gif + ";").image.pixels, Pixels{red});
    expect_every_cut_refused(red_gif);
}

// One pixel of RGBA, at byte 8.
std::string tiff(uint32_t alpha_kind) {
    std::string file = "II*\0"s + words({12, 0x33002211}) + "\x08\0"s;
    for (const auto& [tag, value] : std::vector<std::array<uint32_t, 2>>{
             {256, 1}, {257, 1}, {258, 8}, {262, 2}, {273, 8}, {277, 4}, {279, 4}, {338, alpha_kind}})
        file += words({3 << 16 | tag, 1, value});
    return file;
}

TEST(Tiff, AlphaComesOutStraightAndErrorsAreSilent) {
    testing::internal::CaptureStderr();
    EXPECT_EQ(decoded(tiff(1)).image.pixels, (Pixels{{85, 170, 0, 0x33}}));
    EXPECT_EQ(decoded(tiff(2)).image.pixels, (Pixels{{0x11, 0x22, 0, 0x33}}));
    expect_every_cut_refused(tiff(2));
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(Webp, WhatIsWrittenReadsBackExactly) {
    for (const bool opaque : {false, true}) {
        const ColorImage image = noise_image(19, 11, opaque);
        const std::string file = saved_as("a.webp", image);
        EXPECT_EQ(file.substr(8, 8), "WEBPVP8L");
        EXPECT_EQ(decoded(file).image.pixels, image.pixels);
        EXPECT_EQ(decoded(file).has_alpha, !opaque);
        expect_every_cut_refused(file.substr(0, file.size() - 4));
    }
    EXPECT_THROW(saved_as("a.webp", ColorImage(16'384, 1)), FileError);
}

TEST(Decode, AMutatedFileGivesAnErrorOrAWholeImage) {
    const ColorImage image = noise_image(8, 8, false);
    std::mt19937 random(3);
    for (const std::string& file :
         {saved_as("a.jpg", image), saved_as("a.webp", image), saved_as("a.npy", LinearImage(2, 2)), tiff(2),
          red_gif, bmp(4, 1, 4, 2, words({1, 2, 3}), "\0\2\1\0\3\x12\0\1"s),
          "\0\1\x09\0\0\2\0\x18\0\0\0\0\3\0\1\0\x08\0abcdef\x81\1\0\0"s, "P6 1 1 255\nabc"s}) {
        for (int trial = 0; trial < 200; ++trial) {
            std::string mutated = file;
            mutated[random() % file.size()] = char(random());
            std::string repair;
            try {
                const ColorImage result = decoded(mutated, {.repair = &repair}).image;
                EXPECT_EQ(result.pixels.size(), size_t(result.width) * result.height);
            } catch (const Error& error) {
                EXPECT_STRNE(error.what(), "");
            }
        }
    }
}

TEST(Decode, SaysWhatItCanRead) {
    expect_refused("", "the image is empty");
    expect_refused("<html><body>404 Not Found</body></html>", "not a PNG, JPEG, WebP");
    expect_refused("\xabKTX 20\xbb\r\n\x1a\n", "KTX2 images cannot be read");
    expect_refused("\0\0\0\x1c"s + "ftypavif\0\0\0\0avif"s, "AVIF images cannot be read");
    expect_refused("DDS |", "DDS images cannot be read");
}

TEST(Save, TheExtensionPicksTheFormat) {
    const auto is = [](bool linear, bool has_alpha, bool holds_layers = false) {
        return testing::Optional(testing::FieldsAre(linear, has_alpha, holds_layers));
    };
    EXPECT_THAT(output_format("a.png"), is(false, true));
    EXPECT_THAT(output_format("a.webp"), is(false, true));
    EXPECT_THAT(output_format("a.JPG"), is(false, false));
    EXPECT_THAT(output_format("a.exr"), is(true, true, true));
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
