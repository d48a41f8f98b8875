// Regions start as single facets and merge, cheapest first (Garland, Willmott and Heckbert 2001,
// "Hierarchical Face Clustering on Polygonal Surfaces"). Rounds stand in for the paper's priority queue.
#include "geometry/atlas/cluster.h"

#include <algorithm>
#include <numeric>

#include "core/sets.h"
#include "geometry/buckets.h"

namespace halation::atlas {
namespace {

// A region's flatness is the share of its area that shows along its mean normal. A hemisphere's is 0.5.
constexpr double least_flatness = 0.86, least_speck_flatness = 0.55;
constexpr double cos_lean = 0.35;   // Between a region's normal and that of what it joins.
constexpr double cos_crease = 0.4;  // Light changes abruptly at a sharper edge, which is best made a seam.
constexpr double forbidden = std::numeric_limits<double>::infinity();

struct Region {
    Vec3d area_vector;
    double area;
    double shown_area;  // The length of `area_vector`.
    size_t facets = 1;
};

struct Border {
    uint32_t a, b;
    double length, creased_length;
};

class Clustering {
public:
    Clustering(const Patch& patch, size_t most_facets, double speck_area)
        : patch_(patch),
          most_facets_(most_facets),
          speck_area_(speck_area),
          merged_(patch.facets.size()),
          label_of_facet_(patch.facets.size()) {
        std::iota(label_of_facet_.begin(), label_of_facet_.end(), 0);
        regions_ = reserved_vector<Region>(patch.facets.size());
        for (const Facet& facet : patch.facets) {
            const Vec3d area_vector = patch.area_vector(facet);
            regions_.push_back({area_vector, length(area_vector), length(area_vector)});
        }
        find_borders();
    }

    std::vector<uint32_t> run() {
        for (const Border& border : borders_) {
            if (patch_.facets[border.a].polygon == patch_.facets[border.b].polygon) merge(border, forbidden);
        }
        do renumber();
        while (merge_cheapest());
        for (int pass = 0; pass < 2; ++pass) file_teeth();
        return std::move(label_of_facet_);
    }

private:
    void find_borders() {
        borders_ = reserved_vector<Border>(3 * regions_.size() / 2);
        for (uint32_t a = 0; a < regions_.size(); ++a) {
            for (int k = 0; k < 3; ++k) {
                const uint32_t b = patch_.facets[a].neighbors[k];
                if (b == none || b < a) continue;
                const double side = length(patch_.side(patch_.facets[a], k));
                borders_.push_back({a, b, side, is_crease(a, b) ? side : 0});
            }
        }
    }

    [[nodiscard]] bool is_crease(uint32_t facet, uint32_t other) const {
        const Vec3d a = patch_.area_vector(patch_.facets[facet]),
                    b = patch_.area_vector(patch_.facets[other]);
        return dot(a, b) < cos_crease * length(a) * length(b);
    }

    // The area that merging turns from view, for each length of seam that it saves.
    [[nodiscard]] double cost(const Region& a, const Region& b, const Border& border) const {
        const Vec3d sum = a.area_vector + b.area_vector;
        const double area = a.area + b.area, shown = length(sum);
        const auto leans = [&](const Region& r) {
            return dot(r.area_vector, sum) < cos_lean * r.shown_area * shown;
        };
        const bool creased =
            2 * border.creased_length > border.length && std::min(a.area, b.area) > speck_area_;
        if (a.facets + b.facets > most_facets_ || creased || leans(a) || leans(b) ||
            shown < area * (area < speck_area_ ? least_speck_flatness : least_flatness))
            return forbidden;
        // Among flat regions the small go first, which keeps them round.
        const double size = 0.05 * a.area * b.area / area;
        return (std::max(0.0, a.shown_area + b.shown_area - shown) + size) / border.length;
    }

