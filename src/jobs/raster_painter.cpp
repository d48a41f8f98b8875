#include "jobs/antialiasing.h"
#include "render/glass_passes.h"

namespace halation {
namespace {

class RasterPainter final : public Painter {
public:
    RasterPainter(const Commission& commission, StagedScene& staged)
        : commission_(commission), staged_(staged), stage_(staged.stage), clusters_(staged.clusters()) {}

    [[nodiscard]] LinearImage preview(const View& view) const override {
        LinearImage image(view.width, view.height);
        rasterize(commission_.kernels, {stage_, clusters_, view, 1, {.linear = &image}});
        return image;
    }

    void paint(const Shot& /*shot*/, const View& view, const Film& film, Frame& frame) const override {
        antialias({commission_, staged_, *this, view, film, frame}, [&](const Pass& pass) {
            return rasterize(
                commission_.kernels,
                {stage_, clusters_, pass.view, pass.sample_count, pass.film, {}, commission_.unseen});
        });
    }

    void survey(const View& view, const LayerFilm& layers, std::span<const uint8_t> left_out) const override {
        commission_.kernels.draw_raster_frame(
            {stage_, clusters_, view, 1, {.layers = &layers}, {}, left_out});
    }

private:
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
