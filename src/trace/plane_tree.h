#pragma once

// A tree that cuts each cell in two by a plane. A kd-tree and a BSP tree differ only in the planes they
// choose.
#include <functional>

#include "trace/fragments.h"
#include "trace/subdivision.h"

namespace halation {

// Chooses the plane to cut a cell by, or none to leave it whole. The box holds the cell.
using ChoosePlane =
    std::function<std::optional<Divider>(const Fragments& fragments, const Box3d& cell, double margin)>;

[[nodiscard]] std::unique_ptr<Accelerator> make_plane_tree(const Soup& soup, const ChoosePlane& choose_plane);

}  // namespace halation
