#include "jobs/series.h"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "core/files.h"
#include "core/parallel.h"
#include "jobs/frame_queue.h"
#include "jobs/settings.h"
#include "jobs/shards.h"
#include "jobs/transforms_write.h"
#include "jobs/warnings.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

std::vector<Shot> shots_of(std::span<const Camera> cameras, const DatasetOptions& dataset) {
    std::vector<Shot> shots(cameras.size());
    for (size_t i = 0; i < shots.size(); ++i) {
        shots[i] = {cameras[i], dataset.flow_pose, {}};
        if (!dataset.flow_pose) shots[i].flow_camera = cameras[std::min(i + 1, shots.size() - 1)];
    }
    return shots;
}

// These have had their say if the cameras are a sphere's.
RenderOptions without_framing(RenderOptions options) {
    if (options.lens || options.panorama)
        throw std::invalid_argument("a dataset's cameras are pinholes, so it takes no lens or panorama");
    options.fov.reset();
    options.focal_length.reset();
    options.target.reset();
    options.ortho = false;
    return options;
}

Transforms transforms_of(std::span<const FrameReport> frames, const RenderOptions& options,
                         double depth_scale) {
    Transforms transforms{.depth_scale = depth_scale};
    const size_t depth = std::ranges::find(options.layers, "depth") - options.layers.begin() + 1;
    for (const FrameReport& frame : frames) {
        transforms.cameras.push_back(frame.camera);
        transforms.pictures.push_back(frame.files.front());
        if (depth < frame.files.size() && frame.files[depth].extension() == ".png")
            transforms.depth_maps.push_back(frame.files[depth]);
    }
    return transforms;
}

// Lists from an earlier run would be wrong about the pictures that have just replaced its own.
void replace_lists(const Series& series, const RenderOptions& options, double depth_scale, Dataset& done) {
    if (done.frames.empty()) return;
    std::error_code ignored;
    for (const char* name : {"transforms", "transforms.partial", "boxes", "boxes.partial"})
        fs::remove(series.list(name), ignored);
    const bool partial = done.frames.size() < series.cameras.size();
    const fs::path transforms = series.list(partial ? "transforms.partial" : "transforms");
    write_transforms(transforms_of(done.frames, options, depth_scale), transforms);
    done.files.push_back(transforms);
    if (!options.boxes) return;
    const fs::path boxes = series.list(partial ? "boxes.partial" : "boxes");
    write_boxes(done.frames, boxes);
    done.files.push_back(boxes);
}

// They were only passed over, for the lists' sake.
void forget_others_frames(ItemRange own, Dataset& done) {
    std::set<fs::path> others;
    std::vector<FrameReport> frames;
    for (size_t i = 0; i < done.frames.size(); ++i) {
        if (own.holds(i)) {
            frames.push_back(std::move(done.frames[i]));
        } else {
            others.insert(done.frames[i].files.begin(), done.frames[i].files.end()), --done.kept;
        }
    }
    done.frames = std::move(frames);
    std::erase_if(done.files, [&](const fs::path& file) { return others.contains(file); });
}

void warn_of_blank_frames(Dataset& done) {
    const auto first = std::ranges::find_if(done.frames, &FrameReport::blank);
    if (first == done.frames.end()) return;
    done.warnings.push_back(printable(fmt::format(
        "nothing shows in {} of the {} pictures, first in {}; are the cameras in the model's coordinates?",
        std::ranges::count_if(done.frames, &FrameReport::blank), done.frames.size(),
        first->files[0].string())));
}

}  // namespace

fs::path Series::list(std::string_view name) const {
    fs::path file = fs::path(list_prefix) += fmt::format("{}.json", name);
    std::error_code ignored;
    while (is_protected(file) || (fs::exists(file, ignored) && !is_our_list(file)))
        file.replace_extension(".rendered.json");
    return file;
}

void render_series(LiveScene& scene, const Series& series, const RenderOptions& options,
                   const DatasetOptions& dataset, const OnProgress& on_progress, Dataset& done) {
    std::vector<Shot> shots = shots_of(series.cameras, dataset);
    // A frame's boxes are in no file of its own, so with those it must be drawn again.
    if (series.skip_existing && !options.boxes) {
        const std::vector<bool> there = which_are_there(series.pictures, options.layers);
        for (size_t i = 0; i < shots.size(); ++i) shots[i].skip = there[i];
    }
    if (options.boxes && series.shard.count > 1)
        throw std::invalid_argument("boxes go in one list for all the cameras, so they cannot be sharded");
    const ItemRange own = share_of(shots.size(), series.shard);
    for (size_t i = 0; i < shots.size(); ++i) shots[i].skip = shots[i].skip || !own.holds(i);
    FrameQueue queue(series.pictures, dataset.save, series.strict, done);
    const auto pass_kept = [&] {
        while (queue.next() < shots.size() && shots[queue.next()].skip)
            queue.keep(series.cameras[queue.next()], options.layers);
    };
    const auto on_frame = [&](size_t /*index*/, Frame frame) {
        done.stopped = done.stopped || frame.stopped;
        if (!done.stopped) queue.add(std::move(frame)), pass_kept();
    };
    std::exception_ptr failure;
    try {
        queue.serve([&] {
            pass_kept();
            scene.render(shots, without_framing(options), pixels_for(series.pictures.front()), on_frame,
                         on_progress);
        });
    } catch (const std::exception&) {
        failure = std::current_exception();
    }
    done.stopped = done.frames.size() < series.cameras.size();
    replace_lists(series, options, dataset.save.depth_scale, done);
    forget_others_frames(own, done);
    if (failure) std::rethrow_exception(failure);
    warn_of_blank_frames(done);
}

Dataset render_dataset(LiveScene& scene, std::span<const Camera> cameras, const fs::path& folder,
                       const RenderOptions& options, const DatasetOptions& dataset,
                       const OnProgress& on_progress) {
    const RenderOptions all = with_settings(scene.scene(), with_own_camera(options));
    check(all);
    check(dataset.save);
    if (cameras.empty()) throw std::invalid_argument("there must be at least one camera");
    std::vector<fs::path> pictures(cameras.size());
    for (size_t i = 0; i < pictures.size(); ++i)
        pictures[i] = folder / (frame_number(i, pictures.size()) + extension_of(name_with(dataset.format)));
    (void)pixels_for(pictures.front());  // It refuses a video's format.
    const IsProtected is_source = is_among(files_read(scene.scene(), all));
    spare(is_source, pictures, all.layers);
    Dataset done;
    with_threads(all.threads, [&] {
        render_series(scene, {cameras, pictures, folder / "", is_source},
                      options_for(output_format(pictures.front()).value_or(OutputFormat()), all), dataset,
                      on_progress, done);
    });
    return done;
}

}  // namespace halation
