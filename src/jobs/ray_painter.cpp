#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>

#include "cuda/device_tracer.h"
#include "cuda/upload.h"
#include "jobs/antialiasing.h"
#include "jobs/checkpoint.h"
#include "jobs/ground.h"
#include "jobs/media_pictures.h"
#include "jobs/painter.h"
#include "jobs/shadowing.h"
#include "jobs/shards.h"
#include "jobs/shutter.h"
#include "jobs/stopwatch.h"
#include "stage/media/media.h"
#include "stage/optics.h"

namespace halation {
namespace {

Orders orders_of(const RenderOptions& options) {
    if (const int* bounce = std::get_if<int>(&options.light)) return {*bounce + 1, *bounce + 1};
    const std::array<Orders, 3> named{{{0, options.bounces + 1}, {0, 0}, {1, 1}}};
    return named.at(size_t(std::get<LightPart>(options.light)));
}

class RayPainter final : public Painter {
public:
    RayPainter(const Commission& commission, StagedScene& staged, bool rasterize_layers)
        : commission_(commission),
          options_(commission.options),
          staged_(staged),
          stage_(staged.stage),
          kept_(staged.samples),
          moment_(staged.time()),
          tracer_(staged.tracer(commission.kernels, options_.accel)),
          rasterizer_(rasterize_layers && stage_.fields.compiled.empty() && !stage_.strands
                          ? make_raster_painter(commission, staged)
                          : nullptr) {
        if (options_.visibility == Visibility::painter)
            throw std::invalid_argument("visibility painter needs a camera without distortion");
        if (options_.renderer != Renderer::path) {
            // The sky's shadow is found on a flat picture.
            if (options_.shadows == Switch::on && !options_.panorama &&
                (options_.ground || stage_.media || stage_.environment.data().texels))
                clusters_ = &staged.clusters();
            return;
        }
        if (options_.denoise == Denoise::oidn)
            (void)denoise_oidn({{1, 1}, {1, 1}, {1, 1}});  // Fail now, not after the render.
        if (options_.device != Device::cpu) check_device_can_trace(stage_);
        emitters_.emplace(stage_);
        ground_ = ground_under(commission, stage_);
    }

    [[nodiscard]] LinearImage preview(const View& view) const override {
        TraceFrame frame = frame_for(view);
        frame.paths.orders = {0, options_.bounces + 1};
        frame.paths.seed = 0;
        if (!emitters_) {
            LinearImage light = light_picture(trace_whitted(commission_.kernels, frame, 1));
            if (stage_.media) add_media_to_preview(commission_, stage_, *this, view, light);
            return light;
        }
        Accumulation accumulation(view.width, view.height);
        trace_paths(commission_.kernels, frame, {.spp = 4}, accumulation);
        LinearImage light = denoise_builtin(mean_picture(accumulation));
        add_glow(accumulation, light);
        return light;
    }

    void paint(const Shot& shot, const View& view, const Film& film, Frame& frame) const override {
        if (film.layers) survey(view, *film.layers, {});
        if (emitters_) return paint_paths(shot, view, film, frame);
        const Shadowing shadowing(commission_, stage_, clusters_, view, Shadowing::For::rays);
        Film picture = shadowing.onto(film);
        picture.layers = nullptr;
        antialias_with_media(
            {commission_, staged_, *this, view, picture, frame}, clusters_,
            [&](const Pass& pass) { return cast(pass, shadowing.shadows().data().sky, frame); });
    }

    void survey(const View& view, const LayerFilm& layers, std::span<const uint8_t> left_out) const override {
        const Kernels& kernels = commission_.kernels;
        if (rasterizer_) {
            rasterizer_->survey(view, layers, left_out);
        } else if (left_out.empty()) {
            kernels.trace_layers(stage_, tracer_, view, layers);
        } else {
            const Tracer others(stage_, options_.accel, kernels.make_bvh, kernels.make_field_accelerator,
                                left_out);
            kernels.trace_layers(stage_, others, view, layers);
        }
    }

private:
    // Null for the CPU. It is opened only once there are samples to trace, so merging shards needs no GPU.
    [[nodiscard]] DeviceTracer* device() const {
        if (options_.device == Device::cpu) return nullptr;
        if (!staged_.device) staged_.device = std::make_shared<DeviceTracer>(open_gpu());
        return staged_.device.get();
    }

    [[nodiscard]] TraceFrame frame_for(const View& view) const {
        return frame_for(view, stage_, tracer_, emitters_);
    }

