#include "radiosity/equations.h"

#include <halation/error.h>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "core/parallel.h"
#include "shade/patch_light.h"

namespace halation {
namespace {

// What an iteration leaves to be done.
struct Residual {
    double power = 0;
    double relative = 0;     // Summed over the lit leaves.
    double near_lights = 0;  // The part of that from the leaves that have direct light.
    size_t lit = 0;

    void add(const Equations& equations, int32_t leaf, const Vec3f& change, const Vec3f& light) {
        if (!(brightness_of(light) > 0)) return;
        const double size = brightness_of(abs(change)), share = size / brightness_of(light);
        power += size * equations.nodes[leaf].area;
        relative += share, near_lights += brightness_of(equations.direct[leaf]) > 0 ? share : 0, ++lit;
    }
};

// What each of some leaves gathers along its links.
std::vector<Vec3f> gathered(const Equations& equations, std::span<const int32_t> leaves,
                            const std::vector<Vec3f>& light) {
    std::vector<Vec3f> sums(leaves.size());
    parallel_ranges(leaves.size(), 128, [&](size_t begin, size_t end) {
        for (size_t i = begin; i < end; ++i) {
            Vec3f sum(0);
            for (const PatchLink& link : equations.links[leaves[i]]) sum += link.share * light[link.source];
            sums[i] = sum;
        }
    });
    return sums;
}

// The leaves of a block gather at once, and later blocks see the result. One block is Jacobi's method. Many
// are Gauss and Seidel's, in a form that threads can share.
Residual gather_in_blocks(const Equations& equations, size_t blocks, std::vector<Vec3f>& light) {
    Residual residual;
    const size_t block_size = equations.leaves.size() / blocks + 1;
    for (std::span<const int32_t> left = equations.leaves; !left.empty();) {
        const std::span<const int32_t> block = left.first(std::min(block_size, left.size()));
        left = left.subspan(block.size());
        const std::vector<Vec3f> sums = gathered(equations, block, light);
        for (size_t i = 0; i < block.size(); ++i) {
            const int32_t leaf = block[i];
            const Vec3f next = equations.direct[leaf] + sums[i], change = next - light[leaf];
            const float area = equations.nodes[leaf].area;
            light[leaf] = next;
            residual.add(equations, leaf, change, next);
            for (int32_t up = equations.nodes[leaf].parent; up >= 0 && !left.empty();
                 up = equations.nodes[up].parent)
                light[up] = max(light[up] + change * (area / equations.nodes[up].area), 0.f);
        }
    }
    equations.pull_up(light);
    return residual;
}

// Cohen et al. 1988, "A Progressive Refinement Approach to Fast Radiosity Image Generation". One patch at a
// time would be too slow, so the brightest shoot together: those that hold half of the unshot power.
Residual shoot(const Equations& equations, std::vector<Vec3f>& unshot, std::vector<Vec3f>& light) {
    std::vector<std::pair<double, int32_t>> brightest;
    double total = 0;
    for (const int32_t leaf : equations.leaves) {
        brightest.emplace_back(double(brightness_of(unshot[leaf])) * equations.nodes[leaf].area, leaf);
        total += brightest.back().first;
    }
    std::ranges::sort(brightest, std::greater());
    std::vector<Vec3f> shot(light.size(), Vec3f(0));
    for (double left = total / 2; const auto& [power, leaf] : brightest) {
        std::swap(shot[leaf], unshot[leaf]);
        left -= power;
        if (left <= 0) break;
    }
    equations.pull_up(shot);
    const std::vector<Vec3f> arriving = gathered(equations, equations.leaves, shot);
    Residual residual;
    for (size_t i = 0; i < arriving.size(); ++i) {
        const int32_t leaf = equations.leaves[i];
        light[leaf] += arriving[i], unshot[leaf] += arriving[i];
        residual.add(equations, leaf, unshot[leaf], light[leaf]);
    }
    return residual;
}

// (I - F rho | F E), with each link spread over the leaves under its source.
std::vector<double> dense_matrix(const Equations& equations, int channel) {
    const size_t n = equations.leaves.size();
    std::vector<double> matrix(n * (n + 1));
    parallel_for(n, [&](size_t row) {
        const int32_t receiver = equations.leaves[row];
        std::vector<double> per_area(equations.nodes.size());
        for (const PatchLink& link : equations.links[receiver])
            per_area[link.source] += double(link.share[channel]) / equations.nodes[link.source].area;
        for (size_t i = 0; i < per_area.size(); ++i) {
            if (equations.nodes[i].parent >= 0) per_area[i] += per_area[equations.nodes[i].parent];
        }
        double* entries = &matrix[row * (n + 1)];
        for (size_t i = 0; i < n; ++i)
            entries[i] =
                double(i == row) - per_area[equations.leaves[i]] * equations.nodes[equations.leaves[i]].area;
        entries[n] = equations.direct[receiver][channel];
    });
    return matrix;
}

// The diagonal dominates, so Gaussian elimination needs no pivoting. A pivot near 0 belongs to a closed room
// of albedo 1, which is no fault if it is dark.
bool eliminate(const Equations& equations, int channel, const Convergence& convergence,
               std::vector<Vec3f>& light) {
    const size_t n = equations.leaves.size(), width = n + 1;
    std::vector<double> matrix = dense_matrix(equations, channel);
    for (size_t k = 0; k < n; ++k) {
        if (k % 64 == 0 && convergence.carry_on && !convergence.carry_on()) return true;
        double* pivot = &matrix[k * width];
        if (pivot[k] < 1e-5 && pivot[n] > 0) return false;
        pivot[k] = std::max(pivot[k], 1e-5);
        parallel_ranges(n - k - 1, 64, [&](size_t begin, size_t end) {
            for (size_t row = k + 1 + begin; row < k + 1 + end; ++row) {
                double* entries = &matrix[row * width];
                const double factor = entries[k] / pivot[k];
                for (size_t i = k + 1; factor != 0 && i < width; ++i) entries[i] -= factor * pivot[i];
            }
        });
    }
    for (size_t k = n; k-- > 0;) {
        const double value = matrix[k * width + n] / matrix[k * width + k];
        for (size_t row = 0; row < k; ++row) matrix[row * width + n] -= matrix[row * width + k] * value;
        light[equations.leaves[k]][channel] = float(value);
    }
    return true;
}

// If the residual stops falling, some closed room reflects all its light. That counts only if it holds a fair
// share of the scene's direct light, by power or by patches: the inside of a white wall, into which a stray
// ray leaks, would take for ever to fill.
template <class Step>
bool iterate(const Equations& equations, const Convergence& convergence, int period, const Step& step) {
    double direct_power = 0, earlier_power = INFINITY;
    for (const int32_t leaf : equations.leaves)
        direct_power += double(brightness_of(equations.direct[leaf])) * equations.nodes[leaf].area;
    for (int sweep = 1; sweep <= convergence.sweeps.value_or(INT32_MAX); ++sweep) {
        if (convergence.carry_on && !convergence.carry_on()) break;
        const Residual residual = step();
        const auto lit = double(std::max<size_t>(residual.lit, 1));
        if (!(residual.relative / lit > convergence.tolerance)) break;
        if (convergence.sweeps || sweep % period != 0) continue;
        // In a room that never settles, the relative change is 1 / sweep.
        const double unsettled = std::max(residual.power / direct_power, residual.near_lights / lit * sweep);
        if (residual.power > 0.98 * earlier_power) return unsettled < 0.02;
        if (sweep > period && unsettled < 0.002 && residual.power < 1e-4 * direct_power) break;
        earlier_power = residual.power;
    }
    return true;
}

}  // namespace

void Equations::pull_up(std::vector<Vec3f>& values) const {
    std::vector<Vec3f> means(nodes.size(), Vec3f(0));
    for (const int32_t leaf : leaves) means[leaf] = values[leaf];
    for (size_t i = nodes.size(); i-- > 0;) {
        if (nodes[i].parent >= 0)
            means[nodes[i].parent] += means[i] * (nodes[i].area / nodes[nodes[i].parent].area);
    }
    values = std::move(means);
}

void check_direct_size(size_t patches) {
    if (patches <= most_direct_patches) return;
    const auto n = double(patches);
    throw Error(
        fmt::format("the direct solver takes at most {} patches; {} would need a matrix of {:.0f} MB and "
                    "{:.1e} operations. Choose fewer patches, or another solver",
                    most_direct_patches, patches, 8 * n * n / 1e6, 2 * n * n * n));
}

bool solve(const Equations& equations, RadiositySolver solver, const Convergence& convergence,
           std::vector<Vec3f>& irradiance) {
    bool settles = true;
    if (solver == RadiositySolver::direct) {
        check_direct_size(equations.leaves.size());
        for (int channel = 0; channel < 3 && settles; ++channel)
            settles = eliminate(equations, channel, convergence, irradiance);
    } else if (solver == RadiositySolver::shooting) {
        std::vector<Vec3f> unshot = irradiance = equations.direct;
        settles = iterate(equations, convergence, 100, [&] { return shoot(equations, unshot, irradiance); });
    } else {
        equations.pull_up(irradiance);
        const size_t blocks = solver == RadiositySolver::jacobi ? 1 : 32;
        settles = iterate(equations, convergence, 25,
                          [&] { return gather_in_blocks(equations, blocks, irradiance); });
    }
    equations.pull_up(irradiance);
    return settles;
}

}  // namespace halation
