#include <halation/error.h>
#include <halation/view_factors.h>

#include <gmock/gmock.h>

#include <random>

#include "radiosity/form_factor.h"
#include "support/scenes.h"

namespace halation::view_factor_tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

constexpr double pi = std::numbers::pi;
// Howell's catalogue, C-11 and C-14: unit squares that face each other 1 apart, and that share an edge.
constexpr double facing = 0.1998248957, adjoining = 0.2000437761;

// Its front is along u x v.
void add_sheet(Mesh& mesh, Vec3f corner, Vec3f u, Vec3f v, int cells = 1) {
    for (int i = 0; i < cells * cells; ++i) {
        const auto first = uint32_t(mesh.positions.size());
        for (const auto& [s, t] : {std::pair(0, 0), {1, 0}, {1, 1}, {0, 1}}) {
            const int column = i % cells + s, row = i / cells + t;
            mesh.positions.push_back(corner + (u * float(column) + v * float(row)) / float(cells));
            mesh.polygon_vertices.push_back(mesh.positions.size() - 1);
        }
        mesh.polygon_sizes.push_back(4);
        mesh.triangles.insert(mesh.triangles.end(),
                              {{first, first + 1, first + 2}, {first, first + 2, first + 3}});
    }
}

Mesh sheet(Vec3f corner, Vec3f u, Vec3f v, int cells = 1) {
    Mesh mesh;
    add_sheet(mesh, corner, u, v, cells);
    return mesh;
}

Mesh bottom(int cells = 1) { return sheet({0, 0, 0}, {1, 0, 0}, {0, 1, 0}, cells); }
Mesh top(int cells = 1) { return sheet({0, 0, 1}, {0, 1, 0}, {1, 0, 0}, cells); }
Mesh side(int cells = 1) { return sheet({0, 0, 0}, {0, 1, 0}, {0, 0, 1}, cells); }

// The inside of the unit cube.
std::vector<Mesh> room(int cells = 1) {
    return {bottom(cells),
            top(cells),
            side(cells),
            sheet({1, 0, 0}, {0, 0, 1}, {0, 1, 0}, cells),
            sheet({0, 0, 0}, {0, 0, 1}, {1, 0, 0}, cells),
            sheet({0, 1, 0}, {1, 0, 0}, {0, 0, 1}, cells)};
}

// Of radius 1, facing along Z or against it.
Mesh disc(float z, float way) {
    constexpr uint32_t sides = 256;
    Mesh mesh;
    for (uint32_t i = 0; i < sides; ++i) {
        mesh.positions.emplace_back(std::cos(2 * pi * i / sides), way * std::sin(2 * pi * i / sides), z);
        mesh.triangles.push_back({sides, i, (i + 1) % sides});
    }
    mesh.positions.emplace_back(0, 0, z);
    return mesh;
}

Scene scene_with(const std::vector<Mesh>& meshes, const Mat4d& place = Mat4d(1),
                 const Material& material = {}) {
    Scene scene;
    for (const Mesh& mesh : meshes) add_object(scene, mesh, material, place);
    return scene;
}

// Other units of length, a survey's coordinates, and a mirror.
std::vector<Mat4d> places() {
    const Mat4d turn = rotation(normalize(Vec3d(1, 2, 3)), 0.7);
    return {Mat4d(1), turn * scaling(Vec3d(1e-4)), scaling(Vec3d(-1e5, 1e5, 1e5)),
            translation({5e5, 4e6, 300}) * turn};
}

