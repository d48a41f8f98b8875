#pragma once

#include "jobs/painter.h"

namespace halation {

// The plane that the model stands on, if the options ask for one: its normal, and its height along that.
[[nodiscard]] std::optional<Vec4f> ground_under(const Commission& commission, const Stage& stage);

// A tight frame would cut the ground's shadow off, which shows as a rectangle on a page. So, unless the
// options place the camera, it fades towards the border.
void fade_at_border(const RenderOptions& options, Image<float>& shadow);

}  // namespace halation
