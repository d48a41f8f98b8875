#include "jobs/view_factors/pieces.h"

#include <algorithm>

#include "core/parallel.h"

namespace halation::factors {
namespace {

double turn(const Vec2d& a, const Vec2d& b, const Vec2d& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// Counter-clockwise (Andrew 1979, "Another Efficient Algorithm for Convex Hulls in Two Dimensions").
std::vector<Vec2d> convex_hull(std::vector<Vec2d> points) {
    std::ranges::sort(points, {}, [](const Vec2d& p) { return std::pair(p.x, p.y); });
    std::vector<Vec2d> hull;
    for (int half = 0; half < 2; ++half) {
        const size_t first = hull.size();
        for (const Vec2d& point : points) {
            while (hull.size() >= first + 2 && turn(hull.end()[-2], hull.back(), point) <= 0) hull.pop_back();
            hull.push_back(point);
        }
        hull.pop_back();
        std::ranges::reverse(points);
    }
    return hull;
}

// Without the points that only rounding lifts off a straight edge.
std::vector<Vec2d> true_corners(std::vector<Vec2d> hull, double slack) {
    std::ranges::rotate(hull, std::ranges::max_element(hull, {}, [](const Vec2d& p) { return dot(p, p); }));
    std::vector<Vec2d> corners{hull.front()};
    for (size_t i = 1; i < hull.size(); ++i) {
        const Vec2d& next = hull[(i + 1) % hull.size()];
        if (turn(corners.back(), hull[i], next) > slack * distance(corners.back(), next))
            corners.push_back(hull[i]);
    }
    return corners;
}

// Adds the triangles as one polygon, if together they are flat and convex.
bool add_as_one(std::span<const Shard> shards, uint32_t element, std::vector<Piece>& pieces) {
    Vec3d sum(0), center(0);
    double area = 0, slack = 0;
    for (const Shard& shard : shards) {
        sum += shard.area_vector(), area += length(shard.area_vector());
        center += (shard.corners[0] + shard.corners[1] + shard.corners[2]) / double(3 * shards.size());
        slack = std::max(slack, shard.slack);
    }
    if (length(sum) <= 0.999 * area) return shards.empty();
    const Vec3d normal = normalize(sum);
    const auto add = [&](const Quad& quad) { pieces.push_back({quad, slack, element}); };
    if (shards.size() == 1) return for_each_quad(shards[0].corners, normal, add), true;

    const Vec3d x = normalize(cross(normal, shards[0].corners[1] - shards[0].corners[0])),
                y = cross(normal, x);
    std::vector<Vec2d> points;
    for (const Shard& shard : shards) {
        for (const Vec3d& corner : shard.corners) {
            if (!(std::abs(dot(corner - center, normal)) <= slack)) return false;
            points.emplace_back(dot(corner - center, x), dot(corner - center, y));
        }
    }
    const std::vector<Vec2d> hull = true_corners(convex_hull(std::move(points)), slack);
    std::vector<Vec3d> outline;
    double perimeter = 0;
    for (size_t i = 0; i < hull.size(); ++i) {
        const Vec2d& next = hull[(i + 1) % hull.size()];
        area -= turn(Vec2d(0), hull[i], next) / 2, perimeter += distance(hull[i], next);
        outline.push_back(center + x * hull[i].x + y * hull[i].y);
    }
    if (hull.size() < 3 || std::abs(area) > slack * perimeter) return false;
    return for_each_quad(outline, normal, add), true;
}

void add_face(std::span<const Shard> shards, uint32_t element, std::vector<Piece>& pieces) {
    if (add_as_one(shards, element, pieces)) return;
    for (const Shard& shard : shards) add_as_one({&shard, 1}, element, pieces);
}

// The faces of an object that seem to share a plane. A curved object has too many planes to sort into, and
// the rest of its faces go together in a last list.
std::vector<std::vector<Run>> faces_by_plane(const Surfaces& surfaces, Run object) {
    constexpr size_t most_planes = 64;
    std::vector<std::pair<Vec3d, Vec3d>> planes;
    std::vector<std::vector<Run>> lists;
    for (size_t i = object.begin; i < object.end; ++i) {
        const Run face = surfaces.faces[i];
        if (face.begin == face.end) continue;
        const Shard& shard = surfaces.triangles[face.begin];
        const Vec3d point = shard.corners[0], normal = normalize(shard.area_vector());
        const size_t found = std::ranges::find_if(planes,
                                                  [&](const auto& plane) {
                                                      return dot(plane.second, normal) > 1 - 1e-6 &&
                                                             std::abs(dot(point - plane.first, normal)) <=
                                                                 1e-3 * distance(point, plane.first);
                                                  }) -
                             planes.begin();
        if (found == planes.size() && found < most_planes) planes.emplace_back(point, normal);
        lists.resize(std::max(lists.size(), found + 1));
        lists[found].push_back(face);
    }
    return lists;
}

bool overlap_in_one_plane(const Piece& a, const Piece& b) {
    const Vec3d offset = a.quad.center - b.quad.center;
    const double reach = a.quad.radius + b.quad.radius;
    if (dot(offset, offset) >= reach * reach) return false;
    const bool a_is_larger = a.quad.area > b.quad.area;
    const Quad &large = a_is_larger ? a.quad : b.quad, &small = a_is_larger ? b.quad : a.quad;
    return std::ranges::all_of(small.corners, [&](const Vec3d& corner) {
        return std::abs(large.height_of(corner)) <= a.slack + b.slack;
    });
}

// Adds the parts of `piece` that lie under `cover`, which lose the sides named, and the parts around them.
void cut_around(const Piece& piece, const Piece& cover, bool loses_front, bool loses_back,
                std::vector<Piece>& parts) {
    const size_t first = parts.size();
    const auto add = [&](Outline outline, Piece part) {
        for_each_quad(outline, piece.quad.normal,
                      [&](const Quad& quad) { part.quad = quad, parts.push_back(part); });
    };
    const double slack = piece.slack + cover.slack;
    ClippedOutline clipped;
    Outline under = piece.quad.corners;
    for (size_t i = 0; i < 4; ++i) {
        const Vec3d &start = cover.quad.corners[i], &end = cover.quad.corners[(i + 1) % 4];
        if (start == end) continue;
        const Vec3d inward = normalize(cross(cover.quad.normal, end - start));
        add(ClippedOutline(under, start, -inward, slack).outline(), piece);
        clipped = ClippedOutline(under, start, inward, slack);
        under = clipped.outline();
    }
    if (under.empty()) {
        parts.resize(first);
        parts.push_back(piece);
        return;
    }
    add(under,
        {{}, piece.slack, piece.element, piece.takes_front && !loses_front, piece.takes_back && !loses_back});
}

}  // namespace

std::optional<std::vector<Piece>> pieces_of_objects(const Surfaces& surfaces, size_t most) {
    std::vector<Piece> pieces;
    std::vector<Shard> shards;
    for (uint32_t i = 0; i < surfaces.objects.size(); ++i) {
        for (const std::vector<Run>& faces : faces_by_plane(surfaces, surfaces.objects[i])) {
            shards.clear();
            for (const Run face : faces) std::ranges::copy(surfaces.in(face), std::back_inserter(shards));
            if (add_as_one(shards, i, pieces)) continue;
            if (pieces.size() + faces.size() > most) return std::nullopt;
            for (const Run face : faces) add_face(surfaces.in(face), i, pieces);
        }
        if (pieces.size() > most) return std::nullopt;
    }
    return pieces;
}

std::vector<Piece> pieces_of_faces(const Surfaces& surfaces) {
    std::vector<Piece> pieces;
    for (uint32_t i = 0; i < surfaces.faces.size(); ++i) add_face(surfaces.in(surfaces.faces[i]), i, pieces);
    return pieces;
}

std::vector<Piece> without_overlaps(std::span<const Piece> pieces, std::span<const double> areas) {
    const auto rank = [&](size_t i) { return std::pair(areas[pieces[i].element], i); };
    std::vector<std::vector<Piece>> parts(pieces.size());
    parallel_for(pieces.size(), [&](size_t i) {
        parts[i] = {pieces[i]};
        for (size_t j = 0; j < pieces.size(); ++j) {
            if (j == i || !overlap_in_one_plane(pieces[i], pieces[j])) continue;
            const bool face_alike = dot(pieces[i].quad.normal, pieces[j].quad.normal) > 0;
            if (face_alike && rank(i) < rank(j)) continue;
            std::vector<Piece> cut;
            for (const Piece& part : parts[i]) cut_around(part, pieces[j], face_alike, true, cut);
            parts[i] = std::move(cut);
        }
    });
    std::vector<Piece> all;
    for (const std::vector<Piece>& some : parts) all.insert(all.end(), some.begin(), some.end());
    return all;
}

}  // namespace halation::factors
