#pragma once

#include "formats/scene_file/keys.h"
#include "scene/validate.h"

namespace halation::scene_file {

// Gives a camera or a light a node.
template <class Fixture>
Fixture mounted(Fixture fixture, const Mat4d& transform, const Given& given, Scene& scene) {
    if (const auto fault = fault_of(fixture)) given.fail(*fault);
    fixture.node = scene.nodes.size();
    scene.nodes.push_back({.name = fixture.name, .transform = transform});
    return fixture;
}

}  // namespace halation::scene_file
