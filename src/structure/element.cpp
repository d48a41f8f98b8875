#include "structure/element.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace halation::structure {
namespace {

// The integral over the cell of mode m's slope along axis i, times mode n's along axis j. A slope is another
// mode; different modes are orthogonal, and each factor of one has a mean square of 1/3.
double slope_product(const Vec3d& cell, unsigned m, int i, unsigned n, int j) {
    const unsigned rest = m ^ (1U << i);
    if ((m >> i & 1) == 0 || (n >> j & 1) == 0 || rest != (n ^ (1U << j))) return 0;
    return cell.x * cell.y * cell.z * (2 / cell[i]) * (2 / cell[j]) / std::pow(3, std::popcount(rest));
}

}  // namespace

// Hooke's law stores lambda (div u)^2 / 2 + mu |sym grad u|^2 in each unit of volume.
Element::Element(const Vec3d& cell, double poisson, bool planar) {
    const double mu = 1 / (2 * (1 + poisson)), lambda = 2 * mu * poisson / (1 - (planar ? 1 : 2) * poisson);
    const int axes = planar ? 2 : 3, modes = 1 << axes, sharing = planar ? 4 : 1;
    for (int b = 0; b < modes; ++b) {
        for (int entry = 0; entry < axes * axes; ++entry) {
            const int c = entry / axes, d = entry % axes, m = b ^ (1 << c), n = b ^ (1 << d);
            double sum = lambda * slope_product(cell, m, c, n, d) + mu * slope_product(cell, m, d, n, c);
            for (int j = 0; j < axes && c == d; ++j) sum += mu * slope_product(cell, m, j, n, j);
            float_blocks[b][c][d] = float(blocks[b][c][d] = sum / 64);
            if (c == d) diagonal[c] += sharing * sum / 64;
        }
    }
    for (const auto& block : blocks) {  // By Gershgorin's theorem.
        for (int c = 0; c < axes; ++c) {
            double row = 0;
            for (int d = 0; d < axes; ++d)
                row += std::abs(block[c][d]) / std::sqrt(diagonal[c] * diagonal[d]);
            stiffest = std::max(stiffest, modes * sharing * row);
        }
    }
}

}  // namespace halation::structure
