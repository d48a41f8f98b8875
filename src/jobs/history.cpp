#include "jobs/history.h"

#include <algorithm>
#include <utility>

#include "core/parallel.h"
#include "jobs/provenance.h"

namespace halation {
namespace {

float depth_from(const Camera& camera, const Vec3d& point) {
    return float(
        dot(Vec3d(camera.opengl_camera_to_world[3]) - point, Vec3d(camera.opengl_camera_to_world[2])));
}

void fit(Afterimage& afterimage, const Negative& sample) {
    const auto resize = [](auto& image, const LinearImage& model) {
        if (image.width != model.width || image.height != model.height) image = {model.width, model.height};
    };
    resize(afterimage.depths, sample.light);
    for (RunningMean& mean : afterimage.means) {
        resize(mean.picture.light, sample.light), resize(mean.picture.unlit, sample.unlit);
        resize(mean.counts, sample.light);
    }
}

}  // namespace

size_t History::seek(size_t frame) {
    const size_t first = frame / period_ * period_, last = frame + period_;
    // A step that was added and not ended has been broken off.
    if (first_step_ > first || step_ <= first || step_ > last || added_) {
        first_step_ = step_ = first;
        added_ = false, latest_ = {}, pose_ = nullptr;
    }
    return last + 1 - step_;
}

const Negative& History::add(const Negative& sample, const Sitting& sitting) {
    if (!std::exchange(added_, true)) {
        fit(latest_, sample), fit(spare_, sample);
        if (step_ % period_ == 0) {
            std::swap(latest_.means[0], latest_.means[1]);
            std::ranges::fill(latest_.means[0].counts.pixels, 0);
        }
        sitting.commission.kernels.reproject(latest_, find_motion(sitting), sample, spare_);
        std::swap(latest_, spare_);
    }
    return latest_.means[1].picture;
}

void History::advance(std::shared_ptr<const Snapshot> pose, const Camera& camera) {
    pose_ = std::move(pose), camera_ = camera;
    added_ = false, ++step_;
}

// At the pixels' centres rather than the samples, so that what stands still has the same motion each time.
Image<Motion> History::find_motion(const Sitting& sitting) const {
    const StagedScene& staged = sitting.staged;
    const Camera& camera = sitting.frame.camera;
    Image<Motion> motions(sitting.view.width, sitting.view.height);
    LayerValues<CentreHit> hits(motions.pixels.size());
    LayerValues<Vec3f> on_stage(hits.size());
    sitting.painter.survey(sitting.view, {.stage_position = &on_stage.data()->x, .hits = hits.data()}, {});

    const Provenance provenance(sitting.commission.scene, staged.pose, staged.stage, staged.details);
    const auto place_at = [&](size_t i) {
        return provenance.place_of(hits[i].instance_plus_one - 1, hits[i].triangle, hits[i].point);
    };
    // Ink has no vertices to follow, so on a deformed mesh it goes with the surface beside it.
    const auto guide_of = [&](size_t ink, uint32_t node) {
        const auto row = ptrdiff_t(motions.width);
        for (int reach = 1; reach <= sitting.commission.options.line_width + 1; ++reach) {
            for (const ptrdiff_t way : {ptrdiff_t{1}, ptrdiff_t{-1}, row, -row}) {
                const size_t i = ink + reach * way;
                if (i >= hits.size() || hits[i].instance_plus_one == 0) continue;
                if (const auto place = place_at(i); place.triangle >= 0 && place.instance->node == node)
                    return i;
            }
        }
        return ink;
    };
    const auto motion_at = [&](size_t i) -> Motion {
        if (hits[i].instance_plus_one == 0) return {Vec2f(0), no_depth, no_depth};
        auto place = place_at(i);
        if (place.triangle < 0 && place.instance->mesh >= sitting.commission.scene.meshes.size())
            i = guide_of(i, place.instance->node), place = place_at(i);
        const Vec3d now = provenance.position_of(place, on_stage[i]);
        const auto before = pose_ ? provenance.position_in(*pose_, place, on_stage[i]) : std::nullopt;
        const auto from = project(camera, now), to = before ? project(camera_, *before) : std::nullopt;
        if (!from || !to) return {Vec2f(NAN), depth_from(camera, now), no_depth};
        return {*to - *from, depth_from(camera, now), depth_from(camera_, *before)};
    };
    parallel_ranges(hits.size(), 8192, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) motions.pixels[i] = motion_at(i);
    });
    return motions;
}

}  // namespace halation
