#include "jobs/bake/sheet.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "geometry/cut_polygon.h"

namespace halation::baking {
namespace {

double wedge_of(const Vec2d& a, const Vec2d& b) { return a.x * b.y - a.y * b.x; }

// What is left of a triangle inside a texel.
class Piece {
public:
    explicit Piece(const FlatFace& face) : corners_{face[0], face[1], face[2]} {}

    void keep_between(int axis, double low) { keep(axis, low, 1), keep(axis, low + 1, -1); }

    [[nodiscard]] std::span<const Vec2d> corners() const { return {corners_.data(), count_}; }

    [[nodiscard]] std::pair<double, Vec2d> area_and_middle() const {
        double area = 0;
        Vec2d moment(0);
        for (size_t i = 2; i < count_; ++i) {
            const double part =
                std::abs(wedge_of(corners_[i - 1] - corners_[0], corners_[i] - corners_[0])) / 2;
            area += part, moment += part * (corners_[0] + corners_[i - 1] + corners_[i]) / 3.0;
        }
        return {area, area > 0 ? moment / area : moment};
    }

private:
    void keep(int axis, double limit, double sign) {
        const auto before = corners_;
        const auto add = [&](const Vec2d& corner) {
            if (count_ < corners_.size()) corners_[count_++] = corner;
        };
        cut_polygon(
            std::span(before).first(std::exchange(count_, 0)),
            [&](const Vec2d& corner) { return sign * (corner[axis] - limit); }, add,
            [](const Vec2d& /*lost*/) {});
    }

    std::array<Vec2d, 9> corners_;
    size_t count_ = 3;
};

// The whole numbers from which some points' range along an axis has a share.
std::pair<int, int> cells_along(const auto& points, int axis, int side) {
    double low = side, high = 0;
    for (const auto& point : points)
        low = std::min<double>(low, point[axis]), high = std::max<double>(high, point[axis]);
    return {std::max(int(low), 0), std::min(int(std::ceil(high)), side)};
}

void for_each_touched_texel(const FlatFace& face, int side, const auto& visit) {
    if (area_of(face) == 0) return;
    const auto [top, bottom] = cells_along(face, 1, side);
    for (int y = top; y < bottom; ++y) {
        Piece row(face);
        if (bottom - top > 1) row.keep_between(1, y);
        const auto [left, right] = cells_along(row.corners(), 0, side);
        for (int x = left; x < right; ++x) visit(uint32_t(y) * side + x);
    }
}

}  // namespace

double area_of(const FlatFace& face) {
    return std::abs(wedge_of(Vec2d(face[1]) - Vec2d(face[0]), Vec2d(face[2]) - Vec2d(face[0]))) / 2;
}

void lay_flat(const Mesh& mesh, int uv_set, int side, std::vector<FlatFace>& faces) {
    const std::vector<Vec2f>& uvs = mesh.uv_sets[uv_set];
    for (const auto [a, b, c] : mesh.triangles)
        faces.push_back({uvs[a] * float(side), uvs[b] * float(side), uvs[c] * float(side)});
}

Sheet::Sheet(int side, std::vector<FlatFace> faces)
    : side_(side), faces_(std::move(faces)), touching_(size(), [&](const auto& put) {
          for (uint32_t f = 0; f < faces_.size(); ++f)
              for_each_touched_texel(faces_[f], side, [&](uint32_t texel) { put(texel, f); });
      }) {}

Vec2f Sheet::weights_of(uint32_t face, const Vec2f& point) const {
    const Vec2d first = faces_[face][0];
    const Vec2d second = Vec2d(faces_[face][1]) - first, third = Vec2d(faces_[face][2]) - first;
    const Vec2d offset = Vec2d(point) - first;
    return Vec2d(wedge_of(offset, third), wedge_of(second, offset)) / wedge_of(second, third);
}

Spot Sheet::spot_at(const Vec2f& point) const {
    for (const uint32_t face : faces_at(Texel(point))) {
        const Vec2f weights = weights_of(face, point);
        if (weights.x >= 0 && weights.y >= 0 && weights.x + weights.y <= 1) return {int32_t(face), weights};
    }
    return {};
}

std::pair<Spot, float> Sheet::largest_piece(Texel texel) const {
    Spot spot;
    double largest = 0, all = 0;
    for (const uint32_t face : faces_at(texel)) {
        Piece piece(faces_[face]);
        piece.keep_between(0, texel.x), piece.keep_between(1, texel.y);
        const auto [area, middle] = piece.area_and_middle();
        all += area;
        if (area <= largest) continue;
        largest = area;
        // Rounding may miss a sliver.
        const Vec2f weights = clamp(weights_of(face, middle), 0.f, 1.f);
        spot = {int32_t(face), weights / std::max(weights.x + weights.y, 1.f)};
    }
    return {spot, all};
}

Spot Sheet::nearest_spot(Texel texel) const {
    const Vec2f centre = centre_of(texel);
    Spot spot = spot_at(centre);
    if (spot) return spot;
    float least = INFINITY;
    const auto look_in = [&](Texel other) {
        constexpr std::array<Vec2f, 3> corners{{{0, 0}, {1, 0}, {0, 1}}};
        for (const uint32_t face : faces_at(other)) {
            for (int k = 0, last = 2; k < 3; last = k++) {
                const Vec2f from = faces_[face][last], edge = faces_[face][k] - from;
                const float along = std::clamp(dot(centre - from, edge) / dot(edge, edge), 0.f, 1.f);
                if (const float gap = distance(from + edge * along, centre); gap < least)
                    least = gap, spot = {int32_t(face), mix(corners[last], corners[k], along)};
            }
        }
    };
    look_in(texel);
    if (spot) return spot;
    for (const Texel step : around) look_in(texel + step);
    return spot;
}

}  // namespace halation::baking
