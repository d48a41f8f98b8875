#pragma once

#include "jobs/painter.h"

namespace halation {

// The exposure, in stops, for a picture drawn at 0 on a transparent background. It is 0 unless the picture is
// burnt out, or, if `may_brighten`, black.
[[nodiscard]] double meter(const LinearImage& image, bool may_brighten);

[[nodiscard]] bool glows_above(const Stage& stage, float nits);

// In stops, unless it is to be metered.
[[nodiscard]] std::optional<double> fixed_exposure(const RenderOptions& options, Pixels pixels);

// If not, the metered exposure is 0.
[[nodiscard]] bool needs_metering(const Stage& stage, const View& view, const RenderOptions& options);

// Finds one exposure for several views, of one stage or of many.
class LightMeter {
public:
    void add(const Painter& painter, const Stage& stage, View view, const RenderOptions& options);
    [[nodiscard]] double stops() const;

private:
    LinearImage previews_;           // In one long row.
    std::optional<bool> in_studio_;  // Of the first view.
};

// One exposure for all the views, in stops. It may brighten the stage's studio to go with it.
// An `earlier` result is kept, rather than measured again.
[[nodiscard]] double meter_exposure(const Painter& painter, Stage& stage, std::span<const View> views,
                                    const RenderOptions& options, std::optional<double> earlier);

[[nodiscard]] bool lit_by_studio(const RenderOptions& options);

}  // namespace halation
