#pragma once

#include <vector>

#include "raster/clusters.h"
#include "raster/tiles.h"
#include "stage/view.h"

namespace halation {

// Inclusive, in pixels.
struct Rectangle {
    int16_t left, top, right, bottom;
};

// Where something may show in a picture.
struct Outline {
    Rectangle rectangle;
    float nearest_depth;
};

[[nodiscard]] std::optional<Outline> outline_of(const Stage& stage, const StageInstance& instance,
                                                const View& view);

// A cluster of an instance, which may show in the picture.
struct Draw {
    // Kernels read these first four words together.
    int32_t instance;
    int32_t first_triangle;
    int32_t material;
    float nearest_depth;

    const Cluster* cluster;
    Rectangle rectangle;
};

// For each tile, the clusters that may show in it.
class Bins {
public:
    // `left_out` is empty, or says of each instance whether it is.
    Bins(const Stage& stage, const Clusters& clusters, const View& view, std::span<const uint8_t> left_out);

    [[nodiscard]] const TileGrid& grid() const { return grid_; }

    // Opaque draws come first, then masked, then blended; within each kind, the nearest first.
    void sorted_draws(int tile, std::vector<Draw>& draws) const;

    // The rows of the matrix that takes an instance's positions to clip space.
    [[nodiscard]] const std::array<Vec4f, 4>& to_clip(int32_t instance) const { return to_clip_[instance]; }

private:
    // Each task culls and bins a share of the clusters on its own.
    struct Share {
        std::vector<Draw> draws;
        std::vector<uint32_t> tile_starts;  // Into `binned`.
        std::vector<uint32_t> binned;       // Into `draws`, tile after tile.
    };

    const Stage& stage_;
    TileGrid grid_{};
    Buffer<std::array<Vec4f, 4>> to_clip_;
    std::vector<Share> shares_;
};

}  // namespace halation
