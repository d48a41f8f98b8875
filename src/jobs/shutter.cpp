#include "jobs/shutter.h"

#include <halation/transform.h>

#include <numbers>
#include <numeric>

#include "jobs/framing.h"
#include "jobs/offscreen.h"
#include "jobs/setup.h"
#include "jobs/timeline.h"
#include "render/tracing.h"

namespace halation {
namespace {

constexpr int enough_instants = 128;

}  // namespace

Shutter::Shutter(const Commission& commission, const StagedScene& opening, const Camera& camera,
                 std::shared_ptr<const StageOptics> optics)
    : commission_(commission),
      opening_(opening),
      continuity_(commission.continuity ? *commission.continuity : Continuity()),
      camera_(camera),
      optics_(std::move(optics)),
      samples_per_round_(std::clamp(commission.options.spp / enough_instants, 1, most_round_samples)) {
    staged.simulated = opening.simulated;
    if (const auto own = file_camera(opening.pose, commission.options)) {
        const Mat4d between =
            inverse(camera_.opengl_camera_to_world) * continuity_.turn * own->opengl_camera_to_world;
        follows_camera_ = (between[2].z > 1 - 1e-9 || commission.options.panorama) &&
                          length(Vec3d(between[3])) <= 1e-9 * length(Vec4d(own->opengl_camera_to_world[3]));
        if (commission.options.focal_length || commission.options.lens)
            zoom_ = camera_.focal_length.y / own->focal_length.y;
    }
}

bool Shutter::blurs(const Commission& commission, const StagedScene& opening) {
    return commission.options.shutter.value_or(0) > 0 &&
           (opening.time() || (commission.continuity && commission.options.turntable));
}

// The rounds take evenly spaced instants, in golden-ratio strides, so that the first few are spread out too.
double Shutter::seconds_in(int round) const {
    const int64_t rounds = (commission_.options.spp + samples_per_round_ - 1) / samples_per_round_;
    auto stride = int64_t(double(rounds) / std::numbers::phi);
    while (std::gcd(stride, rounds) != 1) ++stride;
    return *commission_.options.shutter * (double(round * stride % rounds) + 0.5) / double(rounds);
}

View Shutter::go_to(int round) {
    const double seconds = seconds_in(round);
    const Scene& scene = commission_.scene;
    const RenderOptions& options = commission_.options;
    turned_lights_.reset();
    if (opening_.time()) staged.set_time(later(*opening_.time(), seconds, scene, options));
    StagedScene::Needs needs = needs_of(scene, options, true);
    needs.rays = uint64_t{6} * samples_per_round_ * camera_.size.width * camera_.size.height;
    staged.check(scene);
    staged.update(scene, std::move(needs));
    Stage& stage = staged.stage;
    erase_strokes(stage);
    stage.texture_filter = options.texture_filter;
    if (opening_.offscreen) show(opening_.offscreen->cameras, stage);

    const Mat4d spin = rotation(continuity_.spin_axis, continuity_.spin_rate * seconds);
    const Mat4d turn = translation(continuity_.pivot) * spin * translation(-continuity_.pivot);
    Continuity now = continuity_;
    now.turn = turn * continuity_.turn;
    turned_lights_.emplace(staged, now);
    stage.environment = opening_.stage.environment;
    stage.environment.upright = Mat3d(spin) * stage.environment.upright;

    Camera camera = follows_camera_ ? *file_camera(staged.pose, options) : camera_;
    camera.opengl_camera_to_world = (follows_camera_ ? now.turn : turn) * camera.opengl_camera_to_world;
    if (follows_camera_ && options.panorama) {  // It goes with the camera, but does not turn with it.
        const Vec4d eye = camera.opengl_camera_to_world[3];
        camera = camera_;
        camera.opengl_camera_to_world = spin * camera.opengl_camera_to_world,
        camera.opengl_camera_to_world[3] = eye;
    } else if (follows_camera_) {
        camera.focal_length *= zoom_;
    }
    View view = view_from(camera, stage);
    view.optics = optics_;
    face_view(staged, view, options, true);
    return view;
}

}  // namespace halation
