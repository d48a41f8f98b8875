#include "geometry/field/formula_survey.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "geometry/field/bounds.h"
#include "geometry/field/formula_machine.h"

namespace halation {
namespace {

using StepSpan = std::span<const FormulaStep>;

// A solid that reaches farther than the first is taken to go on for ever. The search goes well beyond it.
constexpr double farthest_end = 1000, farthest_search = 16384;

Box3d cube(double reach) { return {Vec3d(-reach), Vec3d(reach)}; }

double largest(const Vec3d& v) { return std::max({v.x, v.y, v.z}); }

// Evenly spread (Roberts 2018, "The Unreasonable Effectiveness of Quasirandom Sequences").
Vec3f spread_point(const Box3d& box, int i) {
    return box.min + box.size() * fract(Vec3d(0.8191725, 0.6710436, 0.5497005) * (i + 0.5));
}

struct Sample {
    float value;
    Vec3f gradient;
};

Sample sample(StepSpan steps, const Vec3f& p) {
    const auto f =
        scalar::run_formula(steps.data(), int(steps.size()), scalar::as_variables({p.x, p.y, p.z}));
    return {f.value, {f.slopes[0], f.slopes[1], f.slopes[2]}};
}

// Adds the points of the solid that Newton's method reaches from all over `box`. Its steps are made too long,
// so that they pass through the surface.
void add_solid_points(StepSpan steps, const Box3d& box, int starts, Box3d& found) {
    for (int i = 0; i < starts; ++i) {
        Vec3f point = spread_point(box, i);
        for (int step = 0; step < 24 && length(point) < 2 * farthest_search; ++step) {
            const Sample here = sample(steps, point);
            if (here.value < 0) {
                found.add(Vec3d(point));
                break;
            }
            const Vec3d gradient = here.gradient;
            point -= Vec3f(gradient * (1.5 * here.value / dot(gradient, gradient)));
        }
    }
}

}  // namespace

std::optional<Box3d> bounds_of_whole(StepSpan steps) {
    Box3d found;
    const auto ends = [&] { return found.empty() || largest(max(-found.min, found.max)) <= farthest_end; };
    for (int level = 0; level < 12 && ends(); ++level)
        add_solid_points(steps, cube(std::ldexp(farthest_search, -2 * level)), 64, found);
    while (!found.empty() && ends()) {
        const double size = largest(found.size());
        add_solid_points(steps, grown(found, size / 2 + 1e-5 * length(found.center())), 512, found);
        if (size > 0 && largest(found.size()) < 1.05 * size) return grown(found, size / 4);
        if (found.min == found.max) break;
    }
    return std::nullopt;
}

Box3d bounds_of_piece(StepSpan steps) {
    constexpr int points = 256;
    for (int level = 0; level < 30; ++level) {
        const Box3d box = cube(std::ldexp(1, level));
        int inside = 0;
        for (int i = 0; i < points; ++i) inside += sample(steps, spread_point(box, i)).value < 0 ? 1 : 0;
        Box3d found;
        if (inside == 0) add_solid_points(steps, box, 64, found);  // It may be thin.
        if (inside > 0 ? inside < points - points / 10 : !common_part(found, box).empty()) return box;
    }
    return cube(1);
}

float steepness(StepSpan steps, const Box3d& bounds) {
    std::vector<std::pair<float, float>> samples;  // How far from the surface, and how steep.
    for (int i = 0; i < 1024; ++i) {
        const Sample here = sample(steps, spread_point(bounds, i));
        const float slope = length(here.gradient);
        if (slope > 1e-12f && slope < 1e12f) samples.emplace_back(std::abs(here.value) / slope, slope);
    }
    if (samples.empty()) return 1;
    std::ranges::sort(samples);
    samples.resize(samples.size() / 16 + 1);
    std::ranges::sort(samples, {}, &std::pair<float, float>::second);
    return samples[samples.size() / 2].second;
}

}  // namespace halation