    [[nodiscard]] TraceFrame frame_for(const View& view, const Stage& stage, const Tracer& tracer,
                                       const std::optional<Emitters>& emitters) const {
        return {.stage = stage,
                .tracer = tracer,
                .view = view,
                .bounces = options_.bounces,
                .shadows = options_.shadows == Switch::on,
                .mirrors = options_.renderer != Renderer::raster,
                .paths = {.lights = emitters ? emitters->data() : LightData(),
                          .orders = orders_of(options_),
                          .seed = uint32_t(options_.seed),
                          .box_filter = options_.filter == Filter::box,
                          .techniques = commission_.techniques},
                .media = emitters && stage.media ? std::optional(stage.media->data()) : std::nullopt};
    }

    bool cast(const Pass& pass, const SkyShadow& sky_shadow, Frame& frame) const {
        TraceFrame traced = frame_for(pass.view);
        traced.sky_shadow = sky_shadow;
        const Accumulation accumulation =
            trace_whitted(commission_.kernels, traced, pass.sample_count, pass.carry_on);
        if (frame.stopped && pass.film.share < 1) return false;  // Half a pass would spoil the whole ones.
        if (frame.stopped) frame.warnings.emplace_back("stopped early, so the lower part is missing");
        frame.dropped_samples += accumulation.dropped;
        return develop(accumulation, pass.view, pass.film);
    }

    void paint_paths(const Shot& shot, const View& view, const Film& film, Frame& frame) const {
        const std::shared_ptr<Accumulation> accumulation = samples_so_far(shot, view);
        if (shot.shards && !shot.shards->index) {
            merge_samples(*shot.shards, options_.spp, fingerprint_for(shot), *accumulation);
        } else {
            sample(shot, view, film, frame, *accumulation);
            if (device()) frame.device_rays = device()->take_ray_count();
            if (shot.shards && frame.stopped)
                frame.warnings.emplace_back("stopped early; run this shard again to finish it");
            if (shot.shards) return;
        }
        const auto [fewest, most] = std::ranges::minmax(accumulation->tile_samples);
        frame.spp = frame.stopped ? fewest : most;
        if (frame.stopped)
            frame.warnings.push_back(
                fewest == most ? fmt::format("stopped early, with {} samples a pixel", most)
                               : fmt::format("stopped early, with {} to {} samples a pixel", fewest, most));
        frame.dropped_samples = accumulation->dropped;
        Film picture = film;
        Image<float> on_ground;
        if (ground_) picture.ground_shadow = &(on_ground = shadow_on_ground(*accumulation));
        frame.blank = !develop(*accumulation, view, picture);
    }

    [[nodiscard]] Image<float> shadow_on_ground(const Accumulation& accumulation) const {
        const LinearImage grey = denoised(ground_shadow(accumulation));
        Image<float> shadow(grey.width, grey.height);
        std::ranges::transform(grey.pixels, shadow.pixels.begin(),
                               [](const Vec4f& pixel) { return std::clamp(pixel.g, 0.f, 1.f); });
        fade_at_border(options_, shadow);
        return shadow;
    }

    // Returns whether anything showed.
    [[nodiscard]] bool develop(const Accumulation& accumulation, const View& view, const Film& film) const {
        LinearImage light = denoises() ? denoised(mean_picture(accumulation)) : light_picture(accumulation);
        if (denoises()) add_glow(accumulation, light);
        const bool has_unlit = std::ranges::any_of(stage_.materials.materials, &StageMaterial::unlit);
        LinearImage unlit = has_unlit ? unlit_picture(accumulation) : LinearImage();
        if (stage_.media && emitters_)
            return develop_media(commission_.kernels, {std::move(light), std::move(unlit)}, stage_, view,
                                 film);
        commission_.kernels.develop_picture(light, unlit, stage_, view, film);
        return std::ranges::any_of(light.pixels, [](const Vec4f& pixel) { return pixel.a != 0; });
    }

    [[nodiscard]] uint64_t fingerprint_for(const Shot& shot) const {
        return fingerprint_of(commission_.scene, moment_, options_, shot.camera,
                              stage_.environment.intensity);
    }

    [[nodiscard]] std::shared_ptr<Accumulation> samples_so_far(const Shot& shot, const View& view) const {
        if (!shot.progressive || shot.shards) return std::make_shared<Accumulation>(view.width, view.height);
        const uint64_t fingerprint = fingerprint_for(shot);
        if (!kept_.accumulation || kept_.fingerprint != fingerprint ||
            std::ranges::max(kept_.accumulation->tile_samples) > options_.spp)
            kept_ = {fingerprint, std::make_shared<Accumulation>(view.width, view.height)};
        return kept_.accumulation;
    }

