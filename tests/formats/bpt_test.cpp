#include <halation/refine.h>

#include "formats/mesh_files.h"
#include "support/surfaces.h"

namespace halation {
namespace {

using testing::HasSubstr;

class Bpt : public MeshFileTest {
protected:
    Bpt() : MeshFileTest("model.bpt") {}
    // Two rows of three points: z = x^2.
    const std::string patch = "1 2\n0 0 0\n0.5 0 0\n1 0 1\n0 2 0\n0.5 2 0\n1 2 1\n";
};

TEST_F(Bpt, ReadsRowsOfAnyDegreeWithZUp) {
    const Scene scene = read("1\n" + patch);
    EXPECT_EQ(scene.up, Axis::z);
    for (const Vec3f& position : scene.meshes.at(0).positions)
        ASSERT_NEAR(position.z, position.x * position.x, 1e-6);
    EXPECT_EQ(scene.meshes[0].normals[0], Vec3f(0, 0, 1));
    const std::string typed = "# A sheet\r\n 1\r\n\r\n1\t2\r\n0 0 0  .5 0 0  1 0 1\r\n0 2 0  5e-1 2 0  1 2 1";
    EXPECT_EQ(corner_positions(read(typed)), corner_positions(scene));
    EXPECT_EQ(corner_positions(read(in_utf16(typed))), corner_positions(scene));
    const Scene two = read("1\n" + patch + patch);
    EXPECT_THAT(two, warns_of("there are 2"));
    EXPECT_EQ(two.meshes.at(0).triangles.size(), 2 * scene.meshes[0].triangles.size());
}

TEST_F(Bpt, NamesTheLineAndTheCause) {
    EXPECT_THAT(refusal("2\n" + patch), HasSubstr("cut short after 1 of its 2 patches"));
    EXPECT_THAT(refusal("1\n3 3\n0 0 0\n"), HasSubstr("after 1 of the 16 points of patch 1"));
    EXPECT_THAT(refusal("1\n3 99999\n"), HasSubstr("line 2: expected a patch's degree, from 1 to 64"));
    EXPECT_THAT(refusal("1\n1 1\n0 0\n"), HasSubstr("line 3: expected a number"));
    EXPECT_THAT(refusal("1\n1 1\n0 0 nan\n"), HasSubstr("line 3: a control point is not finite"));
    EXPECT_THAT(refusal(patch), HasSubstr("line 1: expected only the number of patches"));
    EXPECT_THAT(refusal("1\n1 1\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n"), HasSubstr("no patch with any area"));
}

TEST(SurfaceCorpus, TheTeapotHasNoCracks) {
    if (!corpus_folder()) GTEST_SKIP() << "HALATION_CORPUS is not set";
    const Mesh teapot = load(*corpus_folder() / "meshes/teapot.bpt").meshes.at(0);
    // By design, the rim and the lid are open along 4 patches each, and the spout and handle along 2 at each
    // end.
    EXPECT_EQ(open_edges(teapot), 16U * 32);
    size_t poles = 0;
    for (size_t v = 0; v < teapot.positions.size(); ++v) {
        ASSERT_NEAR(length(teapot.normals[v]), 1, 1e-5);
        if (Vec2f(teapot.positions[v]) != Vec2f(0)) continue;
        EXPECT_NEAR(teapot.normals[v].z, teapot.positions[v].z > 1 ? 1 : -1, 1e-5);
        ++poles;
    }
    EXPECT_EQ(poles, 8U * 33);
}

TEST(SurfaceCorpus, SpotsCageSubdividesToItsPublishedTessellation) {
    if (!corpus_folder()) GTEST_SKIP() << "HALATION_CORPUS is not set";
    const std::filesystem::path folder = *corpus_folder() / "meshes/spot";
    const Mesh ours = subdivide(load(folder / "spot_control_mesh.obj").meshes, {.levels = 2}).at(0);
    const Mesh theirs = load(folder / "spot_quadrangulated.obj").meshes.at(0);
    EXPECT_EQ(ours.polygon_sizes, theirs.polygon_sizes);
    ASSERT_EQ(ours.positions.size(), theirs.positions.size());
    EXPECT_EQ(open_edges(ours), 0U);
    size_t exact = 0;
    for (size_t v = 0; v < theirs.positions.size(); ++v) {
        float off = std::numeric_limits<float>::infinity();
        for (size_t own = 0; own < ours.positions.size(); ++own) {
            if (distance(ours.positions[own], theirs.positions[v]) < 1e-5f)
                off = std::min(off, distance(ours.uv_sets[0][own], theirs.uv_sets[0][v]));
        }
        // Inside its charts, the file's UVs stray from Catmull and Clark's rule for old vertices by up to two
        // of its texture's 1,024 texels. The 1,084 on seams or next to them follow it to the last digit.
        ASSERT_LT(off, 2.0 / 1024) << v;
        exact += off < 1e-5 ? 1 : 0;
    }
    EXPECT_GE(exact, 1084U);
}

}  // namespace
}  // namespace halation
