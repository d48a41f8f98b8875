#include "simulate/recording.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "simulate/fingerprint.h"
#include "support/scratch.h"
#include "support/simulating.h"

namespace halation::simulate {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::string_view box_and_sheet = R"(
    [[object]]
    shape = "plane"
    size = 6
    [[object]]
    name = "crate"
    shape = "box"
    size = 0.3
    position = [1, 0.4, 0]
    rotation = [20, 0, 30]
    body = { kind = "rigid", mass = 2 }
    [[object]]
    name = "sheet"
    shape = "plane"
    size = 0.5
    position = [-1, 0.3, 0]
    body = { kind = "cloth", resolution = 4, pin = "left back" }
)";

std::string with_change(std::string_view old_text, std::string_view new_text) {
    std::string text(box_and_sheet);
    return text.replace(text.find(old_text), old_text.size(), new_text);
}

// All that is drawn, as bytes.
std::string bits_at(Recording& recording, double seconds) {
    Archive archive;
    for (NodeState& node : recording.state_at(seconds).nodes) {
        archive(node.transform);
        for (const Standin::Part& part : node.standin ? node.standin->meshes : Standin().meshes) {
            std::vector<Vec3f> positions = part.vertices->positions;
            archive(positions);
        }
    }
    return archive.bytes();
}

