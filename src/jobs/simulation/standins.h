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

// Smoke alone has a material that is not the scene's. No format of meshes can hold it.
[[nodiscard]] bool is_smoke(const Scene& scene, const Standin& standin);
void warn_of_smoke(const Scene& scene, std::vector<std::string>& warnings);

// As posed_in, but without smoke.
[[nodiscard]] Scene posed_for_file(Scene scene, SceneState state, std::vector<std::string>& warnings);

}  // namespace halation
