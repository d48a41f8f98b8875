#include "geometry/field/evaluate.h"

#include <algorithm>

#include "geometry/kernels.h"

namespace halation::HALATION_TARGET {

void evaluate_field(const FieldData& field, std::span<const Vec3f> points, FieldValue* values) {
    for (size_t first = 0; first < points.size(); first += lane_count) {
        const size_t count = std::min<size_t>(lane_count, points.size() - first);
        float coordinates[3][lane_count] = {};
        for (size_t i = 0; i < count; ++i)
            for (int axis = 0; axis < 3; ++axis) coordinates[axis][i] = points[first + i][axis];

        const auto sample =
            field_slope(field, {load(coordinates[0]), load(coordinates[1]), load(coordinates[2])}, huge);
        Vec4f results[lane_count];
        int32_t shapes[lane_count];
        store_interleaved(with_w(gradient_of(sample.value), sample.value.value), &results[0].x);
        store(sample.shape, shapes);
        for (size_t i = 0; i < count; ++i)
            values[first + i] = {results[i].w, results[i], field.nodes[shapes[i]].part};
    }
}

}  // namespace halation::HALATION_TARGET
