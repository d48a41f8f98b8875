#include "raster/rasterizer.h"

#include <bit>
#include <utility>

#include "core/cache.h"
#include "core/limits.h"
#include "stage/coverage.h"

namespace halation::HALATION_TARGET {
namespace {

// Where faces coincide, the one that faces the camera wins: back faces are pushed away by more than rounding.
constexpr float back_face_depth = 1 - 0x1p-18f;

constexpr int exact_glazes = 64;  // In one sample.

}  // namespace

Rasterizer::Rasterizer(const Stage& stage, const Clusters& clusters, const Bins& bins, const View& view)
    : data_(stage.data()),
      clusters_(clusters),
      bins_(bins),
      view_(view),
      rays_(camera_rays(view)),
      small_{} {}

bool Rasterizer::draw_tile(int index, int sample_count) {
    visibility_.sample_count = sample_count;
    bins_.sorted_draws(index, draws_);
    if (draws_.empty()) return false;
    tile_ = bins_.grid().tile(index);
    visibility_.clear(tile_, float(far_depth(view_)));
    glazes_.clear();
    samples_scanned_ = 0;
    view_.sorts_triangles ? draw_back_to_front() : draw_with_depths();
    return true;
}

void Rasterizer::draw_with_depths() {
    for (const Draw& draw : draws_) {
        // What waits must be tested while its own cluster and material are current, unless all of it is
        // opaque.
        if (data_.materials[draw.material].alpha_mode != AlphaMode::opaque) flush();
        if (visibility_.hides(draw, tile_)) continue;
        prefetch_after(draw);
        take_up(draw);
        transform_vertices();
        for (int first = 0; first < draw.cluster->triangle_count; first += lane_count)
            set_up_triangles(first);
        test_fragments();
        check_layers();
    }
    flush();
}

void Rasterizer::take_up(const Draw& draw) {
    draw_ = &draw;
    material_ = &data_.materials[draw.material];
    mirrored_ = data_.instances[draw.instance].handedness < 0;
}

void Rasterizer::check_layers() const {
    if (samples_scanned_ > int64_t{limits::layers} * tile_pixels * visibility_.sample_count) refuse_layers();
}

void Rasterizer::flatten_glazes(float least_alpha) {
    for (const Glaze& glaze : glazes_) {
        if (glaze.alpha < least_alpha || glaze.depth < visibility_.depth[glaze.sample]) continue;
        visibility_.depth[glaze.sample] = glaze.depth, visibility_.id[glaze.sample] = glaze.id;
    }
    glazes_.clear();
}

// Draws come in order of depth, and so from all over memory. Each link of the chain from a draw to its
// vertices is fetched one draw before the next.
void Rasterizer::prefetch_after(const Draw& draw) const {
    prefetch(data_.triangles + size_t{3} * draw.first_triangle,
             draw.cluster->triangle_count * sizeof(Triangle));  // For shading.
    const Draw* last = &draws_.back();
    if (last - &draw < 3) return;
    prefetch((&draw + 3)->cluster, sizeof(Cluster));
    const Cluster& after_next = *(&draw + 2)->cluster;
    prefetch(after_next.vertices, after_next.vertex_count * sizeof(int32_t));
    for (const Buffer<uint8_t>& corner : clusters_.corners)
        prefetch(&corner[after_next.first_triangle], after_next.triangle_count);
    const Draw& next = *(&draw + 1);
    const float* rows = data_.vertices + data_.instances[next.instance].first_vertex_word;
    const ptrdiff_t stride = data_.materials[next.material].layout.stride;
    for (int i = 0; i < next.cluster->vertex_count; ++i) prefetch(rows + next.cluster->vertices[i] * stride);
}

void Rasterizer::transform_vertices() {
    const Cluster& cluster = *draw_->cluster;
    const float* rows = data_.vertices + data_.instances[draw_->instance].first_vertex_word;
    const std::array<Vec4f, 4> to_clip = bins_.to_clip(draw_->instance);
    const Tile tile = tile_;
    const int stride = material_->layout.stride;
    for (int first = 0, count = cluster.vertex_count; first < count; first += lane_count) {
        const Int numbers = select(lane_index() < count - first, load(cluster.vertices + first), Int(0));
        const Float3 position = xyz(Gather(numbers * stride)(rows));
        Float clip[4];
        for (int i = 0; i < 4; ++i) {
            clip[i] = dot(position, {to_clip[i].x, to_clip[i].y, to_clip[i].z}) + to_clip[i].w;
            store(clip[i], clip_[i] + first);
        }
        screen_.put(first, project({clip[0], clip[1], clip[2], clip[3]}, tile));
    }
}

// Culls a vector of the cluster's triangles, and sends the rest on by their size.
void Rasterizer::set_up_triangles(int first) {
    const Mask present = lane_index() < draw_->cluster->triangle_count - first;
    const auto corners = [&](int corner) {
        return &clusters_.corners[corner][draw_->first_triangle + first];
    };
    const ScreenVertices a = screen_.at(load(corners(0))), b = screen_.at(load(corners(1))),
                         c = screen_.at(load(corners(2)));
    const Int x[3] = {a.x, b.x, c.x}, y[3] = {a.y, b.y, c.y};
    const Float depth[3] = {a.depth, b.depth, c.depth};
    const Mask needs_clipping = a.needs_clipping || b.needs_clipping || c.needs_clipping;

    // Rounding keeps the order of the two products, or makes them equal; those of a small triangle are exact.
    const Float ahead = to_float(x[1] - x[0]) * to_float(y[2] - y[0]),
                behind = to_float(x[2] - x[0]) * to_float(y[1] - y[0]);
    const Mask clockwise = ahead > behind;
    const Mask back = mirrored_ ? ahead < behind : clockwise;
    const Int left = min(x[0], min(x[1], x[2])), right = max(x[0], max(x[1], x[2]));
    const Int top = min(y[0], min(y[1], y[2])), bottom = max(y[0], max(y[1], y[2]));
    Mask wanted = present && !needs_clipping && (right | bottom) > -1 && left < tile_.width * subpixels &&
                  top < tile_.height * subpixels;
    if (culls_backs()) wanted = wanted && !back;
    wanted = wanted && spans_a_sample(left, right, visibility_.sample_count) &&
             spans_a_sample(top, bottom, visibility_.sample_count);
    const Mask is_small = max(right - left, bottom - top) < small_side * subpixels;

    const int32_t first_id = int32_t(draw_ - draws_.data()) * Cluster::max_triangles + first;
    if (const Mask chosen = wanted && is_small && ahead != behind; any(chosen)) {
        const Float depth_scale = select(back, Float(back_face_depth), Float(1.f));
        const int at = small_.count;
        for (int i = 0; i < 3; ++i) {
            const int turned = (3 - i) % 3;
            store_chosen(chosen, select(clockwise, x[i], x[turned]), small_.x[i] + at);
            store_chosen(chosen, select(clockwise, y[i], y[turned]), small_.y[i] + at);
            store_chosen(chosen, select(clockwise, depth[i], depth[turned]) * depth_scale,
                         small_.depth[i] + at);
        }
        small_.count += store_chosen(chosen, lane_index() + first_id, small_.id + at);
        if (small_.count >= lane_count) draw_small();
    }
    for_each_lane(wanted && !is_small, [&](int lane) {
        draw_large(screen_[corners(0)[lane]], screen_[corners(1)[lane]], screen_[corners(2)[lane]],
                   first_id + lane);
    });
    for_each_lane(present && needs_clipping, [&](int lane) {
        draw_clipped({corners(0)[lane], corners(1)[lane], corners(2)[lane]}, first_id + lane);
    });
}

// Leaves the result in polygon_.
void Rasterizer::clip(const std::array<int, 3>& corners) {
    const auto in_clip_space = [&](int i) {
        return Vec4f(clip_[0][i], clip_[1][i], clip_[2][i], clip_[3][i]);
    };
    clip_triangle({in_clip_space(corners[0]), in_clip_space(corners[1]), in_clip_space(corners[2])}, tile_,
                  polygon_);
}

void Rasterizer::draw_clipped(const std::array<int, 3>& corners, int32_t id) {
    clip(corners);
    for (size_t i = 2; i < polygon_.size(); ++i) draw_large(polygon_[0], polygon_[i - 1], polygon_[i], id);
}

void Rasterizer::draw_large(ScreenVertex a, ScreenVertex b, ScreenVertex c, int32_t id) {
    const int64_t area = double_area(a, b, c);
    if (area == 0) return;
    if (const bool back = (area > 0) != mirrored_; back) {
        if (culls_backs()) return;
        a.depth *= back_face_depth, b.depth *= back_face_depth, c.depth *= back_face_depth;
    }
    if (area < 0) std::swap(b, c);

    const LargeTriangle triangle(a, b, c, std::abs(area));
    samples_scanned_ += triangle.cost(tile_, std::abs(area)) * visibility_.sample_count;
    for (int sample = 0; sample < visibility_.sample_count; ++sample) {
        const SamplePosition offset = sample_position(sample, visibility_.sample_count);
        const int plane = sample * tile_pixels;
        if (material_->alpha_mode == AlphaMode::opaque) {
            triangle.scan(tile_, offset, [&](int slot, Mask covered, Int depth) {
                visibility_.keep_nearer(plane + slot, covered, depth, id);
            });
            continue;
        }
        triangle.scan(tile_, offset, [&](int slot, Mask covered, Int depth) {
            if (fragments_.count > Fragments::capacity - lane_count) test_fragments();
            const Mask in_front = covered && depth >= load(visibility_.depth + plane + slot);
            fragments_.count =
                fragments_.put(fragments_.count, in_front, lane_index() + (plane + slot), depth, id);
        });
    }
}

// Draws the first vector of the queue, and moves the rest up.
void Rasterizer::draw_small() {
    const auto take = [](auto* queue) {
        const auto front = load(queue);
        store(load(queue + lane_count), queue);
        return front;
    };
    SmallTriangles triangles;
    for (int i = 0; i < 3; ++i) {
        triangles.x[i] = take(small_.x[i]), triangles.y[i] = take(small_.y[i]),
        triangles.depth[i] = take(small_.depth[i]);
    }
    triangles.id = take(small_.id);
    const Mask active = lane_index() < small_.count;
    small_.count = std::max(small_.count - lane_count, 0);

    for (int sample = 0; sample < visibility_.sample_count; ++sample) {
        if (fragments_.count > Fragments::capacity - max_small_fragments) test_fragments();
        samples_scanned_ -= fragments_.count;
        scan_small(triangles, active, tile_, sample, sample_position(sample, visibility_.sample_count),
                   fragments_);
        samples_scanned_ += fragments_.count;
    }
}

void Rasterizer::test_fragments() {
    const int count = std::exchange(fragments_.count, 0);
    if (count == 0) return;
    if (material_->alpha_mode == AlphaMode::opaque) {
        for (int i = 0; i < count; ++i)
            visibility_.keep_nearer(fragments_.sample[i], fragments_.depth[i], fragments_.id[i]);
        return;
    }

    store(Int(fragments_.sample[0]), fragments_.sample + count);
    store(Int(fragments_.id[0]), fragments_.id + count);
    for (int first = 0; first < count; first += lane_count) {
        const Int samples = load(fragments_.sample + first);
        Int x = (slot_x(samples) + tile_.x) << subpixel_bits, y = (slot_y(samples) + tile_.y)
                                                                  << subpixel_bits;
        for (int sample = 0; sample < visibility_.sample_count; ++sample) {
            const Mask in_plane = (samples & -tile_pixels) == sample * tile_pixels;
            const SamplePosition offset = sample_position(sample, visibility_.sample_count);
            x = select(in_plane, x + offset.x, x), y = select(in_plane, y + offset.y, y);
        }
        const Int triangles =
            (load(fragments_.id + first) & (Cluster::max_triangles - 1)) + draw_->first_triangle;
        const PixelRay ray =
            camera_ray(rays_, to_float(x) * (1.f / subpixels), to_float(y) * (1.f / subpixels));
        const Float alpha = coverage(data_, *material_, draw_->instance, triangles, ray);

        alignas(Float) float alphas[lane_count];
        store(alpha, alphas);
        for_each_lane(alpha > 0.f && lane_index() < count - first, [&](int lane) {
            const Glaze glaze{fragments_.sample[first + lane], fragments_.depth[first + lane],
                              fragments_.id[first + lane], alphas[lane]};
            if (material_->alpha_mode == AlphaMode::mask) {
                visibility_.keep_nearer(glaze.sample, glaze.depth, glaze.id);
            } else if (glaze.depth >= visibility_.depth[glaze.sample]) {
                add_glaze(glaze);
            }
        });
    }
}

// Once a sample's glazes let next to nothing through, the farthest of them hides all that is behind it.
void Rasterizer::add_glaze(Glaze glaze) {
    if (glazes_.empty()) veils_.assign(size_t(visibility_.sample_count) * tile_pixels, {});
    Veil& veil = veils_[glaze.sample];
    veil.transmittance *= 1 - glaze.alpha;
    // Deep in a stack, faint glazes are merged, ever more coarsely. So a sample keeps about 150 at most.
    if (veil.count >= exact_glazes &&
        std::max(glaze.alpha, glazes_[veil.last].alpha) < float(veil.count) / 512) {
        glazes_[veil.last].alpha += (1 - glazes_[veil.last].alpha) * glaze.alpha;
    } else {
        veil.farthest_depth = std::min(veil.farthest_depth, glaze.depth);
        veil.last = uint32_t(glazes_.size()), ++veil.count;
        glazes_.push_back(glaze);
    }
    if (veil.transmittance < 1e-4f) visibility_.depth[glaze.sample] = std::exchange(veil, {}).farthest_depth;
}

void Rasterizer::flush() {
    if (small_.count > 0) draw_small();
    test_fragments();
}

}  // namespace halation::HALATION_TARGET
