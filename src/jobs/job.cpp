#include <halation/error.h>
#include <halation/job.h>
#include <halation/refocus.h>
#include <halation/scene_file.h>
#include <halation/simulation.h>

#include <cstring>

#include "core/parallel.h"
#include "jobs/batch.h"
#include "jobs/camera_source.h"
#include "jobs/file_job.h"
#include "jobs/frame_queue.h"
#include "jobs/idle_options.h"
#include "jobs/job_checks.h"
#include "jobs/option_text.h"
#include "jobs/output_names.h"
#include "jobs/picture.h"
#include "jobs/series.h"
#include "jobs/settings.h"
#include "jobs/shards.h"
#include "jobs/sheet.h"
#include "jobs/timeline.h"
#include "jobs/video.h"
#include "scene/bodies.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

void require_geometry(const Scene& scene) {
    const auto is_empty = [](const Mesh& mesh) {
        return mesh.triangles.empty() && mesh.lines.empty() && mesh.points.empty();
    };
    if (std::ranges::all_of(scene.meshes, is_empty)) throw Error("it has no triangles, lines or points");
}

void warn_of_blank_views(std::span<const NamedView> views, Dataset& done) {
    if (std::ranges::all_of(done.frames, &FrameReport::blank)) {
        done.warnings.emplace_back("nothing shows in the picture; try another camera or view");
        return;
    }
    for (size_t i = 0; i < views.size(); ++i) {
        if (done.frames[i].blank)
            done.warnings.push_back(
                fmt::format("nothing shows in the {} view", Text<NamedView>::print(views[i])));
    }
}

void summarise(Dataset done, bool is_sheet, Report& report) {
    report.blank = !done.frames.empty() && std::ranges::all_of(done.frames, &FrameReport::blank);
    std::erase_if(done.frames, [&](const FrameReport& frame) { return is_sheet || frame.files.empty(); });
    report.outputs = std::move(done.files);
    report.frames = std::move(done.frames);
    report.warnings = std::move(done.warnings);
    report.exposure = done.exposure;
    report.spp = done.spp, report.device_rays = done.device_rays;
    report.kept = done.kept;
    report.stopped = done.stopped;
    report.ms = done.ms;
}

// A job under way.
class Run {
public:
    explicit Run(const RenderJob& job)
        : job_(job),
          cameras_(job),
          pattern_(job, cameras_.count()),
          options_(given_options(job)),
          makes_sheet_(job.views.size() > 1 && !pattern_.has_view()),
          split_(split_of(job, pattern_)),
          inputs_(find_inputs(job.inputs)),
          names_(job, pattern_, inputs_),
          reports_(inputs_.size()) {
        check_job(job, pattern_, inputs_.size());
        names_.protect(cameras_.files());
        if (makes_sheet_) check_sheet(options_, job.views.size());
        // A scene file may yet choose the renderer that the other options need.
        if (std::ranges::none_of(inputs_, [&](const Input& input) { return has_settings(input); }))
            check_options(options_);
    }

    bool render_all(const std::function<void(const Report&)>& on_done) {
        const auto carry_on = [&] { return !job_.on_progress || job_.on_progress({0, 0}); };
        if (!job_.flow_pose.empty()) {
            other_pose_.emplace(load(job_.flow_pose, job_.load));
            if (!other_pose_->scene().animations.empty() || runs_by_itself(other_pose_->scene()))
                other_pose_->set_time(moment_of_still(other_pose_->scene(), options_));
            names_.protect(other_pose_->scene().files);
        }
        if (!names_wait_for_scene() && names_.could_be_assets()) {
            const auto assets = assets_of(inputs_, job_.load, carry_on);
            if (!assets) return false;
            names_.protect(*assets);
        }
        try {
            environment_ = load_environment(options_);
        } catch (const Error& error) {
            environment_error_ = error.what();
        }

        bool all_done = true;
        const ItemRange own = share_of(inputs_.size(), shard_of(Split::files));
        BatchSteps steps{.do_alone = [&](size_t i) { attempt(own.begin + i, false); },
                         .finish =
                             [&](size_t i) {
                                 all_done = all_done && !reports_[own.begin + i].error;
                                 on_done(std::exchange(reports_[own.begin + i], {}));
                             },
                         .carry_on = carry_on};
        if (pictures_are_quick())
            steps.try_alongside_others = [&](size_t i) { return attempt(own.begin + i, true); };
        return run_batch(own.of<Input>(inputs_), steps) && all_done;
    }

private:
    // All of them, unless the job is split by those.
    [[nodiscard]] JobShard shard_of(Split items) const {
        return split_ == items ? job_.shard.value_or(JobShard()) : JobShard();
    }

    [[nodiscard]] bool has_settings(const Input& input) const {
        return is_scene_file(input.file == "-" ? name_with(job_.input_format) : input.file);
    }

    void check_options(const RenderOptions& options) const {
        check(options);
        if (split_ == Split::samples) check(sample_shards({}), options);
    }

    [[nodiscard]] SampleShards sample_shards(const fs::path& picture) const {
        return job_.shard ? SampleShards{picture, job_.shard->count, job_.shard->index}
                          : SampleShards{picture, *job_.merge};
    }

