#include "simulate/rigid/convex.h"

#include <BulletCollision/CollisionShapes/btSphereShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpa2.h>
#include <LinearMath/btConvexHullComputer.h>

#include <numbers>

#include "simulate/rigid/bullet_vectors.h"

namespace halation::simulate::rigid {
namespace {

// A core as Bullet's GJK and EPA see it: with no margin, and in units that suit their fixed tolerances.
// Its base only spares it a dozen methods that they never call.
class Core final : public btSphereShape {
public:
    // It is shrunk by about `inset`, towards its middle.
    Core(const Placed& placed, const Vec3d& origin, double unit, double inset)
        : btSphereShape(0), placed_(placed), origin_(origin), unit_(unit) {
        m_shapeType = CUSTOM_CONVEX_SHAPE_TYPE;
        if (inset == 0) return;
        const double extent = length(placed.axes * placed.convex->bounds().size()) / 2;
        shrink_ = 1 - inset / std::max(extent, 4 * inset);
        middle_ = placed.place(placed.convex->middle());
    }

    [[nodiscard]] btVector3 localGetSupportingVertexWithoutMargin(const btVector3& direction) const override {
        return to_bullet((middle_ + shrink_ * (placed_.support(from_bullet(direction)) - middle_) - origin_) /
                         unit_);
    }

    // The point of the whole core that one of Bullet's stands for.
    [[nodiscard]] Vec3d restore(const btVector3& point) const {
        return middle_ + (from_bullet(point) * unit_ + origin_ - middle_) / shrink_;
    }

private:
    const Placed& placed_;
    Vec3d origin_, middle_{0};
    double unit_, shrink_ = 1;
};

Vec3d on_rim(const Convex::Frustum& frustum, double height, const Vec2d& outwards) {
    const double radius = height < 0 ? frustum.bottom : frustum.top;
    return frustum.center + frustum.axes * Vec3d(radius * outwards.x, height, radius * outwards.y);
}

// EPA finds no way out for two flat cores in one plane. Then `a` is taken to lie on the front of `b`.
std::optional<Facing> lying_on(const Placed& a, const Placed& b, double size) {
    const std::vector<Vec3d>& points = b.convex->points;
    if (points.size() < 3) return std::nullopt;
    const Vec3d front = normalize(b.axes * cross(points[1] - points[0], points[2] - points[0]));
    const Facing above = facing_along(a, b, front), below = facing_along(a, b, -front);
    const double thickness = -above.gap - below.gap - 2 * (a.radius + b.radius);
    return thickness < 1e-5 * size ? std::optional(Facing{front, above.on_a, above.on_a, above.gap})
                                   : std::nullopt;
}

}  // namespace

Vec3d Convex::support(const Vec3d& direction) const {
    if (frustum) {
        const Vec3d local = direction * frustum->axes;
        const double sideways = length(Vec2d(local.x, local.z));
        return on_rim(*frustum, 2 * local.y > sideways * (frustum->bottom - frustum->top) ? 1 : -1,
                      sideways > 0 ? Vec2d(local.x, local.z) / sideways : Vec2d(0));
    }
    const Vec3d* farthest = points.data();
    double most = dot(*farthest, direction);
    for (const Vec3d& point : points) {
        if (const double height = dot(point, direction); height > most) most = height, farthest = &point;
    }
    return *farthest;
}

// A frustum's corners turn with the direction, so that one on its side rolls as a circle and not as a
// polygon.
std::vector<Vec3d> Convex::corners(const Vec3d& direction) const {
    if (!frustum) return points;
    constexpr int count = 12;
    const Vec3d local = normalize(direction * frustum->axes);
    const double first = length(Vec2d(local.x, local.z)) > 1e-3 ? std::atan2(local.z, local.x) : 0;
    std::vector<Vec3d> found;
    for (int i = 0; i < count; ++i) {
        const double angle = first + 2 * std::numbers::pi * i / count;
        for (const double height : {-1, 1})
            found.push_back(on_rim(*frustum, height, {std::cos(angle), std::sin(angle)}));
    }
    return found;
}

Vec3d Convex::middle() const {
    Vec3d sum(0);
    for (const Vec3d& point : points) sum += point;
    return frustum ? frustum->center : sum / double(points.size());
}

Box3d Convex::bounds() const {
    Box3d box;
    for (const Vec3d& point : points) box.add(point);
    for (int i = 0; frustum && i < 3; ++i) box.add(support(Mat3d(1)[i])), box.add(support(-Mat3d(1)[i]));
    return {box.min - radius, box.max + radius};
}

Facing facing_along(const Placed& a, const Placed& b, const Vec3d& normal) {
    const Vec3d on_a = a.support(-normal), on_b = b.support(normal);
    return {normal, on_a, on_b, dot(on_a - on_b, normal) - a.radius - b.radius};
}

// GJK gives no normal between cores that touch, and only a rough one between curved cores that nearly do.
// Those are asked again, a little shrunk, which keeps the directions of their faces and edges. EPA is slow,
// and left for cores that overlap even then.
std::optional<Facing> facing(const Placed& a, const Placed& b, const Vec3d& hint, double size) {
    const double unit = 1e-2 * size;
    const bool is_curved = (a.convex->frustum || b.convex->frustum) && a.radius + b.radius == 0;
    const btTransform& nowhere = btTransform::getIdentity();
    const btVector3 guess = to_bullet(hint);
    for (const double inset : {0.0, 0.02 * size}) {
        if (inset == 0 && is_curved) continue;
        const Core core_a(a, a.origin, unit, inset), core_b(b, a.origin, unit, inset);
        btGjkEpaSolver2::sResults found{};
        const bool apart = btGjkEpaSolver2::Distance(&core_a, nowhere, &core_b, nowhere, guess, found) &&
                           found.distance > 1e-4;
        if (!apart) {
            if (inset == 0) continue;
            if (const std::optional<Facing> flat = lying_on(a, b, size)) return flat;
            if (!btGjkEpaSolver2::Penetration(&core_a, nowhere, &core_b, nowhere, guess, found, false)) break;
        }
        const Vec3d normal = from_bullet(found.normal), on_a = core_a.restore(found.witnesses[0]),
                    on_b = core_b.restore(found.witnesses[1]);
        const double gap = dot(on_a - on_b, normal) - a.radius - b.radius;
        if (std::isfinite(gap)) return Facing{normal, on_a, on_b, gap};
    }
    return std::nullopt;
}

Hull hull_of(std::span<const Vec3d> points) {
    btConvexHullComputer computer;
    computer.compute(&points[0].x, sizeof(Vec3d), int(points.size()), 0, 0);
    Hull hull;
    // Its own vertices are rounded to a ten-thousandth of the size.
    for (int i = 0; i < computer.vertices.size(); ++i)
        hull.points.push_back(points[computer.original_vertex_index[i]]);
    for (int i = 0; i < computer.faces.size(); ++i) {
        const btConvexHullComputer::Edge* edge = &computer.edges[computer.faces[i]];
        const int first = edge->getSourceVertex();
        for (edge = edge->getNextEdgeOfFace(); edge->getTargetVertex() != first;
             edge = edge->getNextEdgeOfFace())
            hull.triangles.push_back(
                {uint32_t(first), uint32_t(edge->getSourceVertex()), uint32_t(edge->getTargetVertex())});
    }
    return hull;
}

}  // namespace halation::simulate::rigid
