#include "jobs/simulation/fallen.h"

#include <halation/transform.h>

#include <algorithm>

#include "jobs/framing.h"
#include "scene/bodies.h"
#include "simulate/world.h"

namespace halation {
namespace {

// In units of the room that the motion takes above the level.
constexpr double depth_of_the_lost = 1.5, shown_below_scenery = 0.1, shown_without_scenery = 1;

// The least and the greatest.
Vec2d span_along(const Vec3d& direction, const Box3d& box) {
    return dot(box.center(), direction) + Vec2d(-0.5, 0.5) * dot(box.size(), abs(direction));
}

}  // namespace

Fallen::Fallen(const simulate::World& world)
    : down_(world.gravity == Vec3d(0) || world.obstacles.walls ? Vec3d(0) : normalize(world.gravity)),
      has_scenery_(!world.scenery.empty()),
      of_node_(world.body_of_node.size()) {
    for (const auto* list : {&world.bodies, &world.scenery}) {
        for (const simulate::Matter& matter : *list) {
            const Box3d box = transform_box(translation(world.origin), matter.bounds());
            if (!box.empty()) level_ = std::max(level_, span_along(down_, box).y);
            if (list == &world.bodies) above_.add(box);
        }
    }
    for (size_t node = 0; node < of_node_.size(); ++node) {
        const std::optional<uint32_t> body = world.body_of_node[node];
        of_node_[node].spills = has_scenery_ && body && is_fluid(*world.bodies[*body].body);
    }
}

void Fallen::survey(const Stage& stage, const Pose& pose, bool is_late) {
    for (size_t i = 0; i < stage.fixed_instances; ++i) {
        if (stage.unframed[i]) continue;
        const Box3d box = bounds_in_world(stage, stage.instances[i]);
        const Vec2d depths = span_along(down_, box) - level_;
        if (depths.y <= 0.1 * (depths.y - depths.x)) {
            above_.add(box);
        } else if (depths.x < 0) {
            above_.add(box.center() - down_ * (depths.y - depths.x) / 2.0);
        }
        Depths& of_node = of_node_[pose.instances[stage.sources[i]].node];
        double& deepest = is_late ? of_node.late : of_node.early;
        deepest = std::max(deepest, depths.y);
    }
}

// What swings or hangs gets no deeper in the end than it was before. A steady fall gains a third.
bool Fallen::leave_out(Stage& stage, const Pose& pose) const {
    const double room = length(above_.size()), lost = depth_of_the_lost * room;
    const double shown = (has_scenery_ ? shown_below_scenery : shown_without_scenery) * room;
    std::vector<bool> unframed = stage.unframed;
    for (size_t i = 0; i < stage.fixed_instances; ++i) {
        const auto& [early, late, spills] = of_node_[pose.instances[stage.sources[i]].node];
        if (!spills && (late <= lost || late <= 1.2 * early)) continue;
        const Vec2d depths = span_along(down_, bounds_in_world(stage, stage.instances[i])) - level_;
        if (depths.x > shown || depths.y > (spills ? shown : lost)) unframed[i] = true;
    }
    if (std::ranges::count(unframed, false) == 0) return false;
    stage.unframed = std::move(unframed);
    return true;
}

}  // namespace halation
