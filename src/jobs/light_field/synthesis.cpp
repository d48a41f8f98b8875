#include "jobs/light_field/synthesis.h"

#include <algorithm>
#include <cmath>

#include "core/parallel.h"

namespace halation {
namespace {

constexpr float unseen_nearness = -1;

// A stored view, and how its pixels move on their way to the wanted one.
struct StoredView {
    const Vec4f* linear;
    const float* nearness;
    Vec2f parallax, drift;
    double distance;  // From the wanted one.

    [[nodiscard]] Vec2f motion(float its_nearness) const { return parallax * its_nearness + drift; }
};

// One view that is not in the grid.
class NovelView {
public:
    NovelView(const LightField& field, std::span<const float> nearness, const Vec2d& eye, double focus)
        : width_(field.camera.size.width), height_(field.camera.size.height), nearness_(width_, height_) {
        const Vec2d cells(field.grid.width - 1, field.grid.height - 1);
        const glm::ivec2 cell =
            clamp((Vec2d(eye.x, -eye.y) / field.aperture + 0.5) * cells, Vec2d(0), cells - 1.0);
        const Vec2d to_pixels = field.camera.focal_length * Vec2d(1, -1);
        for (int i = 0; i < 4; ++i) {
            const int column = cell.x + i % 2, row = cell.y + i / 2;
            const size_t first = size_t(row * field.grid.width + column) * width_ * height_;
            const Vec2d offset = view_offset(field, column, row);
            around_[i] = {&field.linear[first], &nearness[first], (offset - eye) * to_pixels,
                          (eye / focus - offset / field.focus) * to_pixels, distance(offset, eye)};
        }
        std::ranges::sort(around_, {},
                          [](const StoredView& view) { return std::pair(view.distance, view.linear); });
        carry_depths();
    }

    void add_row(int y, Vec4f* sums) const {
        for (int x = 0; x < width_; ++x) {
            const float nearness = nearness_.at(x, y);
            const Vec2f at(x, y);
            sums[x] += nearness == unseen_nearness ? uncovered(at)
                                                   : light_at(around_[0], at - around_[0].motion(nearness));
        }
    }

private:
    // To the nearest pixel. It is false for NaN.
    [[nodiscard]] bool is_inside(const Vec2f& at) const {
        return at.x > -0.5f && at.y > -0.5f && at.x < float(width_) - 0.51f && at.y < float(height_) - 0.51f;
    }
    [[nodiscard]] size_t index_of(const Vec2f& at) const {
        const Vec2f from_corner = at + 0.5f;
        return size_t(int(from_corner.y)) * width_ + int(from_corner.x);
    }
    [[nodiscard]] Vec2f brought_inside(const Vec2f& at) const {
        return {std::min(std::max(0.f, at.x), float(width_ - 1)),
                std::min(std::max(0.f, at.y), float(height_ - 1))};
    }

    void carry_depths() {
        std::ranges::fill(nearness_.pixels, unseen_nearness);
        const StoredView view = around_[0];
        for (int y = 0; y < height_; ++y) {
            for (int x = 0; x < width_; ++x) {
                const float nearness = view.nearness[size_t(y) * width_ + x];
                const Vec2f to = Vec2f(x, y) + view.motion(nearness);
                if (!is_inside(to)) continue;
                float& there = nearness_.pixels[index_of(to)];
                there = std::max(there, nearness);
            }
        }
    }

    [[nodiscard]] Vec4f light_at(const StoredView& view, Vec2f at) const {
        at = brought_inside(at);
        const int x = int(at.x), y = int(at.y), right = x + 1 < width_ ? 1 : 0,
                  below = y + 1 < height_ ? width_ : 0;
        const Vec4f* texel = view.linear + size_t(y) * width_ + x;
        const float across = at.x - float(x);
        const Vec4f upper = texel[0] + (texel[right] - texel[0]) * across,
                    lower = texel[below] + (texel[below + right] - texel[below]) * across;
        return upper + (lower - upper) * (at.y - float(y));
    }

    // What lies behind a gap shows on the side that the thing in front has moved away from.
    [[nodiscard]] float nearness_behind(const Vec2f& gap) const {
        constexpr int widest_gap = 48;
        const Vec2f step = normalize(around_[0].parallax);
        for (int i = 1; i <= widest_gap && is_inside(gap - step * float(i)); ++i) {
            const float nearness = nearness_.pixels[index_of(gap - step * float(i))];
            if (nearness != unseen_nearness) return nearness;
        }
        return around_[0].nearness[index_of(gap)];
    }

    // For a pixel that the nearest view does not see: from whichever has that depth there.
    [[nodiscard]] Vec4f uncovered(const Vec2f& at) const {
        const float nearness = nearness_behind(at);
        const auto mismatch = [&](const StoredView& view) {
            const Vec2f from = at - view.motion(nearness), inside = brought_inside(from);
            return std::abs(view.nearness[index_of(inside)] - nearness) * length(around_[3].parallax) +
                   distance(from, inside);
        };
        const StoredView& best = *std::ranges::min_element(around_, {}, mismatch);
        return light_at(best, at - best.motion(nearness));
    }

    int width_, height_;
    std::array<StoredView, 4> around_{};  // The nearest first.
    Image<float> nearness_;
};

}  // namespace

ViewSynthesis::ViewSynthesis(const LightField& field) : field_(field), nearness_(field.depth.size()) {
    const int width = field.camera.size.width, height = field.camera.size.height;
    parallel_for(field.depth.size() / width, [&](size_t row) {
        const int y = int(row % height);
        std::vector<float> of_column(width);
        for (size_t other = row - (y > 0 ? 1 : 0); other <= row + (y + 1 < height ? 1 : 0); ++other) {
            for (int x = 0; x < width; ++x) {
                const float depth = field.depth[other * width + x];
                of_column[x] = std::max(of_column[x], depth > 0 ? 1 / std::max(depth, 1e-20f) : 0);
            }
        }
        for (int x = 0; x < width; ++x)
            nearness_[row * width + x] = std::max(
                {of_column[std::max(x - 1, 0)], of_column[x], of_column[std::min(x + 1, width - 1)]});
    });
}

double ViewSynthesis::widest_defocus(double focus) const {
    const auto [farthest, nearest] = std::ranges::minmax(nearness_);
    return std::max(std::abs(farthest - 1 / focus), std::abs(nearest - 1 / focus));
}

LinearImage ViewSynthesis::mean_from(std::span<const Vec2d> eyes, double focus) const {
    LinearImage sums(field_.camera.size.width, field_.camera.size.height);
    const size_t round = thread_count();
    for (size_t first = 0; first < eyes.size(); first += round) {
        std::vector<std::optional<NovelView>> views(std::min(round, eyes.size() - first));
        parallel_for(views.size(),
                     [&](size_t i) { views[i].emplace(field_, nearness_, eyes[first + i], focus); });
        parallel_for(sums.height, [&](size_t y) {
            for (const std::optional<NovelView>& view : views) view->add_row(int(y), &sums.at(0, int(y)));
        });
    }
    for (Vec4f& pixel : sums.pixels) pixel /= float(eyes.size());
    return sums;
}

}  // namespace halation
