// The painter's algorithm: whole triangles are sorted by the distance of their middles, and each is painted
// over those before it. No order is right for triangles that cross, or that overlap in a cycle.
#include <algorithm>
#include <bit>
#include <tuple>

#include "raster/rasterizer.h"

namespace halation::HALATION_TARGET {

// In place of a depth, a sample keeps the turn in which it was painted. That lets the blended triangles wait
// until the end, where those that were not painted over are stacked by their turns.
void Rasterizer::draw_back_to_front() {
    std::vector<Facet> facets;
    for (const Draw& draw : draws_) {
        take_up(draw);
        transform_vertices();
        collect_facets(facets);
    }
    std::ranges::sort(facets, [](const Facet& a, const Facet& b) {
        return std::tie(a.distance, a.id) > std::tie(b.distance, b.id);
    });
    const auto paint_if = [&](bool blended, size_t i) {
        take_up(draws_[facets[i].id >> Cluster::triangle_bits]);
        if ((material_->alpha_mode == AlphaMode::blend) == blended)
            paint(facets[i], std::bit_cast<int32_t>(1.f) + int32_t(i));  // After any cleared depth.
    };
    for (size_t i = 0; i < facets.size(); ++i) paint_if(false, i);
    for (size_t i = facets.size(); i-- > 0;) paint_if(true, i);
}

// Adds those of the cluster's triangles that may cover a sample, turned clockwise.
void Rasterizer::collect_facets(std::vector<Facet>& facets) {
    const auto add = [&](float distance, int32_t id, ScreenVertex a, ScreenVertex b, ScreenVertex c) {
        const int64_t area = double_area(a, b, c);
        if (area == 0 || ((area > 0) != mirrored_ && culls_backs())) return;
        for (int sample = 0; sample < visibility_.sample_count; ++sample) {
            const SamplePosition offset = sample_position(sample, visibility_.sample_count);
            const Span<int> columns(a.x, b.x, c.x, offset.x, tile_.width),
                rows(a.y, b.y, c.y, offset.y, tile_.height);
            if (columns.first > columns.last || rows.first > rows.last) continue;
            facets.push_back({distance, id, a, area > 0 ? b : c, area > 0 ? c : b});
            return;
        }
    };
    for (int triangle = 0; triangle < draw_->cluster->triangle_count; ++triangle) {
        const int32_t id = int32_t(draw_ - draws_.data()) * Cluster::max_triangles + triangle;
        std::array<int, 3> corners{};
        float distance = 0;
        for (int i = 0; i < 3; ++i) {
            corners[i] = clusters_.corners[i][draw_->first_triangle + triangle];
            distance += view_.ortho ? -clip_[2][corners[i]] : clip_[3][corners[i]];
        }
        if (std::isnan(distance)) continue;  // It could not be sorted.
        const ScreenVertex a = screen_[corners[0]], b = screen_[corners[1]], c = screen_[corners[2]];
        if ((a.needs_clipping | b.needs_clipping | c.needs_clipping) == 0) {
            add(distance, id, a, b, c);
            continue;
        }
        clip(corners);
        for (size_t i = 2; i < polygon_.size(); ++i)
            add(distance, id, polygon_[0], polygon_[i - 1], polygon_[i]);
    }
}

void Rasterizer::paint(const Facet& facet, int32_t turn) {
    const int64_t area = double_area(facet.a, facet.b, facet.c);
    const LargeTriangle triangle(facet.a, facet.b, facet.c, area);
    const auto far = std::bit_cast<int32_t>(float(far_depth(view_)));
    for (int sample = 0; sample < visibility_.sample_count; ++sample) {
        const int plane = sample * tile_pixels;
        triangle.scan(
            tile_, sample_position(sample, visibility_.sample_count), [&](int slot, Mask covered, Int depth) {
                covered = covered && depth > far;
                if (material_->alpha_mode == AlphaMode::opaque) {
                    visibility_.overwrite(plane + slot, covered, turn, facet.id);
                    return;
                }
                if (fragments_.count > Fragments::capacity - lane_count) test_fragments();
                fragments_.count =
                    fragments_.put(fragments_.count, covered, lane_index() + (plane + slot), turn, facet.id);
            });
    }
    test_fragments();
    samples_scanned_ += triangle.cost(tile_, area) * visibility_.sample_count;
    check_layers();
}

}  // namespace halation::HALATION_TARGET
