#include <algorithm>

#include "geometry/field/evaluate.h"
#include "geometry/field/texture_map.h"
#include "geometry/mesher/field_kernels.h"

namespace halation::HALATION_TARGET {
namespace {

// Lanes beyond the end repeat the last item.
template <class Item, class Vector>
HALATION_INLINE Float3 load_vectors(std::span<const Item> items, size_t first, const Vector& vector_of) {
    float lanes[3][lane_count];
    for (size_t i = 0; i < lane_count; ++i) {
        const Vec3f vector = vector_of(items[std::min(first + i, items.size() - 1)]);
        lanes[0][i] = vector.x, lanes[1][i] = vector.y, lanes[2][i] = vector.z;
    }
    return {load(lanes[0]), load(lanes[1]), load(lanes[2])};
}

HALATION_INLINE Float3 load_vectors(std::span<const Vec3f> vectors, size_t first) {
    return load_vectors(vectors, first, [](const Vec3f& vector) { return vector; });
}

HALATION_INLINE size_t lanes_left(size_t first, size_t size) {
    return std::min<size_t>(lane_count, size - first);
}

HALATION_INLINE bool may_crease(FieldNode::Kind kind) {
    using enum FieldNode::Kind;
    return kind != sphere && kind != capsule && kind != torus && kind != mandelbulb && kind != julia;
}

}  // namespace

void sample_field(const MeshedField& field, const mesher::Lattice& lattice,
                  const mesher::SampleWindow& window) {
    // Rows are packed end to end, so that no lane idles.
    constexpr int room = mesher::SampleWindow::layer_stride + lane_count;
    float xs[room] = {}, ys[room] = {}, values[room];
    int count = 0;
    for (int y = 0; y < window.size.y; ++y) {
        for (int x = 0; x < window.size.x; ++x, ++count) {
            xs[count] = lattice.planes[0][window.first.x + x];
            ys[count] = lattice.planes[1][window.first.y + y];
        }
    }
    for (int z = 0; z < window.size.z; ++z) {
        const Float depth = lattice.planes[2][window.first.z + z];
        for (int i = 0; i < count; i += lane_count) {
            const Float3 point{load(xs + i), load(ys + i), depth};
            store(field_value(field.data, point, field.exact_within).value + field.bias, values + i);
        }
        for (int y = 0; y < window.size.y; ++y)
            std::copy_n(values + y * window.size.x, window.size.x, window.row(y, z).data());
    }
}

void probe_field(const MeshedField& field, std::span<const Vec3f> points, mesher::Probe* probes) {
    for (size_t first = 0; first < points.size(); first += lane_count) {
        const auto sample = field_slope(field.data, load_vectors(points, first), field.exact_within);
        Vec4f slopes[lane_count];
        int32_t shapes[lane_count];
        store_interleaved(with_w(gradient_of(sample.value), sample.value.value + field.bias), &slopes[0].x);
        store(sample.shape, shapes);
        for (size_t i = 0; i < lanes_left(first, points.size()); ++i) {
            probes[first + i] = {slopes[i].w, slopes[i], uint32_t(shapes[i]),
                                 may_crease(field.data.nodes[shapes[i]].kind)};
        }
    }
}

void may_hold_surface(const FieldData& field, std::span<const Box3f> boxes, uint8_t* answers) {
    for (size_t first = 0; first < boxes.size(); first += lane_count) {
        const Float3 middle = load_vectors(boxes, first, [](const Box3f& box) { return box.center(); });
        const Float3 size = load_vectors(boxes, first, [](const Box3f& box) { return box.size(); });
        const unsigned bits = lane_bits(field_range(field, middle, size * 0.501f).holds_zero());
        for (size_t i = 0; i < lanes_left(first, boxes.size()); ++i) answers[first + i] = bits >> i & 1;
    }
}

void texture_field(const FieldData& field, std::span<const Vec3f> points, const Vec3f* normals,
                   const uint32_t* shapes, Vec2f* uvs) {
    for (size_t first = 0; first < points.size(); first += lane_count) {
        const size_t count = lanes_left(first, points.size());
        const Float3 point = load_vectors(points, first),
                     normal = load_vectors({normals, points.size()}, first);
        int32_t indices[lane_count] = {};
        std::copy_n(shapes + first, count, indices);
        Float u = 0.f, v = 0.f;
        for_each_value(load(indices), lane_index() < int(count), [&](int shape, Mask lanes) {
            const auto spot = texture_spot(field.nodes[shape], as_triple(point), normal);
            u = select(lanes, spot.u, u), v = select(lanes, spot.v, v);
        });
        float us[lane_count], vs[lane_count];
        store(u, us), store(v, vs);
        for (size_t i = 0; i < count; ++i) uvs[first + i] = {us[i], vs[i]};
    }
}

}  // namespace halation::HALATION_TARGET
