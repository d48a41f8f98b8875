#pragma once

#include <halation/image.h>

#include <memory>

#include "image/panorama.h"
#include "stage/data.h"

namespace halation {

// The light around a scene. Copies share their texels.
class Environment {
public:
    Environment() = default;  // Darkness.
    // `upright` turns the panorama's axes, with +Y at the top, into the world's.
    Environment(const LinearImage& panorama, const Mat3d& upright);
    [[nodiscard]] static Environment studio(const Mat3d& upright);

    [[nodiscard]] StageEnvironment data() const;

private:
    std::shared_ptr<const Panorama> panorama_;
    const Vec4f* texels_ = nullptr;  // The panorama's, or the built-in ones.
    Mat3d upright_{1};
};

}  // namespace halation
