#pragma once

// The radiosity method's solution, as shading looks it up. src/radiosity makes it.
#include <halation/math.h>

#include <cstdint>

namespace halation {

[[nodiscard]] inline float brightness_of(const Vec3f& color) { return (color.r + color.g + color.b) / 3; }

// The light on a surface, and how its brightness changes as the surface tilts.
struct Irradiance {
    Vec3f light{0};
    Vec3f lean{0};  // The part of the irradiance vector that lies along the surface.

    // Of light that arrives from one direction. Both vectors are of unit length.
    [[nodiscard]] static Irradiance from(const Vec3f& direction, const Vec3f& normal, const Vec3f& light) {
        const float cosine = dot(direction, normal);
        return {light, (direction - normal * cosine) * (brightness_of(light) / glm::max(cosine, 0.1f))};
    }
    // For a normal near the surface's own.
    [[nodiscard]] Vec3f facing(const Vec3f& normal) const {
        const float brightness = brightness_of(light);
        return brightness > 0 ? light * glm::clamp(1 + dot(lean, normal) / brightness, 0.f, 3.f) : light;
    }
    Irradiance operator*(float share) const { return {light * share, lean * share}; }
    Irradiance operator+(const Irradiance& other) const { return {light + other.light, lean + other.lean}; }
    void operator+=(const Irradiance& other) { *this = *this + other; }
};

struct VertexLight {
    Irradiance whole;
    Vec3f indirect{0};
    Vec3f ambient{0};  // All but what comes straight from the stage's lights, which make highlights.
    float open = 0;    // As in FanLight.

    VertexLight operator*(float share) const {
        return {whole * share, indirect * share, ambient * share, open * share};
    }
    VertexLight operator+(const VertexLight& other) const {
        return {whole + other.whole, indirect + other.indirect, ambient + other.ambient, open + other.open};
    }
};

// Each triangle is the root of a tree of smaller ones, its cells. A fork cuts a cell in two, from a corner to
// a point on the edge across from it. Each half has that point in the place of one of the edge's ends.
struct Fork {
    int32_t halves = 0;  // The first, which keeps the edge's start; or 0 if the cell is whole.
    int32_t edge = 0;    // It runs from the corner of this number to the next.
    float along = 0;

    // Takes barycentric coordinates, or a change in them, into one of the halves.
    void enter(int half, Vec3f& weights) const {
        const int start = edge, end = (edge + 1) % 3;
        if (half == 0) {
            weights[end] /= along, weights[start] -= weights[end] * (1 - along);
        } else {
            weights[start] /= 1 - along, weights[end] -= weights[start] * along;
        }
    }
    [[nodiscard]] int half_at(const Vec3f& weights) const {
        return weights[(edge + 1) % 3] * (1 - along) < weights[edge] * along ? 0 : 1;
    }
};

// Finds the whole cell that a point of this one is in, and leaves its coordinates there in `weights`.
[[nodiscard]] inline int32_t descend(const Fork* forks, int32_t cell, Vec3f& weights) {
    while (forks[cell].halves != 0) {
        const Fork& fork = forks[cell];
        const int half = fork.half_at(weights);
        fork.enter(half, weights);
        cell = fork.halves + half;
    }
    return cell;
}

// Where an instance's triangles are among the cells.
struct InstanceCells {
    int32_t offset;  // From a triangle's number on the stage to its cell's.
    bool mirrored;   // Then the second and third corners change places, so that all fronts wind alike.

    [[nodiscard]] Vec3f weights(const Vec2f& second_and_third) const {
        const Vec2f w = mirrored ? Vec2f(second_and_third.y, second_and_third.x) : second_and_third;
        return {1 - w.x - w.y, w.x, w.y};
    }
};

// One side of a whole cell.
struct CellLight {
    int32_t vertices[3];
    int32_t borders;  // A bit for each edge that is to be drawn.
};

struct PatchLight {
    const InstanceCells* instances = nullptr;
    const Fork* forks = nullptr;
    const CellLight* cells = nullptr;  // The front and the back of each.
    const VertexLight* vertices = nullptr;
    bool has_borders = false;

    [[nodiscard]] VertexLight at(const CellLight& cell, const Vec3f& weights) const {
        const Vec3f inside = max(weights, 0.f), w = inside / (inside.x + inside.y + inside.z);
        return vertices[cell.vertices[0]] * w.x + vertices[cell.vertices[1]] * w.y +
               vertices[cell.vertices[2]] * w.z;
    }
};

}  // namespace halation