    void merge(const Border& border, double cost_limit) {
        const uint32_t first = merged_.find(border.a), second = merged_.find(border.b);
        Region &a = regions_[std::min(first, second)], &b = regions_[std::max(first, second)];
        if (first == second || cost(a, b, border) >= cost_limit) return;
        const Vec3d sum = a.area_vector + b.area_vector;
        a = {sum, a.area + b.area, length(sum), a.facets + b.facets};
        merged_.join(first, second);
    }

    // Returns false if nothing can merge. The limit's steady rise bounds the number of rounds.
    bool merge_cheapest() {
        offers_.clear();
        for (uint32_t i = 0; i < borders_.size(); ++i) {
            const double price = cost(regions_[borders_[i].a], regions_[borders_[i].b], borders_[i]);
            if (price < forbidden) offers_.emplace_back(price, i);
        }
        if (offers_.empty()) return false;
        const auto last = offers_.begin() + std::ssize(offers_) / 3;
        std::ranges::nth_element(offers_, last);
        cost_limit_ = 1.25 * std::max(cost_limit_, last->first);
        std::erase_if(offers_, [&](const auto& offer) { return offer.first >= cost_limit_; });
        std::ranges::sort(offers_);
        for (const auto& [price, i] : offers_) merge(borders_[i], cost_limit_);
        return true;
    }

    // Drops the regions that were merged away, and leaves one border between any two others.
    void renumber() {
        std::vector<uint32_t> number(regions_.size());
        uint32_t count = 0;
        for (uint32_t r = 0; r < number.size(); ++r) {
            const uint32_t root = merged_.find(r);
            if (root == r) regions_[count] = regions_[r];
            number[r] = root == r ? count++ : number[root];
        }
        regions_.resize(count);
        merged_ = DisjointSets(count);
        for (uint32_t& label : label_of_facet_) label = number[label];

        const Buckets<Border> by_region(count, [&](const auto& put) {
            for (const Border& old : borders_) {
                const auto [a, b] = std::minmax(number[old.a], number[old.b]);
                if (a != b) put(a, Border{a, b, old.length, old.creased_length});
            }
        });
        borders_.clear();
        std::vector<uint32_t> latest(count, none);  // The border that last led to each region.
        for (uint32_t a = 0; a < count; ++a) {
            for (const Border& border : by_region[a]) {
                if (uint32_t& i = latest[border.b]; i != none && borders_[i].a == a) {
                    borders_[i].length += border.length;
                    borders_[i].creased_length += border.creased_length;
                } else {
                    i = uint32_t(borders_.size());
                    borders_.push_back(border);
                }
            }
        }
    }

    // A facet that juts into another region joins it, which straightens the seam.
    void file_teeth() {
        for (uint32_t f = 0; f < label_of_facet_.size(); ++f) {
            const Facet& facet = patch_.facets[f];
            for (int k = 0; k < 3; ++k) {
                const uint32_t left = facet.neighbors[k], right = facet.neighbors[(k + 1) % 3];
                const uint32_t behind = facet.neighbors[(k + 2) % 3];
                if (left == none || right == none) continue;
                const uint32_t label = label_of_facet_[left];
                if (label == label_of_facet_[f] || label != label_of_facet_[right]) continue;
                if (behind != none && patch_.facets[behind].polygon == facet.polygon) continue;
                if (regions_[label].facets >= most_facets_ || is_crease(f, left) || is_crease(f, right))
                    continue;
                label_of_facet_[f] = label;
                ++regions_[label].facets;
            }
        }
    }

    const Patch& patch_;
    size_t most_facets_;
    double speck_area_;
    double cost_limit_ = std::numeric_limits<double>::min();
    DisjointSets merged_;  // The regions, in this round.
    std::vector<uint32_t> label_of_facet_;
    std::vector<Region> regions_;
    std::vector<Border> borders_;
    std::vector<std::pair<double, uint32_t>> offers_;
};

}  // namespace

std::vector<uint32_t> cluster(const Patch& patch, size_t most_facets, double speck_area) {
    return Clustering(patch, most_facets, speck_area).run();
}

}  // namespace halation::atlas
