#include <halation/error.h>
#include <halation/frame_io.h>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <gmock/gmock.h>

#include <random>

#include "formats/zip_package.h"
#include "jobs/stored_picture.h"
#include "support/scratch.h"

namespace halation {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

// Two pixels, one above the other, of which only the second shows anything.
Frame frame_with(std::vector<Layer> layers) {
    Frame frame{.color = {1, 2}, .linear = {1, 2}, .layers = std::move(layers)};
    frame.color.at(0, 1) = {1, 2, 3, 255};
    frame.linear.at(0, 1) = {0.25, 0.5, 4, 1};
    return frame;
}

template <class T = float>
Layer layer_of(std::string name, std::vector<T> shown, T background = 0) {
    LayerValues<T> values(shown.size(), background);
    values.insert(values.end(), shown.begin(), shown.end());
    return {std::move(name), 1, 2, int(shown.size()), std::move(values)};
}

TEST(FrameFiles, SixteenBitPngsHoldWhatTheManualSays) {
    const Scratch folder;
    const Frame frame = frame_with({layer_of("depth", {1.2344F}), layer_of<int>("id", {65535}),
                                    layer_of("normal", {-1.F, 0.6F, 1.F}), layer_of("uv", {0.2F, 1.F}),
                                    layer_of("albedo", {0.F, 0.5F, 1.F}), layer_of("flow", {1.5F, -2.F}),
                                    layer_of("../heat", {-7.5F})});
    const Saved saved = save(frame, folder / "a.jpg");
    const auto stored = [&](size_t file, int y) {
        return std::get<DeepImage>(load_picture(saved.files.at(file))).at(0, y);
    };
    EXPECT_EQ(saved.files[1], folder / "a.depth.png");
    EXPECT_EQ(stored(1, 0)[0], 0);
    EXPECT_EQ(stored(1, 1)[0], 1234);
    EXPECT_EQ(stored(2, 1)[0], 65535);
    EXPECT_THAT(stored(3, 1), ElementsAre(0, 52428, 65535, 65535));
    EXPECT_THAT(stored(4, 1), ElementsAre(13107, 65535, 0, 65535));
    EXPECT_THAT(stored(5, 1), ElementsAre(0, 48192, 65535, 65535));  // sRGB(0.5) is 0.735357.
    EXPECT_THAT(stored(6, 0), ElementsAre(32768, 32768, 0, 65535));
    EXPECT_THAT(stored(6, 1), ElementsAre(32864, 32640, 1, 65535));
    EXPECT_EQ(load_linear_image(folder / "a..._heat.npy").at(0, 1).x, -7.5);
    EXPECT_THAT(saved.warnings, ElementsAre());
}

TEST(FrameFiles, WhatDoesNotFitIsNeverClippedInSilence) {
    const Scratch folder;
    const auto refused = [&](const Layer& layer, const char* words) {
        EXPECT_THAT([&] { save(frame_with({layer}), folder / "a.png"); },
                    ThrowsMessage<FileError>(HasSubstr(words)));
    };
    refused(layer_of("depth", {66.F}), "use depth-scale 100,");
    refused(layer_of("distance", {4e-4F}), "use depth-scale 1e+08,");
    refused(layer_of("depth", {NAN}), "not numbers");
    refused(layer_of<int>("id", {65536}), "a.id.png: id reaches 65536");
    refused(layer_of("uv", {0.5F, -0.5F}), "uv reaches -0.5");
    EXPECT_TRUE(std::filesystem::is_empty(folder.folder()));

    EXPECT_THAT(save(frame_with({layer_of("flow", {513.F, 0.F})}), folder / "a.png").warnings,
                ElementsAre(HasSubstr("not valid")));
    EXPECT_EQ(std::get<DeepImage>(load_picture(folder / "a.flow.png")).at(0, 1)[2], 0);
    save(frame_with({layer_of("depth", {66.F})}), folder / "a.png", {.depth_scale = 100});
    EXPECT_EQ(std::get<DeepImage>(load_picture(folder / "a.depth.png")).at(0, 1)[0], 6600);
}

TEST(FrameFiles, AFrameThatMakesNoSenseIsRefused) {
    Frame frame = frame_with({layer_of("depth", {1.F})});
    EXPECT_THROW((void)encode(frame, "gif"), std::invalid_argument);
    EXPECT_THROW((void)encode(Frame(), "npz"), std::invalid_argument);
    frame.layers[0].channels = 2;
    EXPECT_THROW((void)encode(frame, "exr"), std::invalid_argument);
    EXPECT_THROW((void)encode(frame_with({layer_of("linear", {1.F})}), "npz"), Error);
}

TEST(FrameFiles, OpenExrFindsTheChannelsUnderTheirUsualNames) {
    const Scratch folder;
    save(frame_with(
             {layer_of("depth", {0.1F}), layer_of<int>("id", {16'777'217}), layer_of("uv", {2.F, 3.F})}),
         folder / "a.exr");
    Imf::InputFile file((folder / "a.exr").c_str());
    std::vector<std::string> names;
    for (auto i = file.header().channels().begin(); i != file.header().channels().end(); ++i)
        names.emplace_back(i.name());
    EXPECT_THAT(names, ElementsAre("A", "B", "G", "R", "depth.Z", "id.X", "uv.U", "uv.V"));
    std::array<uint32_t, 2> id{};
    std::array<float, 2> v{};
    Imf::FrameBuffer buffer;
    buffer.insert("id.X", Imf::Slice::Make(Imf::UINT, id.data(), file.header().dataWindow()));
    buffer.insert("uv.V", Imf::Slice::Make(Imf::FLOAT, v.data(), file.header().dataWindow()));
    file.setFrameBuffer(buffer);
    file.readPixels(0, 1);
    EXPECT_THAT(id, ElementsAre(0, 16'777'217));
    EXPECT_THAT(v, ElementsAre(0, 3));
    EXPECT_EQ(load_linear_image(folder / "a.exr").at(0, 1), Vec4f(0.25, 0.5, 4, 1));
}

// libzip reads the archive, and checks each member's size and checksum.
TEST(FrameFiles, AnNpzIsAZipOfArraysOfAnySize) {
    constexpr int width = 400, height = 330;  // So that the picture is compressed in several parts.
    LayerValues<int32_t> ids(size_t{width} * height);
    std::ranges::generate(ids, std::mt19937(1));
    Frame frame{.linear = {width, height}, .layers = {{"id", width, height, 1, ids}}};
    frame.linear.pixels.back() = {1, 2, 3, 4};
    const std::string bytes = encode(frame, "npz");
    const Source source(std::as_bytes(std::span(bytes)), "a.npz", {});
    ZipPackage archive(source);
    const Buffer<char> linear = archive.read("linear.npy"), id = archive.read("id.npy");
    EXPECT_EQ(std::string(linear.begin(), linear.end()), encode(frame.linear, "npy"));
    EXPECT_THAT(std::string(id.data(), 128),
                HasSubstr("{'descr': '<i4', 'fortran_order': False, 'shape': (330, 400)}"));
    EXPECT_TRUE(std::ranges::equal(std::as_bytes(std::span(id)).subspan(128), std::as_bytes(std::span(ids))));
}

TEST(ImageBytes, APictureComesBackFromMemory) {
    const ColorImage image = frame_with({}).color;
    for (const char* extension : {"png", ".WEBP"}) {
        const std::string bytes = encode(image, extension);
        EXPECT_EQ(decode_color_image(std::as_bytes(std::span(bytes))).pixels, image.pixels);
    }
    EXPECT_THROW((void)encode(image, "exr"), std::invalid_argument);
}

TEST(Composite, KeepsEachSideExactlyAndMixesLightBetween) {
    std::mt19937 random(1);
    ColorImage picture(256, 1), photograph(256, 1);
    for (int x = 0; x < 256; ++x) {
        photograph.at(x, 0) = {uint8_t(random()), uint8_t(random()), uint8_t(x), 255};
        picture.at(x, 0) = {uint8_t(random()), uint8_t(random()), uint8_t(x), uint8_t(x)};
    }
    picture.at(128, 0).r = 255;
    photograph.at(128, 0).r = 0;
    const ColorImage both = composite(picture, photograph);
    EXPECT_EQ(both.at(0, 0), photograph.at(0, 0));
    EXPECT_EQ(both.at(255, 0), picture.at(255, 0));
    EXPECT_EQ(both.at(128, 0).r, 188);
    for (int x = 0; x < 256; ++x) EXPECT_EQ(both.at(x, 0).b, x) << "a fringe between equal colours";
    EXPECT_THROW((void)composite(picture, ColorImage(1, 256)), std::invalid_argument);
}

}  // namespace
}  // namespace halation
