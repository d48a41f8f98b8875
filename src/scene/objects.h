#pragma once

#include <halation/scene.h>

namespace halation {

// Which nodes count as objects, and so what the ids mean.
struct Objects {
    explicit Objects(const Scene& scene);

    std::vector<uint32_t> nodes;      // Of the object with id 1, then 2, and so on.
    std::vector<int32_t> id_of_node;  // The object that each node is, or is a piece of; otherwise 0.
};

}  // namespace halation
