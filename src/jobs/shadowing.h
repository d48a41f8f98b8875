#pragma once

#include "jobs/painter.h"
#include "render/shadows/shadows.h"

namespace halation {

// The shadows that the options ask for in one picture, where no rays find them.
class Shadowing {
public:
    enum class For : uint8_t {
        rasterizer,
        rays,     // They find the lights' shadows on the model themselves.
        preview,  // It is rough, and has no ground.
    };

    // Without `clusters`, there are none.
    Shadowing(const Commission& commission, const Stage& stage, const Clusters* clusters, const View& view,
              For use);

    [[nodiscard]] const Shadows& shadows() const { return shadows_; }

    // With the ground's shadow, if there is one.
    [[nodiscard]] Film onto(Film film) const {
        if (!on_ground_.pixels.empty()) film.ground_shadow = &on_ground_;
        return film;
    }

private:
    Shadows shadows_;
    Image<float> on_ground_;
};

}  // namespace halation
