#include "jobs/flatness.h"

#include <algorithm>
#include <cmath>

namespace halation {
namespace {

constexpr double thin = 0.1;                       // Of the next larger extent.
constexpr double most_slant = glm::radians(40.0);  // From square on.

// A few thousand of the model's primitives, from all over it.
struct Sample {
    struct Face {
        Vec3d area;  // Along its front's normal.
        bool double_sided;
    };
    std::vector<Vec3d> points;
    std::vector<Face> faces;
};

// Calls visit(item, weight) for about `count` of the items; `weight` is how many each stands for.
template <class Item>
void for_some(const std::vector<Item>& items, size_t count, const auto& visit) {
    // An odd step, or every other triangle of a quad's pair would be all that was seen.
    const size_t step = (items.size() / count) | 1;
    for (size_t i = 0; i < items.size(); i += step) visit(items[i], double(step));
}

Sample take_sample(const Pose& pose) {
    constexpr size_t budget = 1024;
    const size_t each = std::max<size_t>(budget / pose.instances.size(), 12);
    Sample sample;
    for_some(pose.instances, budget, [&](const Instance& instance, double /*weight*/) {
        const Mesh& mesh = *pose.meshes[instance.mesh];
        const auto add = [&](uint32_t vertex) {
            return sample.points.emplace_back(instance.to_world * Vec4d(mesh.positions[vertex], 1));
        };
        const double handedness = determinant(Mat3d(instance.to_world)) < 0 ? -1 : 1;
        for_some(mesh.triangles, each, [&](const Triangle& triangle, double weight) {
            const Vec3d a = add(triangle[0]), b = add(triangle[1]), c = add(triangle[2]);
            sample.faces.push_back(
                {cross(b - a, c - a) * (handedness * weight), pose.materials[mesh.material].double_sided});
        });
        for_some(mesh.lines, each, [&](const Line& line, double /*weight*/) { add(line[0]), add(line[1]); });
        for_some(mesh.points, each, [&](uint32_t point, double /*weight*/) { add(point); });
    });
    return sample;
}

// Some unit vector at right angles to the unit `axis`: along `wanted` as far as can be.
Vec3d across(const Vec3d& axis, const Vec3d& wanted) {
    const Vec3d rest = wanted - axis * dot(wanted, axis);
    if (length(rest) > 1e-9 * length(wanted)) return normalize(rest);
    return normalize(cross(axis, std::abs(axis.y) < 0.9 ? Vec3d(0, 1, 0) : Vec3d(1, 0, 0)));
}

// The directions in which the points are long, wide and thin: through two far-apart points, and the one
// farthest from their line.
std::optional<Mat3d> natural_axes(std::span<const Vec3d> points) {
    const auto farthest = [&](const Vec3d& from, const Vec3d& ignored_axis) {
        return std::ranges::max(points, {}, [&](const Vec3d& point) {
            const Vec3d offset = point - from - ignored_axis * dot(point - from, ignored_axis);
            return dot(offset, offset);
        });
    };
    if (points.empty()) return std::nullopt;
    const Vec3d start = farthest(points.front(), Vec3d(0)), end = farthest(start, Vec3d(0));
    if (start == end) return std::nullopt;
    const Vec3d along = normalize(end - start), wide = across(along, farthest(start, along) - start);
    return Mat3d(along, wide, cross(along, wide));
}

Vec3d extents(std::span<const Vec3d> points, const Mat3d& axes) {
    Box3d box;
    for (const Vec3d& point : points) box.add((point - points.front()) * axes);
    return box.size();
}

// Of the whole model, whose one tall part a sample may miss.
Vec3d extents(const Stage& stage, const Mat3d& axes) {
    return Vec3d(reach(stage, {axes[0], axes[1], axes[2], axes[2]}) +
                 reach(stage, {-axes[0], -axes[1], -axes[2], -axes[2]}));
}

// Rounding alone gives a straight line some width.
bool is_sheet(const Vec3d& size) { return size.z < thin * size.y && size.y > 1e-4 * size.x; }
bool is_rod(const Vec3d& size) { return std::max(size.y, size.z) < thin * size.x; }

double area_seen(const Sample& sample, const Vec3d& side) {
    double sum = 0;
    for (const auto& [area, double_sided] : sample.faces)
        sum += double_sided ? std::abs(dot(area, side)) : std::max(dot(area, side), 0.0);
    return sum;
}

Vec3d turned_towards(const Vec3d& best, const Vec3d& side) {
    if (dot(best, side) >= std::cos(most_slant)) return side;
    return best * std::cos(most_slant) + across(best, side) * std::sin(most_slant);
}

}  // namespace

Vec3d telling_side(const Pose& pose, const Stage& stage, const Vec3d& usual) {
    if (pose.instances.empty()) return usual;
    const Sample sample = take_sample(pose);
    const std::optional<Mat3d> axes = natural_axes(sample.points);
    if (!axes) return usual;
    if (const Vec3d rough = extents(sample.points, *axes); !is_sheet(rough) && !is_rod(rough)) return usual;

    const Vec3d size = extents(stage, *axes);
    if (!is_sheet(size)) return is_rod(size) ? turned_towards(across((*axes)[0], usual), usual) : usual;
    const Vec3d near_face = dot((*axes)[2], usual) < 0 ? -(*axes)[2] : (*axes)[2];
    if (area_seen(sample, near_face) >= 0.5 * area_seen(sample, -near_face))
        return turned_towards(near_face, usual);
    return turned_towards(-near_face, reflect(usual, near_face));
}

}  // namespace halation
