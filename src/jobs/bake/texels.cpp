#include "jobs/bake/texels.h"

#include <algorithm>
#include <utility>

#include "core/parallel.h"

namespace halation::baking {
namespace {

constexpr size_t texels_per_task = 2048;
constexpr int burial_rays = 32;

// Two rays that run along the surface between two points. One skims it, to find a rug; the other flies
// higher, to find a wall that does not quite reach down. Both rise to clear an edge that the surface bends
// round, and overshoot a little, in case a point lies in the very plane of a wall.
void add_tripwires(const Receptor& a, const Receptor& b, RayList& rays) {
    const float span = distance(a.position, b.position);
    for (const float height : {0.002f, 0.25f}) {
        const float rise = span * (height + 0.6f * distance(a.face_normal, b.face_normal));
        const Vec3f from = a.position + a.face_normal * rise, way = b.position + b.face_normal * rise - from;
        if (const float reach = length(way); reach > 0) {
            rays.add(from - 0.01f * way, way / reach, 1.02f * reach);
        } else {
            rays.add(from, a.face_normal, 0, 1);
        }
    }
}

}  // namespace

std::vector<uint8_t> find_walls(const Faces& faces, std::span<const SpotPair> pairs) {
    RayList rays;
    for (const auto& [a, b] : pairs) add_tripwires(faces.receptor(a), faces.receptor(b), rays);
    std::vector<uint8_t> walls = rays.blocked(faces.tracer);
    for (size_t i = 0; i < pairs.size(); ++i) walls[i] = walls[2 * i] | walls[2 * i + 1];
    walls.resize(pairs.size());
    return walls;
}

// From inside, nearly all that can be seen is the unbaked side of something, or else is very near. Where
// solids run into each other their fronts show too, but backs still fill more than the half that one wall
// would.
std::vector<Space> find_spaces(const Faces& faces, std::span<const Spot> spots, int rays, float near) {
    RayList fans;
    for (const Spot& spot : spots) fans.add_fan(faces.receptor(spot), rays, 0);
    const std::vector<Hit> hits = fans.closest(faces.tracer);
    std::vector<Space> spaces(spots.size(), Space::open);
    for (size_t i = 0; i < spots.size(); ++i) {
        int backs = 0, near_fronts = 0;
        for (const Hit& hit : std::span(hits).subspan(i * rays, rays)) {
            if (hit.instance == Hit::nothing) continue;
            const bool is_front = faces.meets_baked_side(hit);
            backs += is_front ? 0 : 1, near_fronts += is_front && hit.distance < near ? 1 : 0;
        }
        if (3 * (backs + near_fronts) > 2 * rays) spaces[i] = Space::cramped;
        if (10 * (backs + near_fronts) > 9 * rays || 5 * backs > 3 * rays) spaces[i] = Space::buried;
    }
    return spaces;
}

Texels::Texels(const Faces& its_faces, const Sheet& its_sheet, double texels_per_unit)
    : faces(its_faces),
      sheet(its_sheet),
      ties(sheet.size(), Vec2f(0)),
      spaces(sheet.size(), Space::open),
      cranny_(std::min(0.15f * faces.headroom(), float(12 / texels_per_unit))) {
    place_anchors();
    const auto in_pieces = [](std::span<const uint32_t> texels, const auto& work) {
        parallel_ranges(texels.size(), texels_per_task,
                        [&](size_t begin, size_t end) { work(texels.subspan(begin, end - begin)); });
    };
    in_pieces(measured, [&](auto some) { find_ties(some); });
    find_risks();

    std::vector<Spot> before = anchors;
    in_pieces(measured, [&](auto some) { unearth(some, before); });
    std::swap(before, anchors);
    const auto has_moved = [&](size_t i) {
        return i < anchors.size() && anchors[i].weights != before[i].weights;
    };
    std::vector<uint32_t> stale;
    std::ranges::copy_if(measured, std::back_inserter(stale), [&](size_t i) {
        return has_moved(i) || has_moved(i + 1) || has_moved(i + sheet.side());
    });
    in_pieces(stale, [&](auto some) { find_ties(some); });
    find_risks();
    find_burials();
}

// A texel that a chart barely grazes would be measured too near its rim, so it is left to its neighbours,
// unless it has none.
void Texels::place_anchors() {
    anchors.resize(sheet.size());
    const auto solid_spot = [&](Texel texel) {
        const Spot spot = sheet.holds(texel) ? sheet.spot_at(centre_of(texel)) : Spot();
        return spot && faces.area(spot.face) > 0 ? spot : Spot();
    };
    parallel_ranges(sheet.size(), texels_per_task, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            const Texel texel = sheet.texel(i);
            if (sheet.faces_at(texel).empty()) continue;
            anchors[i] = solid_spot(texel);
            if (anchors[i]) continue;
            const auto [spot, area] = sheet.largest_piece(texel);
            const auto is_solid = [&](Texel step) { return bool(solid_spot(texel + step)); };
            if (spot && faces.area(spot.face) > 0 && (area > 0.1f || std::ranges::none_of(around, is_solid)))
                anchors[i] = spot;
        }
    });
    for (uint32_t i = 0; i < anchors.size(); ++i) {
        if (anchors[i]) measured.push_back(i);
    }
}

