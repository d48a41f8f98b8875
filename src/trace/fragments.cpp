#include "trace/fragments.h"

#include "geometry/cut_polygon.h"

namespace halation {
namespace {

void cut(Polygon polygon, const Divider& plane, std::vector<Vec3d>& below, std::vector<Vec3d>& above) {
    cut_polygon(
        polygon, [&](const Vec3d& point) { return plane.height(point); },
        [&](const Vec3d& point) { above.push_back(point); },
        [&](const Vec3d& point) { below.push_back(point); });
}

}  // namespace

Side side_of(Polygon polygon, const Divider& plane, double margin) {
    double lowest = std::numeric_limits<double>::infinity(), highest = -lowest;
    for (const Vec3d& point : polygon) {
        lowest = std::min(lowest, plane.height(point));
        highest = std::max(highest, plane.height(point));
    }
    return highest <= margin ? Side::below : lowest >= -margin ? Side::above : Side::both;
}

Fragments::Fragments(const Soup& soup) {
    points_.reserve(3 * soup.triangles.size());
    for (uint32_t triangle = 0; triangle < soup.triangles.size(); ++triangle) {
        const Corners corners = soup.corners(triangle);
        if (make_facet(corners).normal == Vec3f(0)) continue;
        points_.insert(points_.end(), corners.begin(), corners.end());
        end_polygon(triangle);
    }
}

std::array<Fragments, 2> Fragments::split(const Divider& plane, double margin) const {
    Fragments below, above;
    for (Fragments* half : {&below, &above}) {
        half->points_.reserve(points_.size());
        half->starts_.reserve(starts_.size());
        half->triangles_.reserve(size());
    }
    for (size_t i = 0; i < size(); ++i) {
        const Polygon polygon = (*this)[i];
        const Side side = side_of(polygon, plane, margin);
        if (side == Side::both) {
            cut(polygon, plane, below.points_, above.points_);
        } else {
            std::vector<Vec3d>& points = side == Side::below ? below.points_ : above.points_;
            points.insert(points.end(), polygon.begin(), polygon.end());
        }
        if (side != Side::above) below.end_polygon(triangles_[i]);
        if (side != Side::below) above.end_polygon(triangles_[i]);
    }
    return {std::move(below), std::move(above)};
}

void Fragments::end_polygon(uint32_t triangle) {
    starts_.push_back(points_.size());
    triangles_.push_back(triangle);
}

}  // namespace halation
