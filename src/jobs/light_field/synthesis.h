#pragma once

// Views between those of a light field. Adding up its own views alone would show a copy of each blurred thing
// for each of them; so depths carry the nearest one to wherever a view is wanted (Chen and Williams 1993,
// "View Interpolation for Image Synthesis").
#include <halation/light_field.h>

namespace halation {

class ViewSynthesis {
public:
    explicit ViewSynthesis(const LightField& field);

    // The most that any surface's 1 / depth differs from that of the focus.
    [[nodiscard]] double widest_defocus(double focus) const;

    // The mean of the views from `eyes`, which are placed as view_offset has it, and sheared to agree at
    // `focus`.
    [[nodiscard]] LinearImage mean_from(std::span<const Vec2d> eyes, double focus) const;

private:
    const LightField& field_;
    // 1 / depth, and 0 for the background. A pixel takes the largest beside it, so that the antialiased edge
    // of a thing moves with it.
    std::vector<float> nearness_;
};

}  // namespace halation