std::string text_in(const std::filesystem::path& file) {
    const Buffer<std::byte> bytes = read_file(file);
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// From the matrix itself, to hold the reported ones to.
Vec2d errors_of(const ViewFactors& found) {
    Vec2d worst(0);
    for (size_t i = 0; i < found.rows(); ++i) {
        double sum = found.sky(i);
        for (size_t j = 0; j < found.rows(); ++j) {
            sum += found.at(i, j);
            const double gap = found.areas[i] * found.at(i, j) - found.areas[j] * found.at(j, i);
            worst.y = std::max(worst.y, std::abs(gap) / std::max(found.areas[i], found.areas[j]));
        }
        worst.x = std::max(worst.x, std::abs(sum - 1));
    }
    return worst;
}

TEST(FormFactor, FromAPointFollowsLambertAndItsHorizon) {
    const std::array square{Vec3d(-1, -1, 1), Vec3d(-1, 1, 1), Vec3d(1, 1, 1), Vec3d(1, -1, 1)};
    EXPECT_NEAR(pi * form_factor(Vec3d(0), {0, 0, 1}, square), 1.740840, 1e-6);
    // It is a face of the cube around the point, and four such halves fill what the front face leaves.
    EXPECT_NEAR(form_factor(Vec3d(0), {1, 0, 0}, square), (1 - 1.740840 / pi) / 4, 1e-6);
    EXPECT_EQ(form_factor({0, 0, 2}, {0, 0, -1}, square), 0);
}

TEST(FormFactor, OfARandomTetrahedronsFacesSumToOne) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> number(-1, 1);
    for (int trial = 0; trial < 50; ++trial) {
        std::array<Vec3d, 4> p;
        for (Vec3d& corner : p) corner = Vec3d{number(random), number(random), number(random)};
        if (dot(cross(p[1] - p[0], p[2] - p[0]), p[3] - p[0]) < 0) std::swap(p[1], p[2]);
        double sum = 0;
        for (int i = 0; i < 3; ++i)
            sum += exchange_area(std::span(p).first(3), std::array{p[(i + 1) % 3], p[i], p[3]});
        EXPECT_NEAR(sum / (length(cross(p[1] - p[0], p[2] - p[0])) / 2), 1, 1e-6) << "trial " << trial;
    }
}

TEST(ViewFactors, OfSquaresAndDiscsAreTheClosedFormsAnywhere) {
    for (const Mat4d& place : places()) {
        for (const int cells : {1, 24}) {
            const ViewFactors found =
                view_factors(scene_with({bottom(cells), top(cells), side(cells)}, place));
            EXPECT_NEAR(found.at(0, 1), facing, 1e-6);
            EXPECT_NEAR(found.at(2, 0), adjoining, 1e-6);
            EXPECT_NEAR(found.sky(1), 1 - facing - adjoining, 1e-6);
            EXPECT_EQ(found.at(0, 0), 0);
            EXPECT_THAT(found.warnings, IsEmpty());
        }
    }
    for (const Mat4d& place : {places()[1], places()[3]})
        EXPECT_NEAR(view_factors(scene_with({disc(0, 1), disc(1, -1)}, place)).at(0, 1), 0.3819660113, 1e-4);
}

// NISTIR 6925. The blocker has two faces in one place, or else one, whose back takes the other's share.
TEST(ViewFactors, OfShapirosObstructedSquares) {
    const Mesh down = sheet({0.25, 0.25, 0.75}, {0, 0.5, 0}, {0.5, 0, 0});
    const Mesh up = sheet({0.25, 0.25, 0.75}, {0.5, 0, 0}, {0, 0.5, 0});
    for (const Mat4d& place : places()) {
        const ViewFactors found = view_factors(scene_with({bottom(), top(), down, up}, place));
        EXPECT_NEAR(found.at(0, 1), 0.1156206, 1e-3);
        EXPECT_NEAR(found.at(0, 2), 0.0842043, 1e-6);
        EXPECT_NEAR(found.at(3, 1), 0.7944527, 1e-6);
        EXPECT_EQ(found.at(0, 3), 0);
        EXPECT_LT(found.row_sum_error, 1e-3);
        EXPECT_THAT(found.warnings, IsEmpty());
    }
    const ViewFactors found = view_factors(scene_with({bottom(), top(), down}));
    EXPECT_NEAR(found.at(1, 2), 0.7944527 / 4, 1e-6);
    EXPECT_NEAR(found.back_shares[1], 0.7944527 / 4, 1e-6);
    EXPECT_NEAR(found.reciprocity_error, 0.7944527 / 4, 1e-6);
    EXPECT_LT(found.row_sum_error, 1e-3);
    EXPECT_THAT(found.warnings,
                ElementsAre(HasSubstr("19.9% of what leaves 'object 2' arrives at the backs")));
}

