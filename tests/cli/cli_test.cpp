// The program, as a user runs it.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <set>

#include "image/codecs.h"
#include "support/scratch.h"

namespace halation {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view triangle = "v 0 0 0\nv 2 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";

class Cli : public testing::Test {
public:
    Scratch folder;
    std::string out, err;

    // Runs in `folder`, and returns the exit code.
    int run(std::string_view arguments, std::string_view prefix = "") {
        const Scratch streams;
        // NOLINTNEXTLINE(bugprone-command-processor): the tests use the program as a shell does.
        const int status = std::system(fmt::format("cd '{0}'; {4} '{1}' {2} >'{3}/out' 2>'{3}/err'",
                                                   folder.folder().string(), HALATION_PROGRAM, arguments,
                                                   streams.folder().string(), prefix)
                                           .c_str());
        out = text_of(streams / "out");
        err = text_of(streams / "err");
        return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }

    static std::string text_of(const std::filesystem::path& file) {
        const Buffer<std::byte> bytes = read_file(file);
        return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    }

    [[nodiscard]] ColorImage picture(std::string_view name) const {
        return decode_image(read_file(folder / name)).image;
    }

    [[nodiscard]] std::set<std::string> files() const {
        std::set<std::string> names;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.folder())) {
            if (entry.is_regular_file()) names.insert(entry.path().lexically_relative(folder.folder()));
        }
        return names;
    }
};

TEST_F(Cli, AModelAloneBecomesAGoodPictureInTheCurrentFolder) {
    ASSERT_EQ(run("'" HALATION_EXAMPLES "/first-light.glb'"), 0) << err;
    EXPECT_EQ(out, "");
    EXPECT_EQ(err, "wrote first-light.png\n");
    const ColorImage image = picture("first-light.png");
    EXPECT_EQ(image.width, 1024);
    EXPECT_EQ(image.at(0, 0).a, 0);
    const auto well_lit = [](Rgba8 p) { return p.a == 255 && p.g > 40 && p.g < 245; };
    EXPECT_GT(std::ranges::count_if(image.pixels, well_lit), 1024 * 1024 / 4);
}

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
    for (const auto& [arguments, warning] : {std::pair("a.obj --time 2", "time does nothing"),
                                             {"a.obj --depth-scale 10", "depth-scale does nothing"},
                                             {"a.toml", "blades shape nothing"}}) {
        EXPECT_EQ(run(std::string(arguments) + " --size 8 --strict"), 1);
        EXPECT_THAT(err, HasSubstr(warning));
    }
    EXPECT_EQ(run("a.obj --size 8 --strict --depth-scale 10 --layers depth"), 0) << err;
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

TEST_F(Cli, AnObjKeepsItsLayers) {
    folder.write("a.obj", "mtllib a.mtl\nusemtl m\n" + std::string(triangle));
    folder.write("a.mtl", "newmtl m\nKd 1 1 1\nPc 0.5\nPcr 0.25\nPs 0.75\naniso 0.5\nanisor 0.25\n");
    ASSERT_EQ(run("convert a.obj -o b.obj --strict"), 0) << err;
    EXPECT_THAT(text_of(folder / "b.mtl"), HasSubstr("Pc 0.5\nPcr 0.25\naniso 0.5\nanisor 0.25\nPs 0.75\n"));
}

TEST_F(Cli, ALongBatchEndsByCountingItsFailures) {
    for (int i = 0; i < 24; ++i) folder.write(std::to_string(i) + ".obj", i == 0 ? "f 1 2 3" : triangle);
    EXPECT_EQ(run("*.obj --size 8 --background white"), 1);
    EXPECT_THAT(err, testing::EndsWith("error: 1 of 24 inputs failed\n"));
    EXPECT_EQ(picture("1.png").at(7, 0), (Rgba8{255, 255, 255, 255}));
}

TEST_F(Cli, ALightFieldIsRenderedAndRefocused) {
    folder.write("a.obj", triangle);
    ASSERT_EQ(run("a.obj --size 12x8 --light-field 3 --f-number f/0.5 --focal-length 45mm"), 0) << err;
    EXPECT_EQ(run("refocus a.npz --focus 1 --f-number 1 --shift -0.5,0"), 0) << err;
    EXPECT_EQ(picture("a.png").width, 12);
    EXPECT_EQ(run("refocus a.npz --f-number f0.4"), 1);
    EXPECT_THAT(err, HasSubstr("a.npz: the light field opens to f/0.5, not f/0.4"));
    EXPECT_EQ(run("refocus a.npz --shift 2,0"), 2);
    EXPECT_EQ(run("a.obj --light-field 3 -o b.png"), 2);
}

