#include <ImfRgbaFile.h>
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
    expect_load_refused(saved_as("a.png", ColorImage(1, 1)), "not a Radiance HDR or OpenEXR image");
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
}

}  // namespace
}  // namespace halation