TEST(ViewFactors, BetweenAnEmptyRoomsFacesAddUpToThoseOfItsWalls) {
    const ViewFactors found = view_factors(scene_with(room(4), places()[3]), {.between = Between::faces});
    ASSERT_EQ(found.rows(), 96);
    EXPECT_EQ(found.names[17], "object 2#1");
    EXPECT_LT(found.row_sum_error, 1e-5);
    double to_top = 0, to_side = 0;
    for (size_t i = 0; i < 256; ++i)
        to_top += found.at(i / 16, 16 + i % 16), to_side += found.at(i / 16, 32 + i % 16);
    EXPECT_NEAR(to_top / 16, facing, 1e-6);
    EXPECT_NEAR(to_side / 16, adjoining, 1e-6);
}

TEST(ViewFactors, InRandomEnclosuresSumToOneAndAreReciprocal) {
    std::mt19937 random(2);
    std::uniform_real_distribution<double> number(0, 1);
    for (size_t trial = 0; trial < 4; ++trial) {
        Scene scene = scene_with(room(), places()[trial]);
        for (const double x : {0.27, 0.73}) {
            const Vec3d at{x, 0.3 + 0.4 * number(random), 0.3 + 0.4 * number(random)};
            const Vec3d axis{number(random), number(random), number(random)};
            add_object(
                scene, sphere_mesh(0), {},
                places()[trial] * translation(at) * rotation(normalize(axis), 1) * scaling(Vec3d(0.22)));
        }
        const ViewFactors found = view_factors(scene, {.between = Between(trial % 2)});
        EXPECT_LT(found.row_sum_error, 1e-3) << "trial " << trial;
        EXPECT_GT(found.row_sum_error, 1e-7) << "it was renormalised";
        EXPECT_LT(found.reciprocity_error, 1e-9);
        EXPECT_NEAR(found.row_sum_error, errors_of(found).x, 1e-12);
        for (size_t i = 0; i < found.rows(); ++i) EXPECT_EQ(found.sky(i), 0);
    }
}

// A convex body in the middle of a cube sends a sixth to each wall.
TEST(ViewFactors, OfCurvedObjectsHaveTheSameBitsOnAnyThreads) {
    for (const int subdivisions : {2, 5}) {  // By pairs, and by rays alone.
        Scene scene = scene_with(room(), places()[3]);
        add_object(scene, sphere_mesh(subdivisions), {},
                   places()[3] * translation(Vec3d(0.5)) * scaling(Vec3d(0.3)));
        const ViewFactors found = view_factors(scene, {.tolerance = 0.01, .render = {.threads = 3}});
        EXPECT_NEAR(found.at(6, 2), 1 / 6.0, 0.01);
        EXPECT_NEAR(found.at(2, 6), found.areas[6] / 6, 0.01);
        EXPECT_LT(found.at(6, 6), 1e-3);
        EXPECT_LT(found.row_sum_error, 0.01);
        EXPECT_NEAR(found.reciprocity_error, errors_of(found).y, 1e-12);
        EXPECT_EQ(found.factors, view_factors(scene, {.tolerance = 0.01, .render = {.threads = 1}}).factors);
    }
}

TEST(ViewFactors, AWindowDrawnOverItsWallTakesItsShareOnce) {
    std::vector<Mesh> meshes = room();
    meshes.push_back(sheet({0.25, 0.25, 1}, {0, 0.5, 0}, {0.5, 0, 0}));
    const ViewFactors found = view_factors(scene_with(meshes, places()[1]));
    const double window = view_factors(scene_with({bottom(), meshes.back()})).at(0, 1);
    EXPECT_NEAR(found.at(0, 6), window, 1e-6);
    EXPECT_NEAR(found.at(0, 1), facing - window, 1e-6);
    EXPECT_LT(found.row_sum_error, 1e-6);
}

