#include <halation/error.h>
#include <halation/view_factors.h>

#include <fmt/format.h>

#include <cmath>

#include "jobs/idle_options.h"
#include "jobs/selection.h"
#include "jobs/simulated.h"
#include "jobs/timeline.h"
#include "jobs/view_factors/checks.h"
#include "jobs/view_factors/pairs.h"
#include "jobs/view_factors/rounds.h"
#include "scene/validate.h"

namespace halation::factors {
namespace {

// Pairs cost the square of the pieces, and rays about the same for each object. Beyond this, rays are
// quicker.
size_t most_pieces(size_t objects) { return size_t(1000 + 400 * std::sqrt(double(objects))); }

// Returns how many rows it finished.
size_t fill_rows(const Surfaces& surfaces, const ViewFactorOptions& options, const OnProgress& on_progress,
                 ViewFactors& result) {
    const size_t count = surfaces.elements.size();
    const auto seed = uint32_t(options.render.seed);
    const Shooter shooter(surfaces, options.tolerance, seed);
    const auto for_rows = [&](size_t begin, size_t end, const auto& work) {
        parallel_for(end - begin, [&](size_t i) {
            if (surfaces.areas[begin + i] > 0) work(begin + i);
        });
    };
    const bool by_faces = options.between == Between::faces;
    const auto merged = pieces_of_objects(surfaces, by_faces ? SIZE_MAX : most_pieces(count));
    if (!merged) {
        return in_rounds(count, on_progress, [&](size_t begin, size_t end) {
            for_rows(begin, end, [&](size_t i) {
                result.back_shares[i] =
                    shooter.find_row(i, std::span(result.factors).subspan(i * (count + 1), count + 1));
            });
        });
    }
    Pairs pairs(surfaces, by_faces ? pieces_of_faces(surfaces) : *merged, *merged, shooter.tracer(),
                options.tolerance, seed, result.factors);
    return in_rounds(count, on_progress, [&](size_t begin, size_t end) {
        for_rows(begin, end, [&](size_t i) { pairs.exchange_with_later(i); });
        for_rows(begin, end, [&](size_t i) { result.back_shares[i] = pairs.finish_row(i); });
    });
}

void measure_errors(ViewFactors& result) {
    const std::vector<double>& areas = result.areas;
    std::vector<Vec2d> errors(result.rows(), Vec2d(0));
    parallel_for(result.rows(), [&](size_t i) {
        if (areas[i] == 0) return;
        double sum = 0;
        for (size_t j = 0; j <= areas.size(); ++j) sum += result.at(i, j);
        errors[i].x = std::abs(sum - 1);
        for (size_t j = 0; j < i; ++j) {
            const double gap = areas[i] * result.at(i, j) - areas[j] * result.at(j, i);
            errors[i].y = std::max(errors[i].y, std::abs(gap) / std::max(areas[i], areas[j]));
        }
    });
    for (const Vec2d& error : errors) {
        result.row_sum_error = std::max(result.row_sum_error, error.x);
        result.reciprocity_error = std::max(result.reciprocity_error, error.y);
    }
}

void warn_of_errors(double tolerance, ViewFactors& result) {
    const auto worst = std::ranges::max_element(result.back_shares);
    if (worst != result.back_shares.end() && *worst > tolerance) {
        result.warnings.push_back(fmt::format(
            "{:.3g}% of what leaves '{}' arrives at the backs of faces. Backs send nothing in return, so "
            "reciprocity fails there; see that the faces point the way that you mean",
            100 * *worst, printable(result.names[worst - result.back_shares.begin()])));
    }
    if (result.row_sum_error > 3 * tolerance) {
        result.warnings.push_back(
            fmt::format("a row's sum is off by {:.2g}, well over the tolerance", result.row_sum_error));
    }
}

}  // namespace

void check_options(const ViewFactorOptions& options) {
    if (!(options.tolerance >= 1e-5 && options.tolerance <= 0.1))
        throw std::invalid_argument(
            fmt::format("tolerance must be from 1e-05 to 0.1, not {}", options.tolerance));
}

}  // namespace halation::factors

namespace halation {

ViewFactors view_factors(const Scene& scene, const ViewFactorOptions& options,
                         const OnProgress& on_progress) {
    factors::check_options(options);
    validate(scene);
    const RenderOptions render = with_settings(scene, options.render);
    check(render);
    ViewFactors result{.warnings = unheeded_in_pose(scene, options.render, "view factors", {})};
    with_threads(render.threads, [&] {
        const Pose pose = simulated_pose(scene, moment_of_still(scene, render), hidden_nodes(scene, render));
        const factors::Surfaces surfaces =
            factors::surfaces_of(scene, pose, options.between, result.warnings);
        const size_t count = surfaces.elements.size();
        result.names = surfaces.names, result.areas = surfaces.areas;
        result.factors.resize(count * (count + 1)), result.back_shares.resize(count);
        const size_t rows =
            factors::fill_rows(surfaces, {options.between, options.tolerance, render}, on_progress, result);
        result.factors.resize(rows * (count + 1)), result.back_shares.resize(rows);
        result.stopped = rows < count;
        factors::measure_errors(result);
    });
    factors::warn_of_errors(options.tolerance, result);
    return result;
}

}  // namespace halation
