#include "jobs/picture.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/parallel.h"
#include "jobs/antialiasing.h"
#include "jobs/camera_options.h"
#include "jobs/framing.h"
#include "jobs/layers.h"
#include "jobs/metering.h"
#include "jobs/mount.h"
#include "jobs/offscreen.h"
#include "jobs/settings.h"
#include "jobs/shards.h"
#include "jobs/shot_checks.h"
#include "jobs/solved_light.h"
#include "jobs/stopwatch.h"
#include "jobs/timeline.h"
#include "jobs/turned_lights.h"

#include "stage/optics.h"
#include "stage/strokes.h"

namespace halation {
namespace {

constexpr size_t most_direct_lights = 10'000;  // Where every pixel takes each in turn.

// Some pictures of one stage.
class Shoot {
public:
    Shoot(const Commission& commission, StagedScene& staged, Pixels pixels, std::span<const Shot> shots)
        : on_progress_(overall_progress(commission.on_progress)),
          commission_(commission.with(commission.options, on_progress_)),
          options_(commission.options),
          staged_(staged),
          pixels_(pixels),
          shots_(shots),
          distorted_(bends_rays(options_) ||
                     std::ranges::any_of(shots,
                                         [](const Shot& shot) {
                                             return shot.camera && shot.camera->distortion != Distortion();
                                         })),
          // Straight edges bend in a lens, so there rays stand in for the rasterizer.
          traced_(!options_.diagnostic && (is_ray_tracer(options_.renderer) || distorted_)) {
        if (traced_ && options_.renderer == Renderer::radiosity)
            throw std::invalid_argument("renderer radiosity needs a camera without distortion");
    }

    void set_up(const Environment& environment, std::span<const NamedView> sides) {
        const Scene& scene = commission_.scene;
        staged_.check(scene);
        check_layer_names(scene, options_.layers);
        const uint64_t samples =
            options_.renderer == Renderer::path ? uint64_t{6} * options_.spp : samples_per_pixel(options_);
        StagedScene::Needs needs = needs_of(scene, options_, traced_);
        // Told of its rays, the stage may keep an old accelerator, and with it a trace of earlier poses.
        if (traced_ && !commission_.continuity) needs.rays = shots_.size() * pixel_count() * samples;
        staged_.update(scene, std::move(needs));
        Stage& stage = staged_.stage;
        if (!bounces_light(options_.renderer) && stage.lights.size() > most_direct_lights) {
            throw Error(fmt::format("{} lights shine, and only the path tracer takes more than {}",
                                    stage.lights.size(), most_direct_lights));
        }
        erase_strokes(stage);
        if (commission_.continuity) turned_lights_.emplace(staged_, *commission_.continuity);
        stage.shading = options_.shading, stage.texture_filter = options_.texture_filter;
        set_environment(stage, environment, scene, options_);

        offscreen_.emplace(commission_, staged_, traced_);

        std::vector<View> chosen;
        for (size_t i = 0; i < shots_.size(); ++i) {
            const auto& camera = shots_[i].camera;
            if (!camera && chosen.empty()) chosen = choose_views(scene, staged_.pose, stage, options_, sides);
            views_.push_back(camera ? view_from(*camera, stage) : chosen[i % chosen.size()]);
            views_.back().sorts_triangles = options_.visibility == Visibility::painter;
        }
        face(views_.front());
        if (!has_optics(options_)) return;
        Mount mount(commission_, staged_, *painter_);
        for (View& view : views_) view = mount.fitted_to(view);
        warnings_ = std::move(mount.warnings);
        if (follows_view()) face(views_.front());
    }

    [[nodiscard]] const View& first_view() const { return views_.front(); }

    // Each shot becomes a pinhole on the first one's aperture.
    void spread(std::span<const Vec2d> offsets) {
        const View middle = views_.front();
        for (size_t i = 0; i < views_.size(); ++i)
            views_[i] = seen_from(middle, offsets[i], middle.optics->focus);
    }

    void read_light(LightMeter& meter) const {
        solve_light(commission_, staged_, Fineness::for_metering);
        meter.add(*painter_, staged_.stage, views_.front(), options_);
    }

    void choose_exposure() {
        const std::optional<double> fixed = fixed_exposure(options_, pixels_);
        if (!fixed && !shots_.front().metered_exposure &&
            needs_metering(staged_.stage, views_.front(), options_))
            cut_short_ = !solve_light(commission_, staged_, fineness_to_meter(options_, staged_.stage));
        exposure_ = fixed ? *fixed
                          : meter_exposure(*painter_, staged_.stage, views_, options_,
                                           shots_.front().metered_exposure);
    }

    // After metering, which may brighten the studio.
    void solve() {
        if (!cut_short_ && !std::ranges::all_of(shots_, &Shot::skip))
            cut_short_ = !solve_light(commission_, staged_, Fineness::for_pictures);
    }

