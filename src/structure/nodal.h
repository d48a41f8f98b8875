#pragma once

#include <halation/math.h>

#include <vector>

#include "core/loops.h"

namespace halation::structure {

// A vector at each node. The fourth part is 0, and lets a node be read with one instruction.
using Nodal = std::vector<Vec4f>;

}  // namespace halation::structure
