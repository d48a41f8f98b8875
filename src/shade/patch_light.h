#pragma once

// The radiosity method's solution, as shading looks it up. src/radiosity makes it.
#include <halation/math.h>

#include <cstdint>

#include "stage/brightness.h"

namespace halation {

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

// Each triangle is the root of a tree of smaller ones, its cells. A point of it is given by the weights of
// its second and third corners, and a fork cuts a cell in two along a line in those coordinates.
struct Fork {
    Vec2f normal{0};  // Towards the second half.
    float offset = 0;
    int32_t halves = 0;  // The first; or 0 if the cell is whole.

    [[nodiscard]] int32_t half_at(const Vec2f& point) const {
        return halves + int(point.x * normal.x + point.y * normal.y > offset);
    }
};

// From a triangle's coordinates to the weights of a cell's three corners.
struct CellFrame {
    Vec2f corner, to_second, to_third;

    [[nodiscard]] Vec3f change(const Vec2f& step) const {
        const float second = dot(step, to_second), third = dot(step, to_third);
        return {-second - third, second, third};
    }
    [[nodiscard]] Vec3f at(const Vec2f& point) const { return change(point - corner) + Vec3f(1, 0, 0); }
};

// One side of a whole cell.
struct CellLight {
    int32_t vertices[3];
    int32_t borders;  // A bit for each edge that is to be drawn.
};

struct PatchLight {
    const int32_t* offsets =
        nullptr;  // For each instance, from a triangle's number on the stage to its cell's.
    const Fork* forks = nullptr;
    const CellFrame* frames = nullptr;
    const CellLight* cells = nullptr;  // The front and the back of each.
    const VertexLight* vertices = nullptr;
    bool has_borders = false;

    [[nodiscard]] int32_t cell_at(int32_t instance, int32_t triangle, const Vec2f& point) const {
        int32_t cell = offsets[instance] + triangle;
        while (forks[cell].halves != 0) cell = forks[cell].half_at(point);
        return cell;
    }
    [[nodiscard]] VertexLight at(int32_t cell, bool back, const Vec2f& point) const {
        const Vec3f inside = max(frames[cell].at(point), 1e-20f),
                    w = inside / (inside.x + inside.y + inside.z);
        const int32_t* corners = cells[2 * cell + int(back)].vertices;
        return vertices[corners[0]] * w.x + vertices[corners[1]] * w.y + vertices[corners[2]] * w.z;
    }
};

}  // namespace halation
