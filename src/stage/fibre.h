#pragma once

#include <halation/fibre.h>
#include <halation/scene.h>

#include "stage/strand_data.h"

namespace halation {

// `blur` widens its lobes around the fibre, by a logistic scale in radians.
[[nodiscard]] StageFibre stage_fibre(const Fibre& fibre, float blur = 0);

// What a hair uses of a material that has a fibre. Its melanin becomes the dye that absorbs as much, so that
// `color` alone is the hair's colour, to every renderer and layer.
[[nodiscard]] Material as_dyed(const Material& material);

}  // namespace halation
