// A tube is built as a plumber would: straight pieces that meet in mitres.
#include <halation/bezier.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <stdexcept>

#include "geometry/object.h"
#include "geometry/polygons.h"
#include "geometry/vectors.h"

namespace halation {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

// Where a piece ends.
struct Joint {
    Vec3d point;
    double length = 0;  // From the start.
    Vec3d heading{0};   // Of the piece that arrives here.
    Vec3d side{0};      // At a right angle to that: where V is 0.
    Vec3d mitre{0};     // The normal of the plane in which it is cut.
};

void check_tube(const BezierChain& chain, const TubeOptions& options) {
    if (options.sides < 3) throw std::invalid_argument("sides must be at least 3");
    if (options.steps < 1) throw std::invalid_argument("steps must be at least 1");
    constexpr double largest = 1e30;
    if (options.radii.empty() || std::ranges::max(options.radii) <= 0 ||
        !std::ranges::all_of(options.radii, [](double radius) { return radius >= 0 && radius < largest; }))
        throw std::invalid_argument("a tube needs a radius above 0, and none may be negative or infinite");
    for (const BezierCurve& segment : chain.segments) {
        for (const Vec3d& point : segment.points) {
            if (!(length(point) < largest)) throw std::invalid_argument("a curve's points must be finite");
        }
    }
    check_triangle_count(2.0 * options.sides * (double(chain.segments.size()) * options.steps + 1),
                         "the tube");
}

std::vector<Joint> place_joints(const BezierChain& chain, int steps) {
    std::vector<Joint> joints;
    for (const BezierCurve& segment : chain.segments) {
        for (int i = 0; i <= steps; ++i) {
            const Vec3d point = de_casteljau(segment, double(i) / steps);
            if (joints.empty()) joints.push_back({point});
            const Joint last = joints.back();
            if (const double step = distance(last.point, point); step > 1e-12 * length(point))
                joints.push_back({point, last.length + step, (point - last.point) / step});
        }
    }
    if (joints.size() < 2) throw std::invalid_argument("a tube's curve must have some length");
    return joints;
}

Vec3d heading_or(const Vec3d& vector, const Vec3d& otherwise) {
    return length(vector) > 1e-9 ? normalize(vector) : otherwise;
}

// A mitre is a mirror between its two pieces. Reflecting the side in it turns that as little as can be (Wang
// and others 2008, "Computation of Rotation Minimizing Frames").
void orient_joints(const BezierChain& chain, bool closed, std::span<Joint> joints) {
    Joint &first = joints.front(), &last = joints.back();
    first.heading = closed ? last.heading : joints[1].heading;
    first.side = square_to(first.heading);
    for (size_t i = 0; i + 1 < joints.size(); ++i) {
        joints[i].mitre = heading_or(joints[i].heading + joints[i + 1].heading, joints[i].heading);
        joints[i + 1].side = reflect(joints[i].side, joints[i].mitre);
    }
    last.mitre = first.mitre;
    if (closed) return;
    first.mitre = heading_or(derivative(chain.segments.front()).points.front() / last.length, first.heading);
    last.mitre = heading_or(derivative(chain.segments.back()).points.back() / last.length, last.heading);
}

double radius_at(std::span<const double> radii, double share) {
    const double place = share * double(radii.size() - 1);
    const auto before = size_t(place);
    return std::lerp(radii[before], radii[std::min(before + 1, radii.size() - 1)], place - double(before));
}

// From the axis to where a piece of radius 1 meets its mitre. A hairpin's would reach out without end.
Vec3d spoke(const Joint& joint, double angle) {
    const Vec3d out = std::cos(angle) * joint.side + std::sin(angle) * cross(joint.heading, joint.side);
    return out - joint.heading * dot(out, joint.mitre) / std::max(dot(joint.heading, joint.mitre), 0.25);
}

void add_wall(std::span<const Joint> joints, bool closed, const TubeOptions& options, Mesh& mesh) {
    const Joint &first = joints.front(), &last = joints.back();
    // A loop in space comes back turned. That is undone evenly along it.
    const double twist =
        closed ? std::atan2(dot(cross(last.side, first.side), last.heading), dot(last.side, first.side)) : 0;
    const int sides = options.sides;
    for (const Joint& joint : joints) {
        const double u = joint.length / last.length, radius = radius_at(options.radii, u);
        for (int i = 0; i <= sides; ++i) {
            const double angle = full_turn * (i % sides) / sides + twist * u;
            mesh.positions.emplace_back(joint.point + radius * spoke(joint, angle));
            mesh.uv_sets[0].emplace_back(u, double(i) / sides);
        }
    }
    if (closed) std::copy_n(mesh.positions.begin(), sides + 1, mesh.positions.end() - sides - 1);
    add_grid(mesh, 0, sides + 1, joints.size());
}

// On the ring of vertices that starts at `ring`. It shows the disc in the middle of an image.
void add_cap(uint32_t ring, int sides, bool at_start, Mesh& mesh) {
    std::vector<uint32_t> corners(sides);
    std::iota(corners.begin(), corners.end(), uint32_t(mesh.positions.size()));
    for (int i = 0; i < sides; ++i) {
        const double angle = full_turn * i / sides;
        mesh.positions.push_back(mesh.positions[ring + (at_start ? sides - i : i)]);
        mesh.uv_sets[0].emplace_back(0.5 + 0.5 * Vec2d(std::cos(angle), -std::sin(angle)));
    }
    add_polygon(mesh, corners);
}

}  // namespace

Mesh tube(const BezierChain& chain, const TubeOptions& options) {
    check_tube(chain, options);
    std::vector<Joint> joints = place_joints(chain, options.steps);
    const bool closed = distance(joints.front().point, joints.back().point) < 1e-9 * joints.back().length;
    orient_joints(chain, closed, joints);

    Mesh mesh;
    mesh.uv_sets.emplace_back();
    add_wall(joints, closed, options, mesh);
    if (!closed) {
        add_cap(0, options.sides, true, mesh);
        add_cap((joints.size() - 1) * (options.sides + 1), options.sides, false, mesh);
    }
    constexpr float crease_degrees = 55;
    renew_normals({&mesh, 1}, crease_degrees);
    return mesh;
}

}  // namespace halation