TEST_F(Cli, JsonReportsEachInputAndTheJobGoesOnAfterABadOne) {
    folder.write("good \"é\".obj", triangle);
    folder.write("bad.obj", "v 0 0 0\nf 1 2 3\n");
    EXPECT_EQ(run("--json render bad.obj --size 8x4 good* -o 'out/{name}.png'"), 1);
    const auto bad = nlohmann::json::parse(out.substr(0, out.find('\n'))),
               good = nlohmann::json::parse(out.substr(out.find('\n')));
    EXPECT_THAT(bad["error"].get<std::string>(), StartsWith("bad.obj: line 2: "));
    EXPECT_TRUE(bad["outputs"].empty());
    EXPECT_EQ(good["outputs"][0], "out/good \"é\".png");
    EXPECT_TRUE(good["error"].is_null());
    EXPECT_EQ(good["blank"], false);
    EXPECT_GT(good["ms"]["render"], 0);
    EXPECT_EQ(picture("out/good \"é\".png").height, 4);
}

TEST_F(Cli, ABadFileGetsOneLineAndLeavesTheOldOutputAlone) {
    const std::string model = text_of(HALATION_EXAMPLES "/first-light.glb");
    folder.write("cut.glb", model.substr(0, model.size() / 2));
    folder.write("old.png", "precious");
    for (const std::string name : {"cut.glb", "missing.glb"}) {
        EXPECT_EQ(run("render -o old.png " + name), 1);
        EXPECT_THAT(err, StartsWith("error: " + name + ": "));
        EXPECT_EQ(std::ranges::count(err, '\n'), 1);
        EXPECT_EQ(run("info " + name), 1);
    }
    EXPECT_THAT(files(), ElementsAre("cut.glb", "old.png"));
    EXPECT_EQ(text_of(folder / "old.png"), "precious");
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

TEST_F(Cli, NoOutputReplacesAFileThatAnyInputRefersTo) {
    folder.write("chair.obj", fmt::format("mtllib chair.mtl\nusemtl wood\n{}", triangle));
    folder.write("chair.mtl", "newmtl wood\nmap_Kd chair.png\nmap_Ks table.png\n");
    folder.write("table.obj", triangle);
    for (const char* texture : {"chair.png", "table.png"}) folder.write(texture, "precious");

    EXPECT_EQ(run("chair.obj --size 4 -o ./chair.png"), 1);
    EXPECT_THAT(err, HasSubstr("will not write"));
    EXPECT_EQ(run("table.obj chair.obj table.obj --size 4"), 0);
    EXPECT_THAT(files(), testing::IsSupersetOf({"chair.obj.png", "table.obj.png"}));
    for (const char* texture : {"chair.png", "table.png"}) EXPECT_EQ(text_of(folder / texture), "precious");
}

TEST_F(Cli, StrictFailsOnAWarningAndQuietHidesIt) {
    folder.write("a.obj", fmt::format("mtllib gone.mtl\n{}", triangle));
    EXPECT_EQ(run("a.obj --strict"), 1);
    EXPECT_THAT(err, StartsWith("warning: a.obj: "));
    EXPECT_THAT(files(), ElementsAre("a.obj"));
    EXPECT_EQ(run("a.obj --size 4"), 0);
    EXPECT_THAT(err, HasSubstr("gone.mtl"));
    EXPECT_EQ(run("a.obj --size 4 --quiet"), 0);
    EXPECT_EQ(err, "");
}

TEST_F(Cli, ATurntableIsOneCommandAndServesABatch) {
    folder.write("-a:b.obj", triangle), folder.write("c.obj", triangle);
    ASSERT_EQ(run("./-a:b.obj --turntable --size 16 --json"), 0) << err;
    const auto report = nlohmann::json::parse(out);
    EXPECT_EQ(report["outputs"], nlohmann::json({"-a:b.mp4"}));
    EXPECT_EQ(report["timeline"]["frames"], 120);

    ASSERT_EQ(run(". --turntable --size 4 --duration 1.001 --fps 2000/1001 --format png -o o"), 0) << err;
    ASSERT_EQ(run("c.obj --size 4 -o c.gif"), 0) << err;
    EXPECT_THAT(err, HasSubstr("nothing moves"));
    EXPECT_THAT(files(), ElementsAre("-a:b.mp4", "-a:b.obj", "c.gif", "c.obj", "o/-a:b/0000.png",
                                     "o/-a:b/0001.png", "o/c/0000.png", "o/c/0001.png"));
}

TEST_F(Cli, WithoutAFitFfmpegAVideoFailsBeforeAnyRenderingAndSaysWhy) {
    folder.write("a.obj", triangle);
    const auto with_ffmpeg = [&](const std::string& script, const std::string& arguments) {
        if (!script.empty())
            permissions(folder.write("ffmpeg", "#!/bin/sh\n" + script), std::filesystem::perms::owner_all);
        EXPECT_EQ(run("a.obj --turntable " + arguments, "PATH=\"$PWD\""), 1);
        return err;
    };
    const std::string endless = "--renderer path --adaptive off --spp 9999999";
    EXPECT_THAT(with_ffmpeg("", endless), HasSubstr("a.mp4: MP4 and WebM need ffmpeg, which is not on PATH"));
    EXPECT_EQ(run("a.obj --turntable --size 4 --fps 1 -o a.gif", "PATH=\"$PWD\""), 0) << err;
    EXPECT_THAT(with_ffmpeg("echo Codec is not recognized", endless), HasSubstr("built without libx264"));
    // This one reads nothing, so writing to it would raise SIGPIPE.
    EXPECT_THAT(with_ffmpeg("[ $2 = -h ] && echo Encoder libx264 && exit; echo disk; echo full; exit 7",
                            "--size 256"),
                HasSubstr("exit code 7: disk; full\n"));
    EXPECT_THAT(files(), ElementsAre("a.gif", "a.obj", "ffmpeg"));
}

TEST_F(Cli, AnInterruptThatIsPassedOnTwiceCountsOnce) {
    folder.write("a.obj", triangle);
    folder.write("ffmpeg",
                 "#!/bin/sh\n[ $2 = -h ] && echo Encoder libx264 && exit\nfor last; do :; done\n"
                 "head -c 1 >/dev/null; kill -INT $PPID; sleep 0.002; kill -INT $PPID\n"
                 "cat >/dev/null; echo video >\"${last#file:}\"\n");
    permissions(folder / "ffmpeg", std::filesystem::perms::owner_all);
    EXPECT_EQ(run("a.obj --turntable --duration 100 --size 64 -o a.mp4", "PATH=\"$PWD:$PATH\""), 130) << err;
    EXPECT_EQ(text_of(folder / "a.partial.mp4"), "video\n");
}

TEST_F(Cli, AnInterruptedRenderKeepsItsPictureAndResumesToTheSameBits) {
    const std::string job =
        "'" HALATION_EXAMPLES "/first-light.glb' --renderer path --size 24 --adaptive off --denoise off ";
    // Ctrl-C comes as soon as the first checkpoint is there.
    EXPECT_EQ(run(job + "--spp 9999999 --checkpoint c -o a.npy",
                  "(for i in $(seq 3000); do [ -e c ] && break; sleep 0.02; done; kill -INT $$) & exec"),
              130);
    EXPECT_THAT(files(), ElementsAre("a.partial.npy", "c"));

    ASSERT_EQ(run(job + "--spp 1 --checkpoint c -o a.npy --json"), 0) << err;
    const std::string more = fmt::format("--spp {} ", nlohmann::json::parse(out)["spp"].get<int>() + 20);
    ASSERT_EQ(run(job + more + "--checkpoint c -o resumed.npy"), 0) << err;
    ASSERT_EQ(run(job + more + "-o straight.npy"), 0) << err;
    EXPECT_EQ(text_of(folder / "resumed.npy"), text_of(folder / "straight.npy"));

    EXPECT_EQ(run(job + "--checkpoint c --seed 1"), 1);
    EXPECT_THAT(err, HasSubstr("other options"));
    folder.write("c", text_of(folder / "c").substr(0, 500));
    EXPECT_EQ(run(job + "--checkpoint c"), 1);
    EXPECT_THAT(err, HasSubstr("cut short"));
    EXPECT_EQ(run(job + "--checkpoint a.npy"), 1);
    EXPECT_THAT(err, HasSubstr("not a checkpoint"));
}

TEST_F(Cli, TheTexturesOfABrokenModelAreSafeToo) {
    folder.write("a.obj", triangle);
    folder.write("broken.obj", "v 0 0 0\nf 1 2 3\nmtllib b.mtl\n");
    folder.write("b.mtl", "newmtl m\nmap_Kd textures/a.png\n");
    folder.write("a.png", "precious");
    EXPECT_EQ(run("a.obj broken.obj --size 4"), 1);
    EXPECT_EQ(text_of(folder / "a.png"), "precious");
}

TEST_F(Cli, TheExtensionPicksTheFormat) {
    folder.write("a.obj", triangle);
    for (const char* name : {"a.JPG", "a.exr", "a.npy"}) {
        ASSERT_EQ(run(fmt::format("a.obj --size 32 --eye -1,0.5,9 --up -y --exposure -1 -o {}", name)), 0)
            << err;
    }
    EXPECT_NEAR(picture("a.JPG").at(0, 0).g, 214, 2);
    const LinearImage exr = load_linear_image(folder / "a.exr");
    EXPECT_EQ(exr.at(0, 0), Vec4f(0));
    EXPECT_TRUE(
        text_of(folder / "a.npy")
            .ends_with(std::string_view(reinterpret_cast<const char*>(exr.pixels.data()), 32 * 32 * 16)));
}

TEST_F(Cli, InfoDescribesObjectsAndKeepsTheirNamesFromSteeringTheTerminal) {
    folder.write("a.obj", fmt::format("o seat\x1b[2J\n{}", triangle));
    ASSERT_EQ(run("info a.obj --json"), 0);
    const auto facts = nlohmann::json::parse(out);
    EXPECT_EQ(facts["triangles"], 1);
    EXPECT_EQ(facts["points"], 0);
    EXPECT_EQ(facts["bounds"], nlohmann::json::parse("[[0, 0, 0], [2, 1, 0]]"));
    EXPECT_EQ(facts["objects"][0]["name"], "seat\x1b[2J");
    EXPECT_EQ(facts["objects"][0]["id"], 1);
    ASSERT_EQ(run("info a.obj"), 0);
    EXPECT_THAT(out, HasSubstr("seat\\x1b[2J"));
}

TEST_F(Cli, PipesGiveTheSameBytesAsFiles) {
    folder.write("a.obj", triangle);
    ASSERT_EQ(run("'" HALATION_EXAMPLES "/first-light.glb' a.obj --size 16"), 0) << err;
    ASSERT_EQ(run("- --size 16 -o -", "cat '" HALATION_EXAMPLES "/first-light.glb' |"), 0) << err;
    EXPECT_EQ(out, text_of(folder / "first-light.png"));

    EXPECT_EQ(run("- <a.obj"), 1);
    EXPECT_THAT(err, HasSubstr("--input-format"));
    ASSERT_EQ(run("- --input-format obj --size 16 <a.obj"), 0) << err;
    EXPECT_EQ(text_of(folder / "stdin.png"), text_of(folder / "a.png"));
    ASSERT_EQ(run("a.obj --size 16 --format jpg -o -"), 0) << err;
    EXPECT_THAT(out, StartsWith("\xff\xd8"));
    ASSERT_EQ(run("info - --input-format obj --json <a.obj"), 0) << err;
    EXPECT_EQ(nlohmann::json::parse(out)["triangles"], 1);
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

TEST_F(Cli, DiffHoldsTheChosenStatisticAgainstTheThreshold) {
    ColorImage image(10, 10);
    std::ranges::fill(image.pixels, Rgba8{0, 0, 0, 255});
    save(image, folder / "a.png");
    image.at(3, 4) = {255, 255, 255, 255};
    save(image, folder / "b.png");

    EXPECT_EQ(run("diff a.png a.png --threshold 0"), 0) << err;
    ASSERT_EQ(run("diff a.png b.png --threshold 1.1 --json -o heat.png"), 0) << err;
    EXPECT_NEAR(nlohmann::json::parse(out)["psnr"].get<double>(), 20, 1e-9);
    EXPECT_EQ(picture("heat.png").at(3, 4), image.at(3, 4));
    EXPECT_EQ(picture("heat.png").at(4, 3), image.at(4, 3));
    EXPECT_EQ(run("diff a.png b.png --threshold 0.9"), 1);
    EXPECT_EQ(run("diff a.png b.png --threshold 99 --statistic max"), 1);
    EXPECT_THAT(err, HasSubstr("max CIEDE2000 of 100"));
    EXPECT_EQ(run("diff a.png b.png -o ./a.png"), 1);
    EXPECT_EQ(picture("a.png").at(3, 4).r, 0);
}

// The triangle lies in the plane z = 0, and this camera looks straight at it.
constexpr std::string_view facing = "--eye 0.5,0.25,2 --target 0.5,0.25,0 --fov 90 --size 16";

TEST_F(Cli, LayersComeWithTheirCameraAndBoxes) {
    folder.write("a.obj", triangle);
    ASSERT_EQ(run(fmt::format("a.obj {} --layers depth,id --boxes -o a.npy --json", facing)), 0) << err;
    const auto json = nlohmann::json::parse(out);
    EXPECT_THAT(json["outputs"], ElementsAre("a.npy", "a.depth.npy", "a.id.npy"));
    EXPECT_NEAR(load_linear_image(folder / "a.depth.npy").at(8, 8).x, 2, 1e-5);
    EXPECT_NEAR(json["camera"]["K"][0][0], 8, 1e-6);
    EXPECT_NEAR(json["camera"]["K"][1][2], 7.5, 1e-6);
    EXPECT_NEAR(json["camera"]["world_to_camera"][1][3], 0.25, 1e-6);
    EXPECT_NEAR(json["camera"]["world_to_camera"][2][3], 2, 1e-6);
    EXPECT_THAT(json["boxes"][0]["box"], ElementsAre(6, 5, 13, 9));
    EXPECT_EQ(json["boxes"][0]["visible_fraction"], 1);
}

TEST_F(Cli, FlowLeadsToAnotherPoseOfTheModel) {
    folder.write("a.obj", triangle);
    folder.write("b.obj", "v 1 0 0\nv 3 0 0\nv 1 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    ASSERT_EQ(run(fmt::format("a.obj {} --layers flow --flow-pose b.obj -o a.npy", facing)), 0) << err;
    Vec2f flow;
    text_of(folder / "a.flow.npy")
        .copy(reinterpret_cast<char*>(&flow), sizeof flow, 128 + (8 * 16 + 8) * sizeof flow);
    EXPECT_NEAR(flow.x, 4, 1e-3);  // One unit, at a depth of 2 and a focal length of 8.
    EXPECT_NEAR(flow.y, 0, 1e-3);
}

TEST_F(Cli, SideFilesAreOutputsLikeAnyOther) {
    folder.write("a.obj", "mtllib a.mtl\nusemtl m\n" + std::string(triangle));
    folder.write("a.mtl", "newmtl m\nmap_Kd a.albedo.png\n");
    save(ColorImage(1, 1), folder / "a.albedo.png");
    EXPECT_EQ(run("a.obj --size 8 --layers albedo -o a.png"), 1);
    EXPECT_THAT(err, HasSubstr("will not write a.albedo.png"));
    const std::string command = "a.obj --size 8 --layers albedo --skip-existing";
    EXPECT_EQ(run(command), 0);
    EXPECT_THAT(err, HasSubstr("wrote a.obj.png\nwrote a.obj.albedo.png\n"));
    EXPECT_EQ(picture("a.albedo.png").width, 1);
    EXPECT_EQ(run(command), 0);
    EXPECT_THAT(err, StartsWith("kept"));
    std::filesystem::remove(folder / "a.obj.albedo.png");
    EXPECT_EQ(run(command), 0);
    EXPECT_THAT(err, HasSubstr("wrote a.obj.albedo.png"));
}

TEST_F(Cli, ADatasetsOwnListDrawsItAgainAndIsNeverReplaced) {
    folder.write("a.obj", triangle);
    ASSERT_EQ(run("a.obj --cameras hemisphere:2 --size 12x8 --boxes"), 0) << err;
    EXPECT_THAT(files(),
                ElementsAre("a.obj", "a/0000.png", "a/0001.png", "a/boxes.json", "a/transforms.json"));
    const std::string list = text_of(folder / "a/transforms.json");
    EXPECT_EQ(run("a.obj --cameras a/transforms.json -o a/"), 1);
    EXPECT_THAT(err, HasSubstr("will not write a/0000.png"));

    ASSERT_EQ(run("a.obj --cameras a/transforms.json -o 'a/again{frame}.png' --json"), 0) << err;
    EXPECT_THAT(nlohmann::json::parse(out)["outputs"],
                ElementsAre("a/again0000.png", "a/again0001.png", "a/transforms.rendered.json"));
    EXPECT_EQ(nlohmann::json::parse(out)["frames"].size(), 2);
    EXPECT_EQ(picture("a/again0001.png").pixels, picture("a/0001.png").pixels);
    EXPECT_EQ(text_of(folder / "a/transforms.json"), list);

    ASSERT_EQ(run("a.obj --cameras a/transforms.json --size 6x4 -o 'b/{name}-{frame}.png'"), 0) << err;
    EXPECT_EQ(picture("b/a-0001.png").width, 6);
    EXPECT_TRUE(files().contains("b/a.transforms.json"));
}

// Two unit squares that face each other, 1 apart.
constexpr std::string_view facing_squares =
    "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nv 0 1 0\nv 1 1 0\nv 1 1 1\nv 0 1 1\n"
    "o =floor\nf 1 2 3 4\no 007\nf 5 6 7 8\n";

TEST_F(Cli, BakeWritesALitModelAndItsLightMap) {
    folder.write("a.obj", facing_squares);
    const std::string command = "bake a.obj --resolution 32 --spp 8 --patches 50 ";
    ASSERT_EQ(run(command + "-o lit.glb --json"), 0) << err;
    const auto report = nlohmann::json::parse(out);
    EXPECT_THAT(report["outputs"], ElementsAre("lit.glb", "lit.light.exr"));
    EXPECT_EQ(report["resolution"], 32);
    EXPECT_THAT(text_of(folder / "lit.glb"), HasSubstr("KHR_materials_unlit"));
    ASSERT_EQ(run("info lit.glb --json"), 0) << err;
    EXPECT_EQ(nlohmann::json::parse(out)["triangles"], 4);
    ASSERT_EQ(run(command + "-o ao.glb --mode occlusion"), 0) << err;
    EXPECT_EQ(picture("ao.occlusion.png").width, 32);

    EXPECT_EQ(run(command + "-o dark.glb --env none"), 1);
    EXPECT_THAT(err, StartsWith("error: a.obj: nothing gives light"));
    for (const char* wrong : {"", "-o b.obj", "-o b.glb --density 4", "-o b.glb --mode shiny"})
        EXPECT_EQ(run(command + wrong), 2) << wrong;
    EXPECT_THAT(files(), ElementsAre("a.obj", "ao.glb", "ao.occlusion.png", "lit.glb", "lit.light.exr"));
}

TEST_F(Cli, ABakesLightMapNeverReplacesItsSky) {
    folder.write("a.obj", triangle);
    ASSERT_EQ(run("a.obj --size 8x4 --background env -o noon.light.exr"), 0) << err;
    const std::string sky = text_of(folder / "noon.light.exr");
    EXPECT_EQ(run("bake a.obj --resolution 16 --env noon.light.exr -o noon.glb"), 1);
    EXPECT_THAT(err, HasSubstr("noon.light.exr: will not replace an input"));
    EXPECT_EQ(text_of(folder / "noon.light.exr"), sky);
}

TEST_F(Cli, ViewFactorsWritesAMatrixWhoseNamesStayText) {
    folder.write("a.obj", facing_squares);
    ASSERT_EQ(run("view-factors a.obj -o f.csv"), 0) << err;
    EXPECT_THAT(text_of(folder / "f.csv"), StartsWith("from,'=floor,'007,sky\n'=floor,0,0.19982"));
    EXPECT_THAT(err, HasSubstr("in reciprocity"));
    ASSERT_EQ(run("view-factors a.obj --between faces -o f.npy --json"), 0) << err;
    EXPECT_THAT(nlohmann::json::parse(out)["names"], ElementsAre("=floor#0", "007#0"));
    for (const char* wrong : {"", "-o f.txt", "-o g.csv --env none", "-o g.csv --tolerance 0"})
        EXPECT_EQ(run(fmt::format("view-factors a.obj {}", wrong)), 2) << wrong;
    EXPECT_THAT(files(), ElementsAre("a.obj", "f.csv", "f.npy"));
}

TEST_F(Cli, ViewFactorsReadsSensorsAndSparesTheirList) {
    folder.write("a.obj", facing_squares);
    folder.write("s.csv", "name;x;y;z;nx;ny;nz\r\nroof;0,5;1;0,5;0;1;0\r\n");
    const std::string command = "view-factors a.obj --sensors s.csv --patches 50 --env 1000,1000,1000 ";
    EXPECT_EQ(run(command + "-o ./s.csv"), 1);
    EXPECT_THAT(err, HasSubstr("will not replace an input"));
    ASSERT_EQ(run(command + "-o lux.csv"), 0) << err;
    const std::string start = "name,x,y,z,nx,ny,nz,lux,red,green,blue\nroof,0.5,1,0.5,0,1,0,";
    const std::string table = text_of(folder / "lux.csv");
    ASSERT_THAT(table, StartsWith(start));
    EXPECT_NEAR(std::stod(table.substr(start.size())), 3141.6, 10);
}

}  // namespace
}  // namespace halation
