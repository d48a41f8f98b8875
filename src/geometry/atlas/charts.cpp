// A region that does not flatten well gives up its faulty facets, or else is cut up. Either way the pieces
// that try again are a fraction of its size, and a single facet always succeeds.
#include "geometry/atlas/charts.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "core/parallel.h"
#include "geometry/atlas/cluster.h"
#include "geometry/atlas/flatten.h"
#include "geometry/atlas/overlaps.h"

namespace halation::atlas {
namespace {

constexpr double most_stretch = 2;
constexpr double speck_texels = 32;
constexpr int most_repairs = 6;

double speck_area(const ChartRules& rules) {
    return speck_texels * rules.total_area / rules.resolution / rules.resolution;
}

// `facets` may be only some of those that `points` were made for.
Chart chart_of(std::vector<Facet> facets, std::vector<Vec2d> points) {
    Chart chart{std::move(facets), std::move(points)};
    Vec2d low(std::numeric_limits<double>::infinity()), high = -low;
    for (const auto& [corners, neighbors, triangle, polygon] : chart.facets) {
        const Vec2d a = chart.points[corners[0]], b = chart.points[corners[1]], c = chart.points[corners[2]];
        low = min(min(low, a), min(b, c));
        high = max(max(high, a), max(b, c));
        chart.area += wedge(b - a, c - a) / 2;
        for (int k = 0; k < 3; ++k) {
            if (neighbors[k] == none) chart.rim.push_back({corners[k], corners[(k + 1) % 3]});
        }
    }
    for (Vec2d& point : chart.points) point = clamp(point, low, high) - low;
    chart.size = high - low;
    return chart;
}

// A long ribbon or a wide ring would leave most of the atlas empty.
bool is_unwieldy(const Chart& chart, const ChartRules& rules) {
    const double span = std::max(chart.size.x, chart.size.y);
    return span > 1.5 * rules.longest_side &&
           (span > 1.5 * std::sqrt(rules.total_area) || chart.size.x * chart.size.y > 1.5 * rules.total_area);
}

// Moves the facets at `places` from `facets` to the end of `removed`.
void remove_facets(std::vector<Facet>& facets, std::span<const uint32_t> places,
                   std::vector<uint32_t>& removed) {
    std::vector<uint32_t> new_place(facets.size());
    for (const uint32_t place : places) new_place[place] = none;
    uint32_t count = 0;
    for (size_t f = 0; f < facets.size(); ++f) {
        if (new_place[f] == none) {
            removed.push_back(facets[f].triangle);
        } else {
            new_place[f] = count;
            facets[count++] = facets[f];
        }
    }
    facets.resize(count);
    for (Facet& facet : facets) {
        for (uint32_t& other : facet.neighbors) other = other == none ? none : new_place[other];
    }
}

std::vector<uint32_t> overstretched(const Patch& patch, const Chart& chart) {
    std::vector<uint32_t> places;
    for (uint32_t f = 0; f < patch.facets.size(); ++f) {
        if (stretch(patch, patch.facets[f], chart.points) > most_stretch) places.push_back(f);
    }
    return places;
}

// A chart of most of the patch, if there is one. The triangles that it lacks are added to `removed`.
std::optional<Chart> try_chart(const Patch& patch, const ChartRules& rules, std::vector<uint32_t>& removed) {
    Chart chart = chart_of(patch.facets, flatten(patch));
    if (patch.facets.size() == 1) return chart;
    if (!std::isnormal(chart.area) || is_unwieldy(chart, rules)) return std::nullopt;

    std::vector<Vec2d> texels = chart.points;
    for (Vec2d& point : texels) point *= chart.scales(rules.least_scale);
    if (chart.area > speck_area(rules)) remove_facets(chart.facets, overstretched(patch, chart), removed);
    for (int repair = 0; repair < most_repairs && 2 * removed.size() <= patch.facets.size(); ++repair) {
        const auto faulty = find_overlaps(chart.facets, texels, uv_margin * rules.resolution);
        if (!faulty) break;
        if (faulty->empty() && removed.empty()) return chart;
        if (faulty->empty()) return chart_of(std::move(chart.facets), std::move(chart.points));
        remove_facets(chart.facets, *faulty, removed);
    }
    return std::nullopt;
}

std::vector<Patch> regions_of(const Patch& patch, size_t most_facets, const ChartRules& rules) {
    return split(patch, cluster(patch, most_facets, speck_area(rules)));
}

void add_charts(const Patch& region, const ChartRules& rules, std::vector<Chart>& charts) {
    std::vector<uint32_t> removed;
    std::vector<Patch> rest;
    if (std::optional<Chart> chart = try_chart(region, rules, removed)) {
        charts.push_back(std::move(*chart));
        if (removed.empty()) return;
        std::ranges::sort(removed);
        std::vector<uint32_t> labels(region.facets.size());
        std::ranges::transform(region.facets, labels.begin(), [&](const Facet& facet) {
            return std::ranges::binary_search(removed, facet.triangle) ? 0 : none;
        });
        rest = regions_of(split(region, labels).front(), removed.size(), rules);
    } else {
        rest = regions_of(region, 3 * region.facets.size() / 4, rules);
    }
    for (const Patch& piece : rest) add_charts(piece, rules, charts);
}

}  // namespace

std::vector<Chart> make_charts(const Patch& patch, const ChartRules& rules) {
    std::vector<Patch> regions = regions_of(patch, patch.facets.size(), rules);
    std::vector<std::vector<Chart>> charts(regions.size());
    parallel_for(regions.size(),
                 [&](size_t i) { add_charts(std::exchange(regions[i], {}), rules, charts[i]); });
    std::vector<Chart> all;
    for (std::vector<Chart>& some : charts) std::ranges::move(some, std::back_inserter(all));
    return all;
}

}  // namespace halation::atlas