TEST(ViewFactors, DegenerateFacesGetAMessageAndZeros) {
    const Mesh line = sheet({0, 0, 0.5}, {0.1f, 0.1f, 0}, {0.3f, 0.3f, 0});
    const ViewFactors found = view_factors(scene_with({bottom(), line, top()}), {.between = Between::faces});
    EXPECT_THAT(found.warnings, ElementsAre(HasSubstr("no area to 'object 2#0'")));
    EXPECT_NEAR(found.at(0, 2), facing, 1e-6);
    EXPECT_EQ(found.at(1, 0) + found.at(0, 1) + found.sky(1), 0);
    EXPECT_LT(found.row_sum_error + found.reciprocity_error, 1e-6);
    EXPECT_THAT([&] { (void)view_factors(scene_with({line})); }, ThrowsMessage<Error>(HasSubstr("any area")));
    EXPECT_THAT([] { (void)view_factors({}); }, ThrowsMessage<Error>(HasSubstr("no faces")));
    EXPECT_THROW((void)view_factors(scene_with({top()}), {.tolerance = 0}), std::invalid_argument);
}

TEST(ViewFactors, AMatrixTooLargeIsRefusedWithItsSize) {
    Scene scene = scene_with({bottom(100)});
    scene.nodes[0].copies.assign(200, Mat4d(1));
    EXPECT_THAT([&] { (void)view_factors(scene, {.between = Between::faces}); },
                ThrowsMessage<Error>(HasSubstr("2000000 faces would take 32001.6 GB")));
}

TEST(ViewFactors, NamesStayTextInASpreadsheet) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"wall", "wall"},
        {"wall", "wall (3)"},
        {"wall (2)", "wall (2)"},
        {"sky", "sky (2)"},
        {"", "object 5"},
        {"=1+1", "'=1+1"},
        {" @A1", "' @A1"},
        {"007", "'007"},
        {"1e3", "'1e3"},
        {"2024-01-02", "'2024-01-02"},
        {"MARCH1", "'MARCH1"},
        {"true", "'true"},
        {"a,\"b\"\nc", "\"a,\"\"b\"\"\nc\""},
        {"2nd floor", "2nd floor"},
        {"E1", "E1"},
        {"Cube.001", "Cube.001"},
        {"May", "May"},
        {"a\u00A0b\u3000c\u200C", "a\u00A0b\u3000c\u200C"},
        {"a\x1B[0m\xFF", "a\\x1b[0m\\xff"},
        {"Küche", "Küche"}};
    Scene scene;
    std::string header =
        "\xEF\xBB\xBF"
        "from";
    for (const auto& [name, cell] : cases) {
        scene.nodes[add_object(scene, bottom(), {}, translation({2.0 * double(scene.nodes.size()), 0, 0}))]
            .name = name;
        header += "," + cell;
    }
    const Scratch scratch;
    save(view_factors(scene), scratch / "names.csv");
    EXPECT_THAT(text_in(scratch / "names.csv"), testing::StartsWith(header + ",sky\nwall,0,0,"));
}

