#include "stage/environment.h"

#include "stage/tables.h"

namespace halation {

Environment::Environment(const LinearImage& panorama, const Mat3d& upright)
    : panorama_(std::make_shared<Panorama>(blur_panorama(panorama))),
      texels_(panorama_->texels.data()),
      upright_(upright) {}

Environment Environment::studio(const Mat3d& upright) {
    Environment studio;
    studio.panorama_ = std::make_shared<Panorama>(
        Panorama{panorama_levels(tables::studio_width, tables::studio_width / 2), {}});
    studio.texels_ = reinterpret_cast<const Vec4f*>(tables::studio);
    studio.upright_ = upright;
    return studio;
}

StageEnvironment Environment::data() const {
    return {texels_, panorama_ ? panorama_->levels.data() : nullptr, {upright_[0], upright_[1], upright_[2]}};
}

}  // namespace halation
