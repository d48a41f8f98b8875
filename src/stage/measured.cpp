#include "stage/measured.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "core/parallel.h"
#include "scene/own_lobes.h"
#include "stage/measured_view.h"

namespace halation {
namespace {

constexpr uint32_t merl_view_count = 24;

std::vector<float> in_turns(std::vector<float> angles) {
    for (float& angle : angles) angle /= 2 * scalar::pi;
    return angles;
}

StagePlane padded_plane(const BrdfGrid<float>& grid, std::vector<float>& values) {
    values = grid.values;
    values.resize(values.size() + 2);  // Gather reads four words.
    return {values.data(), int(grid.shape[3]), int(grid.shape[2])};
}

// Light between the nodes, or between the views, must still be found.
void widen_focus(std::span<float> square, size_t width) {
    const std::vector<float> sharp(square.begin(), square.end());
    const auto least = float(0.02 * std::accumulate(sharp.begin(), sharp.end(), 0.0) / double(sharp.size()));
    for (size_t i = 0; i < sharp.size(); ++i) {
        const float beside =
            std::max({i % width > 0 ? sharp[i - 1] : 0, (i + 1) % width > 0 ? sharp[i + 1] : 0,
                      i >= width ? sharp[i - width] : 0, i + width < sharp.size() ? sharp[i + width] : 0});
        square[i] = std::max({sharp[i], 0.25f * beside, least});
    }
}

// The light that `facets` alone would bring from each place. RGL's files have such a table, but a wrong one
// would lose light, and MERL's have none.
BrdfGrid<float> find_focus(const StageMeasured& measured, uint32_t height, uint32_t width) {
    BrdfGrid<float> focus{{uint32_t(measured.phi_count), uint32_t(measured.theta_count), height, width}};
    const size_t view_count = size_t(measured.phi_count) * measured.theta_count,
                 square = size_t{height} * width;
    focus.values.resize(view_count * square);
    // The edges themselves are the pole and the horizon.
    const auto inset = [](size_t node, uint32_t count) {
        return std::clamp(float(node), 0.25f, float(count) - 1.25f) / float(count - 1);
    };
    parallel_for(view_count, [&](size_t index) {
        const Vec3f eye = table_eye(2 * scalar::pi * measured.thetas[index % measured.theta_count],
                                    2 * scalar::pi * measured.phis[index / measured.theta_count]);
        const scalar::MeasuredView view(measured, scalar::splat(eye));
        const std::span values = std::span(focus.values).subspan(index * square, square);
        for (size_t i = 0; i < square; ++i) {
            const auto reading =
                view.read(view.light_at({inset(i % width, width), inset(i / width, height)}));
            const float light = average(each(reading.value, [](float part) { return std::abs(part); }));
            values[i] = reading.facets_pdf > 0 ? scalar::min(light / reading.facets_pdf, 1e15f) : 0;
        }
        widen_focus(values, width);
    });
    return focus;
}

}  // namespace

Vec3f table_eye(float theta, float phi) {
    theta = std::clamp(theta, 1e-3f, glm::radians(89.7f));
    phi = std::clamp(phi, 1e-4f - scalar::pi, scalar::pi - 1e-4f);
    return {std::sin(theta) * std::cos(phi), std::sin(theta) * std::sin(phi), std::cos(theta)};
}

std::vector<float> table_thetas(uint32_t count) {
    std::vector<float> thetas(count);
    for (uint32_t i = 0; i < count; ++i)
        thetas[i] = glm::radians(89.7f) * (1 - std::pow(1 - float(i) / float(count - 1), 1.5f));
    return thetas;
}

StageWarp PreparedBrdf::OwnedWarp::fill(const BrdfGrid<float>& density) {
    const size_t tall = density.shape[2], wide = density.shape[3], square = tall * wide;
    nodes.resize(density.values.size());
    rows.resize(density.values.size() / wide);
    parallel_for(rows.size() / tall, [&](size_t view) {
        const std::span given = std::span(density.values).subspan(view * square, square);
        const float highest = std::ranges::max(given);
        const auto at = [&](size_t x, size_t y) {
            return highest > 0 ? double(given[y * wide + x]) / highest : 1;
        };
        const std::span its_nodes = std::span(nodes).subspan(view * square, square),
                        its_rows = std::span(rows).subspan(view * tall, tall);
        double total = 0, last_row = 0;
        for (size_t y = 0; y < tall; ++y) {
            double row = 0;
            for (size_t x = 0; x < wide; ++x) {
                if (x > 0) row += (at(x - 1, y) + at(x, y)) / 2;
                its_nodes[x * tall + y] = Vec2d(at(x, y), row);
            }
            if (y > 0) total += (last_row + row) / 2;
            its_rows[y] = Vec2d(last_row = row, total);
        }
        for (const std::span pairs : {its_nodes, its_rows}) {
            for (Vec2f& pair : pairs) pair /= float(total);
        }
    });
    return {nodes.data(), rows.data(), int(wide), int(tall)};
}

PreparedBrdf::PreparedBrdf(std::shared_ptr<const MeasuredBrdf> table) : source(std::move(table)) {
    const std::array<uint32_t, 4>& shape = source->colors.shape;
    is_merl = source->layout == BrdfLayout::merl;
    colors = source->colors.values.data();
    layers = int(shape[1]), height = int(shape[2]), width = int(shape[3]);
    thetas_ = in_turns(is_merl ? table_thetas(merl_view_count) : source->theta_i);
    phis_ = source->is_anisotropic() ? in_turns(source->phi_i) : std::vector{0.f};
    thetas = thetas_.data(), theta_count = int(thetas_.size());
    phis = phis_.data(), phi_count = int(phis_.size());
    symmetry = symmetry_of(*source);
    if (is_merl) {
        facets = facets_.fill({{1, merl_view_count, 2, 2}, std::vector(4 * merl_view_count, 1.f)});
        focus = focus_.fill(find_focus(*this, 33, 97));
    } else {
        if (source->jacobian)
            ndf = padded_plane(source->ndf, ndf_), sigma = padded_plane(source->sigma, sigma_);
        facets = facets_.fill(source->vndf);
        focus = focus_.fill(find_focus(*this, std::min(shape[2], 33U), std::min(shape[3], 33U)));
    }
    stand_in = fit_stand_in(*this);
}

}  // namespace halation
