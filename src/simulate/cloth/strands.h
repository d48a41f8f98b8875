#pragma once

// The line along the middle of a rope, and the tube that is drawn around it.
#include "simulate/look.h"
#include "simulate/matter.h"

namespace halation::simulate::cloth {

// From one end or knot of a rope to the next.
struct Strand {
    std::vector<Vec4f> course;  // Places, each with the radius there, which is 0 if the shape has none.
    uint32_t material = 0;
    std::optional<Vec4f> color;
    bool has_round_ends = true;
    bool u_runs_along = true;  // Of its texture. Otherwise V does, as on a cylinder.

    [[nodiscard]] float length() const;
};

// Refuses a body that is not lines, tubes or straight rods.
[[nodiscard]] std::vector<Strand> strands_of(const Matter& body);

// `paths` has, for each place in each strand's course, the point that it follows.
[[nodiscard]] Look tube_look(std::span<const Strand> strands, std::span<const std::vector<uint32_t>> paths,
                             std::span<const Vec3f> points);

}  // namespace halation::simulate::cloth
