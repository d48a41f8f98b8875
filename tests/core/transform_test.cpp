#include <halation/transform.h>

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <random>

namespace halation {
namespace {

using std::numbers::pi;

constexpr Vec3d origin(0, 0, 0);
constexpr Vec3d x_axis(1, 0, 0);
constexpr Vec3d y_axis(0, 1, 0);
constexpr Vec3d z_axis(0, 0, 1);

testing::AssertionResult same(const Vec3d& a, const Vec3d& b, double tolerance = 1e-9) {
    if (distance(a, b) <= tolerance) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "(" << a.x << ", " << a.y << ", " << a.z << ") is not (" << b.x
                                       << ", " << b.y << ", " << b.z << ")";
}

testing::AssertionResult same(const Mat4d& a, const Mat4d& b, double tolerance = 1e-9) {
    for (int i = 0; i < 4; ++i) {
        if (distance(a[i], b[i]) <= tolerance) continue;
        return testing::AssertionFailure() << "column " << i << " is off by " << distance(a[i], b[i]);
    }
    return testing::AssertionSuccess();
}

TEST(Algebra, MatchesWorkedExamples) {
    EXPECT_EQ(Vec3d(2, 5, 7) + Vec3d(1, 3, 4), Vec3d(3, 8, 11));
    EXPECT_EQ(cross(Vec3d(1, 2, 3), Vec3d(4, 5, 6)), Vec3d(-3, 6, -3));
    // GLM lists a matrix by columns; these are listed by rows.
    const Mat3d a = transpose(Mat3d(1, 6, 4, 2, 5, 7, 9, 1, 1));
    const Mat3d b = transpose(Mat3d(3, 2, 1, 4, 3, 2, 5, 4, 3));
    EXPECT_EQ(a + b, transpose(Mat3d(4, 8, 5, 6, 8, 9, 14, 5, 4)));
    EXPECT_EQ(a * b, transpose(Mat3d(47, 36, 25, 61, 47, 33, 36, 25, 14)));
    EXPECT_EQ(b * a, transpose(Mat3d(16, 29, 27, 28, 41, 39, 40, 53, 51)));
    EXPECT_EQ(determinant(a), 192);
    EXPECT_EQ(determinant(b), 0);
}

TEST(Transform, TheRightFactorActsFirst) {
    const Mat4d move = translation({1, 2, 3});
    const Mat4d grow = scaling({2, 3, 4});
    EXPECT_EQ(transform_point(move * grow, {1, 1, 1}), Vec3d(3, 5, 7));
    EXPECT_EQ(transform_point(grow * move, {1, 1, 1}), Vec3d(4, 9, 16));
    EXPECT_EQ(transform_vector(move * grow, {1, 1, 1}), Vec3d(2, 3, 4));
}

TEST(Transform, RotatesCounterClockwise) {
    EXPECT_TRUE(same(transform_point(rotation(x_axis, pi / 2), y_axis), z_axis));
    EXPECT_TRUE(same(transform_point(rotation(y_axis, pi / 2), z_axis), x_axis));
    EXPECT_TRUE(same(transform_point(rotation(z_axis, pi / 2), x_axis), y_axis));
    EXPECT_TRUE(same(rotation({5, 5, 5}, 2 * pi / 3), basis(y_axis, z_axis, x_axis)));
}

TEST(Transform, ShearsAndMirrorsAboutAnyPlane) {
    const Plane table = plane_through({0, 1, 0}, y_axis);
    EXPECT_EQ(transform_point(shear(table, {0.5, 0, 0}), {1, 5, 2}), Vec3d(3, 5, 2));
    EXPECT_EQ(transform_point(mirror(table), {1, 5, 2}), Vec3d(1, -3, 2));
    EXPECT_TRUE(same(mirror(plane_through(origin, {1, -1, 0})), basis(y_axis, x_axis, z_axis)));
}

TEST(Transform, ChangesBasis) {
    const Mat4d from = basis(y_axis, -x_axis, z_axis, {10, 0, 0});
    const Mat4d to = basis({2, 0, 0}, {1, 1, 0}, z_axis);
    // (1, 2, 3) in the first basis is (8, 1, 3), which is 3.5 (2, 0, 0) + (1, 1, 0) + 3 (0, 0, 1).
    EXPECT_TRUE(same(transform_point(change_of_basis(from, to), {1, 2, 3}), {3.5, 1, 3}));
}

TEST(Transform, NormalsSurviveMirroringAndFlattening) {
    EXPECT_TRUE(same(transform_normal(scaling({3, 4, 1}), {1, 1, 0}), {0.8, 0.6, 0}));
    EXPECT_TRUE(same(transform_normal(scaling({-1, 1, 1}), x_axis), -x_axis));
    EXPECT_TRUE(same(transform_normal(scaling({2, 0, 2}), {0.6, 0.8, 0}), y_axis));
}

TEST(Transform, ClassifiesMaps) {
    const Mat4d motion = translation({4e6, 0, 1}) * rotation({1, 2, 3}, 1);
    EXPECT_EQ(classify(Mat4d(glm::mat4(motion))), (MapClass{MapKind::rigid, false}));
    EXPECT_EQ(classify(motion * mirror({})), (MapClass{MapKind::rigid, true}));
    EXPECT_EQ(classify(motion * scaling(Vec3d(1e-9))), (MapClass{MapKind::similar, false}));
    EXPECT_EQ(classify(motion * scaling(Vec3d(-2))), (MapClass{MapKind::similar, true}));
    EXPECT_EQ(classify(motion * scaling({1e-9, 1e-9, 1.001e-9})), (MapClass{MapKind::affine, false}));
    EXPECT_EQ(classify(shear({}, x_axis)), (MapClass{MapKind::affine, false}));
    EXPECT_EQ(classify(scaling(origin)), (MapClass{MapKind::affine, false}));
    EXPECT_EQ(classify(perspective(1, 1, 1, 2)).kind, MapKind::projective);
}

TEST(Camera, LooksDownNegativeZ) {
    EXPECT_TRUE(same(look_at({0, 0, 5}, origin, y_axis), translation({0, 0, 5})));
    EXPECT_TRUE(same(look_at({5, 0, 0}, origin, {1, 3, 0}), basis(-z_axis, y_axis, x_axis, {5, 0, 0})));
}

TEST(Camera, CanLookAlongItsUpAxis) {
    EXPECT_TRUE(same(look_at(y_axis, origin, y_axis), basis(x_axis, -z_axis, y_axis, y_axis)));
    EXPECT_TRUE(same(look_at(z_axis, origin, z_axis), translation(z_axis)));
}

TEST(Camera, ProjectsAsGltfSpecifies) {
    const Mat4d finite = perspective(pi / 2, 2, 1, 2);
    EXPECT_EQ(transpose(finite)[2], Vec4d(0, 0, -3, -4));
    EXPECT_EQ(transpose(finite)[3], Vec4d(0, 0, -1, 0));
    EXPECT_TRUE(same(transform_point(finite, {2, 1, -1}), {1, 1, -1}));
    EXPECT_TRUE(same(transform_point(finite, {2, 1, -2}), {0.5, 0.5, 1}));
    EXPECT_TRUE(same(transform_point(perspective(pi / 2, 2, 1, INFINITY), {2, 1, -4}), {0.25, 0.25, 0.5}));
    EXPECT_TRUE(same(transform_point(orthographic({4, 2}, 1, 5), {2, -2, -2}), {0.5, -1, -0.5}));
}

TEST(Quaternion, SlerpTakesTheShortWay) {
    const Quat rest = quaternion(z_axis, 0);
    const Quat quarter_turn = quaternion(z_axis, pi / 2);
    for (const Quat& end : {quarter_turn, -quarter_turn}) {
        const Quat between = slerp(rest, end, 0.25);
        EXPECT_TRUE(same({between.x, between.y, between.z}, {0, 0, 0.195090}, 1e-6));
        EXPECT_NEAR(between.w, 0.980785, 1e-6);
    }
}

TEST(Plane, MeasuresFromItsCounterClockwiseSide) {
    const Plane plane = plane_through({0, 0, 2}, {3, 0, 2}, {0, 3, 2});
    EXPECT_EQ(signed_distance(plane, {7, 8, 5}), 3);
    EXPECT_EQ(signed_distance(plane, origin), -2);
    EXPECT_EQ(closest_point(plane, {7, 8, 5}), Vec3d(7, 8, 2));
}

TEST(Box, IncludesItsSurfaceEvenWhenFlat) {
    Box3d flat;
    flat.add(Vec3d(2, 0, 1));
    flat.add(Vec3d(0, 4, 1));
    EXPECT_EQ(flat.center(), Vec3d(1, 2, 1));
    EXPECT_EQ(flat.size(), Vec3d(2, 4, 0));
    EXPECT_TRUE(contains(flat, {2, 1, 1}));
    EXPECT_FALSE(contains(flat, {2, 1, 1.001}));
    EXPECT_TRUE(overlap(flat, {origin, {1, 1, 1}}));
    EXPECT_FALSE(overlap(flat, {origin, {1, 1, 0.999}}));
}

TEST(Box, StaysEmpty) {
    EXPECT_TRUE(transform_box(rotation({1, 2, 3}, 1), {}).empty());
    EXPECT_FALSE(contains({}, origin));
    EXPECT_FALSE(overlap({}, {origin, x_axis}));
}

// Each test runs on many random inputs; its parameter is the seed.
class ForAnyInput : public testing::TestWithParam<int> {
protected:
    double number() { return std::uniform_real_distribution(-3.0, 3.0)(random_); }
    Vec3d vector() { return {number(), number(), number()}; }
    Mat4d affine_map() { return basis(vector(), vector(), vector(), vector()); }

private:
    std::mt19937 random_{unsigned(GetParam())};
};
INSTANTIATE_TEST_SUITE_P(Seed, ForAnyInput, testing::Range(0, 25));

TEST_P(ForAnyInput, InverseUndoesAndDeterminantsMultiply) {
    const Mat4d a = affine_map();
    const Mat4d b = affine_map();
    EXPECT_TRUE(same(inverse(a) * a, Mat4d(1)));
    EXPECT_NEAR(determinant(a * b), determinant(a) * determinant(b), 1e-9);
}

TEST_P(ForAnyInput, CrossProductsTransformAsNormals) {
    const Mat4d map = affine_map();
    const Vec3d a = vector();
    const Vec3d b = vector();
    EXPECT_TRUE(
        same(normal_matrix(map) * a, std::abs(determinant(map)) * transpose(inverse(Mat3d(map))) * a));
    EXPECT_TRUE(same(cross(transform_vector(map, a), transform_vector(map, b)),
                     glm::sign(determinant(map)) * normal_matrix(map) * cross(a, b)));
}

TEST_P(ForAnyInput, PointsKeepTheirSideOfAPlane) {
    const Mat4d map = affine_map();
    const Plane plane = plane_through(vector(), vector());
    const Plane image = transform_plane(map, plane);
    const Vec3d point = vector();
    EXPECT_GT(signed_distance(image, transform_point(map, point)) * signed_distance(plane, point), 0);
    EXPECT_NEAR(signed_distance(image, transform_point(map, closest_point(plane, point))), 0, 1e-9);
}

TEST_P(ForAnyInput, ABoxIsBoundedByItsCorners) {
    const Mat4d map = affine_map();
    Box3d box;
    box.add(vector());
    box.add(vector());
    Box3d corners;
    for (int i = 0; i < 8; ++i) {
        corners.add(transform_point(map, mix(box.min, box.max, glm::bvec3(i & 1, i & 2, i & 4))));
    }
    EXPECT_TRUE(same(transform_box(map, box).min, corners.min));
    EXPECT_TRUE(same(transform_box(map, box).max, corners.max));
}

TEST_P(ForAnyInput, QuaternionsComposeAsMatricesDo) {
    const Vec3d axis = vector();
    const double angle = number();
    const Mat4d other = rotation(vector(), number());
    EXPECT_TRUE(
        same(rotation(3.0 * quaternion(axis, angle) * quaternion(other)), rotation(axis, angle) * other));
}

TEST_P(ForAnyInput, AxisAndAngleComeBackEvenNearNoTurnAndAHalfTurn) {
    const Vec3d axis = normalize(vector());
    for (const double angle : {0.0, 1e-12, 1e-6, std::abs(number()), pi - 1e-6, pi - 1e-12, pi}) {
        const Mat4d turn = rotation(axis, angle);
        const AxisAngle found = axis_angle(translation(vector()) * turn);
        EXPECT_NEAR(found.radians, angle, 1e-14);
        EXPECT_TRUE(same(rotation(found.axis, found.radians), turn, 1e-14)) << "angle " << angle;
    }
}

TEST_P(ForAnyInput, BarycentricsRecoverWeightsFromAboveThePlane) {
    const Mat3d corners{vector(), vector(), vector()};
    Vec3d weights = vector();
    weights.z = 1 - weights.x - weights.y;
    const Vec3d lift = number() * plane_through(corners[0], corners[1], corners[2]).normal;
    EXPECT_TRUE(same(barycentrics(corners * weights + lift, corners[0], corners[1], corners[2]), weights));
}

}  // namespace
}  // namespace halation
