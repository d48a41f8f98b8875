#pragma once

#include "simulate/elastic/soft_body.h"

namespace halation::simulate::elastic {

// A point of a hull that is near a plane. For one step, springs stand for the pressure and for friction; they
// are solved together with the elements, so they can be as stiff as those.
struct Contact {
    SoftBody* body = nullptr;
    uint32_t point = 0;
    SoftBody* other = nullptr;  // The plane goes with a point of this one's hull, or else with an obstacle.
    uint32_t other_point = 0, obstacle = Touch::wall;
    Vec3f normal{0};
    float gap = 0;   // At the step's start.
    Vec3f shift{0};  // How far the obstacle goes in it.
    float friction = 0, stiffness = 0;

    // Of the springs that stand for it now; 0 while it is apart.
    float pressing = 0, gripping = 0;

    // `slide` is how far the point moves in the step, relative to the plane.
    [[nodiscard]] float depth(const Vec3f& slide) const { return -gap - dot(normal, slide); }
    [[nodiscard]] Vec3f along_plane(const Vec3f& v) const { return v - dot(v, normal) * normal; }
    [[nodiscard]] Vec3f stretch(const Vec3f& slide) const {
        return along_plane(body->grips[point].stretch + slide);
    }
    [[nodiscard]] Vec3f force(const Vec3f& slide) const {
        return pressing * depth(slide) * normal - gripping * stretch(slide);
    }
    // How much that falls with a further slide.
    [[nodiscard]] Vec3f resistance(const Vec3f& more) const {
        return gripping * more + (pressing - gripping) * dot(more, normal) * normal;
    }

    // Coulomb's law: the spring along the plane is weakened until it pulls no harder than friction can.
    void choose_springs(const Vec3f& slide, float pressure) {
        pressing = depth(slide) > 0 ? stiffness : 0;
        const float most = friction * pressure, far = length(stretch(slide));
        gripping = pressing * far > most ? most / far : most > 0 ? pressing : 0;
    }
};

}  // namespace halation::simulate::elastic
