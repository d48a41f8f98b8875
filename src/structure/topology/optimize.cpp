// Solid isotropic material with penalisation, by the rules of Andreassen, Clausen, Schevenels, Lazarov and
// Sigmund 2011, "Efficient topology optimization in MATLAB using 88 lines of code".
#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "structure/topology/cone_filter.h"
#include "structure/topology/statics.h"

namespace halation {
namespace structure {
namespace {

constexpr double void_modulus = 1e-9;  // It keeps the equations solvable.

class Optimizer {
public:
    explicit Optimizer(const DesignProblem& problem)
        : problem_(problem),
          domain_(problem),
          statics_(domain_, problem.poisson),
          filter_(domain_.elements.lattice.extent, problem.radius),
          count_(domain_.given.size()),
          budget_(problem.volume * double(count_) - double(std::ranges::count(domain_.given, true))) {
        const auto free_cells = double(std::ranges::count(domain_.given, std::optional<bool>()));
        for (const std::optional<bool>& given : domain_.given) {
            variables_.push_back(given ? double(*given) : std::min(budget_ / free_cells, 1.0));
            costs_.push_back(given ? 0 : 1);
        }
        densities_ = variables_;
        if (filters_densities()) costs_ = filter_.spread(costs_);
    }

    void iterate(Design& design) {
        std::vector<double> moduli(count_), gains(count_), slopes(count_);
        for_each_index(count_, [&](size_t i) {
            const double lesser_power = (1 - void_modulus) * std::pow(densities_[i], problem_.penalty - 1);
            moduli[i] = void_modulus + lesser_power * densities_[i],
            slopes[i] = problem_.penalty * lesser_power;
        });
        const double compliance = statics_.solve(moduli, gains);
        if (design.iterations++ == 0) check_connected(gains, compliance);
        for (size_t i = 0; i < count_; ++i) gains[i] *= slopes[i];
        design.compliance = compliance * domain_.compliance_unit;
        design.change = update(filtered(std::move(gains)));

        densities_ = filters_densities() ? filter_.mean(variables_) : variables_;
        for (size_t i = 0; i < count_; ++i) densities_[i] = domain_.given[i] ? variables_[i] : densities_[i];
        design.densities.assign(densities_.begin(), densities_.end());
    }

    [[nodiscard]] Place cells() const { return domain_.elements.lattice.extent.size; }

private:
    [[nodiscard]] bool filters_densities() const { return problem_.filter == DesignFilter::density; }

    void check_connected(std::span<const double> energies, double compliance) const {
        const double in_void =
            sum_over(count_, [&](size_t i) { return densities_[i] == 0 ? energies[i] : 0; });
        if (!(void_modulus * in_void < compliance / 2))
            throw std::invalid_argument("the empty boxes cut a load off from the supports");
    }

    // A gain is how fast the compliance falls as a cell fills.
    [[nodiscard]] std::vector<double> filtered(std::vector<double> gains) const {
        if (filters_densities()) {
            for (size_t i = 0; i < count_; ++i) gains[i] = domain_.given[i] ? 0 : gains[i];
            return filter_.spread(std::move(gains));
        }
        for (size_t i = 0; i < count_; ++i) gains[i] *= variables_[i];
        gains = filter_.mean(gains);
        for (size_t i = 0; i < count_; ++i) gains[i] /= std::max(variables_[i], 1e-3);
        return gains;
    }

    // Optimality criteria: a cell grows if it gains more for its cost than a price, which bisection sets so
    // that the budget is spent. Returns the largest change.
    double update(std::vector<double> wishes) {
        std::vector<double> least = variables_, most = variables_;
        for_each_index(count_, [&](size_t i) {
            if (domain_.given[i]) return;
            wishes[i] = variables_[i] * std::sqrt(wishes[i] / costs_[i]);
            least[i] = std::max(variables_[i] - problem_.move, problem_.min_density);
            most[i] = std::min(variables_[i] + problem_.move, 1.0);
        });
        double scale = 0;
        const auto next = [&](size_t i) { return std::max(std::min(wishes[i] * scale, most[i]), least[i]); };
        const auto overspends_at = [&](double price) {
            scale = 1 / std::sqrt(price);
            return sum_over(count_, [&](size_t i) { return costs_[i] * next(i); }) > budget_;
        };
        double low = 0, high = 1e9;
        while (high < 1e30 && overspends_at(high))
            high *= 1024;  // Only very sparse or slender designs need this.
        while (high - low > 1e-3 * (high + low) && high > 1e-30) {
            const double price = (low + high) / 2;
            (overspends_at(price) ? low : high) = price;
        }
        double change = 0;
        for (size_t i = 0; i < count_; ++i) {
            change = std::max(change, std::abs(next(i) - variables_[i]));
            variables_[i] = next(i);
        }
        return change;
    }

    const DesignProblem& problem_;
    Domain domain_;
    Statics statics_;
    ConeFilter filter_;
    size_t count_;
    double budget_;  // In cells, besides those that must be solid.
    std::vector<double> variables_, densities_;
    std::vector<double> costs_;  // How much material each variable brings.
};

}  // namespace
}  // namespace structure

Design optimize(const DesignProblem& problem, const std::function<bool(const Design&)>& on_iteration) {
    structure::Optimizer optimizer(problem);
    const structure::Place cells = optimizer.cells();
    Design design{problem.size, {cells.x, cells.y, cells.z}};
    do {
        optimizer.iterate(design);
    } while ((!on_iteration || on_iteration(design)) && design.change > problem.tolerance &&
             design.iterations < problem.iterations);
    return design;
}

}  // namespace halation
