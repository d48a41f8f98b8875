#pragma once

#include "simulate/fluid/scale.h"

namespace halation::simulate::fluid {

// The box around a sparse grid's blocks, for giving its fields to users as plain arrays.
class DenseBox {
public:
    DenseBox(const BlockGrid& grid, const Scale& scale, const Vec3d& world_origin);

    // Each value is multiplied by `unit`.
    [[nodiscard]] FluidGrid of(std::string name, const Cells& field, float unit) const;
    // At the cells' middles.
    [[nodiscard]] FluidGrid of_faces(std::string name, const Vectors& faces, float unit) const;

private:
    [[nodiscard]] FluidGrid make(
        std::string name, int channels,
        const std::function<float(uint32_t block, const Int3& cell, int channel)>& value) const;

    const BlockGrid& grid_;
    Int3 first_{0}, size_{0};
    Box3d bounds_;
};

}  // namespace halation::simulate::fluid