TEST(ViewFactors, AJobWritesTablesSparesItsInputsAndKeepsWhatWasFinished) {
    Scratch scratch;
    ViewFactorJob job{.input = scratch.write("a.obj",
                                             "o a\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n"
                                             "o b\nv 0 0 1\nv 0 1 1\nv 1 1 1\nv 1 0 1\nf 5 6 7 8\n"),
                      .output = scratch / "f.csv"};
    EXPECT_THAT(run(job).report.outputs, ElementsAre(job.output));
    EXPECT_THAT(text_in(job.output),
                testing::MatchesRegex("from,a,b,sky\na,0,0.199824[0-9]*,0.800175[0-9]*\nb,.*"));

    job.output = scratch / "f.npy", job.options.render.threads = 1;
    job.on_progress = [](const Progress& progress) { return progress.done == 0; };
    EXPECT_THAT(run(job).report.outputs, ElementsAre(scratch / "f.partial.npy"));
    EXPECT_THAT(text_in(scratch / "f.partial.npy"),
                HasSubstr("'<f8', 'fortran_order': False, 'shape': (1, 3)"));
    EXPECT_FALSE(exists(job.output));

    job.output = job.sensors = scratch.write("s.csv", "0 0 0 0 0 1\n");
    EXPECT_THAT(run(job).report.error.value_or(""), HasSubstr("will not replace an input"));
    job.output = "f.txt";
    EXPECT_THROW((void)run(job), std::invalid_argument);
}

TEST(Sensors, AreReadAsPeopleSaveThem) {
    Scratch scratch;
    for (const char* text :
         {"1.5 2 -3 0 0 1\n", "# grid 1 2 3\r\n\r\n  1.5\t2 -3  0 0 1 # desk\r\n",
          "\xEF\xBB\xBFX (m),Y (m),Z (m),Vx,Vy,Vz\n1.5, 2, -3, 0, 0, 1,,\n,,,,,\n",
          "Level 2\nid;dir_x;dir_y;dir_z;x;y;z\n7;0;0;1;1,5;2;-3", "{1.5, 2, -3},{0, 0, 1}\r",
          "\"a, \"\"b\"\"\",\"1.5\",2,-3,0,0,1\n", ",x,y,z,nx,ny,nz\n0,1.5,2,-3,0,0,1\n"}) {
        const std::vector<Sensor> sensors = load_sensors(scratch.write("s.csv", text));
        ASSERT_EQ(sensors.size(), 1) << text;
        EXPECT_EQ(sensors[0].position, Vec3d(1.5, 2, -3)) << text;
        EXPECT_EQ(sensors[0].normal, Vec3d(0, 0, 1)) << text;
        EXPECT_EQ(sensors[0].name, text[0] == '"' ? "a, \"b\"" : text[0] == 'L' ? "7" : "");
    }
    for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
             {"", "lists no sensors"},
             {"#REF!,2,3,0,0,1\n1,2,3,0,0,1\n", "line 1"},
             {"1,2,(3),0,0,1\n", "line 1"},
             {"1 2 3\n", "line 1: expected the 6 numbers"},
             {"1,2,3,4,0,0,1\n", "add a header"},
             {"x,y,z,r,g,b\n1,2,3,0,0,1\n", "no column nx"},
             {"1 2 3 0 0 1\n\n1 2 nan 0 0 1\n", "line 3: expected a number for z"},
             {"1 2 3 0 0 0\n", "the normal is zero"},
             {"1,200;2;3;0;0;1\n", "decimals or thousands"},
             {"a,1,2,3,0,0,1\nb,2,1,2,3,0,0,1\n", "line 2: expected 7 columns"}}) {
        const std::filesystem::path file = scratch.write("s.csv", text);
        EXPECT_THAT([&] { (void)load_sensors(file); }, ThrowsMessage<FileError>(HasSubstr(message)));
    }
}

// Of a sensor at `at`, in the scene's own space.
double lux_in(const Scene& scene, const Mat4d& place, Vec3d at, Vec3d normal,
              RenderOptions render = {.env = Sky::none}) {
    const Sensor sensor{transform_point(place, at), transform_vector(place, normal)};
    render.patches = 300;
    return irradiance(scene, {&sensor, 1}, {4096, render}).lux.at(0);
}

Material glowing_at_one_nit(float albedo) {
    Material material = lambert(Vec3f(albedo));
    material.emission = Vec3f(1);
    return material;
}

