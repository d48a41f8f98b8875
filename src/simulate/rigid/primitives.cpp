#include "simulate/rigid/primitives.h"

#include <halation/transform.h>

#include <algorithm>
#include <numbers>

namespace halation::simulate::rigid {
namespace {

using std::numbers::pi;

// Each call adds a shape's pieces, or says that it cannot.
struct PieceMaker {
    std::vector<Convex>& pieces;
    Mat4d map;

    [[nodiscard]] bool round(std::vector<Vec3d> core, double radius) const {
        for (Vec3d& point : core) point = transform_point(map, point);
        pieces.push_back({.points = std::move(core), .radius = radius * length(map[0])});
        return radius == 0 || classify(map).kind <= MapKind::similar;
    }

    bool operator()(const shape::Sphere& sphere) const { return round({Vec3d(0)}, sphere.radius); }
    bool operator()(const shape::Box& box) const {
        return round(box_piece(box.size / 2.0 - box.rounding, Mat4d(1)).points, box.rounding);
    }
    bool operator()(const shape::Plane& plane) const {
        const Vec2d half = plane.size / 2.0;
        return round({{-half.x, 0, half.y}, {half.x, 0, half.y}, {half.x, 0, -half.y}, {-half.x, 0, -half.y}},
                     0);
    }
    bool operator()(const shape::Capsule& capsule) const {
        const Vec3d end(0, std::max(capsule.height / 2 - capsule.radius, 0.0), 0);
        return round({-end, end}, capsule.radius);
    }
    bool operator()(const shape::Cone& cone) const {
        const Mat3d axes(map * scaling({1, cone.height / 2, 1}));
        pieces.push_back({.frustum = Convex::Frustum{axes, map[3], cone.radius, cone.top_radius}});
        return true;
    }
    bool operator()(const shape::Cylinder& cylinder) const {
        return (*this)(shape::Cone{cylinder.radius, cylinder.height, cylinder.radius});
    }
    // A ring of capsules, which stray from the circle by 0.2% of its radius.
    bool operator()(const shape::Torus& torus) const {
        constexpr int count = 48;
        const auto at = [&](int i) {
            return torus.radius * Vec3d(std::cos(2 * pi * i / count), 0, std::sin(2 * pi * i / count));
        };
        bool exact = true;
        for (int i = 0; i < count; ++i) exact = exact && round({at(i), at(i + 1)}, torus.tube_radius);
        return exact;
    }
    bool operator()(const shape::Combination& whole) const {
        return whole.operation == shape::Operation::unite && whole.blend == 0 &&
               std::ranges::all_of(whole.of, [&](const Field& part) {
                   return !std::holds_alternative<shape::Plane>(part.shape) &&
                          std::visit(PieceMaker{pieces, map * part.transform}, part.shape);
               });
    }
    bool operator()(const auto& /*other*/) const { return false; }
};

// Of a solid around Y, from the squares of its inner and outer radii at each height, by the midpoint rule.
Moments revolved(double height, const auto& squares_at) {
    constexpr int slices = 2000;
    Moments sum;
    for (int i = 0; i < slices; ++i) {
        const double y = height * ((i + 0.5) / slices - 0.5);
        const Vec2d squares = squares_at(y);
        const double volume = pi * (squares[1] - squares[0]) * height / slices;
        sum.volume += volume, sum.first.y += volume * y, sum.second[1].y += volume * y * y;
        sum.second[2].z = sum.second[0].x += volume * (squares[0] + squares[1]) / 4;
    }
    return sum;
}

struct MomentMaker {
    using Result = std::optional<Moments>;

    Result operator()(const shape::Capsule& capsule) const {
        const double radius = capsule.radius, half = std::max(capsule.height / 2, radius);
        return revolved(2 * half, [&](double y) {
            return Vec2d(0, radius * radius - std::pow(std::max(std::abs(y) - half + radius, 0.0), 2));
        });
    }
    Result operator()(const shape::Sphere& sphere) const { return (*this)(shape::Capsule{sphere.radius, 0}); }
    Result operator()(const shape::Cone& cone) const {
        return revolved(cone.height, [&](double y) {
            return Vec2d(0, std::pow(std::lerp(cone.radius, cone.top_radius, y / cone.height + 0.5), 2));
        });
    }
    Result operator()(const shape::Cylinder& cylinder) const {
        return (*this)(shape::Cone{cylinder.radius, cylinder.height, cylinder.radius});
    }
    Result operator()(const shape::Torus& torus) const {
        return revolved(2 * torus.tube_radius, [&](double y) {
            const double half = std::sqrt(torus.tube_radius * torus.tube_radius - y * y);
            const Vec2d radii(std::max(torus.radius - half, 0.0), torus.radius + half);
            return radii * radii;
        });
    }
    Result operator()(const auto& /*other*/) const { return std::nullopt; }
};

}  // namespace

std::vector<Convex> exact_pieces(const Matter& matter) {
    std::vector<Convex> pieces;
    const Matter::Piece* last = nullptr;
    for (const Matter::Piece& piece : matter.pieces) {
        const auto& field = piece.mesh->field;
        // A field has a mesh for each of its materials.
        if (last != nullptr && field == last->mesh->field && piece.to_space == last->to_space) continue;
        if (!field || !std::visit(PieceMaker{pieces, piece.to_space * field->transform}, field->shape))
            return {};
        last = &piece;
    }
    return pieces;
}

std::optional<Moments> exact_moments(const Matter& matter) {
    const std::optional<Field> field = matter.field();
    if (!field) return std::nullopt;
    const std::optional<Moments> moments = std::visit(MomentMaker(), field->shape);
    return moments ? std::optional(moments->mapped(field->transform)) : std::nullopt;
}

Convex box_piece(const Vec3d& half_size, const Mat4d& map) {
    Convex box;
    for (int i = 0; i < 8; ++i)
        box.points.push_back(transform_point(map, half_size * (2.0 * Vec3d(i % 2, i / 2 % 2, i >= 4) - 1.0)));
    return box;
}

}  // namespace halation::simulate::rigid
