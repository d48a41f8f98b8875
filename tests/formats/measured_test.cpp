// MERL's and RGL's files, and the scene-file keys that name them.
#include <halation/conductor.h>
#include <halation/error.h>
#include <halation/load.h>
#include <halation/measured_file.h>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "formats/measured/tensors.h"
#include "formats/write/surfaces.h"
#include "support/scratch.h"

namespace halation::brdf_files {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// The arrays of a small, sound RGL file, to be spoilt.
class RglArrays {
public:
    RglArrays() {
        tensors["jacobian"] = {Element::uint8, {1}, std::as_bytes(std::span("\1", 1))};
        set("phi_i", {1}, {0}), set("theta_i", {2}, {0, 1.5f});
        set("ndf", {2, 2}), set("sigma", {2, 2}), set("vndf", {1, 2, 2, 2}), set("luminance", {1, 2, 2, 2});
        set("rgb", {1, 2, 3, 2, 2});
    }

    // It is all 1s, unless values are given.
    void set(const std::string& name, const std::vector<uint64_t>& shape, std::vector<float> values = {}) {
        size_t count = 1;
        for (const uint64_t side : shape) count *= side;
        values.resize(count, 1);
        tensors[name] = {Element::float32, shape, std::as_bytes(std::span(held_[name] = std::move(values)))};
    }

    [[nodiscard]] MeasuredBrdf read() const { return load_measured(write_tensors(tensors), "paint.bsdf"); }

    Tensors tensors;

private:
    std::map<std::string, std::vector<float>> held_;
};

std::vector<std::byte> merl_file(std::array<int32_t, 3> counts, const std::vector<double>& numbers) {
    std::vector<std::byte> bytes(sizeof counts + numbers.size() * sizeof(double));
    std::byte* out = bytes.data();
    writing::put(out, counts);
    for (const double number : numbers) writing::put(out, number);
    return bytes;
}

TEST(Merl, ChannelsFollowEachOtherAndHaveTheirOwnScales) {
    const MeasuredBrdf read =
        load_measured(merl_file({1, 1, 2}, {1500, 750, 1500, 3000, 1500, -1}), "a.binary");
    EXPECT_EQ(read.colors.values[0], Vec4f(1, 1.15f, 1.66f, 0));
    EXPECT_EQ(Vec2f(read.colors.values[1]), Vec2f(0.5f, 2.3f));
    EXPECT_LT(read.colors.values[1].b, 0);
    EXPECT_EQ(load_measured(encode(read), "b.binary"), read);
}

TEST(Merl, FaultsAreNamed) {
    const auto expect = [](const std::vector<std::byte>& bytes, const std::string& message) {
        EXPECT_THAT([&] { (void)load_measured(bytes, "a.binary"); },
                    ThrowsMessage<FileError>(HasSubstr(message)));
    };
    expect({}, "a.binary: byte 0: it is too short");
    expect(merl_file({90, 90, 180}, {1, 2}),
           "byte 12: a table of 90 x 90 x 180 cells has 34992000 bytes, but 16 follow");
    expect(merl_file({-1, 90, 180}, {}), "not a measured BRDF");
    expect(merl_file({1, 1, 1}, {1, 2, 3, 4}), "has 24 bytes, but 32 follow");
    expect(merl_file({1, 1, 1}, {1, NAN, 3}), "byte 20: a BRDF cannot be nan");
}

TEST(Rgl, WhatIsWrittenIsReadBack) {
    RglArrays arrays;
    arrays.set("rgb", {1, 2, 3, 2, 2}, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13});
    const MeasuredBrdf read = arrays.read();
    EXPECT_EQ(read.colors.values[1], Vec4f(2, 6, 10, 0));
    EXPECT_EQ(read.colors.values[4], Vec4f(13, 1, 1, 0));
    EXPECT_EQ(load_measured(encode(read), "again.bsdf"), read);
}

TEST(Rgl, SpectraBecomeColours) {
    RglArrays arrays;
    arrays.tensors.erase("rgb");
    arrays.set("wavelengths", {4}, {400, 590, 600, 900});
    // In the first corner only red light is reflected, and in the others all.
    arrays.set("spectra", {1, 2, 4, 2, 2}, {0, 1, 1, 1, 0});
    const std::vector<Vec4f> colors = arrays.read().colors.values;
    EXPECT_LT(distance(colors[1], Vec4f(1, 1, 1, 0)), 5e-4);
    // A step at 595 nm, summed over the CIE's tables under D65.
    EXPECT_LT(distance(colors[0], Vec4f(0.9508f, -0.028f, -0.0157f, 0)), 2e-3);
}