    // A lone input tells what it refers to as it loads, and need not be read twice.
    [[nodiscard]] bool names_wait_for_scene() const { return inputs_.size() == 1 && !job_.skip_existing; }

    // Slow ones keep every core busy as they are, and timed ones must have the cores to themselves.
    [[nodiscard]] bool pictures_are_quick() const {
        const Size size = cameras_.lone() ? cameras_.lone()->size : options_.size;
        const size_t pixels = size_t(size.width) * size.height * std::max<size_t>(job_.views.size(), 1);
        return !bounces_light(options_.renderer) && options_.repeat == 1 && cameras_.count() == 0 &&
               !pattern_.is_sequence() && !options_.light_field && pixels <= size_t{2048} * 1024;
    }

    // Returns false if it should be tried again alone.
    bool attempt(size_t index, bool in_company) {
        Report& report = reports_[index] = {.input = inputs_[index].file};
        report.error = inputs_[index].error ? inputs_[index].error : environment_error_;
        if (report.error) return true;
        if (in_company && has_settings(inputs_[index])) return false;  // It may ask for a slow picture.
        Dataset done;
        bool settled = true;
        try {
            settled = render_input(index, in_company, report, done);
            if (job_.strict) refuse_warnings(done.warnings);
        } catch (const std::exception& error) {
            report.error = failure_of(report.input);
            settled = dynamic_cast<const std::bad_alloc*>(&error) == nullptr;
        }
        summarise(std::move(done), makes_sheet_, report);
        return settled;
    }

    [[nodiscard]] bool is_skipped(std::vector<fs::path> files, Report& report, Dataset& done) const {
        report.skipped = job_.skip_existing && std::ranges::all_of(files, is_there);
        if (report.skipped) done.files = std::move(files);
        return report.skipped;
    }

    bool render_input(size_t index, bool in_company, Report& report, Dataset& done) {
        if (job_.skip_existing && !pattern_.is_numbered() &&
            is_skipped(all_files(names_.outputs_of(index)), report, done))
            return true;
        Stopwatch stopwatch;
        Scene scene = load_input(inputs_[index].file, job_);
        if (in_company && !is_small(scene)) return false;
        done.warnings = scene.warnings;
        if (!job_.simulation.empty()) use_simulation(scene, job_.simulation);
        if (names_wait_for_scene()) names_.protect(scene.files);
        const RenderOptions asked = with_settings(scene, options_);
        check_options(asked);
        if (makes_sheet_) check_sheet(asked, job_.views.size());
        if (pattern_.is_sequence()) report.timeline = timeline_of(scene, asked);
        const Outputs outputs =
            report.timeline ? names_.frames_of(index, report.timeline->frames) : names_.outputs_of(index);
        if (asked.layers != options_.layers) names_.check_layers(outputs, asked.layers);
        if (pattern_.is_numbered() && is_skipped(outputs.files, report, done)) return true;
        require_geometry(scene);
        gather_warnings(unheeded_in_saving(job_.save, pattern_.extension(), asked.layers), done.warnings);
        done.ms.load = stopwatch.lap();
        if (job_.strict) refuse_warnings(done.warnings);

        // It must not be called from several threads.
        const OnProgress on_progress = in_company ? OnProgress() : job_.on_progress;
        const RenderOptions options = options_for(pattern_.format(), asked);
        if (pattern_.is_sequence()) {
            LiveScene live(std::move(scene));
            write_footage(live,
                          {outputs.pictures,
                           names_.partial(outputs.pictures.front()),
                           {job_.save, job_.skip_existing},
                           job_.strict,
                           shard_of(Split::frames)},
                          asked, on_progress, done);
        } else if (options.light_field && holds_one_light_field(job_, pattern_)) {
            write_light_field(LiveScene(std::move(scene)), options, outputs.pictures.front(), on_progress,
                              done);
        } else if (cameras_.count() == 0) {
            make_stills(std::move(scene), options, outputs.pictures, on_progress, done);
        } else {
            LiveScene live(std::move(scene));
            Simulated& simulated = Backstage::staged(live).simulated;
            done.stopped =
                simulated.stop_on_way_to(live.scene(), moment_of_still(live.scene(), options), on_progress)
                    .has_value();
            if (done.stopped) return true;
            const std::vector<Camera> cameras = cameras_.around(live.scene(), simulated);
            render_series(live, series_of(outputs, cameras), options,
                          {.save = job_.save, .flow_pose = other_pose_ ? other_pose_->snapshot() : nullptr},
                          on_progress, done);
        }
        return true;
    }

    [[nodiscard]] Series series_of(const Outputs& outputs, std::span<const Camera> cameras) const {
        return {cameras,
                outputs.pictures,
                outputs.list_prefix,
                [this](const fs::path& file) { return names_.is_protected(file); },
                job_.strict,
                job_.skip_existing,
                shard_of(Split::frames)};
    }

