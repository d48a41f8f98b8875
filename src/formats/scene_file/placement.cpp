#include "formats/scene_file/placement.h"

#include <halation/transform.h>

#include <memory>

#include "core/limits.h"

namespace halation::scene_file {
namespace {

using List = SceneValue::List;

constexpr Vec3d x_axis(1, 0, 0), y_axis(0, 1, 0), z_axis(0, 0, 1);
constexpr std::string_view axis_names[]{"x", "y", "z"};
constexpr Number copies_asked = whole(1, limits::instances);

// Right angles come out exact, so that what is turned by them stays flush with its neighbours.
Mat4d turn(const Vec3d& axis, double degrees) {
    Mat4d map = rotation(axis, glm::radians(degrees));
    for (int i = 0; i < 3; ++i)
        map[i] = mix(map[i], round(map[i]), lessThan(abs(map[i] - round(map[i])), Vec4d(1e-15)));
    return map;
}

void declare_turn(Keys& key, Turn& given) {
    key("axis", given.axis, direction, "What it turns about.");
    key("angle", given.degrees, number, "In degrees, counter-clockwise as seen from the axis's tip.");
    key.require({"angle"});
}

Mat4d read_rotation(const Given& given) {
    if (given.as<SceneValue::Table>() != nullptr) return from_turn(turn_table.read(given).vector());
    const auto* list = given.as<List>();
    if (list == nullptr) given.must_be("3 angles in degrees, such as [0, 90, 0]");
    if (list->size() != 4) return from_angles(point.read(given));
    const Vec4d q = Vector<4>().read(given);
    if (std::abs(length(q) - 1) > 0.02)
        given.must_be("a quaternion of length 1, 3 angles, or { axis = ..., angle = ... }");
    return rotation(Quat(q.w, q.x, q.y, q.z));
}

void declare_shear(Keys& key, Mat4d& map) {
    map = Mat4d(1);
    key("xy", map[1].x, number, "How far X slides for each unit of Y.");
    key("xz", map[2].x, number, "X for each unit of Z.");
    key("yx", map[0].y, number, "Y for each unit of X.");
    key("yz", map[2].y, number, "Y for each unit of Z.");
    key("zx", map[0].z, number, "Z for each unit of X.");
    key("zy", map[1].z, number, "Z for each unit of Y.");
}

Mat4d read_mirror(const Given& given) {
    if (given.as<List>() != nullptr) return mirror({direction.read(given), 0});
    return mirror({Mat3d(1)[int(index_among(given, axis_names))], 0});
}
constexpr Custom<Mat4d> mirror_form{
    read_mirror, [](Reference& /*unused*/) { return either({type_among(axis_names), direction.type()}); }};

Mat4d read_matrix(const Given& given) {
    const std::vector<Vec4d> rows = ListOf<Vector<4>>().read(given);
    if (rows.size() != 3 && rows.size() != 4) given.must_be("3 or 4 rows of 4 numbers");
    if (rows.size() == 4 && rows[3] != Vec4d(0, 0, 0, 1))
        given.fail("the last row of transform must be [0, 0, 0, 1]; is it transposed?");
    return transpose(Mat4d(rows[0], rows[1], rows[2], {0, 0, 0, 1}));
}
constexpr Custom<Mat4d> matrix_form{read_matrix,
                                    [](Reference& reference) { return ListOf<Vector<4>>().type(reference); }};

void declare_grid(Keys& key, Array& array) {
    Vec3d count(1), spacing(1);
    key("count", count, Vector<3>{copies_asked}, "Along X, Y and Z.");
    key("spacing", spacing, Vector<3>{number, true}, "From one copy to the next.");
    key.require({"count"});
    array = {count.x * count.y * count.z, [=](size_t i) {
                 const glm::vec<3, size_t> n(count);
                 const Vec3d cell(i % n.x, i / n.x % n.y, i / n.x / n.y);
                 return translation((cell - (count - 1.0) / 2.0) * spacing);
             }};
}

void declare_ring(Keys& key, Array& array) {
    double count = 1, radius = 1, arc = 360, rise = 0;
    key("count", count, copies_asked, "How many copies there are.");
    key("radius", radius, amount, "From the axis to each copy.");
    key("arc", arc, number, "In degrees. Unless it is whole turns, there is a copy at each end.");
    key("rise", rise, number, "How much higher each copy is than the last, as on a spiral stair.");
    key.require({"count"});
    const double step = arc / std::max(std::fmod(arc, 360) == 0 ? count : count - 1, 1.0);
    array = {count, [=](size_t i) {
                 return turn(y_axis, double(i) * step) * translation({0, double(i) * rise, radius});
             }};
}

void declare_list(Keys& key, Array& array) {
    const auto places = std::make_shared<std::vector<Placement>>();
    key("at", *places, ListOf<TableOf<Placement>>{{"transform", declare_placement, true}},
        "Each copy's position, or its whole transform.");
    key.require({"at"});
    array = {double(places->size()), [=](size_t i) { return (*places)[i].matrix(); }};
}

void declare_scatter(Keys& key, Array& array) {
    Scatter& scatter = array.scatter.emplace();
    array.count = 1;
    key("count", array.count, whole(1, most_scattered), "How many copies there are.");
    key("size", scatter.size, Vector<2>{positive, true}, "Of the area, along X and Z.");
    key("spacing", scatter.spacing, positive,
        "The diameter of a ball that holds one copy. Default: from the object's `fit`.");
    key("upright", scatter.upright, flag, "Turns them only about Y.");
    key("seed", scatter.seed, whole(0, UINT32_MAX), "Another gives other places.");
}

void declare_array(Keys& key, Array& array) {
    static constexpr Kind<Array> kinds[]{
        {"grid", "Rows, columns and layers, centred on the position.", declare_grid},
        {"ring", "Around the Y axis, counter-clockwise from +Z. Each copy is turned to face outwards.",
         declare_ring},
        {"list", "Wherever you like.", declare_list},
        {"scatter", "At random, clear of all that is scattered. What does not fit in the area goes above it.",
         declare_scatter}};
    key.kinds("kind", array, kinds, "How the copies are laid out.");
    key.require({"kind"});
}

}  // namespace

constinit const TableOf<Turn> turn_table{"turn", declare_turn};
constinit const Custom<Mat4d> rotation_form{
    read_rotation, [](Reference& reference) {
        return either({point.type(), Vector<4>().type(), turn_table.type(reference)});
    }};
constinit const TableOf<Array> array_table{"array", declare_array};

Mat4d from_angles(const Vec3d& degrees) {
    return turn(z_axis, degrees.z) * turn(y_axis, degrees.y) * turn(x_axis, degrees.x);
}

Mat4d from_turn(const Vec3d& vector) { return length(vector) > 0 ? turn(vector, length(vector)) : Mat4d(1); }

// A camera looks down -Z, and a model faces +Z.
Mat4d Placement::facing() const {
    return look_at ? halation::look_at(Vec3d(0), position - *look_at, y_axis) : rotation;
}

Mat4d Placement::linear() const { return facing() * shear * mirror * scaling(scale); }

Mat4d Placement::matrix() const { return translation(position) * linear(); }

void declare_placement(Keys& key, Placement& placement) {
    key.heading("transform");
    key("position", placement.position, point, "Where its origin goes.");
    if (key("rotation", placement.rotation, rotation_form,
            "Degrees about X, then Y, then Z; a quaternion `[x, y, z, w]`; or an axis and an angle."))
        placement.look_at.reset();
    key("look_at", placement.look_at, point,
        "In place of `rotation`: turns its front, +Z, towards this point.");
    key("scale", placement.scale, Vector<3>{number, true}, "Along its own axes.");
    key("mirror", placement.mirror, mirror_form, "Reverses this axis or direction.");
    key("shear", placement.shear, TableOf<Mat4d>{"shear", declare_shear}, "Slants it.");
    if (Mat4d matrix(1); key("transform", matrix, matrix_form,
                             "In place of all of those: 3 or 4 rows, with the position in the last column."))
        placement = {.position = matrix[3], .rotation = Mat3d(matrix)};

    key.exclude({"transform", "rotation", "look_at"});
    for (const char* part : {"position", "scale", "mirror", "shear"}) key.exclude({"transform", part});
    if (placement.look_at && !(distance(*placement.look_at, placement.position) > 0))
        key.table().fail("look_at must differ from position");
    if (!std::isnormal(determinant(placement.linear())))
        key.table().fail("its scale, shear or transform squashes it flat");
}

}  // namespace halation::scene_file