TEST(Rgl, FaultsAreNamed) {
    const auto expect = [](const std::function<void(RglArrays&)>& spoil, const std::string& message) {
        RglArrays arrays;
        spoil(arrays);
        EXPECT_THAT([&] { (void)arrays.read(); }, ThrowsMessage<FileError>(HasSubstr(message)));
    };
    expect([](RglArrays& a) { a.tensors.erase("sigma"); }, "paint.bsdf: sigma: there is no such array");
    expect([](RglArrays& a) { a.tensors["ndf"].element = Element::uint32; },
           "ndf: it must hold 32-bit floats");
    expect([](RglArrays& a) { a.tensors["vndf"].shape[3] = 1000; }, "\"vndf\" needs 16000 bytes");
    expect([](RglArrays& a) { a.tensors["vndf"].shape.assign(4, 1 << 16); }, "over the limit");
    expect([](RglArrays& a) { a.set("ndf", {4}); }, "ndf: it has 1 axes, but needs 2");
    expect([](RglArrays& a) { a.set("ndf", {1, 2}); }, "ndf is 1 x 1 x 1 x 2, but axis 2 must be from 2");
    expect([](RglArrays& a) { a.set("vndf", {1, 3, 2, 2}); }, "axis 1 must be 2");
    expect([](RglArrays& a) { a.set("vndf", {1, 2, 2, 2}, {1, -1}); }, "vndf[1] is not a number from 0");
    expect([](RglArrays& a) { a.set("rgb", {1, 2, 4, 2, 2}); }, "it has 4 channels, but needs 3");
    expect([](RglArrays& a) { a.set("rgb", {1, 2, 3, 2, 2}, {INFINITY}); }, "colors[0] is not a number");
    expect([](RglArrays& a) { a.set("theta_i", {2}, {1, 1}); }, "theta_i must rise");
    expect([](RglArrays& a) { a.set("theta_i", {2}, {0, 80}); },
           "theta_i[1] is 80, not from 0 to 1.5708 radians");
}

class OwnLobeKeys : public testing::Test {
protected:
    // A scene keeps only the materials that objects have, so there is an object for each letter.
    std::vector<Material> read(const std::string& materials, std::string_view names = "a") {
        std::string objects;
        for (const char name : names) objects += fmt::format("{{ shape = 'box', material = '{}' }},", name);
        save(RglArrays().read(), scratch_ / "paint.bsdf");
        scratch_.write("broken.bsdf", "not a table at all");
        return load(scratch_.write("scene.toml", "object = [" + objects + "]\n[material]\n" + materials))
            .materials;
    }

    void expect_fault(const std::string& material, const std::string& message) {
        EXPECT_THAT([&] { read("a = " + material); }, ThrowsMessage<Error>(HasSubstr(message)));
    }

private:
    Scratch scratch_;
};

TEST_F(OwnLobeKeys, AConductorMakesAWhiteMetal) {
    const std::vector<Material> found = read(
        "a = { conductor = 'aluminum' }\nb = { conductor = { eta = 0.2, k = [3, 2, 1] }, metallic = 0.5, "
        "color = 0.25 }\n"
        "c = { base = 'a', conductor = false }",
        "abc");
    EXPECT_EQ(found[0].conductor->k, conductor_named("aluminium").k);
    EXPECT_EQ(conductor_named("Au").k, conductor_named("gold").k);
    EXPECT_EQ(Vec4f(found[0].color, found[0].metallic), Vec4f(1));
    EXPECT_EQ(Vec4f(found[1].conductor->k, found[1].conductor->eta.b), Vec4f(3, 2, 1, 0.2f));
    EXPECT_EQ(Vec2f(found[1].color.r, found[1].metallic), Vec2f(0.25f, 0.5f));
    EXPECT_FALSE(found[2].conductor);
}

TEST_F(OwnLobeKeys, MaterialsShareATable) {
    const std::vector<Material> found =
        read("a = { measured = 'paint.bsdf' }\nb = { measured = './paint.bsdf' }", "ab");
    ASSERT_TRUE(found[0].measured);
    EXPECT_EQ(found[0].measured, found[1].measured);
    EXPECT_EQ(found[0].color, Vec3f(1));
}

TEST_F(OwnLobeKeys, ATableReplacesTheLayersOfItsBase) {
    const Material found = read(
                               "b = { conductor = 'gold', clearcoat = 1, emission = 2 }\na = { base = 'b', "
                               "measured = 'paint.bsdf' }")
                               .front();
    EXPECT_TRUE(found.measured && !found.conductor);
    EXPECT_EQ(Vec3f(found.metallic, found.clearcoat, found.emission.r), Vec3f(0, 0, 2));
}

TEST_F(OwnLobeKeys, MistakesAreNamed) {
    expect_fault("{ conductor = 'golf' }", "line 3: there is no conductor \"golf\"; did you mean \"gold\"?");
    expect_fault("{ conductor = 'unobtainium' }", "there are aluminium, brass");
    expect_fault("{ conductor = { eta = 1 } }", "k");
    expect_fault("{ conductor = { eta = 1, k = -1 } }", "k must be");
    expect_fault("{ measured = 'paint.bsdf', roughness = 0.1 }", "a measured material has no roughness");
    expect_fault("{ measured = 'paint.bsdf', conductor = 'gold' }", "a measured material has no conductor");
    expect_fault("{ measured = 'paint.bsdf', fibre = true }", "a measured material has no fibre");
    expect_fault("{ measured = 'broken.bsdf' }", "broken.bsdf: it is not a measured BRDF");
    expect_fault("{ measured = 'missing.bsdf' }", "missing.bsdf");
}

}  // namespace
}  // namespace halation::brdf_files
