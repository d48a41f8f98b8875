#pragma once

#include <halation/field.h>
#include <halation/transform.h>

namespace halation {

inline Field at(const Vec3d& place, Shape shape, uint32_t part = 0) {
    return {std::move(shape), translation(place), part};
}

inline Field united(std::vector<Field> of, double blend = 0) {
    return {shape::Combination{shape::Operation::unite, std::move(of), blend}};
}
inline Field intersected(std::vector<Field> of, double blend = 0) {
    return {shape::Combination{shape::Operation::intersect, std::move(of), blend}};
}
inline Field subtracted(std::vector<Field> of, double blend = 0) {
    return {shape::Combination{shape::Operation::subtract, std::move(of), blend}};
}

inline Field formula(std::string text, double reach = 1) {
    return {shape::Formula{std::move(text), {Vec3d(-reach), Vec3d(reach)}}};
}

// Something of every kind, each about a unit across.
inline std::vector<Field> sample_fields() {
    shape::Heights land{9, 6, {}, {1, 0.5, 1}};
    for (int i = 0; i < 54; ++i) land.values.push_back(float(i * i % 11) / 10);
    std::vector<Field> beads(40);
    for (int i = 0; i < 40; ++i)
        beads[i] = at((Vec3d(glm::ivec3(i % 4, i * 7 % 5, i / 10)) - Vec3d(1.5, 2, 1.5)) * 0.25,
                      shape::Sphere{0.14}, i % 2);
    const Mat4d skew = rotation({1, 2, 3}, 1) * scaling({-1, 0.5, 1.2}) * rotation({0, 1, 1}, 0.6);
    return {
        {shape::Sphere{}, skew},
        {shape::Box{{1, 0.6, 0.8}, 0.1}},
        {shape::Cylinder{0.4, 0.9}},
        {shape::Cone{0.5, 1, 0}},
        {shape::Cone{0.2, 0.5, 0.6}, skew},
        {shape::Torus{0.45, 0.15}},
        {shape::Capsule{0.25, 1.2}},
        {shape::Menger{2}},
        {land},
        formula("sin(6x)cos(6y) + sin(6y)cos(6z) + sin(6z)cos(6x)", 0.5),
        formula("y = sqrt(x) / 2 + atan2(z, x) / 8 - exp(z) / 4", 0.5),
        united(beads),
        united(beads, 0.08),
        united({{shape::Plane{}}, {shape::Torus{0.3, 0.1}, skew}, formula("x^4 + y^4 + z^4 = 0.001", 0.4)},
               0.1),
        subtracted({intersected({{shape::Box{}}, {shape::Sphere{0.65}, Mat4d(1), 1}}),
                    subtracted({{shape::Cylinder{0.3, 1}}, {shape::Torus{0.3, 0.1}}}),
                    {shape::Plane{}, translation({0, -0.3, 0}) * rotation({1, 0, 0}, 0.4)}})};
}

}  // namespace halation
