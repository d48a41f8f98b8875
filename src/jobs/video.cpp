// A sequence's way to its files.
#include "jobs/video.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <numeric>

#include "core/files.h"
#include "core/parallel.h"
#include "image/video/video.h"
#include "jobs/frame_queue.h"
#include "jobs/idle_options.h"
#include "jobs/output_pattern.h"
#include "jobs/sequence.h"
#include "jobs/shards.h"
#include "jobs/stopwatch.h"
#include "jobs/warnings.h"
#include "simulate/run.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

bool settle(Sequence& sequence, const Footage& footage, const OnProgress& on_progress, Dataset& done) {
    if (!sequence.moves())
        done.warnings.emplace_back("nothing moves, since the model has no animation; try turntable");
    if (footage.strict) refuse_warnings(done.warnings);
    Stopwatch stopwatch;
    done.stopped = !sequence.settle(on_progress);
    done.ms.prepare += stopwatch.lap();
    return !done.stopped;
}

// One frame is encoded while the next is drawn.
void write_video(Sequence& sequence, const Footage& footage, const RenderOptions& options,
                 const OnProgress& on_progress, Dataset& done) {
    const fs::path& file = footage.pictures.front();
    const std::unique_ptr<VideoWriter> writer = open_footage(file, options, done.warnings);
    if (!settle(sequence, footage, on_progress, done)) return;

    ColorImage picture;
    Errand errand;
    const auto on_frame = [&](size_t /*number*/, Frame frame) {
        record(frame, done);
        if (footage.strict) refuse_warnings(done.warnings);
        Stopwatch stopwatch;
        errand.wait();
        picture = std::move(frame.color);
        errand.start([&] { writer->add(picture); });
        done.ms.write += stopwatch.lap();
    };
    std::vector<size_t> numbers(sequence.timeline().frames);
    std::iota(numbers.begin(), numbers.end(), 0);
    const auto finish_as = [&](const fs::path& name) {
        if (done.frames.empty()) return;
        Stopwatch stopwatch;
        errand.wait();
        writer->finish(name);
        done.files.push_back(name);
        done.ms.write += stopwatch.lap();
    };
    try {
        done.stopped = !sequence.render(numbers, on_frame, on_progress);
    } catch (const simulate::BlowUp&) {
        finish_as(footage.partial);
        throw;
    }
    finish_as(done.stopped ? footage.partial : file);
}

// ffmpeg, or a player, would take them for the end of this sequence.
void warn_of_later_frames(std::span<const fs::path> pictures, Dataset& done) {
    const size_t count = pictures.size();
    const std::string last = frame_number(count - 1, count);
    std::string next = pictures.back();
    next.replace(next.rfind(last), last.size(), frame_number(count, count));
    if (is_there(next))
        done.warnings.push_back(printable(next + " and any later frames are left from a longer sequence"));
}

void write_numbered(Sequence& sequence, const Footage& footage, const RenderOptions& options,
                    const OnProgress& on_progress, Dataset& done) {
    const ItemRange own = share_of(footage.pictures.size(), footage.shard);
    const std::span pictures = own.of(footage.pictures);
    std::vector<bool> there(pictures.size());
    if (footage.options.skip_existing) there = which_are_there(pictures, options.layers);
    std::vector<size_t> numbers;
    for (size_t i = 0; i < there.size(); ++i) {
        if (!there[i]) numbers.push_back(own.begin + i);
    }
    warn_of_later_frames(footage.pictures, done);
    if (pictures.empty() || !settle(sequence, footage, on_progress, done)) return;

    FrameQueue queue(pictures, footage.options.save, footage.strict, done);
    const auto pass_kept = [&] {
        while (queue.next() < there.size() && there[queue.next()])
            queue.keep(sequence.camera_of(own.begin + queue.next()), options.layers);
    };
    const auto on_frame = [&](size_t /*number*/, Frame frame) { queue.add(std::move(frame)), pass_kept(); };
    queue.serve([&] {
        pass_kept();
        done.stopped = !sequence.render(numbers, on_frame, on_progress);
    });
}

std::vector<fs::path> pictures_for(const fs::path& output, size_t frames) {
    const bool numbered = output.native().find("{frame}") != std::string::npos;
    if (numbered == is_video(output)) {
        throw std::invalid_argument(printable(fmt::format(
            "output '{}' must end in .mp4, .webm or .gif, or else be a picture's name with {{frame}} in it",
            output.string())));
    }
    std::vector<fs::path> pictures(numbered ? frames : 1);
    for (size_t i = 0; i < pictures.size(); ++i)
        pictures[i] = fill_in(output.native(), "{name}", "{view}", frame_number(i, frames));
    return pictures;
}

}  // namespace

// Most players would show a WebM's transparent parts as black, so it has those only if they were asked for.
OutputFormat footage_format(const fs::path& file, const RenderOptions& options) {
    const bool asked = std::ranges::count(options.given, "background") > 0;
    return output_format(file).value_or(OutputFormat{.has_alpha = asked && extension_of(file) == ".webm"});
}

std::unique_ptr<VideoWriter> open_footage(const fs::path& file, const RenderOptions& options,
                                          std::vector<std::string>& warnings) {
    const auto background = options_for(footage_format(file, options), options).background;
    VideoShape shape{options.size.width, options.size.height, options.fps};
    if (const auto* color = std::get_if<Rgba8>(&background)) {
        shape.background = *color;
    } else {
        shape.alpha = std::get<Background>(background) == Background::transparent;
    }
    return open_video(file, shape, warnings);
}

FootagePlan plan_footage(const Scene& scene, const fs::path& output, const RenderOptions& options) {
    const size_t frames = timeline_of(scene, options).frames;
    std::vector<fs::path> pictures = pictures_for(output, frames);
    const IsProtected is_source = is_among(files_read(scene, options));
    spare(is_source, pictures, options.layers);
    return {frames, std::move(pictures), partial_name(output, is_source)};
}

void check_fit_for_video(const RenderOptions& options) {
    if (options.layers.empty() && !options.boxes) return;
    throw std::invalid_argument(
        "a video holds no layers or boxes; write numbered frames, such as {frame}.png");
}

void write_footage(LiveScene& scene, const Footage& footage, const RenderOptions& options,
                   const OnProgress& on_progress, Dataset& done) {
    const fs::path& first = footage.pictures.front();
    if (is_video(first)) check_fit_for_video(options);
    const OutputFormat format = footage_format(first, options);
    const RenderOptions fitted = options_for(format, options);
    Sequence sequence(scene, fitted, format.linear ? Pixels::linear : Pixels::color);
    (is_video(first) ? write_video : write_numbered)(sequence, footage, fitted, on_progress, done);
    if (!done.stopped && footage.shard.count == 1 && std::ranges::all_of(done.frames, &FrameReport::blank))
        done.warnings.emplace_back("nothing shows in any frame; try another camera or view");
}

Dataset render_video(LiveScene& scene, const fs::path& output, const RenderOptions& options,
                     const VideoOptions& video, const OnProgress& on_progress) {
    const RenderOptions all = with_settings(scene.scene(), options);
    check(all);
    check(video.save);
    const FootagePlan plan = plan_footage(scene.scene(), output, all);
    if (video.skip_existing && is_video(output) && is_there(output))
        return {.files = {output}, .kept = plan.frames};

    Dataset done{.warnings = unheeded_in_saving(video.save, extension_of(output), all.layers)};
    with_threads(all.threads,
                 [&] { write_footage(scene, {plan.pictures, plan.partial, video}, all, on_progress, done); });
    return done;
}

}  // namespace halation
