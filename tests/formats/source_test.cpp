#include "formats/source.h"

#include <halation/error.h>

#include <gmock/gmock.h>
#include <sys/stat.h>

#include "support/scratch.h"

namespace halation {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

class Assets : public testing::Test {
protected:
    std::string refusal_of(const std::string& reference) {
        try {
            return "found " + source.find_asset(reference, folder).string();
        } catch (const Error& error) {
            return error.what();
        }
    }

    Scratch scratch;
    fs::path model = scratch.write("chair/chair.obj", "");
    fs::path folder = model.parent_path();
    fs::path wood = fs::canonical(scratch.write("chair/maps/Wood.png", "wood"));
    fs::path cloth = fs::canonical(scratch.write("chair/cloth.png", "cloth"));
    fs::path outside = fs::canonical(scratch.write("chair-2/private.png", "private"));
    Source source{model, {}};
};

TEST_F(Assets, AreFoundHoweverThePathIsSpelt) {
    fs::create_symlink(wood, folder / "link.png");
    for (const char* reference :
         {"maps/Wood.png", R"(.\maps\\Wood.png)", "../chair/maps/Wood.png", "link.png", wood.c_str()}) {
        EXPECT_EQ(source.find_asset(reference, folder), wood) << reference;
    }
    EXPECT_THAT(source.scene.files, ElementsAre(model, wood));
    EXPECT_THAT(source.scene.warnings, IsEmpty());
}

TEST_F(Assets, InTheWrongCaseAreFoundWithAWarningUnlessAmbiguous) {
    EXPECT_EQ(source.find_asset(R"(MAPS\wood.PNG)", folder), wood);
    EXPECT_THAT(source.scene.warnings, ElementsAre(HasSubstr("maps/Wood.png")));
    scratch.write("chair/maps/WOOD.png", "other wood");
    source = Source(model, {});  // Each lists a folder only once.
    EXPECT_THAT(refusal_of("maps/wood.png"), HasSubstr("cannot find"));
}

TEST_F(Assets, FromAnotherMachineFallBackToTheModelsFolder) {
    for (const char* reference :
         {R"(C:\Users\x\Cloth.png)", "/home/x/cloth.png", "file:///C:/x/cloth.png", R"(\\nas\x\cloth.png)"}) {
        EXPECT_EQ(source.find_asset(reference, folder), cloth) << reference;
    }
    EXPECT_EQ(source.scene.warnings.size(), 4);
}

TEST_F(Assets, OutsideTheFolderAreRefusedWhetherOrNotTheyExist) {
    fs::create_symlink(outside, folder / "link.png");
    fs::create_directory_symlink(outside.parent_path(), folder / "door");
    for (const char* reference :
         {"../chair-2/private.png", R"(maps\..\..\chair-2\private.png)", outside.c_str(), "link.png",
          "door/private.png", "door/absent.png", "../absent.png"}) {
        EXPECT_THAT(refusal_of(reference), HasSubstr("--asset-root")) << reference;
    }
    for (const char* reference :
         {"LINK.png", "DOOR/private.png", "absent/../link.png", "MAPS/../../chair-2/private.png"}) {
        EXPECT_THROW(source.find_asset(reference, folder), Error) << reference;
    }
    EXPECT_THAT(source.scene.files, ElementsAre(model));
}

TEST_F(Assets, WhoseFoldersAreGoneAreFoundWithAWarning) {
    const fs::path gathered = fs::canonical(scratch.write("chair/Textures/steel.png", "steel"));
    EXPECT_EQ(source.find_asset(R"(D:\work\maps\wood.png)", folder), wood);
    EXPECT_EQ(source.find_asset("images/cloth.png", folder), cloth);
    EXPECT_EQ(source.find_asset("steel.png", folder), gathered);
    EXPECT_EQ(source.scene.warnings.size(), 3);
}

TEST_F(Assets, TellNothingOfWhatLiesOutside) {
    for (const std::string detour : {"../chair-2/..", "../absent/.."})
        EXPECT_THAT(refusal_of(detour + "/chair/cloth.png"), HasSubstr("--asset-root"));
    EXPECT_THAT(refusal_of("file://" + outside.string()), HasSubstr("--asset-root"));
    EXPECT_EQ(source.find_asset("file://" + wood.string(), folder), wood);
    EXPECT_THAT(refusal_of("%2e%2e/chair-2/private.png"), HasSubstr("cannot find"));
}

TEST_F(Assets, OfALinkedModelAreThoseBesideTheLink) {
    fs::create_symlink(model, scratch / "chair-2/link.obj");
    Source linked(scratch / "chair-2/link.obj", {});
    EXPECT_EQ(linked.find_asset("private.png", scratch / "chair-2"), outside);
    EXPECT_THROW(linked.find_asset(cloth.string(), scratch / "chair-2"), Error);
}

TEST_F(Assets, OfAModelInMemoryNeedAnAssetRoot) {
    scratch.write("chair/m.mtl", "newmtl a\nmap_Kd cloth.png\n");
    const std::string text = "mtllib m.mtl\nusemtl a\nv 0 0 0\np 1\n";
    EXPECT_THAT(load(std::as_bytes(std::span(text)), "obj").warnings, ElementsAre(HasSubstr("--asset-root")));
    EXPECT_EQ(load(std::as_bytes(std::span(text)), ".OBJ", {.asset_root = folder}).images.size(), 1);
}

TEST_F(Assets, ThatAreHugeAreNotRead) {
    fs::resize_file(cloth, 2ULL << 30);  // A hole, which takes no room on the disk.
    EXPECT_EQ(source.add_image("cloth.png", folder), std::nullopt);
    EXPECT_THAT(source.scene.warnings, ElementsAre(HasSubstr("the limit is 1073741824")));
}

TEST_F(Assets, UnderTheAssetRootAreAllowed) {
    Source wider(model, {.asset_root = scratch / "chair-2/"});
    EXPECT_EQ(wider.find_asset("../chair-2/private.png", folder), outside);
    EXPECT_EQ(wider.find_asset("cloth.png", folder), cloth);
    EXPECT_THROW(Source(model, {.asset_root = scratch / "absent"}), FileError);
}

TEST_F(Assets, MustBeRegularLocalFiles) {
    ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
    fs::create_symlink("loop", folder / "loop");
    for (const char* reference : {"pipe", "maps", "loop", ""})
        EXPECT_THAT(refusal_of(reference), HasSubstr("cannot find"));
    EXPECT_THAT(refusal_of("https://example.invalid/cloth.png"), HasSubstr("network"));
    EXPECT_THAT(refusal_of(std::string("cloth.png\0x", 11)), HasSubstr("not a file name"));
}

TEST_F(Assets, AnImageIsReadOnceAndAMissingOneIsAWarning) {
    EXPECT_EQ(source.add_image("cloth.png", folder), 0);
    EXPECT_EQ(source.add_image("../cloth.png", folder / "maps"), 0);
    EXPECT_EQ(source.add_image("absent.png", folder), std::nullopt);
    ASSERT_EQ(source.scene.images.size(), 1);
    EXPECT_EQ(source.scene.images[0].bytes.size(), 5);
    EXPECT_THAT(source.scene.warnings, ElementsAre(HasSubstr("absent.png")));
}

TEST_F(Assets, WarningsArePrintableDistinctAndFew) {
    source.warn("a\n\x1b[2J");
    source.warn("a\n\x1b[2J");
    EXPECT_THAT(source.scene.warnings, ElementsAre(R"(a\n\x1b[2J)"));
    for (int i = 0; i < 1000; ++i) source.warn(std::to_string(i));
    EXPECT_EQ(source.scene.warnings.size(), 101);
    EXPECT_THAT(source.scene.warnings.back(), HasSubstr("further warnings"));
}

TEST(Load, PicksTheReaderByExtensionInAnyCase) {
    Scratch scratch;
    const std::string content = R"({"asset": {"version": "2.0"}, "nodes": [{}]})";
    EXPECT_EQ(load(scratch.write("a.GlTF", content)).nodes.size(), 1);
    EXPECT_THAT(
        [&] { return load(scratch.write("a.step", content)); },
        ThrowsMessage<FileError>(AllOf(HasSubstr("a.step"), HasSubstr(".gltf, .glb, .obj, .ply, .stl"))));
    EXPECT_THAT([&] { return load(scratch / "absent.glb"); },
                ThrowsMessage<FileError>(HasSubstr("absent.glb: cannot read")));
}

}  // namespace
}  // namespace halation
