#include "simulate/cloth/pace.h"

#include <cmath>

namespace halation::simulate::cloth {
namespace {

constexpr double most_strides = 48, most_substeps_in_stride = 32;

// Beyond this strain, substeps multiply by its cube.
constexpr double tolerated_strain = 0.007;

// Shorter substeps make sticks stiffer, so shortening them under strain adds energy. If they came and went
// with the strain, they would pump a hanging rope, or throw a load. So they fall only while sticks are slack:
// by e in so many seconds.
constexpr double slack_strain = 0.6 * tolerated_strain, relaxation = 0.05, laden_relaxation = 2;

}  // namespace

Pace::Pace(std::span<const Piece> pieces, double gravity) {
    double points = 0, asked = 0;
    bool adapts = false;
    for (const auto& [matter, fabric, first] : pieces) {
        points += double(fabric.points.size());
        longest_travel_ = std::min<double>(
            longest_travel_, std::max(4.5f * std::ranges::max(fabric.radii), fabric.spacing / 4));
        // The angular frequency of the shortest wave of bending.
        const double flutter =
            4 * std::sqrt(standard_gravity * std::pow(fabric.bending, 3)) / std::pow(fabric.spacing, 2);
        fewest_strides_ = std::max(fewest_strides_, flutter * tick);
        // With one pass in a substep h, a stick that carries n points stretches by about n g h^2.
        const double substep = fabric.spacing * std::sqrt(tolerated_strain / (gravity * fabric.size));
        fabric.substeps ? asked = std::max<double>(asked, *fabric.substeps)
                        : usual_substeps_ = std::max(usual_substeps_, tick / substep);
        adapts = adapts || !fabric.substeps;
    }
    fewest_strides_ = std::min(fewest_strides_, std::clamp(1e5 / points, 16.0, 256.0));
    // A few points can have many substeps at no cost, and lose less energy for it.
    if (adapts) usual_substeps_ = std::clamp(usual_substeps_, std::clamp(1e4 / points, 8.0, 256.0), 256.0);
    usual_substeps_ = std::max(usual_substeps_, asked);
    most_substeps_ = adapts ? std::max(8 * usual_substeps_, std::min(1e6 / points, 1024.0)) : asked;
}

void Pace::raise_effort(double wanted) {
    effort_ = std::max(effort_, std::min(wanted, most_substeps_ / usual_substeps_));
}

Stride Pace::next_stride(double from, float speed, float strain, bool is_laden) {
    raise_effort(std::pow(strain / tolerated_strain, 3));
    const double substeps = usual_substeps_ * effort_;
    const double strides = std::max({fewest_strides_, std::min(speed * tick / longest_travel_, most_strides),
                                     substeps / most_substeps_in_stride});
    const double left = std::ceil((1 - from) * std::min(strides, substeps) - 1e-6),
                 share = (1 - from) / std::max(left, 1.0);
    if (strain < slack_strain)
        effort_ =
            std::max(effort_ * std::exp(-share * tick / (is_laden ? laden_relaxation : relaxation)), 1.0);
    return {from, left > 1 ? from + share : 1, float(share * tick)};
}

int Pace::substeps_in(const Stride& stride, float jolt) {
    // A wave crosses about one stick in a substep, so a sudden change of speed v strains it by v h / length.
    raise_effort(jolt * tick / (2 * tolerated_strain * usual_substeps_));
    return std::max(int(std::ceil((stride.to - stride.from) * usual_substeps_ * effort_ - 1e-6)), 1);
}

float Pace::usual_softness() const { return float(std::pow(usual_substeps_ / tick, 2)); }

}  // namespace halation::simulate::cloth
