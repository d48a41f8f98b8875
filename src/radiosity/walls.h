#pragma once

#include "radiosity/cells.h"
#include "trace/tracer.h"

namespace halation {

// Makes the cells small enough to start from, and cuts them along the feet of whatever stands on them or
// passes through. Then no patch need lie on both sides of a wall, and carry light under it (Baum et al. 1991,
// "Making Radiosity Usable").
void cut_along_walls(CellMesh& mesh, const Tracer& tracer, size_t patch_budget);

}  // namespace halation
