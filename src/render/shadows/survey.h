#pragma once

#include <optional>

#include "render/shadows/casters.h"
#include "shade/shadow_data.h"
#include "stage/view.h"

namespace halation {

// A number for each pixel of a view. Rows are whole vectors and come in whole blocks, and a load may stray a
// vector beyond them.
class PixelPlane {
public:
    PixelPlane() = default;
    explicit PixelPlane(const View& view)
        : row_length_((view.width + 15) & -16),
          values_(16 + size_t(row_length_) * ((view.height + 3) & -4)) {}

    [[nodiscard]] int row_length() const { return row_length_; }
    [[nodiscard]] float* row(int y) { return values_.data() + 16 + size_t(y) * row_length_; }
    [[nodiscard]] const float* row(int y) const { return values_.data() + 16 + size_t(y) * row_length_; }

private:
    int row_length_ = 0;
    Buffer<float> values_;
};

// A first, small look through the camera: where shadows will be needed.
struct Survey {
    View view;
    std::optional<Vec4f> ground;  // The plane's normal, and its height along that.
    PixelPlane distances;         // Along each ray: 0 for nothing, and negative for the ground.
    // On the side that is seen. Only the sky's shadow needs them.
    PixelPlane face_normals[3], normals[3];
};

// A point that the camera sees.
struct Receiver {
    Vec3f position, to_eye;
    float pixel_size;  // Of the frame, there.
    float spacing;     // From it to the next receiver.
};

// A few thousand, evenly spread over a frame of this height.
[[nodiscard]] std::vector<Receiver> pick_receivers(const Survey& survey, int frame_height);

[[nodiscard]] Projector projector_of(const View& view);

}  // namespace halation
