#include "render/tracing.h"

#include <algorithm>
#include <cmath>

#include "core/parallel.h"

namespace halation {
namespace {

constexpr int tile_side = 8;
static_assert(most_round_samples * tile_side * tile_side == TileTask::max_rays);

// A million pixels, which is four for each thread that an H100 can hold.
constexpr size_t tasks_on_device = 1 << 14;

size_t tasks_between_reports() { return size_t{256} * thread_count(); }

int tiles_across(int pixels) { return (pixels + tile_side - 1) / tile_side; }

// Calls visit(index of the pixel) for each of a tile's.
template <class Visit>
void for_each_pixel(const Accumulation& accumulation, size_t index, const Visit& visit) {
    const Tile tile = accumulation.tile(index);
    for (int y = tile.y; y < tile.y + tile.height; ++y) {
        for (int x = tile.x; x < tile.x + tile.width; ++x) visit(size_t(y) * accumulation.width + x);
    }
}

float mean_brightness(const PixelSums& sums, float count) {
    return (sums.light.r + sums.light.g + sums.light.b) / (3 * count);
}

// Of the mean.
float variance(const PixelSums& sums, float count) {
    const float mean = mean_brightness(sums, count);
    return count > 1 ? std::max(sums.brightness2 / count - mean * mean, 0.f) / (count - 1) : mean * mean;
}

// Whether every pixel's standard error is below about one step of an sRGB byte.
bool has_converged(const Accumulation& accumulation, size_t tile, float exposure) {
    const auto count = float(accumulation.tile_samples[tile]);
    // Only whole rounds are judged, so that it does not matter where a render paused.
    bool converged = count > 0 && accumulation.tile_samples[tile] % most_round_samples == 0;
    for_each_pixel(accumulation, tile, [&](size_t pixel) {
        const PixelSums& sums = accumulation.pixels[pixel];
        const float alpha = sums.light.a / count, value = mean_brightness(sums, count) * exposure;
        const bool empty = sums.light == Vec4f(0) && sums.ground_lit >= 0.999f * sums.ground_light;
        // One round can miss rare light altogether, and then shows no variance.
        converged =
            converged && (empty || (count >= 2 * most_round_samples && alpha > 0.999f &&
                                    sums.glow == Vec3f(0) && sums.unlit == Vec4f(0) &&
                                    variance(sums, count) * exposure * exposure < 1e-4f * (value + 0.003f)));
    });
    return converged;
}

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

// Calls visit(index of the pixel, its sums, their count).
template <class Visit>
void for_each_sampled_pixel(const Accumulation& accumulation, const Visit& visit) {
    parallel_ranges(accumulation.tile_samples.size(), 64, [&](size_t begin, size_t end) {
        for (size_t tile = begin; tile < end; ++tile) {
            const auto count = float(accumulation.tile_samples[tile]);
            if (count > 0)
                for_each_pixel(accumulation, tile,
                               [&](size_t i) { visit(i, accumulation.pixels[i], count); });
        }
    });
}

NoisyPicture black_picture(const Accumulation& accumulation) {
    const int width = accumulation.width, height = accumulation.height;
    return {{width, height}, {width, height}, {width, height}};
}

Vec4f mean_light(const PixelSums& sums, float count) {
    return {Vec3f(sums.light) / count, std::clamp(sums.light.a / count, 0.f, 1.f)};
}

}  // namespace

Accumulation::Accumulation(int columns, int rows)
    : width(columns),
      height(rows),
      pixels(size_t(columns) * rows),
      tile_samples(size_t(tiles_across(columns)) * tiles_across(rows)) {}

Tile Accumulation::tile(size_t index) const {
    const int x = int(index % tiles_across(width)) * tile_side,
              y = int(index / tiles_across(width)) * tile_side;
    return {x, y, std::min(tile_side, width - x), std::min(tile_side, height - y)};
}

Accumulation trace_whitted(const Kernels& kernels, const TraceFrame& frame, int sample_count,
                           const std::function<bool(double)>& carry_on) {
    Accumulation accumulation(frame.view.width, frame.view.height);
    constexpr int width = 2 * tile_side;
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

NoisyPicture mean_picture(const Accumulation& accumulation) {
    NoisyPicture picture = black_picture(accumulation);
    for_each_sampled_pixel(accumulation, [&](size_t i, const PixelSums& sums, float count) {
        picture.light.pixels[i] = mean_light(sums, count);
        picture.guide_albedo.pixels[i] = {min(sums.albedo / count, 1.f), 0};
        picture.guide_normal.pixels[i] = {sums.normal / count, variance(sums, count)};
    });
    return picture;
}

void add_glow(const Accumulation& accumulation, LinearImage& picture) {
    for_each_sampled_pixel(accumulation, [&](size_t i, const PixelSums& sums, float count) {
        picture.pixels[i] += Vec4f(sums.glow / count, 0);
    });
}

LinearImage light_picture(const Accumulation& accumulation) {
    LinearImage picture(accumulation.width, accumulation.height);
    for_each_sampled_pixel(accumulation, [&](size_t i, const PixelSums& sums, float count) {
        picture.pixels[i] = mean_light(sums, count) + Vec4f(sums.glow / count, 0);
    });
    return picture;
}

LinearImage unlit_picture(const Accumulation& accumulation) {
    LinearImage picture(accumulation.width, accumulation.height);
    for_each_sampled_pixel(accumulation, [&](size_t i, const PixelSums& sums, float count) {
        picture.pixels[i] = sums.unlit / count;
    });
    return picture;
}

NoisyPicture ground_shadow(const Accumulation& accumulation) {
    NoisyPicture picture = black_picture(accumulation);
    for_each_sampled_pixel(accumulation, [&](size_t i, const PixelSums& sums, float count) {
        if (!(sums.ground_light > 0)) return;
        const float shadow = std::clamp(1 - sums.ground_lit / sums.ground_light, 0.f, 1.f);
        picture.light.pixels[i] = {Vec3f(shadow), 1};
        picture.guide_albedo.pixels[i] = {1, 1, 1, 0};
        picture.guide_normal.pixels[i] = {0, 1, 0, shadow * (1 - shadow) / count};
    });
    return picture;
}

}  // namespace halation
