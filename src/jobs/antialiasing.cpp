#include "jobs/antialiasing.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "jobs/history.h"
#include "jobs/stopwatch.h"
#include "stage/optics.h"

namespace halation {
namespace {

// From a pixel's centre. Each sample has a column and a row of its own, as in the standard patterns. Other
// counts step down by the golden ratio from column to column. Samples that follow each other are far apart.
Vec2d sample_offset(int sample, int count) {
    if (count <= max_samples && std::has_single_bit(unsigned(count))) {
        const SamplePosition position = sample_position(sample, count);
        return Vec2d(position.x, position.y) / double(subpixels) - 0.5;
    }
    int leap = int(count / std::numbers::phi);
    while (std::gcd(leap, count) != 1) ++leap;
    const int column = sample * leap % count;
    const auto height_in = [&](int i) { return glm::fract((i - (count - 1) / 2.0) / std::numbers::phi); };
    int row = 0;
    for (int i = 0; i < count; ++i) row += height_in(i) < height_in(column) ? 1 : 0;
    return (Vec2d(column, row) + 0.5) / double(count) - 0.5;
}

// The radius, in pixels, of the blur of what is at this depth.
double blur_at(const View& view, double depth) {
    return std::abs(1 / depth - 1 / view.optics->focus) * view.optics->aperture_radius *
           view.focal_length().y;
}

// Of the surfaces that show. If none does, one may be too small to be found, and is taken to be far away.
double widest_blur(const Sitting& sitting) {
    const View& view = sitting.view;
    Image<float> depths(view.width, view.height);
    sitting.painter.survey(view, {.depth = depths.pixels.data()}, {});
    std::erase_if(depths.pixels, [](float depth) { return !(depth > 0); });
    if (depths.pixels.empty()) return blur_at(view, INFINITY);
    const auto [nearest, farthest] = std::ranges::minmax(depths.pixels);
    return std::max(blur_at(view, nearest), blur_at(view, farthest));
}

// 0 if the picture is as sharp as a pinhole's.
int aperture_passes(const Sitting& sitting) {
    constexpr int fewest = 16, most = 256, most_with_media = 32;
    const RenderOptions& options = sitting.commission.options;
    if (!has_aperture(sitting.view)) return 0;
    if (options.aperture_samples) return *options.aperture_samples;
    const bool has_media = sitting.staged.stage.media != nullptr;  // They have no depth to go by.
    const double blur = widest_blur(sitting), of_sky = sitting.film.backdrop == Backdrop::environment
                                                           ? blur_at(sitting.view, INFINITY)
                                                           : 0;
    if (std::max(blur, of_sky) < unseen_blur && !options.lens && !has_media) return 0;
    return points_to_fill(blur, std::max(fewest, samples_per_pixel(options)),
                          has_media ? most_with_media : most);
}

class Antialiaser {
public:
    Antialiaser(const Sitting& sitting, const DrawPass& draw, int aperture_passes)
        : sitting_(sitting),
          draw_(draw),
          options_(sitting.commission.options),
          frame_(sitting.frame),
          opens_aperture_(aperture_passes > 0),
          count_(opens_aperture_ ? aperture_passes : samples_per_pixel(options_)) {
        frame_.blank = true, frame_.spp = count_, frame_.dropped_samples = 0;
    }

    void multisample() { draw(sitting_.view, sitting_.film, count_); }

    void smooth_afterwards() {
        Negative negative = sitting_.blank_negative();
        draw(sitting_.view, {.layers = sitting_.film.layers, .negative = &negative}, 1);
        sitting_.commission.kernels.smooth_edges(negative, sitting_.film.exposure);
        develop(negative);
    }

    // The running mean of shifted pictures, so memory does not grow with their number.
    void supersample() {
        survey();
        Negative mean = sitting_.blank_negative();
        pass_count_ = count_;
        for (; passes_done_ < count_; ++passes_done_) {
            if (passes_done_ > 0 && !carry_on(0)) break;
            draw(view_of(passes_done_), {.negative = &mean, .share = 1 / float(passes_done_ + 1)}, 1);
            if (frame_.stopped) break;
        }
        frame_.spp = std::max(passes_done_, 1);
        if (frame_.stopped && passes_done_ > 0)
            frame_.warnings.push_back(fmt::format("stopped early, with {} samples a pixel", passes_done_));
        develop(mean);
    }