    [[nodiscard]] std::vector<fs::path> all_files(const Outputs& outputs) const {
        std::vector<fs::path> files = outputs.files;
        if (cameras_.count() == 0) return files;
        files.push_back(series_of(outputs, {}).list("transforms"));
        if (options_.boxes) files.push_back(series_of(outputs, {}).list("boxes"));
        return files;
    }

    [[nodiscard]] std::vector<Frame> render_stills(Scene scene, const RenderOptions& options,
                                                   std::vector<Shot> shots, const OnProgress& on_progress) {
        const Pixels pixels = pattern_.format().linear ? Pixels::linear : Pixels::color;
        if (!other_pose_) {
            return render({fastest<Kernels>(), scene, options, on_progress},
                          options.env == options_.env ? environment_ : load_environment(options), pixels,
                          job_.views, std::move(shots));
        }
        shots.front().flow_pose = other_pose_->snapshot();
        std::vector<Frame> frames;
        frames.push_back(LiveScene(std::move(scene)).render(shots.front(), options, pixels, on_progress));
        return frames;
    }

    void make_stills(Scene scene, const RenderOptions& options, std::span<const fs::path> pictures,
                     const OnProgress& on_progress, Dataset& done) {
        std::vector<Shot> shots(std::max<size_t>(job_.views.size(), 1));
        const ItemRange own = share_of(shots.size(), shard_of(Split::views));
        if (own.begin == own.end) return;
        for (size_t i = 0; i < shots.size(); ++i) shots[i].skip = !own.holds(i);
        shots.front().camera = cameras_.lone();
        if (split_ == Split::samples) shots.front().shards = sample_shards(pictures.front());
        std::vector<Frame> frames = render_stills(std::move(scene), options, shots, on_progress);
        for (const Frame& frame : frames) record(frame, done);
        if (split_ == Split::samples && job_.shard) {
            if (const fs::path part = shots.front().shards->file(job_.shard->index); is_there(part))
                done.files = {part};
            return;
        }
        const bool has_some = split_ == Split::views;
        warn_of_blank_views(has_some ? own.of<NamedView>(job_.views) : job_.views, done);
        if (job_.strict) refuse_warnings(done.warnings);

        Stopwatch stopwatch;
        if (makes_sheet_) frames.front() = contact_sheet(frames, job_.views, options);
        if (has_some) pictures = own.of(pictures);
        for (size_t i = 0; i < std::min(pictures.size(), frames.size()); ++i)
            record(write(frames[i], pictures[i]), done.frames[i], done);
        done.ms.write = stopwatch.lap();
    }

    [[nodiscard]] Saved write(const Frame& frame, const fs::path& output) const {
        if (job_.output != "-")
            return save(frame, frame.stopped ? names_.partial(output) : output, job_.save);
        pipe_out(encode(frame, pattern_.extension()));
        return {{output}, {}};
    }

    void write_light_field(LiveScene scene, const RenderOptions& options, const fs::path& output,
                           const OnProgress& on_progress, Dataset& done) const {
        Stopwatch stopwatch;
        const LightField field = render_light_field(scene, options, {}, on_progress);
        done.ms.render = stopwatch.lap();
        done.exposure = fixed_exposure(options, Pixels::color).value_or(field.exposure);
        std::ranges::copy(field.warnings, std::back_inserter(done.warnings));
        const bool blank = std::ranges::none_of(field.depth, [](float depth) { return depth > 0; });
        done.frames.push_back({.camera = field.camera, .blank = blank});
        warn_of_blank_views({}, done);
        if (job_.strict) refuse_warnings(done.warnings);
        const fs::path file = field.stopped && output != "-" ? names_.partial(output) : output;
        job_.output == "-" ? pipe_out(encode(field)) : save(field, file);
        record({{file}, {}}, done.frames.back(), done);
        done.ms.write = stopwatch.lap();
    }

    void pipe_out(const std::string& bytes) const {
        if (std::fwrite(bytes.data(), bytes.size(), 1, job_.out) != 1 || std::fflush(job_.out) != 0)
            throw FileError("<output>", fmt::format("cannot write: {}", std::strerror(errno)));
    }

    const RenderJob& job_;
    CameraSource cameras_;
    OutputPattern pattern_;
    RenderOptions options_;
    bool makes_sheet_;
    Split split_;
    std::vector<Input> inputs_;
    OutputNames names_;
    std::vector<Report> reports_;
    std::optional<LiveScene> other_pose_;
    Environment environment_;
    std::optional<std::string> environment_error_;
};

}  // namespace

std::string failure_of(const fs::path& input) try { throw; } catch (const FileError& error) {
    return error.what();
} catch (const std::bad_alloc&) {
    return FileError(input, "there is not enough memory").what();
} catch (const std::exception& error) {
    return FileError(input, error.what()).what();
}

bool makes_series(const RenderJob& job) {
    return job.cameras.empty() ? OutputPattern(job, 0).is_sequence() : !names_one_picture(job);
}

bool run(const RenderJob& job, const std::function<void(const Report&)>& on_done) {
    check_job(job);
    bool all_done = false;
    with_threads(job.options.threads, [&] { all_done = Run(job).render_all(on_done); });
    return all_done;
}

}  // namespace halation
