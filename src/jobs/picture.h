#pragma once

#include <halation/render.h>

#include "render/kernels.h"

namespace halation {

// halation::render, on a chosen instruction set.
[[nodiscard]] Frame render_with(const Kernels& kernels, const Scene& scene, const RenderOptions& options,
                                Pixels pixels);

}  // namespace halation
