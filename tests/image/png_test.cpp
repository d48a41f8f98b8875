#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <array>

#include "image/pictures.h"

namespace halation {
namespace {

using namespace std::string_literals;

std::string big_endian(size_t value) {
    return {char(value >> 24), char(value >> 16), char(value >> 8), char(value)};
}

std::string chunk(const std::string& type, const std::string& data) {
    const std::string body = type + data;
    return big_endian(data.size()) + body +
           big_endian(crc32_gzip_refl(0, reinterpret_cast<const uint8_t*>(body.data()), body.size()));
}

// A zlib stream of one uncompressed block (RFC 1950 and 1951).
std::string stored(const std::string& data) {
    const size_t size = data.size();
    return std::string{0x78, 1, 1, char(size), char(size >> 8), char(~size), char(~size >> 8)} + data +
           big_endian(isal_adler32(1, reinterpret_cast<const uint8_t*>(data.data()), size));
}

struct Form {
    int color_type, channels, depth;
    int width = 2, height = 1;
    bool interlaced = false;
};

std::string png_file(const Form& form, const std::string& rows, const std::string& other_chunks = "") {
    const std::string header =
        big_endian(form.width) + big_endian(form.height) +
        std::string{char(form.depth), char(form.color_type), 0, 0, char(form.interlaced)};
    const std::string data = stored(rows);
    return "\x89PNG\r\n\x1a\n" + chunk("IHDR", header) + other_chunks + chunk("IDAT", data.substr(0, 1)) +
           chunk("IDAT", data.substr(1)) + chunk("IEND", "");
}

std::string random_bytes(std::mt19937& random, int count) {
    std::string bytes(count, 0);
    // Small steps make ties between Paeth's three candidates common.
    for (char& byte : bytes) byte = char(random() % 2 == 0 ? random() : random() % 5 - 2);
    return bytes;
}

// Any bytes make a valid row, under any of the five filters.
std::string random_rows(std::mt19937& random, const Form& form) {
    constexpr std::array<std::string_view, 8> adam7{"16462646", "77777777", "56565656", "77777777",
                                                    "36463646", "77777777", "56565656", "77777777"};
    std::string rows;
    for (char pass = '1'; pass <= '7'; ++pass) {
        for (int y = 0; y < form.height; ++y) {
            int pixels = 0;
            for (int x = 0; x < form.width; ++x)
                pixels += int((form.interlaced ? adam7[y % 8][x % 8] : '1') == pass);
            if (pixels == 0) continue;
            rows += char(random() % 5);
            rows += random_bytes(random, (pixels * form.channels * form.depth + 7) / 8);
        }
    }
    return rows;
}

TEST(Png, EveryFormAgreesWithStb) {
    const std::vector<Form> forms{{0, 1, 1}, {0, 1, 2},  {0, 1, 4},  {0, 1, 8}, {0, 1, 16},
                                  {2, 3, 8}, {2, 3, 16}, {3, 1, 1},  {3, 1, 2}, {3, 1, 4},
                                  {3, 1, 8}, {4, 2, 8},  {4, 2, 16}, {6, 4, 8}, {6, 4, 16}};
    for (Form form : forms) {
        for (int seed = 0; seed < 30; ++seed) {
            SCOPED_TRACE(testing::Message()
                         << "type " << form.color_type << ", depth " << form.depth << ", seed " << seed);
            std::mt19937 random(seed);
            form.width = 1 + seed;
            form.height = 1 + int(random() % 20);
            form.interlaced = random() % 2 == 0;
            std::string palette;
            if (form.color_type == 3) {
                palette = chunk("PLTE", random_bytes(random, 3 << form.depth));
                palette += chunk("tRNS", random_bytes(random, 1 << (form.depth - 1)));
            }
            const std::string file = png_file(form, random_rows(random, form), palette);
            const DecodedImage result = decoded(file);
            EXPECT_EQ(result.image.width, form.width);
            EXPECT_EQ(result.has_alpha, form.color_type >= 3);
            ASSERT_EQ(result.image.pixels, decoded_by_stb(file).pixels);
        }
    }
}

TEST(Png, TheClearColorIsMatchedAtFullDepth) {
    const DecodedImage grey = decoded(png_file({0, 1, 16}, "\0\x80\x80\x80\x81"s, chunk("tRNS", "\x80\x81")));
    EXPECT_EQ(grey.image.pixels, (decltype(ColorImage::pixels){{128, 128, 128, 255}, {128, 128, 128, 0}}));
    EXPECT_TRUE(grey.has_alpha);
    const DecodedImage rgb = decoded(png_file({2, 3, 8}, "\0\1\2\3\1\2\4"s, chunk("tRNS", "\0\1\0\2\0\3"s)));
    EXPECT_EQ(rgb.image.pixels, (decltype(ColorImage::pixels){{1, 2, 3, 0}, {1, 2, 4, 255}}));
}

TEST(Png, IgnoresGammaDamagedCommentsAndSurplusBytes) {
    std::string comment = chunk("tEXt", "Title");
    comment.back() ^= 1;
    const std::string file =
        png_file({0, 1, 8}, "\0\x10\x20more"s, chunk("gAMA", big_endian(100'000)) + comment);
    EXPECT_EQ(decoded(file + "\r\n").image.pixels,
              (decltype(ColorImage::pixels){{16, 16, 16, 255}, {32, 32, 32, 255}}));
}

TEST(Png, NamesWhatIsWrong) {
    expect_refused(png_file({2, 3, 4}, "\0abc"s), "no colour type 2 of depth 4");
    expect_refused(png_file({0, 1, 8}, "\5ab"), "unknown filter 5");
    expect_refused(png_file({0, 1, 8}, "\0a"s), "cut short");
    expect_refused(png_file({3, 1, 8}, "\0\0\1"s, chunk("PLTE", "rgb")), "colour 1 of a palette of 1");
    expect_refused(png_file({0, 1, 8}, "\0ab"s, chunk("CgBI", "")),
                   "byte 33: the PNG needs the unknown chunk CgBI");
    expect_refused(png_file({0, 1, 8, 16'385, 1}, "\0ab"s), "each side must be from 1 to 16384");
    expect_refused(png_file({0, 1, 8, 16'000, 16'000}, "\0ab"s), "too few bytes for 16000 x 16000 pixels");
}

TEST(Png, EveryCutAndEveryFlippedBitIsRefused) {
    const std::string file = png_file({2, 3, 8}, "\1abcdef");
    expect_every_cut_refused(file);
    for (size_t bit = 0; bit < 8 * (file.size() - 4); ++bit) {  // The last checksum guards nothing.
        std::string damaged = file;
        damaged[bit / 8] = char(damaged[bit / 8] ^ (1 << bit % 8));
        EXPECT_THROW(decoded(damaged), Error) << "bit " << bit;
    }
}

TEST(Png, WhatIsWrittenReadsBackExactly) {
    for (const int width : {1, 7, 300}) {
        for (const bool opaque : {true, false}) {
            const ColorImage image = noise_image(width, 130, opaque);
            const std::string file = saved_as("a.PNG", image);
            EXPECT_EQ(decoded_by_stb(file).pixels, image.pixels);
            EXPECT_EQ(decoded(file).image.pixels, image.pixels);
            EXPECT_EQ(decoded(file).has_alpha, !opaque);
            EXPECT_THAT(file, testing::HasSubstr("\0\0\0\1sRGB\0\xae\xce\x1c\xe9"s));
        }
    }
}

TEST(Png, ABlankPictureIsSmallAndStillPlausible) {
    const ColorImage blank(1000, 1000);
    const std::string file = saved_as("a.png", blank);
    EXPECT_LT(file.size(), 40'000U);
    EXPECT_EQ(decoded(file).image.pixels, blank.pixels);
}

}  // namespace
}  // namespace halation
