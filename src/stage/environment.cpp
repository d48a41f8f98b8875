#include "stage/environment.h"

#include "stage/tables.h"

namespace halation {

Environment::Environment(const LinearImage& panorama)
    : panorama_(std::make_shared<Panorama>(blur_panorama(panorama))), texels_(panorama_->texels.data()) {}

Environment Environment::studio() {
    Environment studio;
    studio.panorama_ = std::make_shared<Panorama>(
        Panorama{panorama_levels(tables::studio_width, tables::studio_width / 2), {}});
    studio.texels_ = reinterpret_cast<const Vec4f*>(tables::studio);

    return studio;
}

StageEnvironment Environment::data() const {
    return {texels_,
            panorama_ ? panorama_->levels.data() : nullptr,
            {upright[0], upright[1], upright[2]},
            intensity};
}

}  // namespace halation