    void add_to(History& history) {
        survey();
        Negative sample = sitting_.blank_negative();
        draw(view_of(history.next_sample()), {.negative = &sample}, 1);
        if (!frame_.stopped) develop(history.add(sample, sitting_));
    }

private:
    // Haeberli and Akeley 1990, "The Accumulation Buffer". Rays that must follow a lens pick their own
    // points.
    [[nodiscard]] View view_across_aperture(int sample) const {
        View view = sitting_.view;
        if (options_.aa != Antialiasing::none) {
            // Steps by the plastic number, which have nothing in common with the aperture's golden ones.
            view = shifted(view,
                           fract(0.5 + Vec2d(0.7548776662466927, 0.5698402909980532) * double(sample)) - 0.5);
            view.footprint /= 2;
        }
        const StageOptics& optics = *sitting_.view.optics;
        if (optics.kind == StageOptics::Kind::thin_lens && !view.is_distorted())
            return seen_from(view, aperture_point(optics.blades, sample, count_) * optics.aperture_radius,
                             optics.focus);
        const auto own = std::make_shared<StageOptics>(optics);
        own->first_sample = sample, view.optics = own;
        return view;
    }

    [[nodiscard]] View view_of(int sample) const {
        if (opens_aperture_) return view_across_aperture(sample);
        View view = shifted(sitting_.view, sample_offset(sample, count_));
        view.footprint /= std::sqrt(float(count_));
        return view;
    }

    void survey() const {
        if (sitting_.film.layers) sitting_.painter.survey(sitting_.view, *sitting_.film.layers, {});
    }

    void draw(const View& view, const Film& film, int sample_count) {
        if (draw_({view, film, sample_count, [this](double done) { return carry_on(done); }}))
            frame_.blank = false;
    }

    void develop(const Negative& negative) const {
        sitting_.commission.kernels.develop_picture(negative.light, negative.unlit, sitting_.staged.stage,
                                                    sitting_.view, sitting_.film);
    }

    bool carry_on(double of_pass) {
        const OnProgress& on_progress = sitting_.commission.on_progress;
        frame_.stopped = on_progress && !on_progress(countdown_.at((passes_done_ + of_pass) / pass_count_));
        return !frame_.stopped;
    }

    const Sitting& sitting_;
    const DrawPass& draw_;
    const RenderOptions& options_;
    Frame& frame_;
    const bool opens_aperture_;
    const int count_;
    int pass_count_ = 1, passes_done_ = 0;
    Countdown countdown_;
};

}  // namespace

Negative Sitting::blank_negative() const {
    const bool has_unlit = std::ranges::any_of(staged.stage.materials.materials, &StageMaterial::unlit);
    return {{view.width, view.height}, has_unlit ? LinearImage(view.width, view.height) : LinearImage()};
}

int samples_per_pixel(const RenderOptions& options) {
    if (options.aa_samples) return *options.aa_samples;
    switch (options.aa) {
        case Antialiasing::msaa: return 4;
        case Antialiasing::ssaa: return 16;
        case Antialiasing::taa: return 8;
        default: return 1;
    }
}

void antialias(const Sitting& sitting, const DrawPass& draw) {
    const int passes = aperture_passes(sitting);
    Antialiaser antialiaser(sitting, draw, passes);
    if (passes > 0) return antialiaser.supersample();
    const Continuity* continuity = sitting.commission.continuity;
    switch (sitting.commission.options.aa) {
        case Antialiasing::none:
        case Antialiasing::msaa: return antialiaser.multisample();
        case Antialiasing::fxaa: return antialiaser.smooth_afterwards();
        case Antialiasing::ssaa: return antialiaser.supersample();
        case Antialiasing::taa:
            return continuity && continuity->history ? antialiaser.add_to(*continuity->history)
                                                     : antialiaser.supersample();
    }
}

}  // namespace halation
