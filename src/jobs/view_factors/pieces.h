#pragma once

// Surfaces as the few flat, convex pieces that closed forms need.
#include <optional>

#include "jobs/view_factors/surfaces.h"
#include "radiosity/form_factor.h"

namespace halation::factors {

struct Piece {
    Quad quad;
    double slack;      // As in Shard.
    uint32_t element;  // They come in the order of this.
    // Whether what arrives at a side is its own, rather than that of another piece in the same place.
    bool takes_front = true, takes_back = true;
};

// A flat wall is one piece, however finely it is meshed. `element` is the object. Nothing if there would be
// more than `most`.
[[nodiscard]] std::optional<std::vector<Piece>> pieces_of_objects(const Surfaces& surfaces, size_t most);

[[nodiscard]] std::vector<Piece> pieces_of_faces(const Surfaces& surfaces);

// Cuts pieces that overlap in one plane, so that nothing arrives twice. A front wins over a back, as for the
// two faces of a thin wall; otherwise the smaller element wins, as for a window drawn over its wall.
[[nodiscard]] std::vector<Piece> without_overlaps(std::span<const Piece> pieces,
                                                  std::span<const double> areas);

}  // namespace halation::factors
