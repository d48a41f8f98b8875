#include "jobs/painter.h"
#include "render/glass_passes.h"

namespace halation {
namespace {

class RasterPainter final : public Painter {
public:
    RasterPainter(const Commission& commission, const Stage& stage)
        : commission_(commission), stage_(stage), clusters_(make_clusters(stage.meshes)) {}

    [[nodiscard]] LinearImage preview(const View& view) const override {
        LinearImage image(view.width, view.height);
        rasterize(commission_.kernels, {stage_, clusters_, view, 1, {.linear = &image}});
        return image;
    }

    void paint(const View& view, const Film& film, Frame& frame) const override {
        frame.spp = commission_.options.aa == Antialiasing::msaa ? max_samples : 1;
        frame.blank = !rasterize(commission_.kernels, {stage_, clusters_, view, frame.spp, film});
    }

private:
    const Commission& commission_;
    const Stage& stage_;
    Clusters clusters_;
};

}  // namespace

std::unique_ptr<Painter> make_raster_painter(const Commission& commission, const Stage& stage) {
    return std::make_unique<RasterPainter>(commission, stage);
}

}  // namespace halation