TEST(Sensors, UnderLightsOfKnownShapeReadTheClosedForms) {
    for (const Mat4d& place : places())
        EXPECT_NEAR(
            lux_in(scene_with({top()}, place, glowing_at_one_nit(0)), place, {0.5, 0.5, 0}, {0, 0, 1}),
            0.752275, 0.004);
    const Mat4d same(1);
    EXPECT_NEAR(lux_in(scene_with({disc(1, -1)}, same, glowing_at_one_nit(0)), same, Vec3d(0), {0, 0, 1}),
                1.570796, 0.01);
    const Scene ball = scene_with({sphere_mesh(4)}, same, glowing_at_one_nit(0));
    EXPECT_NEAR(lux_in(ball, same, {0, 0, -2}, {0, 0, 1}), 0.785398, 0.008);
    EXPECT_NEAR(lux_in(ball, same, {0, 0, -2}, {0, 1, 1}), 0.555360, 0.008);

    Scene floor = scene_with({bottom()});  // The sensor lies on it.
    EXPECT_NEAR(lux_in(floor, same, {0.5, 0.5, 0}, {0, 0, 1}, {.env = Vec3d(2)}), 2 * pi, 0.03);
    add_light(floor, {.intensity = 100}, {0.5, 0.5, 2});
    EXPECT_NEAR(lux_in(floor, same, {0.5, 0.5, 0}, {0, 0, 1}), 25, 0.025);
}

// Walls that glow at 1 nit and reflect half settle at 2.
TEST(Sensors, CountInterreflectionAndSayWhenItIsDark) {
    const Scene furnace = scene_with(room(), places()[3], glowing_at_one_nit(0.5f));
    EXPECT_NEAR(lux_in(furnace, places()[3], {0.3, 0.4, 0.5}, {1, 2, 3}), 2 * pi, 0.06);

    const std::vector<Sensor> sensors(9, {Vec3d(0.5), {0, 0, 1}});
    const auto on = [&](int threads) {
        const SensorOptions options{64, {.env = Sky::none, .patches = 100, .threads = threads}};
        return irradiance(scene_with(room(), Mat4d(1), glowing_at_one_nit(0.5f)), sensors, options).lux;
    };
    EXPECT_EQ(on(1), on(3));
    const SensorLight dark =
        irradiance(scene_with(room()), sensors, {64, {.env = Vec3d(1000), .patches = 100}});
    EXPECT_THAT(dark.warnings, ElementsAre(HasSubstr("no light reaches")));
}

TEST(Sensors, CountIterationsAndBouncesAsAPictureDoes) {
    Scene furnace = scene_with(room(), Mat4d(1), glowing_at_one_nit(0.5f));
    const auto nits = [&](std::optional<int> iterations) {
        return lux_in(furnace, Mat4d(1), Vec3d(0.5), {0, 0, 1},
                      {.env = Sky::none, .iterations = iterations}) /
               pi;
    };
    EXPECT_NEAR(nits(1), 1, 0.02);
    EXPECT_NEAR(nits(2), 1.5, 0.02);
    furnace.settings = {{.name = "renderer", .text = "path"}, {.name = "bounces", .text = "2"}};
    EXPECT_NEAR(nits({}), 1.75, 0.02);
    EXPECT_NEAR(nits(1), 1, 0.02);
}

TEST(Sensors, AreShadedByFacesHoweverTheFileDrawsThemButNotByLines) {
    Scene scene = scene_with(room());
    scene.settings = {{.name = "wireframe", .text = "only"}};
    scene.meshes[0].lines = {{0, 1}};
    const Sensor sensor{Vec3d(0.5), {0, 0, 1}};
    const SensorLight light = irradiance(scene, {&sensor, 1}, {64, {.env = Vec3d(1000), .patches = 100}});
    EXPECT_THAT(light.lux, ElementsAre(0));
    EXPECT_THAT(light.warnings, testing::Contains(HasSubstr("points and lines")));
}

}  // namespace
}  // namespace halation::view_factor_tests
