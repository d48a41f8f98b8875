#pragma once

#include <halation/image.h>

#include <vector>

// The contents of stage/tables.h.
namespace halation {

[[nodiscard]] std::vector<Vec4f> tabulate_ggx();
[[nodiscard]] std::vector<Vec4f> tabulate_sheen();
[[nodiscard]] LinearImage paint_studio();

}  // namespace halation
