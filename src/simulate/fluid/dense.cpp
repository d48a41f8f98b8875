#include "simulate/fluid/dense.h"

#include <halation/error.h>

#include <fmt/format.h>

#include "core/parallel.h"

namespace halation::simulate::fluid {

DenseBox::DenseBox(const BlockGrid& grid, const Scale& scale, const Vec3d& world_origin) : grid_(grid) {
    Box3f box;
    for (const Int3& place : grid.places()) box.add({place * block_side, (place + 1) * block_side});
    if (box.empty()) return;
    first_ = box.min, size_ = box.size();
    bounds_ = {world_origin + Vec3d(scale.to_space(box.min)), world_origin + Vec3d(scale.to_space(box.max))};
    if (double(size_.x) * size_.y * size_.z > 1 << 28) {
        throw Error(
            fmt::format("the box around the fluid has {} x {} x {} cells, and the limit for an array is 2^28",
                        size_.x, size_.y, size_.z));
    }
}

FluidGrid DenseBox::make(std::string name, int channels,
                         const std::function<float(uint32_t, const Int3&, int)>& value) const {
    FluidGrid dense{std::move(name), bounds_, {size_.x, size_.y, size_.z}, channels};
    dense.values.resize(size_t(size_.x) * size_.y * size_.z * channels);
    parallel_for(size_t(size_.y) * size_.z, [&](size_t row) {
        float* next = &dense.values[row * size_.x * channels];
        for (int x = 0; x < size_.x; x += block_side) {
            const Int3 cell = first_ + Int3(x, row % size_.y, row / size_.y);
            const uint32_t block = grid_.find(cell >> 3);
            for (int i = 0; i < block_side * channels; ++i)
                *next++ = value(block, (cell & 7) + Int3(i / channels, 0, 0), i % channels);
        }
    });
    return dense;
}

FluidGrid DenseBox::of(std::string name, const Cells& field, float unit) const {
    return make(std::move(name), 1, [&](uint32_t block, const Int3& cell, int /*channel*/) {
        return field[grid_.locate(block, cell)] * unit;
    });
}

FluidGrid DenseBox::of_faces(std::string name, const Vectors& faces, float unit) const {
    return make(std::move(name), 3, [&](uint32_t block, const Int3& cell, int axis) {
        const Int3 next = cell + Int3(glm::mat3(1)[axis]);
        return (faces[axis][grid_.locate(block, cell)] + faces[axis][grid_.locate(block, next)]) * unit / 2;
    });
}

}  // namespace halation::simulate::fluid
