#pragma once

#include <halation/lens.h>

#include "jobs/painter.h"

namespace halation {

// By how much a thin lens's film moves back from the focal length, to focus at a distance in scene units.
// It stops at twice, where things are drawn at life size.
[[nodiscard]] double bellows_factor(double focal_length, double focus);

// Gives framed pinhole views the optics that the options ask for, and focuses them.
class Mount {
public:
    // The painter finds the distances. Throws FileError.
    Mount(const Commission& commission, const StagedScene& staged, const Painter& painter);

    // Throws Error if the lens cannot open or focus as it is asked to.
    [[nodiscard]] View fitted_to(const View& view);

    std::vector<std::string> warnings;

private:
    [[nodiscard]] View panorama_from(View view) const;
    [[nodiscard]] View through_thin_lens(View view, double focus) const;
    [[nodiscard]] View through_real_lens(View view, double focus) const;
    [[nodiscard]] double find_focus(const View& view);
    [[nodiscard]] std::optional<double> distance_to(const std::string& name, const View& view) const;

    const Commission& commission_;
    const RenderOptions& options_;
    const StagedScene& staged_;
    const Painter& painter_;
    std::optional<Prescription> lens_;
};

}  // namespace halation
