#include "jobs/antialiasing.h"
#include "jobs/media_pictures.h"
#include "jobs/shadowing.h"
#include "jobs/solved_light.h"
#include "render/glass_passes.h"

namespace halation {
namespace {

class RasterPainter final : public Painter {
public:
    RasterPainter(const Commission& commission, StagedScene& staged)
        : commission_(commission), staged_(staged), stage_(staged.stage), clusters_(staged.clusters()) {}

    [[nodiscard]] LinearImage preview(const View& view) const override {
        LinearImage image(view.width, view.height);
        const Shadowing shadowing(commission_, stage_, casters(false), view, Shadowing::For::preview);
        draw(view, 1, {.linear = &image}, shadowing);
        if (stage_.media) add_media_to_preview(commission_, stage_, *this, view, image);
        return image;
    }

    void paint(const Shot& /*shot*/, const View& view, const Film& film, Frame& frame) const override {
        const Shadowing shadowing(commission_, stage_, casters(commission_.options.ground), view,
                                  Shadowing::For::rasterizer);
        antialias_with_media(
            {commission_, staged_, *this, view, shadowing.onto(film), frame}, &clusters_,
            [&](const Pass& pass) { return draw(pass.view, pass.sample_count, pass.film, shadowing); });
    }

    void survey(const View& view, const LayerFilm& layers, std::span<const uint8_t> left_out) const override {
        commission_.kernels.draw_raster_frame(
            {stage_, clusters_, view, 1, {.layers = &layers}, {}, left_out});
    }

private:
    // A radiosity solution has every shadow but the ground's.
    [[nodiscard]] const Clusters* casters(bool for_ground) const {
        return for_ground || !solved_light(commission_.options, staged_) ? &clusters_ : nullptr;
    }

    // Returns whether anything showed.
    bool draw(const View& view, int sample_count, const Film& film, const Shadowing& shadowing) const {
        return rasterize(commission_.kernels, {stage_,
                                               clusters_,
                                               view,
                                               sample_count,
                                               film,
                                               {},
                                               commission_.unseen,
                                               shadowing.shadows().data(),
                                               solved_light(commission_.options, staged_)});
    }
    const Commission& commission_;
    const StagedScene& staged_;
    const Stage& stage_;
    const Clusters& clusters_;
};

}  // namespace

std::unique_ptr<Painter> make_raster_painter(const Commission& commission, StagedScene& staged) {
    return std::make_unique<RasterPainter>(commission, staged);
}

}  // namespace halation
