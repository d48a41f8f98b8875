#include "simulate/particles/vectors.h"

#include "core/loops.h"

namespace halation::simulate {
namespace {

constexpr size_t vector_grain = 16'384;

}  // namespace

Vectors add_scaled(const Vectors& y, float h, const Vectors& slope) {
    Vectors sum{std::vector<Vec4f>(y.all.size())};
    parallel_ranges(y.all.size(), vector_grain, [&](size_t begin, size_t end) {
        fastest_particle_kernels().add_scaled(y.all.data(), h, slope.all.data(), begin, end, sum.all.data());
    });
    return sum;
}

double weighted_dot(const Vectors& a, const Vectors& b, std::span<const float> weights) {
    return sum_over(weights.size(), [&](size_t i) { return double(weights[i]) * dot(a.all[i], b.all[i]); });
}

}  // namespace halation::simulate
