// Many inputs: which are found, what their pictures are called, and what is never touched.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

#include "support/scenes.h"

namespace halation {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view obj = "v 0 0 0\nv 2 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";
constexpr std::string_view stl =
    "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 "
    "0\nendloop\nendfacet\nendsolid\n";

class Batch : public testing::Test {
public:
    Scratch folder;
    RenderJob job{.options = {.size = {8, 8}}};
    std::vector<Report> reports;

    // For each input, its output, or "error"; a skipped one is in brackets.
    std::vector<std::string> run_on(const std::vector<std::string>& inputs, std::string_view output) {
        job.inputs.clear();
        for (const std::string& input : inputs) job.inputs.push_back(folder / input);
        job.output = folder / output;
        reports.clear();
        std::vector<std::string> results;
        run(job, [&](const Report& report) {
            reports.push_back(report);
            const std::string name =
                report.error ? "error" : report.outputs.at(0).lexically_relative(folder.folder());
            results.push_back(report.skipped ? "[" + name + "]" : name);
        });
        return results;
    }

    [[nodiscard]] std::string content(std::string_view name) const {
        const Buffer<std::byte> bytes = read_file(folder / name);
        return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    }

    void write_textured(const std::string& stem, std::string_view texture) {
        folder.write(stem + ".obj",
                     fmt::format("mtllib {}.mtl\nusemtl m\n{}", fs::path(stem).filename().string(), obj));
        folder.write(stem + ".mtl", fmt::format("newmtl m\nmap_Kd {}\n", texture));
    }
};

TEST_F(Batch, AFolderIsSearchedInOrderAndMirrored) {
    for (const char* name :
         {"in/z.obj", "in/b/c/deep.OBJ", "in/a.obj", "in/._a.obj", "in/.git/x.obj", "in/notes.txt"})
        folder.write(name, obj);
    folder.write("in/b/bad.obj", "f 1 2 3\n");
    fs::create_directory_symlink("..", folder / "in/b/loop");
    EXPECT_THAT(run_on({"in", "in/b/../z.obj"}, "out"),
                ElementsAre("out/a.png", "error", "out/b/c/deep.png", "out/z.png"));
    EXPECT_THAT(run_on({"in/b"}, "out/small-{name}.jpg"), ElementsAre("error", "out/c/small-deep.jpg"));

    fs::create_directory(folder / "empty");
    EXPECT_THAT(run_on({"empty"}, "out/"), ElementsAre("error"));
    EXPECT_THAT(reports[0].error, testing::Optional(HasSubstr("no models")));
}

TEST_F(Batch, InputsOfOneNameAreToldApartByExtensionOrFolder) {
    for (const char* name : {"a/chair.obj", "b/chair.obj", "a/desk.obj", "a/Lamp.obj", "b/lamp.obj"})
        folder.write(name, obj);
    folder.write("a/desk.stl", stl);
    EXPECT_THAT(run_on({"a/chair.obj", "b/chair.obj", "a/desk.obj", "a/desk.stl", "a/Lamp.obj", "b/lamp.obj"},
                       "{name}.png"),
                ElementsAre("a-chair.png", "b-chair.png", "desk.obj.png", "desk.stl.png", "a-Lamp.png",
                            "b-lamp.png"));
}

TEST_F(Batch, AwkwardNamesStayDistinctAndInPlaceInAnyOrder) {
    Random random(3);
    const std::array folders{"a", "A", "b", "b/a"};
    const std::array stems{"x", "X", "x.obj", "a-x", "a-x.obj", "..", ".", "{name}"};
    for (int trial = 0; trial < 10; ++trial) {
        std::set<std::string> chosen;
        for (int i = 0; i < 12; ++i)
            chosen.insert(
                fmt::format("{}/{}.obj", folders.at(random.engine()() % 4), stems.at(random.engine()() % 8)));
        std::vector<std::string> inputs(chosen.begin(), chosen.end());
        for (const std::string& input : inputs) folder.write(input, obj);
        const std::vector<std::string> outputs = run_on(inputs, "out/{name}/p.png");

        std::set<std::string> distinct;
        for (std::string output : outputs) {
            EXPECT_THAT(fs::path(output).lexically_normal().string(),
                        testing::MatchesRegex("out/[^/]+/p.png"));
            for (char& c : output) c = char(std::tolower(c));
            EXPECT_TRUE(distinct.insert(output).second) << output;
        }
        std::ranges::reverse(inputs);
        EXPECT_THAT(run_on(inputs, "out/{name}/p.png"),
                    testing::ElementsAreArray(outputs.rbegin(), outputs.rend()));
    }
}

TEST_F(Batch, SkippingTakesNoTextureOrOtherPictureForAnInputsOwn) {
    job.skip_existing = true;
    write_textured("chair", "chair.png");
    folder.write("chair.png", "precious");
    folder.write("desk.obj", obj);
    EXPECT_THAT(run_on({"chair.obj"}, ""), ElementsAre("chair.obj.png"));
    EXPECT_THAT(run_on({""}, ""), ElementsAre("[chair.obj.png]", "desk.png"));
    folder.write("desk.stl", stl);
    EXPECT_THAT(run_on({""}, ""), ElementsAre("[chair.obj.png]", "desk.obj.png", "desk.stl.png"));
    EXPECT_THAT(run_on({"chair.obj"}, "{name}.png"), ElementsAre("error"));
    EXPECT_EQ(content("chair.png"), "precious");
}

TEST_F(Batch, NoPictureTakesThePlaceOfAnotherInputsTexture) {
    folder.write("in/a.obj", obj);
    write_textured("in/b", "a.png");  // It is missing.
    EXPECT_THAT(run_on({"in"}, "in/"), ElementsAre("in/a.obj.png", "in/b.png"));

    write_textured("in/b", "../out/a.png");  // It may not be read, but it is someone's.
    folder.write("out/a.png", "precious");
    EXPECT_THAT(run_on({"in"}, "out/"), ElementsAre("out/a.obj.png", "out/b.png"));
    EXPECT_EQ(content("out/a.png"), "precious");
}

TEST_F(Batch, ReportsAndPicturesAreTheSameForAnyThreadCount) {
    constexpr int count = 150;
    for (int i = 0; i < count; ++i)
        folder.write(fmt::format("in/{:03}.obj", i),
                     i % 7 == 3 ? "f 1 2 3" : fmt::format("v 0 0 0\nv 9 0 1\nv 0 {} 0\nf 1 2 3\n", i + 1));
    folder.write("in/070.obj", fmt::format("{}#{:>{}}\n", obj, "", 17 << 20));  // Large, and so drawn alone.
    job.options.threads = 1;
    const std::vector<std::string> alone = run_on({"in"}, "one/");
    job.options.threads = 4;
    const std::vector<std::string> together = run_on({"in"}, "four/");
    for (int i = 0; i < count; ++i) {
        ASSERT_EQ(together.at(i), i % 7 == 3 ? "error" : fmt::format("four/{:03}.png", i));
        EXPECT_TRUE(i % 7 == 3 || content(alone.at(i)) == content(together.at(i))) << i;
    }
}

}  // namespace
}  // namespace halation
