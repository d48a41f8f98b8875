#include "jobs/bake/light_map.h"

#include <algorithm>
#include <cmath>

#include "jobs/bake/retouch.h"

namespace halation::baking {
namespace {

constexpr size_t texels_at_once = 1 << 15;

// The mean over some points of each texel. Returns the texels in which they differ.
std::vector<uint32_t> measure_sharp(const Texels& texels, const Gauge& gauge, std::span<const uint32_t> which,
                                    int points, LinearImage& light,
                                    const std::function<void(double)>& report) {
    std::vector<uint32_t> uneven;
    for (size_t first = 0; first < which.size(); first += texels_at_once) {
        report(double(first) / double(which.size()));
        const auto some = which.subspan(first, std::min(texels_at_once, which.size() - first));
        const std::vector<Vec3f> values = gauge.sharp(texels.spots_in(some, 0, points));
        if (values.empty()) break;
        for (size_t i = 0; i < some.size(); ++i) {
            const auto own = std::span(values).subspan(i * points, points);
            const Vec3f mean = std::accumulate(own.begin(), own.end(), Vec3f(0)) / float(points);
            light.pixels[some[i]] = {mean, brightness(mean)};
            const auto [least, most] = std::ranges::minmax(own, {}, brightness);
            if (brightness(least) < 0.8f * brightness(most)) uneven.push_back(some[i]);
        }
    }
    return uneven;
}

// Four points in each texel, and sixteen along the edges of shadows.
LinearImage sharp_light(const Texels& texels, const Gauge& gauge, Pace& pace) {
    LinearImage light(texels.sheet.side(), texels.sheet.side());
    std::ranges::fill(light.pixels, Vec4f(0));
    std::vector<uint8_t> on_edge(light.pixels.size());
    const auto first_half = [&](double done) { pace.carry_on_or_abandon(0.8 * done); };
    for (const uint32_t i : measure_sharp(texels, gauge, texels.measured, 4, light, first_half)) {
        on_edge[i] = 1;
        for (const Texel step : std::span(around).first(4)) {
            if (const Texel next = texels.sheet.texel(i) + step; texels.is_measured(next))
                on_edge[texels.sheet.index(next)] = 1;
        }
    }
    std::vector<uint32_t> edges;
    std::ranges::copy_if(texels.measured, std::back_inserter(edges),
                         [&](uint32_t i) { return on_edge[i] != 0; });
    measure_sharp(texels, gauge, edges, Texels::pattern_size, light,
                  [&](double done) { pace.carry_on_or_abandon(0.8 + 0.2 * done); });
    return light;
}

bool adapts(const RenderOptions& options) {
    return options.adaptive == Switch::on && options.denoise != Denoise::off;
}

// The soft light, measured in rounds. Each round takes another point of a texel, and how they differ tells
// the noise.
class Rounds {
public:
    static constexpr int fewest = 2;

    Rounds(const Texels& texels, const Gauge& gauge, const RenderOptions& options)
        : texels_(texels),
          gauge_(gauge),
          usual_(std::clamp(options.spp / 8, fewest, adapts(options) ? 8 : 4)),
          samples_((options.spp + usual_ - 1) / usual_),
          seed_(uint32_t(options.seed) * 0x9e3779b9U),
          sums_(texels.sheet.side(), texels.sheet.side()),
          counts_(sums_.pixels.size()),
          chart_sizes_(texels.faces.charts.count) {
        std::ranges::fill(sums_.pixels, Vec4f(0));
        for (const uint32_t i : texels.measured) ++chart_sizes_[chart_of(i)];
    }

    [[nodiscard]] int usual() const { return usual_; }

    // `carry_on` takes the share that is done.
    void take(int round, std::span<const uint32_t> which, const std::function<bool(double)>& carry_on) {
        const size_t step = texels_at_once * 16 / std::max(samples_, 16) + 1;
        for (size_t first = 0; first < which.size() && carry_on(double(first) / double(which.size()));
             first += step) {
            const auto some = which.subspan(first, std::min(step, which.size() - first));
            const std::vector<Vec3f> values = gauge_.soft(texels_.spots_in(some, round, 1), samples_, seed_);
            seed_ += uint32_t(some.size());
            for (size_t i = 0; i < some.size(); ++i) {
                const float value = brightness(values[i]);
                if (std::isfinite(value * value)) sums_.pixels[some[i]] += Vec4f(values[i], value * value);
                ++counts_[some[i]];
            }
        }
    }

    // The mean, and the variance of its brightness.
    [[nodiscard]] Vec4f estimate(uint32_t texel) const {
        const auto count = float(counts_[texel]);
        const Vec4f mean = sums_.pixels[texel] / count;
        return {Vec3f(mean), std::max(mean.w - brightness(mean) * brightness(mean), 0.f) / (count - 1)};
    }

