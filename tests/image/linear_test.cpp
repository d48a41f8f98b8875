#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfTiledRgbaFile.h>
#include <stb_image_write.h>

#include "image/pictures.h"

namespace halation {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

// Its values are exact in half floats and in RGBE, and some repeat, so that there are runs.
LinearImage ramp(int width, int height) {
    LinearImage image(width, height);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) image.at(x, y) = {float(x) / 4, 2, float(y), 1};
    }
    return image;
}

class Linear : public testing::Test {
protected:
    LinearImage loaded(std::string_view content) { return load_linear_image(scratch.write("sky", content)); }

    void expect_load_refused(std::string_view content, const std::string& cause) {
        EXPECT_THAT([&] { return loaded(content); },
                    testing::ThrowsMessage<FileError>(AllOf(HasSubstr("sky: "), HasSubstr(cause))))
            << content.size() << " bytes";
    }

    void expect_no_cut_loads(std::string_view content) {
        for (size_t size = 0; size < content.size(); ++size) expect_load_refused(content.substr(0, size), "");
    }

    // Four pixels in half floats, in a window that does not start at the origin.
    std::string half_exr(Imf::RgbaChannels channels, const Imf::Rgba& color) {
        const Imath::Box2i window({-2, 0}, {-1, 1});
        const std::vector<Imf::Rgba> pixels(4, color);
        {
            Imf::RgbaOutputFile file((scratch / "half.exr").c_str(), window, window, channels);
            file.setFrameBuffer(&pixels[2], 1, 2);
            file.writePixels(2);
        }
        return content_of(scratch / "half.exr");
    }

    Scratch scratch;
};

TEST_F(Linear, HdrDecodesPlainAndRunLengthRows) {
    for (const int width : {3, 20}) {  // Rows under 8 pixels are always plain.
        const LinearImage image = ramp(width, 3);
        stbi_write_hdr((scratch / "a.hdr").c_str(), width, 3, 4, &image.pixels[0].x);
        EXPECT_EQ(load_linear_image(scratch / "a.hdr").pixels, image.pixels);
        expect_no_cut_loads(content_of(scratch / "a.hdr"));
    }
}

TEST_F(Linear, HdrMayRunUpwardsAndHaveWindowsLineEnds) {
    const LinearImage image = loaded("#?RGBE\r\n\r\n+Y 2 +X 1\r\n\x80\x40\x20\x81\1\1\1\0"s);
    EXPECT_EQ(image.pixels, (decltype(LinearImage::pixels){{0, 0, 0, 1}, {1, 0.5, 0.25, 1}}));
}

TEST_F(Linear, HdrNamesWhatIsWrong) {
    expect_load_refused("#?RADIANCE\n\n-Y 1 +X 8\n\2\2\0\x08\x89\1"s, "byte 27: a run does not fit its row");
    expect_load_refused("#?RADIANCE\n\n-Y 9000 +X 9000\nabcd", "too few bytes for 9000 x 9000 pixels");
    expect_load_refused("#?RADIANCE\n\n+X 1 -Y 1\nabcd", "-Y HEIGHT +X WIDTH");
    expect_load_refused("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\nabcd", "XYZ");
}

TEST_F(Linear, HdrFilesOfTheCorpusAgreeWithStb) {
    const auto corpus = corpus_folder();
    if (!corpus) GTEST_SKIP() << "HALATION_CORPUS is not set";
    const auto file = *corpus / "env/noon_grass_1k.hdr";
    int width = 0;
    int height = 0;
    const std::unique_ptr<float, decltype(&stbi_image_free)> expected(
        stbi_loadf(file.c_str(), &width, &height, nullptr, STBI_rgb_alpha), stbi_image_free);
    const LinearImage image = load_linear_image(file);
    ASSERT_EQ(image.pixels.size(), size_t(width) * height);
    EXPECT_TRUE(
        std::equal(image.pixels.begin(), image.pixels.end(), reinterpret_cast<Vec4f*>(expected.get())));
}

TEST_F(Linear, ExrDecodesColorAlphaAndLuminance) {
    EXPECT_EQ(loaded(half_exr(Imf::WRITE_RGBA, {1, 2, 3, 0.5})).at(1, 1), Vec4f(1, 2, 3, 0.5));
    EXPECT_EQ(loaded(half_exr(Imf::WRITE_RGB, {1, 2, 3, 0.5})).at(1, 1), Vec4f(1, 2, 3, 1));
    EXPECT_EQ(loaded(half_exr(Imf::WRITE_Y, {2, 2, 2, 0.5})).at(1, 1), Vec4f(2, 2, 2, 1));
    expect_load_refused(half_exr(Imf::WRITE_A, {1, 2, 3, 0.5}), "channels");
}

TEST_F(Linear, ExrIsWrittenWithoutLoss) {
    LinearImage image = ramp(5, 3);
    image.at(0, 0) = {1e-30f, 0.1f, 1e30f, 0.3f};
    const std::string content = saved_as("a.exr", image);
    EXPECT_EQ(loaded(content).pixels, image.pixels);

    std::vector<Imf::Rgba> halves(image.pixels.size());
    Imf::RgbaInputFile file((scratch / "sky").c_str());
    file.setFrameBuffer(halves.data(), 1, 5);
    file.readPixels(0, 2);
    const Imf::Rgba pixel = halves[5 + 3];
    EXPECT_EQ(Vec4f(float(pixel.r), float(pixel.g), float(pixel.b), float(pixel.a)), Vec4f(0.75, 2, 1, 1));
}

