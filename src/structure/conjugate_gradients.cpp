#include "structure/conjugate_gradients.h"

#include <algorithm>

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

double conjugate_gradients(const LinearSystem& system, const Accuracy& accuracy, Nodal& residual,
                           Nodal& solution) {
    Nodal direction(residual.size()), work(residual.size());
    system.precondition(residual, direction);
    const double first = inner_product(residual, direction),
                 goal = std::min(accuracy.error, accuracy.share * first);
    double error = first;
    for (int iteration = 0; iteration < accuracy.most_iterations && error > goal; ++iteration) {
        system.multiply(direction, work);
        const double curvature = inner_product(direction, work);
        if (!(curvature > 0)) break;
        for_each_index(work.size(), [&, step = float(error / curvature)](size_t i) {
            solution[i] += step * direction[i], residual[i] -= step * work[i];
        });
        system.precondition(residual, work);
        const double before = error;
        error = inner_product(residual, work);
        for_each_index(work.size(), [&, kept = float(error / before)](size_t i) {
            direction[i] = work[i] + kept * direction[i];
        });
    }
    return first;
}

}  // namespace halation::structure
