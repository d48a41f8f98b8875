// How the program reads its arguments.
#include "cli/cli.h"

namespace halation {
namespace {

TEST_F(Cli, TheEnvironmentMayCapTheInstructionSet) {
    folder.write("a.obj", triangle);
    ASSERT_EQ(run("a.obj --size 32 -o best.png"), 0) << err;
    ASSERT_EQ(run("a.obj --size 32 -o capped.png", "HALATION_INSTRUCTIONS=avx2"), 0) << err;
    EXPECT_EQ(run("diff best.png capped.png --threshold 0.5"), 0) << out;
    EXPECT_EQ(run("a.obj --size 32", "HALATION_INSTRUCTIONS=mmx"), 1);
    EXPECT_THAT(err, HasSubstr("HALATION_INSTRUCTIONS must be avx512|avx2|sse4|scalar, not 'mmx'"));
}

TEST_F(Cli, OneNumberIsAGreySky) {
    folder.write("a.obj", triangle);
    ASSERT_EQ(run("a.obj --size 8 --env 0.5 -o one.png"), 0) << err;
    ASSERT_EQ(run("a.obj --size 8 --env 0.5,0.5,0.5 -o three.png"), 0) << err;
    EXPECT_EQ(picture("one.png").pixels, picture("three.png").pixels);
    ASSERT_EQ(run("a.obj --size 8 --env 1 --background ff0000 -o one.png"), 0) << err;
    ASSERT_EQ(run("a.obj --size 8 --env white --background '#f00' -o word.png"), 0) << err;
    EXPECT_EQ(picture("one.png").pixels, picture("word.png").pixels);
}

TEST_F(Cli, AMisspeltFlagGetsASuggestion) {
    folder.write("a.obj", triangle);
    EXPECT_EQ(run("a.obj --rendrer path"), 2);
    EXPECT_THAT(err, HasSubstr(R"(no option rendrer; did you mean "renderer"?)"));
    EXPECT_EQ(run("a.obj --orthographic"), 2);
    EXPECT_THAT(err, HasSubstr(R"(did you mean "ortho"?)"));
}

TEST_F(Cli, OptionsThatCannotTakeEffectAreNamed) {
    folder.write("a.obj", triangle);
    folder.write("a.toml", "version = 1\nrender = { blades = 5 }\nobject = { file = 'a.obj' }");
    folder.write("path.toml", "version = 1\nrender = { renderer = 'path' }\nobject = { shape = 'box' }");
    folder.write("unlit.toml", "version = 1\nobject = { shape = 'box', material = { unlit = true } }");
    for (const auto& [arguments, warning] : {std::pair("a.obj --time 2", "time does nothing"),
                                             {"path.toml --shadows off", "the rasterizer drew this"},
                                             {"unlit.toml --exposure 2", "exposure does nothing"},
                                             {"a.obj --depth-scale 10", "depth-scale does nothing"},
                                             {"a.toml", "blades shape nothing"}}) {
        EXPECT_EQ(run(std::string(arguments) + " --size 8 --strict"), 1);
        EXPECT_THAT(err, HasSubstr(warning));
    }
    for (const std::string command : {"info a.obj --time 2", "convert a.obj --time 2 -o a.stl"}) {
        EXPECT_EQ(run(command), 0);
        EXPECT_THAT(err, HasSubstr("time does nothing"));
        EXPECT_EQ(run(command + " --strict"), 1);
    }
    EXPECT_EQ(run("a.obj --size 8 --strict --depth-scale 10 --layers depth"), 0) << err;
    EXPECT_EQ(run("path.toml --size 8 --strict --shadows off --renderer raster"), 0) << err;
    EXPECT_EQ(run("unlit.toml --size 8 --strict --exposure 2 --background env"), 0) << err;
}

TEST_F(Cli, AMissingFolderOrAMisspeltCommandIsCalledThat) {
    EXPECT_EQ(run("render downloads/ -o thumbnails/"), 1);
    EXPECT_THAT(err, HasSubstr("o such file"));
    EXPECT_EQ(run("rendr a.obj"), 2);
    EXPECT_THAT(err, HasSubstr(R"(did you mean "render"?)"));
}

TEST_F(Cli, ASceneFileTakesAPhotographersWords) {
    const auto scene = [](const std::string& lens, const std::string& color) {
        return "version = 1\ncamera = { eye = [0, 0, 5], " + lens +
               " }\nobject = { shape = 'box', material.color = " + color + " }";
    };
    folder.write("words.toml", scene("focal_length = '50mm', f_number = 'f/2.8'", "'white'"));
    folder.write("numbers.toml", scene("focal_length = 50, f_number = 2.8", "1"));
    ASSERT_EQ(run("words.toml numbers.toml --size 16"), 0) << err;
    EXPECT_EQ(picture("words.png").pixels, picture("numbers.png").pixels);
}

TEST_F(Cli, WrongUsageExitsWithTwoAndWritesNothing) {
    folder.write("a.obj", triangle);
    for (const char* arguments : {"",
                                  "render",
                                  "a.obj --size 0",
                                  "a.obj --nonsense",
                                  "a.obj -o a.avi",
                                  "a.obj a.obj -o b.png",
                                  "a.obj -o '{frame}.gif'",
                                  "a.obj --turntable -o b.png",
                                  "a.obj --duration 2 -o b.png",
                                  "a.obj --turntable -o -",
                                  "a.obj --turntable --view top,front",
                                  "a.obj --turntable --layers depth",
                                  "a.obj --turntable --cameras sphere:2",
                                  "a.obj --turntable --fps 30/0",
                                  "a.obj --shadows off --renderer path",
                                  "a.obj --layers depth -o -",
                                  "a.obj --layers depth --view top,front",
                                  "a.obj --layers flow",
                                  "a.obj --flow-pose a.obj",
                                  "a.obj --depth-scale 0",
                                  "a.obj --depth-scale 1,5",
                                  "a.obj --cameras sphere:0",
                                  "a.obj --cameras sphere:x",
                                  "a.obj --cameras sphere:2 -o b.png",
                                  "a.obj --cameras sphere:2 -o -",
                                  "a.obj --cameras sphere:2 --view top",
                                  "info a.obj --size 4",
                                  "a.obj -o - --json",
                                  "a.obj -",
                                  ". -o b.png",
                                  "a.obj -o '{view}.png'",
                                  "a.obj --view top,top",
                                  "a.obj --view top,side",
                                  "a.obj --view all --size 5000",
                                  "a.obj --view top,left --eye 1,2,3",
                                  "a.obj --format avi",
                                  "a.obj --format jpg -o b.png",
                                  "a.obj -o - --skip-existing",
                                  "diff a.png",
                                  "diff a.png b.png --threshold -1"}) {
        EXPECT_EQ(run(arguments), 2) << arguments;
        EXPECT_NE(err, "") << arguments;
    }
    EXPECT_THAT(files(), ElementsAre("a.obj"));
    EXPECT_EQ(run("render --help"), 0);
    EXPECT_THAT(out, HasSubstr("--tonemap neutral|aces|none"));
}

TEST_F(Cli, ListsRepeatsAndBareFlagsTakeNoInputForTheirValue) {
    folder.write("a.obj", fmt::format("o seat\n{}o leg\nf 1 3 2\no back\nf 2 1 3\n", triangle));
    ASSERT_EQ(run("--view front,iso --view back --hide leg --hide 'b*' --wireframe a.obj --size 8 -o "
                  "'{name}/{view}.png'"),
              0)
        << err;
    EXPECT_THAT(files(), ElementsAre("a.obj", "a/back.png", "a/front.png", "a/iso.png"));
    ASSERT_EQ(run("a.obj --view front -o '{name}/{view}.png' --wireframe off --skip-existing --json"), 0)
        << err;
    EXPECT_EQ(nlohmann::json::parse(out)["skipped"], true);
}

}  // namespace
}  // namespace halation
