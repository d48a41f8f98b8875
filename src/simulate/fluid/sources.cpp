#include "simulate/fluid/sources.h"

#include <halation/transform.h>

#include <fmt/format.h>
#include <glm/gtc/matrix_inverse.hpp>

#include <algorithm>
#include <map>

#include "core/chance.h"
#include "core/parallel.h"
#include "simulate/parallel_rays.h"

namespace halation::simulate::fluid {
namespace {

constexpr float site_spacing = 0.5;

Vec3f strayed(const Vec3f& point, const Int3& seed, float jitter) {
    if (jitter == 0) return point;
    return point + jitter * Chance(uint32_t(seed.x) + 4099U * uint32_t(seed.y) + 16777259U * uint32_t(seed.z))
                                .in_unit_ball();
}

[[noreturn]] void refuse_as_too_small(const Matter& body, const Scale& scale) {
    body.refuse(fmt::format("it is too small or too thin for a cell of {:g} m; lower cell", scale.cell));
}

}  // namespace

// A whole number of sites fits between the walls, or still water would have to move to fill the gap. Along
// gravity, they are spaced to make up for that. Voxels' cells have four voxels a side, one for each site.
Region::Region(const World& world, const Matter& body, const Scale& scale)
    : world_(world), body_(body), scale_(scale) {
    Box3d box = body.bounds();
    if (const std::optional<Box3d>& walls = world.obstacles.walls) {
        box = {max(box.min, walls->min), min(box.max, walls->max)};
        const Vec3f width = walls->size() / double(scale.cell), down = abs(world.gravity);
        anchor_ = scale.to_grid(walls->min), spacing_ = width / max(round(width / site_spacing), 1.f);
        const int upright = down.y >= std::max(down.x, down.z) ? 1 : down.z > down.x ? 2 : 0;
        spacing_[upright] *= std::pow(site_spacing, 3.f) / (spacing_.x * spacing_.y * spacing_.z);
    }
    const auto in_sites = [&](const Vec3f& point) { return (scale.to_grid(point) - anchor_) / spacing_; };
    first_ = floor(in_sites(box.min)), last_ = floor(in_sites(box.max));
    Surface surface = body.surface();
    for (Vec3f& point : surface.points) point = (in_sites(point) - Vec3f(first_)) / 4.f;
    voxels_ = {{(last_ - first_) / 4 + 1}, surface};
}

bool Region::holds(const Vec3f& point) const {
    return voxels_.holds(((point - anchor_) / spacing_ - Vec3f(first_)) / 4.f);
}

// An octree, so that only the sites near an obstacle need to ask for it.
struct Region::Search {
    const Region& region;
    float jitter;
    std::span<const Region> earlier;
    std::vector<Vec3f> found = {};
    std::optional<Vec3f> displaced = {};  // One that is in the way of something.

    [[nodiscard]] Vec3f place_of(const Int3& site) const {
        return region.anchor_ + (Vec3f(site) + 0.5f) * region.spacing_;
    }

    // Y changes fastest, which suits the rows of the transfer.
    void each_site(const Int3& corner, int side, const auto& visit) const {
        for (int i = 0; i < side * side * side; ++i) {
            const Int3 site = corner + Int3(i / (side * side), i % side, i / side % side);
            if (region.holds(place_of(site))) visit(site);
        }
    }

    void search(const Int3& corner, int side) {
        bool has_any = false;
        each_site(corner, side, [&](const Int3& /*site*/) { has_any = true; });
        if (!has_any) return;
        const Scale& scale = region.scale_;
        const Vec3f middle = side == 1 ? strayed(place_of(corner), corner, jitter)
                                       : place_of(corner) + float(side - 1) * region.spacing_ / 2.f;
        const float reach = side == 1 ? 0 : float(side - 1) * length(region.spacing_) / 2 + jitter;
        const float distance =
            region.world_.obstacles.distance(scale.to_space(middle), (reach + 1) * scale.cell) / scale.cell;
        if (distance > reach + 1e-3f) {
            each_site(corner, side, [&](const Int3& site) { take(site); });
        } else if (distance < -reach || side == 1) {
            displaced = middle;
        } else {
            for (int i = 0; i < 8; ++i)
                search(corner + Int3(i >> 2, i & 1, i >> 1 & 1) * (side / 2), side / 2);
        }
    }

