#pragma once

#include <bit>

#include "raster/clusters.h"
#include "raster/project.h"

namespace halation::HALATION_TARGET {

// Where a cluster's vertices are on the screen. With 16 lanes, four vectors hold one coordinate of them all,
// and picking among those is quicker than a Gather.
class ClusterVertices {
public:
    HALATION_INLINE void put(int first, const ScreenVertices& screen) {
        const Float4 words{float_from_bits(screen.x), float_from_bits(screen.y), screen.depth,
                           float_from_bits(select(screen.needs_clipping, Int(1), Int(0)))};
        if constexpr (in_planes) {
            store(words.x, words_ + word(first, 0)), store(words.y, words_ + word(first, 1));
            store(words.z, words_ + word(first, 2)), store(words.w, words_ + word(first, 3));
            needs_clipping_ = (first > 0 && needs_clipping_) || any(screen.needs_clipping);
        } else {
            store_interleaved(words, words_ + word(first, 0));
        }
    }

    [[nodiscard]] HALATION_INLINE ScreenVertices at(Int vertex) const {
        Float4 words;
        if constexpr (in_planes) {
            const Int lane = vertex & (lane_count - 1);
            const Mask odd = (vertex & lane_count) != 0, late = (vertex & 2 * lane_count) != 0;
            const auto pick = [&](int which) {
                const auto among = [&](int vector) {
                    return permute(load(words_ + word(vector * lane_count, which)), lane);
                };
                return select(late, select(odd, among(3), among(2)), select(odd, among(1), among(0)));
            };
            words = {pick(0), pick(1), pick(2), needs_clipping_ ? pick(3) : Float(0.f)};
        } else {
            words = Gather(vertex << 2)(words_);
        }
        return {bits_of(words.x), bits_of(words.y), words.z, bits_of(words.w) != 0};
    }

    [[nodiscard]] HALATION_INLINE ScreenVertex operator[](int vertex) const {
        const auto whole = [&](int which) { return std::bit_cast<int32_t>(words_[word(vertex, which)]); };
        return {whole(0), whole(1), words_[word(vertex, 2)], whole(3)};
    }

private:
    static constexpr bool in_planes = 4 * lane_count == Cluster::max_vertices;

    static HALATION_INLINE int word(int vertex, int which) {
        return in_planes ? which * Cluster::max_vertices + vertex : vertex * 4 + which;
    }

    alignas(Float) float words_[4 * Cluster::max_vertices] = {};
    bool needs_clipping_ = false;  // Whether any of them may.
};

}  // namespace halation::HALATION_TARGET