std::string content_of(const std::filesystem::path& file) {
    const Buffer<std::byte> bytes = read_file(file);
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

TEST(Fingerprint, FollowsThePhysicsAndNothingElse) {
    const auto of = [](std::string_view text) { return fingerprint_of(Trial::scene_from(text), 0); };
    const auto with_more = [](std::string_view more) { return fmt::format("{}\n{}", box_and_sheet, more); };
    for (const std::string& text :
         {with_change("size = 0.3", "size = 0.3\nmaterial = { metallic = 1 }"),
          with_more("[[light]]\nkind = \"point\"\nposition = [0, 3, 0]"), with_more("[render]\nfps = 24"),
          with_more("[camera]\neye = [0, 1, 4]\nanimate = { keys = [{ time = 1, eye = [1, 1, 4] }] }"),
          fmt::format("[[object]]\nshape = \"torus\"\nbody = \"none\"\n{}", box_and_sheet)})
        EXPECT_EQ(of(text), of(box_and_sheet)) << text;
    for (const std::string& text :
         {with_change("mass = 2", "mass = 3"), with_change("[1, 0.4, 0]", "[1, 0.41, 0]"),
          with_change("size = 6", "size = 5"), with_change("left back", "left front"),
          with_change("resolution = 4", "resolution = 5"),
          with_change("size = 6", "size = 6\nvisible = false"),
          with_change("size = 6", "size = 6\nanimate = { keys = [{ time = 1, position = [0, 1, 0] }] }"),
          with_more("[simulation]\nwind = [1, 0, 0]"), with_more("[[object]]\nshape = \"torus\"")})
        EXPECT_NE(of(text), of(box_and_sheet)) << text;
}

TEST(Fingerprint, FollowsALightThatAPinFollows) {
    const auto with_lamp_going_to = [](double x) {
        return fingerprint_of(
            Trial::scene_from(with_change(R"("left back")", R"({ side = "left", to = "lamp" })") +
                              fmt::format("[light.lamp]\nkind = \"point\"\n"
                                          "animate = {{ keys = [{{ time = 0, position = [0, 1, 0] }}, {{ "
                                          "time = 1, position = [{}, 1, 0] }}] }}",
                                          x)),
            0);
    };
    EXPECT_NE(with_lamp_going_to(1), with_lamp_going_to(2));
}

TEST(Tape, GivesBackWhatItSpillsAndSaves) {
    const Scratch scratch;
    Tape tape;
    tape.memory_limit = 100, tape.ending = "the end";
    const auto sample = [](size_t i) { return std::string(i + 1, char('a' + i)); };
    for (size_t i = 0; i < 26; ++i) tape.add(int64_t(2 * i), sample(i));
    tape.save(scratch / "a.sim");
    Tape again(scratch / "a.sim");
    again.add(52, "more"), again.save(scratch / "a.sim");
    Tape longer(scratch / "a.sim");
    for (size_t i = 26; i-- > 0;) {
        for (Tape* each : {&tape, &again, &longer})
            EXPECT_EQ(each->read(each->index_at(int64_t(2 * i + 1))), sample(i));
    }
    EXPECT_EQ(longer.read(26), "more");
    EXPECT_EQ(longer.ending, "the end");
}

TEST(Recording, FollowsAParabolaBetweenTicks) {
    const Scene scene =
        Trial::scene_from(R"(object = { shape = "box", body = { kind = "rigid", velocity = [3, 0, 0] } })");
    Recording recording(scene, 0);
    for (const double t : {0.301, 0.0042, 0.1, -1.0}) {
        const Vec3d place = recording.state_at(t).nodes[0].transform[3];
        const double since = std::max(t, 0.0);
        EXPECT_NEAR(place.x, 3 * since, 1e-5);
        EXPECT_NEAR(place.y, -9.81 * since * since / 2, 9.81 * tick * (since + tick) / 2 + 1e-6);
    }
}

TEST(Recording, HasTheSameBitsInAnyOrderAndAfterSaving) {
    const Scratch scratch;
    const Scene scene = Trial::scene_from(box_and_sheet);
    Recording straight(scene, 0), jumping(scene, 0), cut(scene, 0);
    straight.cover(0, 0.6);
    for (const double t : {0.41, 0.5, 0.013, 0.6, 0.2})
        EXPECT_TRUE(bits_at(jumping, t) == bits_at(straight, t)) << t;

    EXPECT_FALSE(cut.cover(0, 0.6, [](double now) { return now < 0.29; }));
    cut.save(scratch / "cut.sim");
    Recording resumed(scene, 0, Tape(scratch / "cut.sim"));
    double first_step = -1;
    resumed.cover(0, 0.6, [&](double now) { return first_step = first_step < 0 ? now : first_step, true; });
    EXPECT_NEAR(first_step, 0.3, 1e-9);
    for (const double t : {0.1, 0.45, 0.6}) EXPECT_TRUE(bits_at(resumed, t) == bits_at(straight, t)) << t;
}

TEST(Recording, KeepsNoPastThatWasNotAskedFor) {
    const Scene scene = Trial::scene_from(box_and_sheet);
    Recording recording(scene, 0);
    (void)recording.state_at(0.5);
    EXPECT_EQ(std::move(recording).suspend().size(), 1U);
}

TEST(Recording, RefusesATimePastItsLimitAtOnce) {
    const Scene scene = Trial::scene_from(box_and_sheet);
    Recording recording(scene, 0);
    EXPECT_THAT([&] { (void)recording.state_at(1e9); },
                ThrowsMessage<Error>(HasSubstr("the limit is 3600 s")));
    EXPECT_EQ(recording.present().ticks(), 0);
}

TEST(Recording, RefusesEveryCutAndEveryChangedByte) {
    Scratch scratch;
    const Scene scene = Trial::scene_from(box_and_sheet);
    Recording recording(scene, 0);
    recording.cover(0, 2 * tick), recording.save(scratch / "good.sim");
    const std::string good = content_of(scratch / "good.sim");
    const auto read_all = [&](std::string_view content) {
        Tape tape(scratch.write("bad.sim", content));
        for (size_t i = 0; i < tape.size(); ++i) (void)tape.read(i);
    };
    read_all(good);
    EXPECT_THROW(read_all(good + '\0'), FileError);
    std::mt19937 random(1);
    for (size_t at = 0; at < good.size(); at += at < 160 ? 1 : 1 + random() % (good.size() / 50)) {
        std::string changed = good;
        changed[at] = char(changed[at] ^ (1 << random() % 8));
        EXPECT_THROW(read_all(changed), FileError) << "byte " << at;
        EXPECT_THROW(read_all(good.substr(0, at)), FileError) << "length " << at;
    }
}

TEST(Recording, DistrustsSamplesThatHaveRightChecksums) {
    const Scene scene = Trial::scene_from(box_and_sheet);
    Recording recording(scene, 0);
    recording.cover(0, 0);
    Tape good = std::move(recording).suspend();
    const auto show = [&](std::string bytes) {
        Tape forged;
        forged.fingerprint = good.fingerprint, forged.add(0, std::move(bytes));
        (void)Recording(scene, 0, std::move(forged)).state_at(0);
    };
    const auto changed = [&](size_t at, auto value) {
        return good.read(0).replace(at, sizeof value, reinterpret_cast<const char*>(&value), sizeof value);
    };
    constexpr size_t first_count = sizeof(Mat4d) + sizeof(Vec3d), second_count = 2 * first_count + 4 * 8;
    show(good.read(0));
    for (const std::string& bytes :
         {std::string(), changed(0, double(NAN)), changed(0, 5.0), changed(first_count, UINT64_MAX),
          changed(second_count, uint64_t{1}), changed(second_count + 8, INFINITY)})
        EXPECT_THROW(show(bytes), Error);
}

}  // namespace
}  // namespace halation::simulate
