#include "raster/overdraw.h"

#include <bit>

#include "core/limits.h"
#include "core/parallel.h"
#include "raster/bins.h"
#include "raster/scan.h"

namespace halation {
namespace {

// The rasterizer's steps for one tile, a triangle at a time, with a counter in place of the depth test.
class TileCounter {
public:
    TileCounter(const Stage& stage, const Clusters& clusters, const View& view, const Tile& tile)
        : stage_(stage), clusters_(clusters), tile_(tile), far_(float(far_depth(view))) {}

    void add(const Draw& draw, const std::array<Vec4f, 4>& to_clip) {
        const StageMesh& mesh = stage_.meshes.meshes[stage_.instances[draw.instance].mesh];
        std::array<Vec4f, Cluster::max_vertices> clip;
        std::array<ScreenVertex, Cluster::max_vertices> screen;
        for (int i = 0; i < draw.cluster->vertex_count; ++i) {
            const Vec4f position(stage_.meshes.position(mesh, draw.cluster->vertices[i]), 1);
            for (int row = 0; row < 4; ++row) clip[i][row] = dot(to_clip[row], position);
            const auto vertex = scalar::project({clip[i].x, clip[i].y, clip[i].z, clip[i].w}, tile_);
            screen[i] = {vertex.x, vertex.y, vertex.depth, vertex.needs_clipping ? 1 : 0};
        }
        for (int i = 0; i < draw.cluster->triangle_count; ++i) {
            const auto corner = [&](int k) { return clusters_.corners[k][draw.first_triangle + i]; };
            const int a = corner(0), b = corner(1), c = corner(2);
            if ((screen[a].needs_clipping | screen[b].needs_clipping | screen[c].needs_clipping) == 0) {
                add_triangle(draw, screen[a], screen[b], screen[c]);
                continue;
            }
            clip_triangle({clip[a], clip[b], clip[c]}, tile_, polygon_);
            for (size_t k = 2; k < polygon_.size(); ++k)
                add_triangle(draw, polygon_[0], polygon_[k - 1], polygon_[k]);
        }
        if (scanned_ > int64_t{limits::layers} * tile_pixels) refuse_layers();
    }

    void write(Image<int32_t>& image) const {
        for (int y = 0; y < tile_.height; ++y) {
            for (int x = 0; x < tile_.width; ++x)
                image.at(tile_.x + x, tile_.y + y) = counts_[pixel_slot(x, y)];
        }
    }

private:
    void add_triangle(const Draw& draw, ScreenVertex a, ScreenVertex b, ScreenVertex c) {
        const int64_t area = scalar::double_area(a, b, c);
        const bool back = (area > 0) != (stage_.instances[draw.instance].handedness < 0);
        if (area == 0 || (back && !stage_.materials.materials[draw.material].double_sided)) return;
        if (area < 0) std::swap(b, c);
        const scalar::LargeTriangle triangle(a, b, c, std::abs(area));
        scanned_ += triangle.cost(tile_, std::abs(area));
        triangle.scan(tile_, sample_position(0, 1), [&](int slot, bool covered, int32_t depth) {
            counts_[slot] += covered && std::bit_cast<float>(depth) > far_ ? 1 : 0;
        });
    }

    const Stage& stage_;
    const Clusters& clusters_;
    const Tile tile_;
    const float far_;
    int64_t scanned_ = 0;  // Pixels, roughly.
    std::vector<int32_t> counts_ = std::vector<int32_t>(tile_pixels);
    std::vector<ScreenVertex> polygon_;
};

}  // namespace

Image<int32_t> count_overdraw(const Stage& stage, const Clusters& clusters, const View& view) {
    const Bins bins(stage, clusters, view, {});
    const TileGrid& grid = bins.grid();
    Image<int32_t> counts(view.width, view.height);
    parallel_for(grid.count(), [&](size_t tile) {
        std::vector<Draw> draws;
        bins.sorted_draws(int(tile), draws);
        TileCounter counter(stage, clusters, view, grid.tile(int(tile)));
        for (const Draw& draw : draws) counter.add(draw, bins.to_clip(draw.instance));
        counter.write(counts);
    });
    return counts;
}

}  // namespace halation
