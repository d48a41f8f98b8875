#include <halation/error.h>
#include <halation/load.h>

#include <gmock/gmock.h>

#include <numeric>

#include "formats/voxel_grid.h"
#include "support/scratch.h"

namespace halation {
namespace {

// NumPy and Mitsuba wrote these, from arange(24).reshape(2, 3, 4).
const std::filesystem::path grid_seeds = std::filesystem::path(HALATION_SEEDS) / "grid";

std::string grid_seed(std::string_view name) {
    const Buffer<std::byte> bytes = read_file(grid_seeds / name);
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

auto refuses_grid(const char* words) { return testing::ThrowsMessage<Error>(testing::HasSubstr(words)); }

TEST(Grids, AreReadInTheOrderOfTheirWriters) {
    std::vector<float> counting(24);
    std::iota(counting.begin(), counting.end(), 0.f);
    for (const char* name : {"floats.npy", "bytes.npy", "mitsuba.vol"}) {
        const VoxelGrid grid = load_grid(grid_seeds / name);
        EXPECT_THAT(grid.size, testing::ElementsAre(4, 3, 2)) << name;
        EXPECT_EQ(grid.values, counting) << name;
    }
    const VoxelGrid colored = load_grid(grid_seeds / "fortran.npy");  // Each channel is 100 more.
    ASSERT_EQ(colored.values.size(), 72U);
    for (int i = 0; i < 72; ++i) EXPECT_EQ(colored.values[i], counting[i / 3] + 100.f * float(i % 3));
}

TEST(Grids, FaultsAreNamed) {
    const auto changed = [](const char* name, size_t at, std::string_view bytes) {
        return [content = grid_seed(name).replace(at, bytes.size(), bytes)] {
            (void)read_grid("a.vol", std::as_bytes(std::span(content)));
        };
    };
    EXPECT_THAT(changed("mitsuba.vol", 0, "VDB"), refuses_grid("a.vol: a grid must be"));
    EXPECT_THAT(changed("mitsuba.vol", 4, "\3"), refuses_grid("byte 4: only encoding 1"));
    EXPECT_THAT(changed("mitsuba.vol", 8, "\5"), refuses_grid("byte 48: the file is cut short"));
    EXPECT_THAT(changed("mitsuba.vol", 11, "\x7f"), refuses_grid("each side must be from 1 to 4096"));
    EXPECT_THAT(changed("mitsuba.vol", 20, "\2"), refuses_grid("has 2 channels"));
    EXPECT_THAT(changed("mitsuba.vol", 48 + 4 * 17 + 3, "\xc1"), refuses_grid("grid[1, 1, 1] is -17"));
    EXPECT_THAT(changed("floats.npy", 21, ">"), refuses_grid("type is '>f4'"));
}

TEST(Grids, ComeIntoSceneFiles) {
    Scratch scratch;
    const std::filesystem::path grid = scratch.write("smoke.vol", grid_seed("mitsuba.vol"));
    scratch.write("color.npy", grid_seed("fortran.npy"));
    const auto with = [&](const std::string& medium) {
        return load(scratch.write("scene.toml", "[[object]]\nshape = 'box'\nmaterial.medium = " + medium));
    };
    const Scene scene = with("{density = [1, 2, 3], grid = 'smoke.vol', emission_grid = 'color.npy'}");
    const Medium& medium = *scene.materials.at(0).medium;
    EXPECT_EQ(medium.density, Vec3f(1, 2, 3));
    EXPECT_EQ(medium.emission, Vec3f(1));
    EXPECT_EQ(medium.grid->values.back(), 23);
    EXPECT_THAT(scene.files, testing::Contains(grid));
    EXPECT_EQ(with("0.5").materials.at(0).medium->density, Vec3f(0.5f));
    EXPECT_THAT([&] { with("{grid = 'color.npy'}"); }, refuses_grid("line 3: grid must have one channel"));
    EXPECT_THAT([&] { with("{density = -1}"); }, refuses_grid("line 3: density must be"));
}

}  // namespace
}  // namespace halation
