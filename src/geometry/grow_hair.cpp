#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "core/chance.h"
#include "core/parallel.h"
#include "geometry/fibres.h"
#include "geometry/vectors.h"

namespace halation {
namespace {

// A strand's own stream of random numbers.
Chance dice_of(uint32_t seed, size_t strand) { return Chance(scalar::hash(seed + 1) + uint32_t(strand)); }

struct HairRoot {
    Triangle corners;
    Vec3f weights, position, normal;

    template <class T>
    [[nodiscard]] T blend(const std::vector<T>& values) const {
        return values[corners[0]] * weights.x + values[corners[1]] * weights.y +
               values[corners[2]] * weights.z;
    }
};

// One in each equal share of the area.
std::vector<HairRoot> plant_roots(const Mesh& skin, const HairOptions& options) {
    std::vector<double> ends;
    ends.reserve(skin.triangles.size());
    double total = 0;
    for (const Triangle& corners : skin.triangles) {
        if (std::ranges::max(corners) >= skin.positions.size())
            throw std::invalid_argument("a triangle uses a vertex that the mesh lacks");
        ends.push_back(total += length(area_vector(skin.positions, corners)));
    }
    if (!(total > 0 && std::isfinite(total))) throw std::invalid_argument("hair needs faces to grow on");

    std::vector<HairRoot> roots(options.count);
    for (size_t i = 0; i < roots.size(); ++i) {
        Chance dice = dice_of(~options.seed, i);
        const double target = total * (double(i) + dice.share()) / double(roots.size());
        HairRoot& root = roots[i];
        root.corners = skin.triangles[std::upper_bound(ends.begin(), ends.end() - 1, target) - ends.begin()];
        const auto [u, v] = scalar::sample_triangle({dice.share(), dice.share()});
        root.weights = {1 - u - v, u, v};
        root.position = root.blend(skin.positions);
        root.normal = direction_or(area_vector(skin.positions, root.corners), {0, 1, 0});
        if (skin.normals.size() == skin.positions.size())
            root.normal = direction_or(root.blend(skin.normals), root.normal);
    }
    return roots;
}

// Halves `members` along their longest side until they are a clump, which the strand nearest its middle
// leads. Normals count as three more sides, so that a clump does not reach through a thin part.
void find_leaders(std::span<const HairRoot> roots, std::span<uint32_t> members, const HairOptions& options,
                  std::span<uint32_t> leaders) {
    const auto place = [&](uint32_t i) {
        return roots[i].position + roots[i].normal * (*options.length / 4);
    };
    Box3f box;
    for (const uint32_t i : members) box.add(place(i));
    if (3 * members.size() <= 4 * size_t(options.clump_size)) {
        const uint32_t leader = *std::ranges::min_element(
            members, {}, [&](uint32_t i) { return distance(place(i), box.center()); });
        for (const uint32_t i : members) leaders[i] = leader;
        return;
    }
    // Cuts at a slant and off the middle leave no grid to be seen.
    Chance dice = dice_of(options.seed, members[0] + members.size());
    const Vec3f size = box.size(), axis = dice.direction() * size * size / std::max(dot(size, size), 1e-30f);
    const size_t half = std::max<size_t>(size_t(float(members.size()) * (0.35f + 0.3f * dice.share())), 1);
    std::ranges::nth_element(members, members.begin() + ptrdiff_t(half), {},
                             [&](uint32_t i) { return dot(place(i), axis); });
    find_leaders(roots, members.first(half), options, leaders);
    find_leaders(roots, members.subspan(half), options, leaders);
}

void grow_strand(const HairRoot& root, Chance dice, const HairOptions& options, std::span<Vec3f> points) {
    const auto segments = float(points.size() - 1);
    const float step = *options.length * (1 - options.frizz * dice.share()) / segments, phase = dice.share();
    Vec3f along = direction_or(root.normal + dice.direction() * options.frizz, root.normal),
          spine = root.position;
    const Vec3f pull =
        (normalize(options.down) * (2 * options.droop) + dice.direction() * (2 * options.frizz)) / segments;
    Vec3f across = dice.direction();
    points[0] = spine;
    for (size_t i = 1; i < points.size(); ++i) {
        spine += along * step;
        across = direction_or(across - along * dot(across, along), across);
        // The helix opens over its first half turn.
        const float turns = options.curl * float(i) / segments,
                    radius = options.curl_radius * *options.length * std::min(2 * turns, 1.f);
        points[i] = spine + radius * (across * scalar::cos_turns(turns + phase) +
                                      cross(along, across) * scalar::sin_turns(turns + phase));
        along = direction_or(along + pull, along);
    }
}

// Every vertex of a strand gets what the skin has at its root.
void inherit_from_roots(const Mesh& skin, std::span<const HairRoot> roots, size_t size, Mesh& hair) {
    const auto inherit = [&](const auto& from, auto& to) {
        if (from.size() != skin.positions.size()) return;
        to.reserve(hair.positions.size());
        for (const HairRoot& root : roots) to.insert(to.end(), size, root.blend(from));
    };
    inherit(skin.colors, hair.colors);
    for (const auto& uvs : skin.uv_sets) inherit(uvs, hair.uv_sets.emplace_back());
    const size_t each = skin.influences.size() / skin.positions.size();
    for (size_t i = 0; each > 0 && i < hair.positions.size(); ++i) {
        const auto& [corners, w, position, normal] = roots[i / size];
        const uint32_t nearest = corners[w.x >= std::max(w.y, w.z) ? 0 : w.y >= w.z ? 1 : 2];
        const std::span joints = std::span(skin.influences).subspan(nearest * each, each);
        hair.influences.insert(hair.influences.end(), joints.begin(), joints.end());
    }
}

}  // namespace

Mesh grow_hair(const Mesh& skin, const HairOptions& options) {
    if (const auto fault = fault_of(options)) throw std::invalid_argument(*fault);
    const std::vector<HairRoot> roots = plant_roots(skin, options);
    Box3d bounds;
    for (const Vec3f& position : skin.positions) bounds.add(Vec3d(position));
    const HairOptions settled = with_defaults(options, length(bounds.size()));
    std::vector<uint32_t> members(roots.size()), leaders(roots.size());
    std::iota(members.begin(), members.end(), 0U);
    if (settled.clumping > 0) find_leaders(roots, members, settled, leaders);

    const size_t size = *settled.segments + 1;
    std::vector<Vec3f> points(roots.size() * size);
    std::vector<float> widths(points.size());
    parallel_ranges(roots.size(), 1024, [&](size_t begin, size_t end) {
        std::vector<Vec3f> lead(size);
        for (size_t i = begin; i < end; ++i) {
            const std::span own = std::span(points).subspan(i * size, size);
            grow_strand(roots[i], dice_of(settled.seed, i), settled, own);
            if (settled.clumping > 0)
                grow_strand(roots[leaders[i]], dice_of(settled.seed, leaders[i]), settled, lead);
            for (size_t k = 0; k < size; ++k) {
                const float share = float(k) / float(size - 1);
                own[k] += (lead[k] - own[k]) * (settled.clumping * share * (2 - share));
                widths[i * size + k] = *settled.width * (1 - settled.taper * share * share);
            }
        }
    });
    if (!std::ranges::all_of(points,
                             [](const Vec3f& point) { return std::isfinite(point.x + point.y + point.z); }))
        throw std::invalid_argument("the hair reaches too far");
    Mesh hair = make_strands(std::move(points), std::vector(roots.size(), uint32_t(size)), std::move(widths));
    hair.origin = skin.origin;
    inherit_from_roots(skin, roots, size, hair);
    return hair;
}

}  // namespace halation
