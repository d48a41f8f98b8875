// Real files, from the reader to the picture.
#include <halation/diff.h>
#include <halation/error.h>
#include <halation/load.h>

#include <gmock/gmock.h>

#include "jobs/inputs.h"
#include "support/scenes.h"
#include "support/scratch.h"

namespace halation {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

class Corpus : public testing::Test {
protected:
    void SetUp() override {
        if (!corpus_folder()) GTEST_SKIP() << "HALATION_CORPUS is not set";
    }

    static std::vector<Input> models_in(const fs::path& folder) {
        return find_inputs(std::array{*corpus_folder() / folder});
    }
};

TEST_F(Corpus, EveryModelShows) {
    RenderOptions options;
    options.size = {48, 48};
    const std::vector<Input> models = models_in(".");
    EXPECT_GE(models.size(), 67);
    for (const Input& model : models) {
        SCOPED_TRACE(model.file);
        if (model.file.stem() == "CesiumBalloonKTX2") {
            EXPECT_THAT([&] { return load(model.file); },
                        ThrowsMessage<FileError>(HasSubstr("KHR_texture_basisu")));
            continue;
        }
        const Frame frame = render(load(model.file), options);
        EXPECT_FALSE(frame.blank);
        EXPECT_THAT(frame.warnings, IsEmpty());
    }
}

TEST_F(Corpus, EachOddTwinLooksLikeItsCleanFile) {
    RenderOptions raster;
    raster.size = {128, 128};
    RenderOptions path;
    path.size = {48, 48};
    path.renderer = Renderer::path;
    path.spp = 16;
    path.denoise = Denoise::off;

    int pairs = 0;
    for (const Input& model : models_in("../twins")) {
        if (model.file.stem() != "odd") continue;
        SCOPED_TRACE(model.file);
        const Scene odd = load(model.file);
        const Scene clean = load(model.file.parent_path() / ("clean" + model.file.extension().string()));
        EXPECT_LT(largest_difference(linear(odd, raster), linear(clean, raster)), 0.01);
        // Rounding sends a few paths another way. A difference of 1 is just noticeable.
        EXPECT_LT(diff(render(odd, path).color, render(clean, path).color).mean, 0.1);
        ++pairs;
    }
    EXPECT_GE(pairs, 11);
}

}  // namespace
}  // namespace halation
