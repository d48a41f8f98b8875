#pragma once

#include <halation/image.h>

#include <memory>

#include "image/panorama.h"
#include "stage/data.h"

namespace halation {

struct CubeMap;

// The light around a scene. Copies share their texels.
class Environment {
public:
    Environment() = default;  // Darkness.
    explicit Environment(const LinearImage& panorama);
    explicit Environment(CubeMap cube);
    [[nodiscard]] static Environment studio();

    Mat3d upright{1};  // Turns the panorama's axes, with +Y at the top, into the world's.
    float intensity = 1;

    [[nodiscard]] StageEnvironment data() const;

private:
    std::shared_ptr<const Panorama> panorama_;
    std::shared_ptr<const CubeMap> cube_;
    const Vec4f* texels_ = nullptr;  // The panorama's, or the built-in ones.
};

}  // namespace halation
