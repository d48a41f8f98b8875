#include "geometry/mesher/cell_patterns.h"

#include <algorithm>
#include <bit>

namespace halation::mesher {
namespace {

// Sets of corners and of edges are bit masks.
unsigned ends_of(int edge) {
    return 1U << first_corner_of(edge) | 1U << (first_corner_of(edge) | 1 << edge / 4);
}

template <class Test>
unsigned edges_where(const Test& test) {
    unsigned edges = 0;
    for (int edge = 0; edge < 12; ++edge) edges |= unsigned(test(ends_of(edge))) << edge;
    return edges;
}

// Records that the surface runs between these edges.
void link(std::array<unsigned, 12>& patch_of, unsigned edges) {
    unsigned patch = 0;
    for (int edge = 0; edge < 12; ++edge) patch |= edges >> edge & 1 ? patch_of[edge] : 0;
    for (int edge = 0; edge < 12; ++edge) {
        if (patch >> edge & 1) patch_of[edge] = patch;
    }
}

CellPattern pattern_of(unsigned inside) {
    const unsigned crossed = edges_where([&](unsigned ends) { return std::popcount(ends & inside) == 1; });
    const auto crossed_on = [&](int face) {
        return crossed & edges_where([&](unsigned ends) { return (ends & face_corners[face]) == ends; });
    };

    std::array<unsigned, 12> patch_of{};
    for (int edge = 0; edge < 12; ++edge) patch_of[edge] = crossed & 1U << edge;
    for (int face = 0; face < 6; ++face) {
        const unsigned edges = crossed_on(face);
        if (std::popcount(edges) == 2) link(patch_of, edges);
        if (std::popcount(edges) != 4) continue;
        for (int corner = 0; corner < 8; ++corner) {
            link(patch_of,
                 edges & edges_where([&](unsigned ends) { return (ends & inside) == 1U << corner; }));
        }
    }

    CellPattern pattern;
    for (int edge = 0, count = 0; edge < 12; ++edge) {
        if (std::countr_zero(patch_of[edge]) == edge) pattern.patches[count++] = uint16_t(patch_of[edge]);
    }
    for (int face = 0; face < 6; ++face) {
        const auto crosses_twice = [&](unsigned patch) {
            return std::popcount(patch & crossed_on(face)) == 4;
        };
        if (std::ranges::any_of(pattern.patches, crosses_twice)) pattern.pinched_face = face;
    }
    return pattern;
}

}  // namespace

const std::array<CellPattern, 256>& cell_patterns() {
    static const auto patterns = [] {
        std::array<CellPattern, 256> all;
        for (unsigned inside = 0; inside < all.size(); ++inside) all[inside] = pattern_of(inside);
        return all;
    }();
    return patterns;
}

}  // namespace halation::mesher