    void draw_offscreen() {
        if (!offscreen_ || !offscreen_->is_needed() || options_.diagnostic) return;
        painter_.reset();
        offscreen_->draw(exposure_, {views_.front().width, views_.front().height});
        face(views_.front());
    }

    // Small pictures are drawn side by side, unless each needs strokes or levels of detail of its own.
    void take_all(const OnFrame& on_frame) {
        const bool one_by_one = follows_view() || options_.renderer == Renderer::path || options_.repeat > 1;
        const size_t round =
            one_by_one ? 1 : std::clamp<size_t>((4 << 20) / pixel_count(), 1, 8) * thread_count();
        std::vector<size_t> wanted;
        for (size_t i = 0; i < shots_.size(); ++i) {
            if (!shots_[i].skip) wanted.push_back(i);
        }
        shots_wanted_ = wanted.size();
        for (size_t first = 0; first < wanted.size(); first += round) {
            shots_done_ = first;
            if (first > 0 && on_progress_ && !on_progress_({0, 0})) return;
            if (wanted[first] > 0 && follows_view()) face(views_[wanted[first]]);
            std::vector<Frame> frames(std::min(round, wanted.size() - first));
            side_by_side_ = frames.size() > 1;
            parallel_jobs(frames.size(), [&](size_t i) {
                frames[i] = take(shots_[wanted[first + i]], views_[wanted[first + i]]);
            });
            side_by_side_ = false;
            const bool stopped = frames.back().stopped;
            for (size_t i = 0; i < frames.size(); ++i) on_frame(wanted[first + i], std::move(frames[i]));
            if (stopped) return;
        }
    }

private:
    [[nodiscard]] bool follows_view() const { return !staged_.stage.parts.strokes.empty() || options_.lod; }

    // As it is drawn: optics may have changed the shot's own.
    [[nodiscard]] Camera camera_for(const Shot& shot, const View& view) const {
        if (shot.camera && !has_optics(options_)) return *shot.camera;
        Camera camera = camera_of(view, staged_.stage.origin);
        if (shot.camera) camera.near = shot.camera->near, camera.far = shot.camera->far;
        return camera;
    }

    [[nodiscard]] OnProgress overall_progress(const OnProgress& report) {
        if (!report) return {};
        return [this, &report, countdown = Countdown()](const Progress& picture) mutable {
            if (side_by_side_) return true;  // This may be any thread.
            if (shots_wanted_ <= 1) return report(picture);
            return report(countdown.at((double(shots_done_) + picture.done) / double(shots_wanted_)));
        };
    }

    [[nodiscard]] size_t pixel_count() const {
        const auto& camera = shots_.front().camera;
        const Size size = camera ? camera->size : options_.size;
        return size_t(size.width) * size.height;
    }

    void face(const View& view) {
        face_view(staged_, view, options_, traced_);
        const bool has_layers = !options_.layers.empty() || options_.boxes;
        painter_ = options_.diagnostic ? make_diagnostic_painter(commission_, staged_)
                   : traced_           ? make_ray_painter(commission_, staged_, has_layers && !distorted_)
                                       : make_raster_painter(commission_, staged_);
        if (has_layers) provenance_.emplace(commission_.scene, staged_.pose, staged_.stage, staged_.details);
    }

    [[nodiscard]] Frame take(Shot shot, const View& view) const {
        Stopwatch stopwatch;
        Frame frame{.camera = camera_for(shot, view),
                    .exposure = exposure_,
                    .env_intensity = staged_.stage.environment.intensity,
                    .warnings = staged_.warnings};
        std::ranges::copy(warnings_, std::back_inserter(frame.warnings));
        // Focusing narrows the next frame's view too.
        if (shot.flow_camera && shot.camera && options_.focal_length)
            shot.flow_camera->focal_length = frame.camera.focal_length;
        Film film = make_film(options_, pixels_, frame);
        std::optional<FrameLayers> layers;
        if (provenance_) film.layers = &layers.emplace(commission_, *provenance_, frame).film();
        frame.ms.prepare = stopwatch.lap();
        std::vector<double> times;
        while (std::ssize(times) < options_.repeat && !frame.stopped) {
            painter_->paint(shot, view, film, frame);
            times.push_back(stopwatch.lap());
        }
        std::ranges::sort(times);
        if (layers) layers->finish(shot, *painter_, view);
        frame.ms.render = times[times.size() / 2] + stopwatch.lap();
        if (cut_short_)
            frame.stopped = true, frame.warnings.emplace_back("stopped early, so the light is rough");
        add_warnings(commission_, staged_, shot, frame);
        return frame;
    }