    // The long part, with its progress, time limit and checkpoints.
    void sample(const Shot& shot, const View& view, const Film& film, Frame& frame,
                Accumulation& accumulation) const {
        std::optional<Checkpoint> checkpoint;
        int spp = options_.spp;
        if (options_.checkpoint) checkpoint.emplace(*options_.checkpoint, fingerprint_for(shot));
        if (shot.shards) {
            const SamplePart part(*shot.shards, *shot.shards->index, spp, fingerprint_for(shot));
            checkpoint = part.checkpoint, spp = int(part.samples.end),
            frame.spp = spp - int(part.samples.begin);
            std::ranges::fill(accumulation.tile_samples, part.samples.begin);
        }
        if (checkpoint) checkpoint->load(accumulation);
        const double done_before = double(std::ranges::min(accumulation.tile_samples)) / spp;
        const double limit = options_.time_limit.value_or(INFINITY);

        Stopwatch stopwatch;
        double seconds = 0, last_round_end = 0, next_save = 0;
        Sampling sampling{.spp = spp, .report_often = shot.progressive, .device = device()};
        // Behind an aperture, a tile that is empty so far may yet catch the blur of a small light.
        if (options_.adaptive == Switch::on && !has_aperture(view) && !shot.shards)
            sampling.adapt_to_exposure = film.exposure;
        sampling.carry_on = [&](double done, bool between_rounds) {
            seconds += stopwatch.lap() / 1000;
            if (checkpoint && seconds >= next_save) {
                checkpoint->save(accumulation);
                const double cost = stopwatch.lap() / 1000;
                seconds += cost;
                next_save = seconds + std::max(1.0, 50 * cost);
            }
            const double left = std::clamp(seconds * (1 - done) / std::max(done - done_before, 1e-9), 0.0,
                                           std::max(limit - seconds, 0.0));
            if (commission_.on_progress &&
                !commission_.on_progress({std::clamp(seconds / limit, done, 1.0), left}))
                frame.stopped = true;
            // A round that would overrun the limit is not begun.
            return !frame.stopped &&
                   (!between_rounds || 2 * seconds - std::exchange(last_round_end, seconds) <= limit);
        };
        const TraceFrame traced = grounded(frame_for(view));
        if (Shutter::blurs(commission_, staged_)) {
            trace_blurred(traced, frame.camera, sampling, accumulation);
        } else {
            trace_paths(commission_.kernels, traced, sampling, accumulation);
        }
        if (checkpoint) checkpoint->save(accumulation);
        if (frame.stopped)  // So that no tile is empty.
            trace_paths(commission_.kernels, traced, {.spp = 1, .device = device()}, accumulation);
    }

    void trace_blurred(const TraceFrame& opening, const Camera& camera, Sampling sampling,
                       Accumulation& accumulation) const {
        Shutter shutter(commission_, staged_, camera, opening.view.optics);
        std::optional<Emitters> emitters;
        sampling.adapt_to_exposure.reset();  // A tile that is empty so far may yet be crossed.
        sampling.round_samples = shutter.samples_per_round();
        sampling.frame_in = [&](int round) {
            const View view = shutter.go_to(round);
            emitters.emplace(shutter.staged.stage);
            // A device builds its own tree, and has no use for the frame's tracer.
            const Tracer& tracer =
                sampling.device ? tracer_ : shutter.staged.tracer(commission_.kernels, options_.accel);
            return grounded(frame_for(view, shutter.staged.stage, tracer, emitters));
        };
        trace_paths(commission_.kernels, opening, sampling, accumulation);
    }

    // The ground stays where it is under this painter's own stage.
    [[nodiscard]] TraceFrame grounded(TraceFrame frame) const {
        if (!ground_) return frame;
        Vec4f ground = *ground_;
        ground.w += float(dot(Vec3d(ground), stage_.origin - frame.stage.origin));
        if (frame.view.ortho || dot(Vec3f(ground), Vec3f(frame.view.camera_to_stage[3])) > ground.w)
            frame.paths.ground = ground;
        return frame;
    }

    [[nodiscard]] bool denoises() const { return emitters_ && options_.denoise != Denoise::off; }

    [[nodiscard]] LinearImage denoised(NoisyPicture picture) const {
        if (!denoises()) return std::move(picture.light);
        const bool with_oidn =
            options_.denoise == Denoise::oidn || (options_.denoise == Denoise::automatic && has_oidn());
        return with_oidn ? denoise_oidn(picture) : denoise_builtin(picture);
    }

    const Commission& commission_;
    const RenderOptions& options_;
    StagedScene& staged_;
    const Stage& stage_;
    StagedScene::Samples& kept_;
    std::optional<Moment> moment_;
    const Tracer& tracer_;
    const Clusters* clusters_ = nullptr;  // For the shadows that Whitted's rays do not find.
    std::unique_ptr<Painter> rasterizer_;
    std::optional<Emitters> emitters_;  // For the path tracer.
    std::optional<Vec4f> ground_;
};

}  // namespace

std::unique_ptr<Painter> make_ray_painter(const Commission& commission, StagedScene& staged,
                                          bool rasterize_layers) {
    return std::make_unique<RayPainter>(commission, staged, rasterize_layers);
}

}  // namespace halation
