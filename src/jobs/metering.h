#pragma once

#include "jobs/painter.h"

namespace halation {

// The exposure, in stops, for a picture drawn at 0 on a transparent background. It is 0 unless the picture is
// burnt out, or, if `may_brighten`, black.
[[nodiscard]] double meter(const LinearImage& image, bool may_brighten);

[[nodiscard]] bool glows_above(const Stage& stage, float nits);

// One exposure for all the views, in stops. It may brighten the stage's studio to go with it.
// An `earlier` result is kept, rather than measured again.
[[nodiscard]] double meter_exposure(const Painter& painter, Stage& stage, std::span<const View> views,
                                    const RenderOptions& options, std::optional<double> earlier);

}  // namespace halation
