// The program's inputs, outputs and reports.
#include "cli/cli.h"

namespace halation {
namespace {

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

}  // namespace
}  // namespace halation
