#include "render/tracing.h"

#include <algorithm>
#include <cmath>

#include "core/parallel.h"

namespace halation {
namespace {

static_assert(most_round_samples * Accumulation::tile_side * Accumulation::tile_side == TileTask::max_rays);

// A million pixels, which is four for each thread that an H100 can hold.
constexpr size_t tasks_on_device = 1 << 14;

size_t tasks_between_reports() { return size_t{256} * thread_count(); }

// From a thumbnail's paths. They have a seed of their own, so the picture's samples are independent of the
// guide.
Guide scout(const Kernels& kernels, TraceFrame frame) {
    if (frame.bounces == 0 || frame.paths.techniques != Techniques::both) return {};
    View& view = frame.view;
    const double scale = 96.0 / std::max(view.width, view.height);
    view.width = int(std::ceil(view.width * scale)), view.height = int(std::ceil(view.height * scale));
    frame.paths.seed = ~frame.paths.seed;
    frame.paths.orders = {0, std::min(frame.bounces + 1, 3)};
    frame.paths.ground.reset();

    Accumulation thumbnail(view.width, view.height);
    std::vector<std::vector<Landing>> landings(thumbnail.tile_samples.size());
    std::vector<TileTask> tasks(landings.size());
    for (size_t i = 0; i < tasks.size(); ++i) tasks[i] = {thumbnail.tile(i), 0, 1, &landings[i]};
    kernels.trace_paths(frame, tasks, thumbnail.pixels.data());
    std::vector<Landing> all;
    for (const auto& part : landings) all.insert(all.end(), part.begin(), part.end());
    return find_bright_spots(all);
}

// Those that want more samples and have the fewest.
std::vector<size_t> next_round(const Accumulation& accumulation, const Sampling& sampling) {
    std::vector<size_t> tiles;
    int fewest = sampling.spp - 1;
    for (size_t i = 0; i < accumulation.tile_samples.size(); ++i) {
        const int samples = accumulation.tile_samples[i];
        if (samples > fewest ||
            (sampling.adapt_to_exposure && has_converged(accumulation, i, *sampling.adapt_to_exposure)))
            continue;
        if (samples < fewest) tiles.clear();
        fewest = samples;
        tiles.push_back(i);
    }
    return tiles;
}

// With few samples a round, neighbouring tiles share a task, so that its wavefront stays full.
bool widen(TileTask& task, const Tile& next) {
    const bool fits = next.y == task.tile.y && next.x == task.tile.x + task.tile.width &&
                      (task.tile.width + next.width) * next.height * task.sample_count <= TileTask::max_rays;
    if (fits) task.tile.width += next.width;
    return fits;
}

}  // namespace

Accumulation trace_whitted(const Kernels& kernels, const TraceFrame& frame, int sample_count,
                           const std::function<bool(double)>& carry_on) {
    Accumulation accumulation(frame.view.width, frame.view.height);
    constexpr int width = 2 * Accumulation::tile_side;
    const int height = std::min(width, TileTask::max_rays / (width * sample_count));
    std::vector<TileTask> tasks;
    for (int y = 0; y < accumulation.height; y += height) {
        for (int x = 0; x < accumulation.width; x += width) {
            tasks.push_back(
                {{x, y, std::min(width, accumulation.width - x), std::min(height, accumulation.height - y)},
                 0,
                 sample_count});
        }
    }
    for (std::span<const TileTask> left = tasks; !left.empty();) {
        const auto some = left.first(std::min(left.size(), tasks_between_reports()));
        accumulation.dropped += kernels.trace_whitted(frame, some, accumulation.pixels.data());
        left = left.subspan(some.size());
        if (!left.empty() && carry_on && !carry_on(1 - double(left.size()) / double(tasks.size()))) break;
    }
    std::ranges::fill(accumulation.tile_samples, sample_count);
    return accumulation;
}

void trace_paths(const Kernels& kernels, TraceFrame frame, const Sampling& sampling,
                 Accumulation& accumulation) {
    frame.paths.guide = scout(kernels, frame);
    PathDevice* const device = sampling.device;
    const size_t batch =
        (device ? tasks_on_device : tasks_between_reports()) / (sampling.report_often ? 8 : 1);
    if (device && !sampling.frame_in) device->load(frame);

    for (std::vector<size_t> round; !(round = next_round(accumulation, sampling)).empty();) {
        const int first_sample = accumulation.tile_samples[round.front()];
        const int sample_count = std::min(sampling.round_samples - first_sample % sampling.round_samples,
                                          sampling.spp - first_sample);
        TraceFrame current =
            sampling.frame_in ? sampling.frame_in(first_sample / sampling.round_samples) : frame;
        current.paths.guide = frame.paths.guide;
        if (device && sampling.frame_in) device->load(current);
        for (size_t done = 0; done < round.size();) {
            std::vector<TileTask> tasks;
            for (; done < round.size(); ++done) {
                const Tile tile = accumulation.tile(round[done]);
                if (!sampling.frame_in || device || tasks.empty() || !widen(tasks.back(), tile)) {
                    if (tasks.size() == batch) break;
                    tasks.push_back({tile, first_sample, sample_count});
                }
                accumulation.tile_samples[round[done]] += sample_count;
            }
            PixelSums* const picture = accumulation.pixels.data();
            accumulation.dropped +=
                device ? device->trace_paths(tasks, picture) : kernels.trace_paths(current, tasks, picture);
            const double samples = first_sample + sample_count * double(done) / double(round.size());
            if (sampling.carry_on && !sampling.carry_on(samples / sampling.spp, done == round.size())) return;
        }
    }
}

}  // namespace halation