    // Those whose noise would still show after smoothing. A texel's own few samples cannot tell, so blocks of
    // them are judged together. A small chart has little to smooth over, and gets further rounds instead.
    [[nodiscard]] std::vector<uint32_t> noisy(std::span<const uint32_t> which, int round,
                                              const LinearImage& sharp, float darkness) const {
        constexpr int block = 8;
        constexpr float usually_smoothed = 200;
        const float unseen_error =
            0.032f / std::sqrt(float(usual_ * samples_));  // More is asked of more samples.
        const int blocks_across = texels_.sheet.side() / block + 1;
        const auto block_of = [&](uint32_t i) {
            const Texel at = texels_.sheet.texel(i) / block;
            return size_t(at.y) * blocks_across + at.x;
        };
        std::vector<Vec2f> blocks(size_t(blocks_across) * blocks_across, Vec2f(0));
        for (const uint32_t i : which) {
            const Vec4f found = estimate(i);
            const float level = brightness(found) + sharp.pixels[i].w + darkness;
            blocks[block_of(i)] += Vec2f(found.w / level / level, 1);
        }
        std::vector<uint32_t> kept;
        std::ranges::copy_if(which, std::back_inserter(kept), [&](uint32_t i) {
            const float smoothed_over = std::clamp(float(chart_sizes_[chart_of(i)]), 16.f, usually_smoothed);
            const Vec2f sums = blocks[block_of(i)];
            return float(round) < float(usual_) * std::sqrt(usually_smoothed / smoothed_over) &&
                   sums.x > sums.y * unseen_error * unseen_error * smoothed_over * boldness(i);
        });
        return kept;
    }

    [[nodiscard]] LightMap finish() && {
        double rounds = 0;
        for (const uint32_t i : texels_.measured)
            sums_.pixels[i] = estimate(i) * Vec4f(1, 1, 1, boldness(i)), rounds += counts_[i];
        return {std::move(sums_), rounds * samples_ / double(std::max<size_t>(texels_.measured.size(), 1))};
    }

private:
    [[nodiscard]] uint32_t chart_of(uint32_t texel) const {
        return texels_.faces.chart_of(texels_.anchors[texel].face);
    }

    // On a wide chart, light changes slowly from texel to texel. So its variance is overstated by this much,
    // to have it smoothed further, and it needs fewer samples.
    [[nodiscard]] float boldness(uint32_t texel) const {
        return std::clamp(float(chart_sizes_[chart_of(texel)]) / 8000, 1.f, 4.f);
    }

    const Texels& texels_;
    const Gauge& gauge_;
    const int usual_, samples_;  // Rounds, and samples in each.
    uint32_t seed_;
    LinearImage sums_;  // Of the rounds' light, and of its brightness squared.
    std::vector<uint8_t> counts_;
    std::vector<uint32_t> chart_sizes_;
};

LightMap soft_light(const Texels& texels, const Gauge& gauge, const RenderOptions& options,
                    const LinearImage& sharp, float exposure, Pace& pace) {
    Rounds rounds(texels, gauge, options);
    std::vector<uint32_t> wanted = texels.measured;
    for (int round = 0; !wanted.empty() && !pace.stopped();) {
        rounds.take(round, wanted, [&](double done) {
            const double share = std::min((round + done) / rounds.usual(), 1.0);
            if (round < Rounds::fewest) pace.carry_on_or_abandon(share);
            return round < Rounds::fewest || pace.carry_on(share);
        });
        if (++round >= Rounds::fewest && adapts(options))
            wanted = rounds.noisy(wanted, round, sharp, 0.02f / exposure);
        if (round == rounds.usual() && !adapts(options)) break;
    }
    return std::move(rounds).finish();
}

}  // namespace

LightMap make_light_map(const Texels& texels, const Gauge& gauge, const RenderOptions& options,
                        float exposure, Pace& pace) {
    pace.begin_part(0.4);
    const LinearImage sharp = sharp_light(texels, gauge, pace);
    pace.begin_part(0.9);
    LightMap map = soft_light(texels, gauge, options, sharp, exposure, pace);
    LinearImage& light = map.light;
    if (options.denoise != Denoise::off) smooth(texels, light);
    for (const uint32_t i : texels.measured)
        light.pixels[i] = Vec4f(Vec3f(light.pixels[i]), 0) + sharp.pixels[i];
    stop_leaks(texels, light);
    flood(light, dilate(texels, light));
    mend_seams(texels, light);
    return map;
}

}  // namespace halation::baking
