#include "structure/linear_system.h"

#include <algorithm>
#include <optional>

#include "core/conjugate_gradients.h"

namespace halation::structure {
namespace {

double inner_product(const Nodal& a, const Nodal& b) {
    constexpr size_t run = 16;  // Short enough to be summed in floats.
    return sum_over((a.size() + run - 1) / run, [&](size_t k) {
        Vec4f sum(0);
        for (size_t i = k * run; i < std::min(a.size(), (k + 1) * run); ++i) sum += a[i] * b[i];
        return sum.x + sum.y + sum.z + sum.w;
    });
}

}  // namespace

void solve_linear(const LinearSystem& system, const Accuracy& accuracy, Nodal& residual, Nodal& solution) {
    Nodal direction(residual.size(), Vec4f(0)), work(residual.size());
    std::optional<double> goal;
    const auto measure = [&] {
        system.precondition(residual, work);
        const double error = inner_product(residual, work);
        if (!goal) goal = std::min(accuracy.error, accuracy.share * error);
        return error > *goal ? error : 0;
    };
    const auto turn = [&](float kept) {
        for_each_index(work.size(), [&, kept](size_t i) { direction[i] = work[i] + kept * direction[i]; });
    };
    const auto multiply = [&] {
        system.multiply(direction, work);
        return inner_product(direction, work);
    };
    const auto advance = [&](float step) {
        for_each_index(work.size(), [&, step](size_t i) {
            solution[i] += step * direction[i], residual[i] -= step * work[i];
        });
    };
    conjugate_gradients(accuracy.most_iterations, measure, turn, multiply, advance);
}

}  // namespace halation::structure