TEST_F(Linear, ExrCutsAndFalseSizesAreRefused) {
    std::string content = saved_as("a.exr", ramp(5, 3));
    expect_no_cut_loads(content);
    const std::string attribute = "dataWindow\0box2i\0"s;
    content.replace(content.find(attribute) + attribute.size() + 12, 8, "\x0f\x27\0\0\x0f\x27\0\0"s);
    expect_load_refused(content, "too few bytes for 10000 x 10000 pixels");
}

TEST_F(Linear, NpyIsRowsOfFloatsAfterAnAlignedHeader) {
    LinearImage image(3, 2);
    image.at(1, 0).z = 1;
    std::string expected = "\x93NUMPY\1\0\x76\0{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3, 4)}"s;
    expected.resize(127, ' ');
    expected += "\n" + std::string(24, 0) + "\0\0\x80\x3f"s + std::string(68, 0);
    EXPECT_EQ(saved_as("a.npy", image), expected);
    EXPECT_EQ(loaded(expected).pixels, image.pixels);
    expect_no_cut_loads(expected);

    const auto with = [&](const std::string& from, const std::string& to) {
        return std::string(expected).replace(expected.find(from), from.size(), to);
    };
    EXPECT_EQ(loaded(with("(2, 3, 4)", "(2, 12)  ")).at(6, 0), Vec4f(1));
    EXPECT_EQ(loaded(with("(2, 3, 4)", "(2, 4, 3)")).at(2, 0), Vec4f(1, 0, 0, 1));
    expect_load_refused(with("(2, 3, 4)", "(2, 6, 2)"), "shape");
    expect_load_refused(with("<f4", "<i4"), "neither float32 nor float64");
    expect_load_refused(with("False", "True "), "Fortran");
}

TEST_F(Linear, ATiledExrIsPlacedInItsDisplayWindow) {
    const Imath::Box2i display({0, 0}, {3, 1}), data({2, 1}, {5, 1});
    const std::vector<Imf::Rgba> pixels{{}, {}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {4, 0, 0}};
    {
        Imf::TiledRgbaOutputFile file((scratch / "a.exr").c_str(), Imf::Header(display, data), Imf::WRITE_RGB,
                                      4, 4, Imf::ONE_LEVEL);
        file.setFrameBuffer(pixels.data(), 1, 0);
        file.writeTile(0, 0);
    }
    LinearImage expected(4, 2);
    std::ranges::fill(expected.pixels, Vec4f(0, 0, 0, 1));
    expected.at(2, 1).x = 1;
    expected.at(3, 1).x = 2;
    EXPECT_EQ(load_linear_image(scratch / "a.exr").pixels, expected.pixels);
}

TEST_F(Linear, ExrChannelsAreFoundUnderOtherNames) {
    const auto exr = [&](const std::vector<std::string>& names) {
        std::vector<float> values{1, 2, 3, 4};
        Imf::Header header(1, 1);
        Imf::FrameBuffer buffer;
        for (size_t i = 0; i < names.size(); ++i) {
            header.channels().insert(names[i], Imf::Channel(Imf::FLOAT));
            buffer.insert(names[i], Imf::Slice::Make(Imf::FLOAT, &values[i], header.dataWindow()));
        }
        {
            Imf::OutputFile file((scratch / "a.exr").c_str(), header);
            file.setFrameBuffer(buffer);
            file.writePixels(1);
        }
        return content_of(scratch / "a.exr");
    };
    EXPECT_EQ(loaded(exr({"R"})).at(0, 0), Vec4f(1));
    EXPECT_EQ(loaded(exr({"L.AO.R", "L.Combined.R", "L.Combined.G", "L.Combined.B"})).at(0, 0),
              Vec4f(2, 3, 4, 1));
    expect_load_refused(exr({"left.R", "right.R"}), "channels");
}

TEST_F(Linear, FloatsBecomeTexturesOfLightOrOfData) {
    LinearImage image(2, 1);
    image.pixels = {{0.1f, 0.1f, 0.1f, 0.5f}, {NAN, -1, INFINITY, 1}};
    const std::string file = saved_as("a.exr", image);
    using Pixels = decltype(ColorImage::pixels);
    EXPECT_EQ(decoded(file).image.pixels, (Pixels{{124, 124, 124, 128}, {0, 0, 255, 255}}));
    EXPECT_EQ(decoded(file, {.is_data = true}).image.at(0, 0), (Rgba8{51, 51, 51, 128}));
}

TEST_F(Linear, EveryByteSurvivesBeingLight) {
    ColorImage image(256, 1);
    for (int x = 0; x < 256; ++x) image.at(x, 0) = {uint8_t(x), 128, 0, 51};
    const LinearImage light = loaded(saved_as("a.png", image));
    EXPECT_NEAR(light.at(0, 0).y, 0.21586 * 0.2, 1e-5);
    save(light, scratch / "a.npy");
    EXPECT_EQ(load_color_image(scratch / "a.npy").pixels, image.pixels);
}

}  // namespace
}  // namespace halation
