#include "jobs/turned_lights.h"

#include <halation/transform.h>

namespace halation {

std::vector<bool> lights_beside(const Pose& pose, const Box3d& model) {
    const double margin = 0.05 * length(model.size());  // For a headlamp just in front of its car.
    std::vector<bool> beside;
    beside.reserve(pose.lights.size());
    for (const Light& light : pose.lights) {
        const Vec3d place = pose.node_to_world[light.node][3];
        beside.push_back(light.kind == LightKind::sun ||
                         any(lessThan(place, model.min - margin) || greaterThan(place, model.max + margin)));
    }
    return beside;
}

TurnedLights::TurnedLights(StagedScene& staged, const Continuity& continuity)
    : stage_(staged.stage), before_(stage_.lights) {
    const Mat4d turn = translation(-stage_.origin) * continuity.turn * translation(stage_.origin);
    size_t on_stage = 0;
    for (size_t i = 0; i < continuity.lights_beside.size(); ++i) {
        if (!staged.pose.node_shows[staged.pose.lights[i].node]) continue;
        StageLight& light = stage_.lights.at(on_stage++);
        if (!continuity.lights_beside[i]) continue;
        light.position = transform_point(turn, light.position);
        for (Vec3f* vector : {&light.backward, &light.half_edges[0], &light.half_edges[1]})
            *vector = transform_vector(turn, *vector);
    }
}

}  // namespace halation
