#include "stage/environment.h"

#include "image/cube_map.h"
#include "stage/tables.h"

namespace halation {

Environment::Environment(const LinearImage& panorama)
    : panorama_(std::make_shared<Panorama>(blur_panorama(panorama))), texels_(panorama_->texels.data()) {}

Environment::Environment(CubeMap cube) : Environment(unfold(cube, 2)) {
    cube_ = std::make_shared<CubeMap>(std::move(cube));
}

Environment Environment::studio() {
    Environment studio;
    studio.panorama_ = std::make_shared<Panorama>(
        Panorama{panorama_levels(tables::studio_width, tables::studio_width / 2), {}});
    studio.texels_ = reinterpret_cast<const Vec4f*>(tables::studio);

    return studio;
}

StageEnvironment Environment::data() const {
    return {texels_,   panorama_ ? panorama_->levels.data() : nullptr, {upright[0], upright[1], upright[2]},
            intensity, cube_ ? cube_->texels.data() : nullptr,         cube_ ? cube_->faces.data() : nullptr};
}

}  // namespace halation