    void take(const Int3& site) {
        if (std::ranges::none_of(earlier, [&](const Region& other) { return other.holds(place_of(site)); }))
            found.push_back(strayed(place_of(site), site, jitter));
    }
};

std::vector<Vec3f> Region::sites(float jitter, std::span<const Region> earlier) const {
    std::vector<Int3> places;
    add_places((first_ - 1) >> 1, last_ >> 1, places);
    std::vector searches(places.size(), Search{*this, jitter, earlier});
    // Each cube's sites are about one bucket's.
    parallel_for(places.size(),
                 [&](size_t i) { searches[i].search(2 * block_side * places[i] + 1, 2 * block_side); });
    size_t count = 0;
    for (const Search& search : searches) count += search.found.size();
    std::vector<Vec3f> all;
    all.reserve(count);
    for (const Search& search : searches) all.insert(all.end(), search.found.begin(), search.found.end());
    if (count > 0) return all;
    for (const Search& search : searches) {
        if (search.displaced)
            world_.obstacles.check_outside(body_, std::array{scale_.to_space(*search.displaced)}, 0);
    }
    for (const Region& other : earlier) {
        if (other.holds(scale_.to_grid(body_.bounds().center())))
            body_.refuse(fmt::format("it starts inside {:?}", other.body_.name));
    }
    refuse_as_too_small(body_, scale_);
}

// Each ray's mouth is its last crossing of the surface.
Spout::Spout(const Matter& body, const Scale& scale, const Vec3d& velocity)
    : velocity_(velocity / double(scale.cell)), middle_(scale.to_grid(body.bounds().center())) {
    const Vec3d along = normalize(velocity);
    const Vec3d across = normalize(cross(along, std::abs(along.x) < 0.5 ? Vec3d(1, 0, 0) : Vec3d(0, 1, 0)));
    const Mat3d to_grid = Mat3d(across, cross(along, across), along) * double(site_spacing),
                to_rays = inverse(to_grid);
    const Surface surface = body.surface();
    const auto corner = [&](uint32_t i) {
        return to_rays * Vec3d(scale.to_grid(surface.points[i])) - ray_offset;
    };
    std::map<std::pair<int, int>, double> depths;
    const auto deepen = [&](int x, int y, double z, bool /*faces_up*/) {
        double& depth = depths.try_emplace({x, y}, z).first->second;
        depth = std::max(depth, z);
    };
    for (const auto& [a, b, c] : surface.triangles)
        for_each_crossing(corner(a), corner(b), corner(c), glm::ivec2(INT32_MIN), glm::ivec2(INT32_MAX),
                          deepen);
    for (const auto& [ray, depth] : depths)
        mouths_.emplace_back(to_grid * (Vec3d(ray.first, ray.second, std::ceil(depth + 1e-3)) + ray_offset));
    if (mouths_.empty()) refuse_as_too_small(body, scale);
}

std::vector<Vec3f> Spout::emitted(double from, double to, float jitter) const {
    const double rate = length(velocity_) / site_spacing;
    std::vector<Vec3f> points;
    // The margin keeps rounding from giving a layer to both of two steps, or to neither.
    for (auto layer = int(std::ceil(from * rate - 0.4137)); layer < std::ceil(to * rate - 0.4137); ++layer) {
        const Vec3f travel = velocity_ * float(to - (layer + 0.4137) / rate);
        for (int i = 0; const Vec3f& mouth : mouths_)
            points.push_back(strayed(mouth + travel, {i++, 0, layer}, jitter));
    }
    return points;
}

glm::mat4x3 motion_in_grid(const World& world, uint32_t node, const Scale& scale, double share) {
    const Mat4d to_space = translation(scale.origin) * scaling(Vec3d(scale.cell)),
                motion = world.motion_of(node, share);
    return glm::mat4x3(motion == Mat4d(1) ? motion : affineInverse(to_space) * motion * to_space);
}

}  // namespace halation::simulate::fluid
