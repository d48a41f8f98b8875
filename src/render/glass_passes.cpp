#include "render/glass_passes.h"

#include <halation/transform.h>

#include <algorithm>

#include "core/parallel.h"
#include "raster/bins.h"

namespace halation {
namespace {

constexpr int max_glass_layers = 3;
constexpr size_t max_glass_compared = 256;  // The nearest are compared with all, to keep the time linear.

struct Pane {
    size_t instance;
    Outline outline;
    Box3d box;
    int layer = 0;  // How many panes are in front of it, one behind the other.
};

bool overlap(const Rectangle& a, const Rectangle& b) {
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

// Within it along two axes, and partly along the third: as a straw stands in a glass, or a stream runs into
// it.
bool stands_in(const Box3d& inner, const Box3d& outer) {
    int within = 0;
    for (int axis = 0; axis < 3; ++axis) {
        if (inner.min[axis] >= outer.max[axis] || inner.max[axis] <= outer.min[axis]) return false;
        within += int(inner.min[axis] > outer.min[axis] && inner.max[axis] < outer.max[axis]);
    }
    return within >= 2;
}

// Panes are in the order of their nearest points, except that wine is always behind its glass.
void sort_panes(std::vector<Pane>& panes) {
    const auto rank = [](const Pane& pane) { return std::pair(-pane.outline.nearest_depth, pane.instance); };
    std::ranges::sort(panes, {}, rank);
    const std::span nearest = std::span(panes).first(std::min(panes.size(), max_glass_compared));
    for (size_t i = nearest.size(); i-- > 0;) {
        for (const Pane& further : nearest.subspan(i + 1)) {
            if (stands_in(nearest[i].box, further.box))
                nearest[i].outline.nearest_depth =
                    std::min(nearest[i].outline.nearest_depth,
                             std::nextafter(further.outline.nearest_depth, -INFINITY));
        }
    }
    std::ranges::sort(panes, {}, rank);
}

std::vector<Pane> find_panes(const Stage& stage, const View& view, std::span<const uint8_t> left_out) {
    std::vector<Pane> panes;
    if (std::ranges::none_of(stage.materials.materials, &StageMaterial::shows_scenery)) return panes;
    for (size_t i = 0; i < stage.instances.size(); ++i) {
        if (!stage.material_of(i).shows_scenery) continue;
        if (!left_out.empty() && left_out[i]) continue;
        if (const auto outline = outline_of(stage, stage.instances[i], view))
            panes.push_back({i, *outline, stage.box_of(i)});
    }
    sort_panes(panes);
    for (size_t i = 0; i < panes.size(); ++i) {
        for (const Pane& nearer : std::span(panes).first(std::min(i, max_glass_compared))) {
            if (overlap(nearer.outline.rectangle, panes[i].outline.rectangle))
                panes[i].layer = std::clamp(nearer.layer + 1, panes[i].layer, max_glass_layers - 1);
        }
    }
    return panes;
}

// One for each layer of glass.
class Pyramids {
public:
    Pyramids(const View& view, int count) {
        size_t texel_count = 0;
        for (int i = 0; i < count; ++i) {
            texel_count = add_level(levels_, view.width, view.height);
            for (int width = view.width, height = view.height; width > 1 || height > 1;)
                texel_count = add_level(levels_, width = (width + 1) / 2, height = (height + 1) / 2);
        }
        height_ = levels_.size() / count;
        texels_ = Buffer<Vec4f>(texel_count);
    }

    void fill(int layer, const LinearImage& picture) {
        const size_t first = layer * height_;
        fill_level(first, [&](int x, int y) { return picture.at(x, y); });
        // A tent rather than a box, so that a coarse level shows no blocks when it is magnified.
        for (size_t level = first + 1; level < first + height_; ++level) {
            const Level& finer = levels_[level - 1];
            const auto tent = [](int middle, float size, auto at) {
                return (at(std::max(middle - 1, 0)) + at(std::min(middle + 2, int(size) - 1))) * 0.125f +
                       (at(middle) + at(std::min(middle + 1, int(size) - 1))) * 0.375f;
            };
            fill_level(level, [&](int x, int y) {
                return tent(2 * y, finer.height, [&](int row) {
                    const Vec4f* texels = &texels_[finer.first_texel + size_t(row) * finer.row_length];
                    return tent(2 * x, finer.width, [&](int column) { return texels[column]; });
                });
            });
        }
    }

    [[nodiscard]] Scenery as_seen_in(const View& view, const int32_t* layers) const {
        const Mat4d rows = transpose(stage_to_clip(view));
        // How far behind the glass things are is unknown; they are taken to be a fifth of the view away.
        return {texels_.data(),
                levels_.data(),
                int(height_),
                layers,
                rows[0] / double(view.width),
                rows[1] / double(view.height),
                rows[3],
                0.2f * float(view.height)};
    }

private:
    template <class Texel>
    void fill_level(size_t index, const Texel& texel) {
        const Level& level = levels_[index];
        const int width = int(level.width), height = int(level.height);
        parallel_ranges(height + 1, 32, [&](size_t begin, size_t end) {
            for (size_t y = begin; y < end; ++y) {
                Vec4f* row = &texels_[level.first_texel + y * level.row_length];
                for (int x = 0; x < width; ++x) row[x] = texel(x, int(y) % height);
                row[width] = row[0];
            }
        });
    }

    std::vector<Level> levels_;
    size_t height_;  // In levels.
    Buffer<Vec4f> texels_;
};

}  // namespace

bool rasterize(const Kernels& kernels, RasterFrame frame) {
    const std::vector<Pane> panes = find_panes(frame.stage, frame.view, frame.left_out);
    if (panes.empty()) return kernels.draw_raster_frame(frame);

    // Lanes index the pyramids' words with 31 bits.
    const int fitting = int(INT32_MAX / (5.4 * (frame.view.width + 2) * (frame.view.height + 2)));
    const int layer_count = std::min(std::ranges::max(panes, {}, &Pane::layer).layer + 1, fitting);
    Buffer<int32_t> layers(frame.stage.instances.size());
    for (const Pane& pane : panes) layers[pane.instance] = std::min(pane.layer, layer_count - 1);
    Pyramids pyramids(frame.view, layer_count);
    frame.scenery = pyramids.as_seen_in(frame.view, layers.data());

    LinearImage picture(frame.view.width, frame.view.height);
    std::vector<uint8_t> left_out(layers.size());
    std::ranges::copy(frame.left_out, left_out.begin());
    RasterFrame behind = frame;
    behind.film = {.linear = &picture};
    behind.left_out = left_out;
    for (int layer = layer_count - 1; layer >= 0; --layer) {
        for (const Pane& pane : panes) left_out[pane.instance] = layers[pane.instance] <= layer ? 1 : 0;
        kernels.draw_raster_frame(behind);
        pyramids.fill(layer, picture);
    }
    return kernels.draw_raster_frame(frame);
}

}  // namespace halation
