#include "stage/guide.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/parallel.h"

namespace halation {
namespace {

using Spots = std::vector<Guide::Spot>;

float distance2(const Vec3f& a, const Vec3f& b) { return dot(a - b, a - b); }

// For each landing.
std::vector<size_t> nearest_spots(const Spots& spots, std::span<const Landing> landings) {
    std::vector<size_t> nearest(landings.size());
    parallel_ranges(landings.size(), 512, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            float least = INFINITY;
            size_t best = 0;
            for (size_t spot = 0; spot < spots.size(); ++spot) {
                const float apart = distance2(spots[spot].center, landings[i].position);
                best = apart < least ? spot : best, least = std::min(least, apart);
            }
            nearest[i] = best;
        }
    });
    return nearest;
}

// Noise grows with the square of what a path brings.
double noise_of(const Landing& landing) { return double(landing.light) * landing.light; }

// Lloyd's k-means, from seeds spread evenly through the weight. The weight lies between light and noise, or a
// few stray paths would decide everything.
Spots cluster(std::span<const Landing> lit) {
    std::vector<double> weights(lit.size());
    std::ranges::transform(lit, weights.begin(), [](const Landing& landing) {
        return landing.light * std::sqrt(double(landing.light));
    });
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    Spots spots;
    double sum = 0;
    for (size_t i = 0; i < lit.size(); ++i) {
        sum += weights[i];
        if (sum * Guide::max_spots > (double(spots.size()) + 0.5) * total)
            spots.push_back({lit[i].position, 0, 0});
    }
    for (int round = 0; round < 6; ++round) {
        struct Moments {
            Vec3d offset{0};
            double spread = 0, weight = 1e-300;
        };
        std::vector<Moments> moments(spots.size());
        const std::vector<size_t> nearest = nearest_spots(spots, lit);
        for (size_t i = 0; i < lit.size(); ++i) {
            const size_t spot = nearest[i];
            const Vec3d offset = lit[i].position - spots[spot].center;
            moments[spot] = {moments[spot].offset + offset * weights[i],
                             moments[spot].spread + dot(offset, offset) * weights[i],
                             moments[spot].weight + weights[i]};
        }
        for (size_t i = 0; i < spots.size(); ++i) {
            spots[i].center += moments[i].offset / moments[i].weight;
            // An even disc reaches sqrt(2) times its root mean square radius.
            spots[i].radius = float(1.7 * std::sqrt(moments[i].spread / moments[i].weight));
        }
    }
    return spots;
}

// A spot that few paths reached is known only roughly, so it grows until it holds enough of them.
void widen_spot(Guide::Spot& spot, std::span<const Landing> arrivals) {
    constexpr int enough = 40;
    std::vector<float> distances(arrivals.size());
    std::ranges::transform(arrivals, distances.begin(),
                           [&](const Landing& landing) { return distance2(landing.position, spot.center); });
    std::ranges::nth_element(distances, distances.begin() + enough);
    spot.radius = std::max(spot.radius, std::sqrt(distances[enough]));
}

}  // namespace

Guide find_bright_spots(std::span<const Landing> landings) {
    std::vector<Landing> lit, arrivals;
    size_t escapes = 0;
    for (const Landing& landing : landings) {
        if (landing.light == Landing::escaped) {
            ++escapes;
        } else if (std::isfinite(landing.light)) {
            (landing.light > 0 ? lit : arrivals).push_back(landing);
        }
    }
    Guide guide;
    guide.openness = float(escapes) / float(escapes + arrivals.size() + 1);
    if (std::min(lit.size(), arrivals.size()) < 100) return guide;
    Spots spots = cluster(lit);
    parallel_for(spots.size(), [&](size_t i) { widen_spot(spots[i], arrivals); });

    // The last entries are for all that lies outside the spots.
    std::vector<double> visits(spots.size() + 1), noise(spots.size() + 1), ideal(spots.size() + 1);
    const auto add_by_region = [&](std::span<const Landing> some, std::vector<double>& sums, auto value_of) {
        for (size_t i = 0; const size_t spot : nearest_spots(spots, some)) {
            const Landing& landing = some[i++];
            const bool is_inside = distance(landing.position, spots[spot].center) <= spots[spot].radius;
            sums[is_inside ? spot : spots.size()] += value_of(landing);
        }
    };
    add_by_region(arrivals, visits, [&](const Landing& /*landing*/) { return 1 / double(arrivals.size()); });
    add_by_region(lit, noise, noise_of);

    // Variance is least when each region's share of the paths goes as sqrt(its share now times its noise
    // now), as in Neyman's allocation. The guide makes up the difference, where that is large.
    std::ranges::transform(visits, noise, ideal.begin(),
                           [](double share, double sum) { return std::sqrt(share * sum); });
    const double total = std::accumulate(ideal.begin(), ideal.end(), 1e-300);
    for (size_t i = 0; i < spots.size(); ++i) {
        if (ideal[i] / total <= 2 * visits[i]) continue;
        spots[i].weight = float(ideal[i] / total - visits[i]);
        guide.share += spots[i].weight;
        guide.spots[guide.spot_count++] = spots[i];
    }
    guide.share = guide.share < 0.03f ? 0 : std::min(guide.share, 0.5f);
    return guide;
}

}  // namespace halation