void Texels::find_ties(std::span<const uint32_t> texels) {
    RayList rays;
    std::vector<float*> tested;
    for (const uint32_t i : texels) {
        const Receptor here = faces.receptor(anchors[i]);
        for (int axis = 0; axis < 2; ++axis) {
            const Texel next = sheet.texel(i) + around[axis];
            if (!is_measured(next)) continue;
            const Spot& spot = anchors[sheet.index(next)];
            if (faces.chart_of(spot.face) != faces.chart_of(anchors[i].face)) continue;
            const Receptor there = faces.receptor(spot);
            ties[i][axis] = std::max(1 - 1.5f * distance(here.normal, there.normal), 0.f);
            add_tripwires(here, there, rays), tested.push_back(&ties[i][axis]);
        }
    }
    const std::vector<uint8_t> blocked = rays.blocked(faces.tracer);
    for (size_t i = 0; i < blocked.size(); ++i) {
        if (blocked[i] != 0) *tested[i / 2] = cut;
    }
}

bool Texels::has_cut(Texel texel) const {
    return std::ranges::any_of(std::span(around).first(4), [&](Texel step) {
        return is_measured(texel + step) && tie(texel, texel + step) == cut;
    });
}

// A wall that crosses a texel cuts a tie nearby, unless the chart ends there.
void Texels::find_risks() {
    at_risk_.assign(sheet.size(), 0);
    const auto mark = [&](Texel texel) {
        if (sheet.holds(texel)) at_risk_[sheet.index(texel)] = 1;
    };
    for (const uint32_t i : measured) {
        const Texel texel = sheet.texel(i);
        if (!std::ranges::all_of(around, [&](Texel step) { return is_measured(texel + step); })) mark(texel);
        if (ties[i].x != cut && ties[i].y != cut) continue;
        mark(texel);
        for (const Texel step : around) mark(texel + step);
    }
}

// An anchor that is buried moves to a part of its texel that is not, if there is one.
void Texels::unearth(std::span<const uint32_t> texels, std::vector<Spot>& new_anchors) const {
    std::vector<SpotPair> pairs;
    std::vector<uint32_t> owners;
    for (const uint32_t i : texels) {
        for (int number = 0; at_risk_[i] != 0 && number < 4; ++number) {
            if (const Spot spot = pattern_spot(i, number))
                pairs.emplace_back(anchors[i], spot), owners.push_back(i);
        }
    }
    const auto is_buried = [&](const Spot& spot) {
        return find_spaces(faces, {&spot, 1}, burial_rays, cranny_)[0] == Space::buried;
    };
    const std::vector<uint8_t> walls = find_walls(faces, pairs);
    size_t settled = sheet.size();
    for (size_t p = 0; p < pairs.size(); ++p) {
        if (walls[p] == 0 || owners[p] == settled) continue;
        if (!is_buried(pairs[p].first)) {
            settled = owners[p];
        } else if (!is_buried(pairs[p].second)) {
            new_anchors[settled = owners[p]] = pairs[p].second;
        }
    }
}

// Only texels at a wall are tested. Those a little further in are taken to be like them.
void Texels::find_burials() {
    std::vector<uint32_t> front;
    std::ranges::copy_if(measured, std::back_inserter(front),
                         [&](uint32_t i) { return at_risk_[i] != 0 && has_cut(sheet.texel(i)); });
    parallel_ranges(front.size(), texels_per_task / burial_rays, [&](size_t begin, size_t end) {
        std::vector<Spot> spots;
        for (size_t k = begin; k < end; ++k) spots.push_back(anchors[front[k]]);
        for (size_t k = begin; const Space found : find_spaces(faces, spots, burial_rays, cranny_))
            spaces[front[k++]] = found;
    });
    for (int depth = 0; depth < 3; ++depth) {
        for (const uint32_t i : std::exchange(front, {})) {
            for (const Texel step : std::span(around).first(spaces[i] == Space::buried ? 4 : 0)) {
                const Texel next = sheet.texel(i) + step;
                if (!has_own_light(next) || has_cut(next)) continue;
                spaces[sheet.index(next)] = Space::buried, front.push_back(sheet.index(next));
            }
        }
    }
}

Spot Texels::pattern_spot(uint32_t texel, int number) const {
    // In sixteenths of a texel. Each four are a rotated grid, and no two share a row or a column.
    constexpr std::array<Texel, pattern_size> pattern{{{6, 1},
                                                       {9, 14},
                                                       {14, 6},
                                                       {1, 9},
                                                       {2, 5},
                                                       {13, 10},
                                                       {10, 2},
                                                       {5, 13},
                                                       {4, 7},
                                                       {11, 8},
                                                       {12, 0},
                                                       {3, 15},
                                                       {0, 3},
                                                       {15, 12},
                                                       {8, 4},
                                                       {7, 11}}};
    const Spot spot =
        sheet.spot_at(Vec2f(sheet.texel(texel)) + centre_of(pattern[number % pattern_size]) / 16.f);
    if (spot.face == anchors[texel].face) return spot;
    const bool belongs = spot && faces.chart_of(spot.face) == faces.chart_of(anchors[texel].face);
    return belongs && faces.area(spot.face) > 0 ? spot : Spot();
}

std::vector<Spot> Texels::spots_in(std::span<const uint32_t> texels, int first, int count) const {
    std::vector<Spot> spots(texels.size() * count);
    parallel_ranges(spots.size(), texels_per_task, [&](size_t begin, size_t end) {
        std::vector<SpotPair> pairs;
        std::vector<size_t> places;
        for (size_t i = begin; i < end; ++i) {
            const uint32_t texel = texels[i / count];
            const Spot spot = pattern_spot(texel, first + int(i % count));
            spots[i] = spot ? spot : anchors[texel];
            if (spot && at_risk_[texel] != 0) pairs.emplace_back(anchors[texel], spot), places.push_back(i);
        }
        const std::vector<uint8_t> walls = find_walls(faces, pairs);
        for (size_t p = 0; p < pairs.size(); ++p) {
            if (walls[p] != 0) spots[places[p]] = pairs[p].first;
        }
    });
    return spots;
}

}  // namespace halation::baking
