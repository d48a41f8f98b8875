#pragma once

// Simulations work in their own space: the world's, less an origin near the bodies, so that floats suffice.
#include <halation/body.h>
#include <halation/field.h>

#include "simulate/surface.h"

namespace halation::simulate {

// A body or an obstacle, as it lies at time 0.
struct Matter {
    struct Piece {
        const Mesh* mesh;
        Mat4d to_space;  // From its stored positions.
    };

    uint32_t node = 0;
    std::string name;
    const Body* body = nullptr;  // An obstacle may have none.
    Mat4d to_space{1};           // From the node's.
    std::vector<Piece> pieces;

    [[nodiscard]] Box3d bounds() const;
    // Copies of the pieces in the simulation's space, with fronts outwards still, and no tangents or fields.
    [[nodiscard]] std::vector<Mesh> meshes() const;
    [[nodiscard]] Surface surface() const { return Surface(meshes()); }
    // In the simulation's space, if all of it is one implicit shape.
    [[nodiscard]] std::optional<Field> field() const;
    // `measure` is its volume, area or length.
    [[nodiscard]] double mass(double measure, double usual_density) const;

    // Throws Error, which reads as `the body "flag": CAUSE`.
    [[noreturn]] void refuse(std::string_view cause) const;
    // These refuse it if a setting is given and out of range, and name the key.
    void check_range(std::string_view key, std::optional<double> value, double low, double high) const;
    void check_positive(std::string_view key, std::optional<double> value) const;
};

}  // namespace halation::simulate