    const OnProgress on_progress_;  // Takes the progress of one picture.
    const Commission commission_;
    const RenderOptions& options_;
    StagedScene& staged_;
    const Pixels pixels_;
    const std::span<const Shot> shots_;
    const bool distorted_, traced_;
    std::vector<View> views_;
    std::vector<std::string> warnings_;
    size_t shots_wanted_ = 0, shots_done_ = 0;
    bool side_by_side_ = false, cut_short_ = false;
    double exposure_ = 0;
    std::optional<TurnedLights> turned_lights_;
    std::optional<Offscreen> offscreen_;
    std::unique_ptr<Painter> painter_;
    std::optional<Provenance> provenance_;
};

// Of the moment at which the simulation was stopped, for which no checkpoint is meant.
void take_stopped_pictures(const Commission& commission, StagedScene& staged, const Environment& environment,
                           Pixels pixels, std::span<const Shot> shots, std::span<const NamedView> sides,
                           const OnFrame& on_frame) {
    RenderOptions options = commission.options;
    options.time.reset(), options.duration.reset(), options.checkpoint.reset();
    std::vector<Shot> whole(shots.begin(), shots.end());
    for (Shot& shot : whole) shot.shards.reset();
    const OnProgress stop = [](const Progress& /*progress*/) { return false; };
    const std::string warning = fmt::format("stopped early, so it shows the simulation at {:.3f} s",
                                            staged.time().value_or(Moment()).seconds);
    take_pictures(commission.with(options, stop), staged, environment, pixels, whole, sides,
                  [&](size_t index, Frame frame) {
                      frame.stopped = true, frame.warnings.push_back(warning);
                      on_frame(index, std::move(frame));
                  });
}

}  // namespace

void read_light(const Commission& commission, StagedScene& staged, const Environment& environment,
                const Shot& shot, LightMeter& meter) {
    Shoot shoot(commission, staged, Pixels::linear, {&shot, 1});
    shoot.set_up(environment, {});
    shoot.read_light(meter);
}

void take_pictures(const Commission& commission, StagedScene& staged, const Environment& environment,
                   Pixels pixels, std::span<const Shot> shots, std::span<const NamedView> sides,
                   const OnFrame& on_frame) {
    if (commission.options.light_field && !is_from_file(commission.scene, "light-field"))
        throw std::invalid_argument("light-field makes no single picture; call render_light_field");
    if (!commission.continuity) check_shots(shots, commission);
    for (const Shot& shot : shots) {
        if (shot.shards) check(*shot.shards, commission.options);
    }
    if (shots.empty()) return;
    const TimeKeeper time_keeper(staged);
    if (const auto moment = moment_of_still(commission.scene, commission.options)) staged.set_time(moment);
    with_threads(commission.options.threads, [&] {
        Stopwatch stopwatch;
        staged.check(commission.scene);
        if (const auto stop =
                staged.simulated.stop_on_way_to(commission.scene, staged.time(), commission.on_progress)) {
            staged.set_time(stop);
            return take_stopped_pictures(commission, staged, environment, pixels, shots, sides, on_frame);
        }
        Shoot shoot(commission, staged, pixels, shots);
        shoot.set_up(environment, sides);
        shoot.choose_exposure();
        shoot.solve();
        shoot.draw_offscreen();
        double setting_up = stopwatch.lap();
        shoot.take_all([&](size_t index, Frame frame) {
            frame.ms.prepare += std::exchange(setting_up, 0);
            on_frame(index, std::move(frame));
        });
    });
}

void take_views(const Commission& commission, StagedScene& staged, const Environment& environment,
                const Shot& shot, size_t count, const PlaceViews& place, const OnFrame& on_frame) {
    check_shots({&shot, 1}, commission);
    const TimeKeeper time_keeper(staged);
    if (const auto moment = moment_of_still(commission.scene, commission.options)) staged.set_time(moment);
    const std::vector<Shot> shots(count, shot);
    Shoot shoot(commission, staged, Pixels::both, shots);
    shoot.set_up(environment, {});
    shoot.spread(place(shoot.first_view()));
    shoot.choose_exposure();
    shoot.solve();
    shoot.draw_offscreen();
    shoot.take_all(on_frame);
}

std::vector<Frame> render(const Commission& commission, const Environment& environment, Pixels pixels,
                          std::span<const NamedView> sides, std::vector<Shot> shots) {
    std::vector<Frame> frames;
    StagedScene staged;
    shots.resize(std::max<size_t>(sides.size(), 1));
    take_pictures(commission, staged, environment, pixels, shots, sides,
                  [&](size_t /*index*/, Frame frame) { frames.push_back(std::move(frame)); });
    return frames;
}

Frame render(const Commission& commission, const Environment& environment, Pixels pixels) {
    return std::move(render(commission, environment, pixels, {}).front());
}

Frame render(const Scene& scene, const RenderOptions& options, Pixels pixels, const OnProgress& on_progress) {
    const RenderOptions all = with_settings(scene, options);
    check(all);
    return render({fastest<Kernels>(), scene, all, on_progress}, load_environment(all), pixels);
}

}  // namespace halation
