#pragma once

#include "animate/state.h"

// From what a simulation draws to a scene's own meshes.
namespace halation {

[[nodiscard]] Mesh mesh_of(const Standin::Part& part);

// Adds the stand-in's meshes to the scene, and makes them the node's. The node's space is to be the copies'.
void give_meshes(const Standin& standin, uint32_t node, Scene& scene);

// It keeps its place and its children.
void take_meshes_from(Node& node);

void remove_bodies(Scene& scene);

}  // namespace halation
