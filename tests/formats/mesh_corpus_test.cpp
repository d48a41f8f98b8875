#include <map>

#include "formats/mesh_files.h"

namespace halation {
namespace {

class MeshCorpus : public testing::Test {
protected:
    void SetUp() override {
        const auto found = corpus_folder();
        if (!found) GTEST_SKIP() << "HALATION_CORPUS is not set";
        folder = *found;
    }

    [[nodiscard]] Scene twin(const char* name, const char* file) const {
        return load(folder / "../twins" / name / file);
    }

    std::filesystem::path folder;
};

size_t triangle_count(const Scene& scene) {
    size_t count = 0;
    for (const Mesh& mesh : scene.meshes) count += mesh.triangles.size();
    return count;
}

// Of the mesh scaled to a width of 1. Unlike triangles, it is the same however polygons were cut.
double relative_area(const Mesh& mesh) {
    Box3d bounds;
    for (const Vec3f& position : mesh.positions) bounds.add(Vec3d(position));
    double area = 0;
    for (const auto& [a, b, c] : mesh.triangles) {
        area += length(cross(Vec3d(mesh.positions[b] - mesh.positions[a]),
                             Vec3d(mesh.positions[c] - mesh.positions[a])));
    }
    return area / 2 / (bounds.size().x * bounds.size().x);
}

TEST_F(MeshCorpus, HasThePublishedCounts) {
    for (const auto& [file, triangles] :
         std::vector<std::pair<std::string, size_t>>{{"meshes/stanford-bunny.obj", 69451},
                                                     {"meshes/bunny_res2_ascii.ply", 16301},
                                                     {"meshes/lucy_100k_binary.ply", 99970},
                                                     {"meshes/featuretype_binary.stl", 3476},
                                                     {"meshes/spider/spider.obj", 1368},
                                                     {"meshes/Spider_ascii.stl", 1368},
                                                     {"meshes/Spider_binary.stl", 1368},
                                                     {"meshes/spot/spot_control_mesh.obj", 372},
                                                     {"meshes/spot/spot_quadrangulated.obj", 5856},
                                                     {"scenes/cornell-box/CornellBox-Original.obj", 36},
                                                     {"scenes/cornell-box/CornellBox-Sphere.obj", 2188},
                                                     {"scenes/cornell-box/CornellBox-Glossy.obj", 1112}}) {
        const Scene scene = load(folder / file);
        validate(scene);
        EXPECT_EQ(triangle_count(scene), triangles) << file;
        EXPECT_THAT(scene.warnings, testing::IsEmpty()) << file;
    }
    EXPECT_EQ(load(folder / "meshes/livingroom_points.ply").meshes.at(0).points.size(), 5028U);
}

TEST_F(MeshCorpus, OddTwinsLoadAsTheirCleanFilesDo) {
    for (const char* name : {"obj_concave_ngon", "obj_bom_crlf_wrap", "obj_far_origin", "obj_tiny_scale",
                             "mtl_tr_one", "mtl_windows_paths"}) {
        SCOPED_TRACE(name);
        const Scene clean = twin(name, "clean.obj");
        const Scene odd = twin(name, "odd.obj");
        EXPECT_EQ(triangle_count(odd), triangle_count(clean));
        ASSERT_EQ(odd.meshes.size(), clean.meshes.size());
        for (size_t i = 0; i < odd.meshes.size(); ++i) {
            EXPECT_NEAR(relative_area(odd.meshes[i]), relative_area(clean.meshes[i]), 1e-6);
            const Material& material = odd.materials[odd.meshes[i].material];
            const Material& expected = clean.materials[clean.meshes[i].material];
            EXPECT_TRUE(material.color == expected.color && material.alpha == expected.alpha);
        }
        ASSERT_EQ(odd.images.size(), clean.images.size());
        for (size_t i = 0; i < odd.images.size(); ++i) EXPECT_EQ(odd.images[i].bytes, clean.images[i].bytes);
    }
}

// Which of the two shows is for the renderers to settle, so both must arrive.
TEST_F(MeshCorpus, DoubledFacesAreBothKept) {
    EXPECT_EQ(triangle_count(twin("obj_double_faces", "odd.obj")), 56U);
}

TEST(AssimpModels, LoadOrAreRefusedWithATrueCause) {
    const std::filesystem::path folder = "/usr/share/assimp/models";
    if (!exists(folder)) GTEST_SKIP() << "assimp-testmodels is not installed";
    const std::map<std::string, std::string> faults{{"number_formats.obj", "\"3.1+e2\""},
                                                    {"pond.0.ply", "cut short"}};
    for (const char* kind : {"OBJ", "PLY", "STL"}) {
        for (const std::filesystem::directory_entry& entry :
             std::filesystem::directory_iterator(folder / kind)) {
            const std::filesystem::path& file = entry.path();
            if (extension_of(file) != extension_of(std::string("a.") + kind)) continue;
            if (const auto fault = faults.find(file.filename()); fault != faults.end()) {
                EXPECT_THAT([&] { return load(file); },
                            testing::ThrowsMessage<FileError>(testing::HasSubstr(fault->second)));
            } else {
                EXPECT_THAT(load(file).meshes, testing::Not(testing::IsEmpty())) << file;
            }
        }
    }
}

}  // namespace
}  // namespace halation
