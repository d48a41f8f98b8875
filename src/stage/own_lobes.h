#pragma once

// Conductors and measured BRDFs, on the stage and in files that cannot hold them.
#include <set>

#include "stage/materials.h"

namespace halation {

// For a material that is otherwise staged. Tables go to `all`, from `earlier` if it has them.
void add_own_lobes(const VertexPlan& plan, const StageMaterials& earlier, StageMaterials& all,
                   StageMaterial& staged, std::set<std::string>& warnings);

// A copy in which each such material is the nearest that glTF has; nothing if there is none.
[[nodiscard]] std::optional<Scene> with_plain_materials(const Scene& scene);

}  // namespace halation
