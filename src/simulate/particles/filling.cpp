#include "simulate/particles/filling.h"

#include <halation/transform.h>

#include <algorithm>
#include <bit>
#include <numbers>

#include "simulate/shell.h"

namespace halation::simulate {
namespace {

// Beads start on a body-centred cubic lattice. Each has a ball of this share of a cell's side to itself.
constexpr float room_in_cell = std::numbers::sqrt3_v<float> / 4;
// The most and the usual share that it fills. It is somewhere at random in its ball, or the heap would be a
// crystal.
constexpr float tight_radius_in_cell = room_in_cell / 1.15f, usual_radius_in_cell = room_in_cell / 1.3f;

bool is_solid(const Surface& surface) { return surface.has_bulk() && surface.is_closed(); }

class BeadLattice {
public:
    explicit BeadLattice(const Matter& body) : shell_(body.surface()), bounds_(body.bounds()) {
        const Surface& surface = shell_.surface();
        if (!(surface.area() > 0)) body.refuse("it has no faces for beads to fill");
        is_solid_ = is_solid(surface);
        inwards_ = surface.has_bulk() && surface.volume() > 0 ? -1 : 1;
        measure_ = is_solid_ ? std::abs(surface.volume()) : surface.area();
        // Beads do not roll, so upright columns of them would stand for ever.
        if (surface.has_bulk()) axes_ = glm::mat3(rotation({3, 1, 2}, 0.6));
    }

    // The side of a cell with which there would be about so many sites.
    [[nodiscard]] float cell_for(double count) const {
        return float(is_solid_ ? std::cbrt(2 * measure_ / count) : std::sqrt(measure_ / count));
    }

    // Those that are at least `margin` from the surface.
    [[nodiscard]] std::vector<Vec3f> sites(float cell, float margin) {
        cell_ = cell, shallowest_ = margin, deepest_ = is_solid_ ? INFINITY : margin + cell / 2;
        const auto half = int(std::bit_ceil(uint32_t((length(bounds_.size()) / 2 + margin) / cell) + 2));
        std::vector<Vec3f> found;
        search(glm::ivec3(-half), 2 * half, false, found);
        return found;
    }

private:
    struct Sounding {
        float distance;
        float facing;  // 1 straight under a face on the beads' side of it, and negative on the other side.
    };

    [[nodiscard]] Sounding sound(const Vec3f& point) const {
        const std::optional<Shell::Foot> foot = shell_.nearest(point, INFINITY);
        if (!foot) return {INFINITY, -1};
        if (is_solid_) return {std::abs(foot->distance), foot->distance < 0 ? -inwards_ : inwards_};
        const std::vector<Vec3f>& points = shell_.surface().points;
        const auto& [a, b, c] = shell_.surface().triangles[foot->triangle];
        const Vec3d face = normalize(cross(Vec3d(points[b] - points[a]), Vec3d(points[c] - points[a])));
        return {std::abs(foot->distance), inwards_ * float(dot(face, Vec3d(foot->normal)))};
    }

    // An octree, so that only the cells near the surface need to ask for it.
    void search(const glm::ivec3& corner, int side, bool is_inside, std::vector<Vec3f>& found) const {
        const auto place = [&](float steps) {
            return Vec3f(bounds_.center()) + axes_ * (Vec3f(corner) + steps) * cell_;
        };
        if (side == 1) {
            for (const Vec3f& site : {place(0), place(0.5)}) {
                const auto [distance, facing] = is_inside ? Sounding{shallowest_, 1} : sound(site);
                if (distance >= shallowest_ && distance < deepest_ && facing > 0.95f) found.push_back(site);
            }
            return;
        }
        if (!is_inside) {
            const float steps = float(side) / 2 - 0.25f, reach = std::numbers::sqrt3_v<float> * steps * cell_;
            const auto [distance, facing] = sound(place(steps));
            const float depth = is_solid_ ? distance * facing : distance;
            if (depth + reach < shallowest_ || depth - reach > deepest_) return;
            is_inside = is_solid_ && depth - reach > shallowest_;
        }
        for (int i = 0; i < 8; ++i)
            search(corner + glm::ivec3(i & 1, i >> 1 & 1, i >> 2) * (side / 2), side / 2, is_inside, found);
    }

    Shell shell_;
    Box3d bounds_;
    glm::mat3 axes_{1};
    bool is_solid_;
    float inwards_;  // 1 if beads are in front of the faces, and -1 if behind.
    double measure_;
    float cell_ = 0, shallowest_ = 0, deepest_ = 0;
};

// Any are as likely to stay, and they keep their order (Knuth's selection sampling).
void thin_out(std::vector<Vec3f>& sites, size_t count, Chance& chance) {
    size_t kept = 0;
    for (size_t i = 0; i < sites.size() && kept < count; ++i) {
        if (chance.below(sites.size() - i) < count - kept) sites[kept++] = sites[i];
    }
    sites.resize(kept);
}

}  // namespace

double rough_capacity(const Surface& surface, double radius) {
    const double cell = radius / tight_radius_in_cell;
    return is_solid(surface) ? 2 * std::abs(surface.volume()) / std::pow(cell, 3)
                             : surface.area() / (cell * cell);
}

Filling fill_with_beads(const Matter& body, size_t count, std::optional<double> radius, bool may_overlap,
                        Chance& chance) {
    if (const Box3d box = body.bounds(); count == 1) {
        const Vec3d size = box.size();
        const double fitting = std::max(std::min({size.x, size.y, size.z}) / 2, length(size) / 100);
        return {{box.center()}, float(radius.value_or(fitting))};
    }
    BeadLattice lattice(body);
    const auto given = float(radius.value_or(0));
    const float finest =
        std::max(may_overlap ? 0 : given / tight_radius_in_cell, lattice.cell_for(8 * double(count) + 4096));
    float cell = std::max(lattice.cell_for(double(count)), finest);
    Filling filling;
    for (;;) {
        filling.centers = lattice.sites(cell, std::max(room_in_cell * cell, given));
        if (filling.centers.size() >= count || cell == finest) break;
        const auto shortfall = float(std::cbrt(double(filling.centers.size()) / double(count)));
        cell = std::max(cell * std::max(0.99f * shortfall, 0.7f), finest);
    }
    thin_out(filling.centers, count, chance);
    filling.radius = radius ? given : usual_radius_in_cell * cell;
    const float play = std::max(room_in_cell * cell - filling.radius, 0.f);
    for (Vec3f& center : filling.centers) center += play * chance.in_unit_ball();
    return filling;
}

}  // namespace halation::simulate
