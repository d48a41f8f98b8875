#include "scene/brdfs/brdfs.h"

#include <halation/error.h>

#include <fmt/ranges.h>

#include <algorithm>
#include <stdexcept>

#include "core/parallel.h"

namespace halation {
namespace {

// `what` is as "BRDF".
template <class T>
const T& one_named(std::string_view what, std::string_view name, const std::vector<T>& all) {
    if (const auto found = std::ranges::find(all, name, &T::name); found != all.end()) return *found;
    std::vector<std::string_view> names(all.size());
    std::ranges::transform(all, names.begin(), &T::name);
    throw std::invalid_argument(
        printable(fmt::format("there is no {} '{}'; there is: {}", what, name, fmt::join(names, ", "))));
}

}  // namespace

// Each cell holds the value at its middle. Where that is below the surface, a part of the cell may not be.
MeasuredBrdf tabulate(const BrdfFormula& formula) {
    constexpr uint32_t side = 90, row_length = 180;
    MeasuredBrdf table{
        .colors = {{1, side, side, row_length}, std::vector<Vec4f>(size_t{side} * side * row_length)}};
    const auto lifted = [](Vec3f v) { return v.z > 1e-3f ? v : normalize(Vec3f(v.x, v.y, 1e-3f)); };
    parallel_for(size_t{side} * side, [&](size_t row) {
        const size_t layer = row / side;
        const float theta_h = glm::radians(std::pow(float(layer) + 0.5f, 2.f) / side),
                    theta_d = glm::radians(float(row % side) + 0.5f);
        const Vec3f half(std::sin(theta_h), 0, std::cos(theta_h)), along = half * std::cos(theta_d);
        for (uint32_t column = 0; column < row_length; ++column) {
            const float phi_d = glm::radians(float(column) + 0.5f);
            const Vec3f apart = std::sin(theta_d) *
                                (Vec3f(half.z, 0, -half.x) * std::cos(phi_d) + Vec3f(0, std::sin(phi_d), 0));
            const Vec3f a = along + apart, b = along - apart;
            // One cell serves both ways, so what is not quite reciprocal is averaged.
            table.colors.values[row * row_length + column] =
                std::min(a.z, b.z) < -0.05f
                    ? Vec4f(-1, -1, -1, 0)
                    : Vec4f(formula(lifted(a), lifted(b)) + formula(lifted(b), lifted(a)), 0) / 2.f;
        }
    });
    return table;
}

MeasuredBrdf brdf_named(std::string_view name, const std::map<std::string, double>& parameters) {
    std::vector<NamedBrdf> all(std::size(all_brdfs));
    std::ranges::transform(all_brdfs, all.begin(), [](const auto describe) { return describe(); });
    const NamedBrdf& brdf = one_named("BRDF", name, all);
    for (const auto& [key, value] : parameters) {
        const BrdfParameter& range = one_named("parameter", key, brdf.parameters);
        if (!(value >= range.least && value <= range.most))
            throw std::invalid_argument(
                fmt::format("{} must be from {} to {}, not {}", key, range.least, range.most, value));
    }
    std::vector<double> values;
    for (const BrdfParameter& parameter : brdf.parameters) {
        const auto given = parameters.find(std::string(parameter.name));
        values.push_back(given == parameters.end() ? parameter.usual : given->second);
    }
    MeasuredBrdf table = tabulate(brdf.formula(values));
    table.description = name;
    return table;
}

}  // namespace halation
