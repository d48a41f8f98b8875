#include "image/video/video.h"

#include <halation/error.h>

#include <gmock/gmock.h>

#include <random>

#include "image/video/yuv.h"
#include "support/videos.h"

namespace halation {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

ColorImage filled(int width, int height, Rgba8 color) {
    ColorImage image(width, height);
    std::ranges::fill(image.pixels, color);
    return image;
}

class Video : public testing::Test {
public:
    Scratch folder;
    std::vector<std::string> warnings;

    std::filesystem::path write(std::string_view name, const VideoShape& shape,
                                const std::vector<ColorImage>& frames) {
        const auto writer = open_video(folder / name, shape, warnings);
        for (const ColorImage& frame : frames) writer->add(frame);
        writer->finish(folder / name);
        return folder / name;
    }

    static std::string bytes_of(const std::filesystem::path& file) {
        const Buffer<std::byte> bytes = read_file(file);
        return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    }
};

// The codes of the full-strength colour bars in BT.709.
TEST_F(Video, PrimariesGetTheirStandardCodes) {
    const auto codes = [](Rgba8 color) {
        std::vector<uint8_t> planes;
        to_yuv420(filled(1, 1, color), {1, 1, 30}, planes);
        return planes;
    };
    EXPECT_THAT(codes({255, 255, 255}), ElementsAre(235, 128, 128));
    EXPECT_THAT(codes({0, 0, 0}), ElementsAre(16, 128, 128));
    EXPECT_THAT(codes({255, 0, 0}), ElementsAre(63, 102, 240));
    EXPECT_THAT(codes({0, 255, 0}), ElementsAre(173, 42, 26));
    EXPECT_THAT(codes({0, 0, 255}), ElementsAre(32, 240, 118));
}

TEST_F(Video, AnOddMp4IsPaddedTaggedAndKeepsItsColours) {
    const std::vector<Rgba8> colors{{200, 30, 40, 255}, {20, 180, 60, 255}, {30, 60, 220, 255}};
    const auto file =
        write("a.mp4", {33, 17, 30000.0 / 1001},
              {filled(33, 17, colors[0]), filled(33, 17, colors[1]), filled(33, 17, colors[2])});
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("34x18")));
    const Played played = play(file, 34, 18);
    EXPECT_THAT(played.description, HasSubstr("yuv420p(tv, bt709/bt709/iec61966-2-1"));
    EXPECT_THAT(played.description, HasSubstr("29.97 fps"));
    ASSERT_EQ(played.frames.size(), 3);
    for (int i = 0; i < 3; ++i)
        EXPECT_LE(mean_difference(played.frames[i], filled(34, 18, colors[i])), 3) << i;
    EXPECT_LT(bytes_of(file).find("moov"), bytes_of(file).find("mdat"));  // So it plays while it downloads.
}

TEST_F(Video, AWebmKeepsItsOddSizeAndItsAlpha) {
    ColorImage frame = filled(33, 17, {200, 30, 40, 255});
    for (int y = 0; y < 17; ++y) {
        for (int x = 16; x < 33; ++x) frame.at(x, y).a = 0;
    }
    const Played played = play(write("a.webm", {33, 17, 24, true}, {frame, frame}), 33, 17);
    ASSERT_EQ(played.frames.size(), 2);
    EXPECT_LE(mean_difference(played.frames[1], frame), 3);
}

// Noise fills the compressor's table many times over, and each size ends it at another code.
TEST_F(Video, AGifOfFewColoursIsExactAndLastsItsTrueTime) {
    std::mt19937 random(1);
    const Rgba8 background{214, 3, 128, 255};
    std::vector<ColorImage> frames{filled(131, 97, background)};
    for (int i = 1; i < 30; ++i) {
        ColorImage frame = frames.back();
        const int left = int(random() % 131) * (i % 2), top = int(random() % 97) * (i % 2);
        for (int y = top; y < 97 && i % 5 != 0; ++y) {
            for (int x = left; x < 131; ++x)
                frame.at(x, y) = {uint8_t(random() % 16 * 8), uint8_t(255 - random() % 15 * 8), 0, 255};
        }
        frames.push_back(frame);
    }
    const auto file = write("a.gif", {131, 97, 30, false, background}, frames);
    const Played played = play(file, 131, 97);
    EXPECT_THAT(played.description, HasSubstr("Duration: 00:00:01.00"));
    EXPECT_THAT(bytes_of(file), HasSubstr("NETSCAPE2.0"));
    ASSERT_EQ(played.frames.size(), frames.size());
    for (size_t i = 0; i < frames.size(); ++i)
        EXPECT_EQ(mean_difference(played.frames[i], frames[i]), 0) << i;
}

TEST_F(Video, AGifsPaletteServesEveryFrameAndWhatStandsStillDoesNotFlicker) {
    std::vector<ColorImage> frames(3, ColorImage(64, 64));
    for (ColorImage& frame : frames) {
        for (int y = 0; y < 64; ++y) {
            for (int x = 0; x < 64; ++x) frame.at(x, y) = {0, uint8_t(2 * x), uint8_t(2 * y), 255};
        }
    }
    frames[1].at(5, 5) = {255, 0, 0, 255};
    const Played played = play(write("a.gif", {64, 64, 10}, frames), 64, 64);
    ASSERT_EQ(played.frames.size(), 3);
    EXPECT_EQ(played.frames[1].at(5, 5), frames[1].at(5, 5));
    EXPECT_EQ(mean_difference(played.frames[0], played.frames[2]), 0);
    EXPECT_LT(mean_difference(played.frames[0], frames[0]), 4);  // 255 colours here are about 8 apart.
}

TEST_F(Video, OneThatIsNotFinishedLeavesNoFile) {
    for (const char* name : {"a.gif", "a.mp4"})
        open_video(folder / name, {8, 8, 30}, warnings)->add(filled(8, 8, {}));
    EXPECT_THROW((void)open_video(folder / "a.gif", {8, 8, 60}, warnings), FileError);
    EXPECT_TRUE(is_empty(folder.folder()));
}

}  // namespace
}  // namespace halation
