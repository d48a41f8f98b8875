#pragma once

#include "render/kernels.h"
#include "render/shadows/survey.h"

namespace halation {

struct ShadowOptions {
    bool from_lights = true, from_sky = true;
    bool sky_lights_rooms = false;  // However closed they are.
    std::optional<int> map_size;    // The longest side of every map; otherwise each suits the frame's pixels.
    std::optional<Vec4f> ground;    // The plane's normal, and its height along that.
    std::span<const uint8_t> unseen;  // Empty, or whether the camera looks through each instance.
};

// The rasterizer's shadows, for one view of a stage.
class Shadows {
public:
    Shadows() = default;
    Shadows(const Kernels& kernels, const Stage& stage, const Clusters& clusters, const View& view,
            const ShadowOptions& options);

    [[nodiscard]] ShadowData data() const {
        return {maps_.empty() ? nullptr : maps_.data(), first_maps_.data(), sky_};
    }
    [[nodiscard]] std::span<const ShadowMap> maps() const { return maps_; }

private:
    void draw_maps(const Kernels& kernels, const Casters& casters, const CasterBounds& bounds,
                   std::span<const Receiver> receivers, const ShadowOptions& options);
    void shade_sky(const Kernels& kernels, const Casters& casters, const Box3d& bounds, const Survey& survey,
                   std::span<const Receiver> receivers, const ShadowOptions& options);

    std::vector<PixelPlane> depths_;
    std::vector<ShadowMap> maps_;
    std::vector<int32_t> first_maps_;
    Buffer<SkyShadow::Texel> sky_texels_;
    SkyShadow sky_{};
};

}  // namespace halation
