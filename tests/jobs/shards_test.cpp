#include <halation/error.h>
#include <halation/job.h>

#include <gmock/gmock.h>

#include <cstring>
#include <map>

#include "support/scratch.h"

namespace halation::shards_test {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr std::string_view bouncing = R"(
light = { kind = "point", position = [1, 2, 2], candela = 40 }
object = [{ shape = "plane", size = 4 },
          { shape = "sphere", radius = 0.3, animate = { keys = [{ time = 0 }, { time = 1, position = [0, 1, 0] }] } }]
)";

class Shards : public testing::Test {
protected:
    Shards() { job.inputs = {scratch.write("ball.toml", bouncing)}, job.options.size = {24, 16}; }

    // Returns what it says it wrote.
    static std::vector<fs::path> run_whole(const RenderJob& one) {
        std::vector<fs::path> outputs;
        run(one, [&](const Report& report) {
            if (report.error) throw Error(*report.error);
            outputs.insert(outputs.end(), report.outputs.begin(), report.outputs.end());
        });
        return outputs;
    }

    std::vector<fs::path> run_shard(const std::string& output, std::optional<JobShard> shard,
                                    std::optional<int> merge = {}) {
        RenderJob one = job;
        one.output = scratch / output, one.shard = shard, one.merge = merge;
        return run_whole(one);
    }

    std::map<fs::path, std::string> contents_of(std::string_view folder) {
        std::map<fs::path, std::string> contents;
        for (const fs::path& file : fs::directory_iterator(scratch / folder)) {
            const Buffer<std::byte> bytes = read_file(file);
            contents[file.filename()].assign(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        }
        return contents;
    }

    // Each picture is written by one shard, in any order, with the bits of a single run.
    void expect_the_same_in_shards(const std::string& name, size_t pictures) {
        run_shard("whole/" + name, {});
        for (const int count : {2, 7}) {
            fs::remove_all(scratch / "parts");
            size_t written = 0;
            for (int index = count; index > 0; --index) {
                const std::vector<fs::path> files = run_shard("parts/" + name, JobShard{index, count});
                written += std::ranges::count(files, ".png", &fs::path::extension);
            }
            EXPECT_EQ(written, pictures) << count;
            EXPECT_TRUE(contents_of("parts") == contents_of("whole")) << count;
        }
    }

    Scratch scratch;
    RenderJob job;
};

TEST_F(Shards, OfFramesHaveTheBitsOfOneRunEvenWithHistory) {
    job.options.fps = 5, job.options.aa = Antialiasing::taa;
    expect_the_same_in_shards("{frame}.png", 5);
}

TEST_F(Shards, OfCamerasHaveTheBitsOfOneRunAndItsList) {
    job.cameras = "hemisphere:5";
    expect_the_same_in_shards("{frame}.png", 5);
}

TEST_F(Shards, OfViewsHaveTheBitsOfOneRun) {
    job.views = {NamedView::front, NamedView::top, NamedView::iso};
    expect_the_same_in_shards("{view}.png", 3);
}

TEST_F(Shards, OfFilesHaveTheBitsOfOneRun) {
    job.inputs.push_back(scratch.write("box.toml", "object = [{ shape = 'box' }]"));
    job.inputs.push_back(scratch.write("cone.toml", "object = [{ shape = 'cone' }]"));
    expect_the_same_in_shards("{name}.png", 3);
}

TEST_F(Shards, ARetryDrawsOnlyWhatIsMissing) {
    job.options.fps = 6, job.skip_existing = true;
    const std::vector<fs::path> files = run_shard("{frame}.png", JobShard{2, 2});
    ASSERT_EQ(files.size(), 3);
    fs::remove(files[1]), scratch.write(files[0].filename().string(), "kept");
    EXPECT_EQ(run_shard("{frame}.png", JobShard{2, 2}), files);
    EXPECT_TRUE(fs::exists(files[1]) && fs::file_size(files[0]) == 4 && !fs::exists(scratch / "0002.png"));
}

TEST_F(Shards, OfSamplesMergeIntoTheWholeToRounding) {
    job.options.renderer = Renderer::path, job.options.spp = 37, job.options.adaptive = Switch::off;
    job.options.denoise = Denoise::builtin, job.options.time = 0.5, job.options.shutter = 0.1;
    run_shard("whole/a.npy", {});
    const auto merge = [&] { run_shard("parts/a.npy", {}, 3); };
    for (const int index : {3, 1, 2}) {
        EXPECT_THAT(merge, testing::ThrowsMessage<Error>(HasSubstr("it is missing; run shard")));
        EXPECT_THAT(
            run_shard("parts/a.npy", JobShard{index, 3}),
            testing::ElementsAre(scratch / ("parts/a.npy." + std::to_string(index) + "-of-3.samples")));
    }
    const auto parts = contents_of("parts");
    run_shard("parts/a.npy", JobShard{2, 3});
    EXPECT_TRUE(contents_of("parts") == parts);
    merge();
    const auto floats_in = [&](std::string_view folder) {
        std::vector<float> values(24 * 16 * 4);
        const std::string bytes = contents_of(folder).at("a.npy");
        std::memcpy(values.data(), &bytes.at(bytes.size() - 4 * values.size()), 4 * values.size());
        return values;
    };
    EXPECT_GT(std::ranges::max(floats_in("whole")), 1);
    EXPECT_THAT(floats_in("parts"), testing::Pointwise(testing::FloatNear(1e-4f), floats_in("whole")));
    job.options.seed = 5;
    EXPECT_THAT(merge, testing::ThrowsMessage<Error>(HasSubstr("other options")));
}

TEST_F(Shards, WhatCannotBeSplitSaysWhy) {
    const auto refusal = [&](const std::string& output, JobShard shard) -> std::string {
        try {
            run_shard(output, shard);
        } catch (const std::exception& error) {
            return error.what();
        }
        return "";
    };
    EXPECT_THAT(refusal("a.png", {0, 2}), HasSubstr("from 1 to N"));
    EXPECT_THAT(refusal("a.png", {3, 2}), HasSubstr("from 1 to N"));
    EXPECT_THAT(refusal("a.gif", {1, 2}), HasSubstr("numbered frames"));
    EXPECT_THAT(refusal("a.png", {1, 2}), HasSubstr("renderer path"));
    job.options.renderer = Renderer::path;
    EXPECT_THAT(refusal("a.png", {1, 100}), HasSubstr("spp"));
    job.options.time_limit = 1;
    EXPECT_THAT(refusal("a.png", {1, 2}), HasSubstr("time-limit"));
}

}  // namespace halation::shards_test
