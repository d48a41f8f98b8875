#include "geometry/fibres.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace halation {
namespace {

constexpr float widest_fibre = 1e30f;

std::optional<std::string> fault_among(const auto& owner, const auto& settings) {
    for (const auto& setting : settings) {
        if (const float value = owner.*setting.member; !(value >= setting.low && value <= setting.high))
            return fmt::format("{} must be from {} to {}", setting.name, setting.low, setting.high);
    }
    return std::nullopt;
}

}  // namespace

std::optional<std::string> fault_of(const Fibre& fibre) { return fault_among(fibre, fibre_settings); }

std::optional<std::string> fault_of(const HairOptions& options) {
    const auto is_size = [](std::optional<float> size) {
        return !size || (*size > 0 && *size <= widest_fibre);
    };
    if (options.count < 1 || options.clump_size < 1) return "count and clump_size must be at least 1";
    if (!is_size(options.length) || !is_size(options.width)) return "length and width must be above 0";
    if (!is_size(length(options.down))) return "down must be a direction";
    if (options.segments && (*options.segments < 1 || *options.segments > limits::strand_segments))
        return fmt::format("segments must be from 1 to {}", limits::strand_segments);
    if (auto fault = fault_among(options, hair_settings)) return fault;
    if (const uint64_t total = uint64_t(options.count) * *with_defaults(options, 1).segments;
        total > limits::fibre_segments)
        return fmt::format("this makes {} segments of hair; the limit is {}", total, limits::fibre_segments);
    return std::nullopt;
}

std::optional<std::string> fault_of_widths(std::span<const float> widths) {
    const auto bad = std::ranges::find_if(widths, [](float w) { return !(w >= 0 && w <= widest_fibre); });
    if (bad == widths.end()) return std::nullopt;
    return fmt::format("widths[{}] is {}, but must be from 0 to {}", bad - widths.begin(), *bad,
                       widest_fibre);
}

HairOptions with_defaults(HairOptions options, double diagonal) {
    options.length = options.length.value_or(float(diagonal / 10));
    options.width = options.width.value_or(*options.length / 100);
    options.segments = options.segments.value_or(8 + int(std::ceil(8 * options.curl)));
    return options;
}

Mesh make_strands(std::vector<Vec3f> points, std::span<const uint32_t> sizes, std::vector<float> widths) {
    if (const uint64_t total = std::accumulate(sizes.begin(), sizes.end(), uint64_t{0});
        total != points.size())
        throw std::invalid_argument(
            fmt::format("sizes add up to {}, but there are {} points", total, points.size()));
    if (const auto fault = fault_of_widths(widths)) throw std::invalid_argument(*fault);
    if (widths.size() == 1) widths.resize(points.size(), float(widths[0]));
    if (widths.size() != points.size())
        throw std::invalid_argument(
            fmt::format("there are {} widths for {} points", widths.size(), points.size()));

    Mesh mesh{.positions = std::move(points), .widths = std::move(widths)};
    mesh.lines.reserve(mesh.positions.size());
    for (uint32_t strand = 0, first = 0; strand < sizes.size(); first += sizes[strand++]) {
        if (sizes[strand] < 2)
            throw std::invalid_argument(fmt::format("strand {} has fewer than 2 points", strand));
        for (uint32_t i = first; i + 1 < first + sizes[strand]; ++i) mesh.lines.push_back({i, i + 1});
    }
    return mesh;
}

}  // namespace halation
