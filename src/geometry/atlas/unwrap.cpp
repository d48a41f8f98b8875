#include <halation/atlas.h>
#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "core/limits.h"
#include "core/parallel.h"
#include "geometry/atlas/footprint.h"
#include "geometry/atlas/pack.h"
#include "geometry/atlas/seams.h"

namespace halation {
namespace {

using namespace atlas;

// The charts of all the meshes, in their order.
struct Charts {
    std::vector<Chart> all;
    std::vector<uint32_t> starts{0};  // Of each mesh's, and then the end.
};

void check_inputs(std::span<const AtlasInput> inputs) {
    uint64_t triangles = 0;
    for (const auto& [mesh, transform] : inputs) {
        if (mesh == nullptr) throw std::invalid_argument("an input to unwrap has no mesh");
        if (!std::isfinite(determinant(transform)))
            throw std::invalid_argument("an input to unwrap has a transform that is not finite");
        const auto is_missing = [count = mesh->positions.size()](const Triangle& t) {
            return std::ranges::max(t) >= count;
        };
        if (std::ranges::any_of(mesh->triangles, is_missing))
            throw std::invalid_argument("an input to unwrap has a triangle whose vertex does not exist");
        triangles += mesh->triangles.size();
    }
    if (triangles > limits::triangles)
        throw Error(fmt::format("cannot unwrap {} triangles; the limit is {}", triangles, limits::triangles));
}

ChartRules rules_for(std::span<const Patch> patches, int resolution) {
    ChartRules rules{.resolution = resolution};
    for (const Patch& patch : patches) {
        rules.total_area += patch.area();
        for (const Facet& facet : patch.facets) {
            for (int k = 0; k < 3; ++k)
                rules.longest_side = std::max(rules.longest_side, length(patch.side(facet, k)));
        }
    }
    rules.least_scale = resolution / std::max(std::sqrt(rules.total_area), rules.longest_side) / 6;
    return rules;
}

Charts charts_of(std::span<const Patch> patches, const ChartRules& rules) {
    std::vector<std::vector<Chart>> of_mesh(patches.size());
    parallel_jobs(patches.size(), [&](size_t i) { of_mesh[i] = make_charts(patches[i], rules); });
    Charts charts;
    for (std::vector<Chart>& some : of_mesh) {
        std::ranges::move(some, std::back_inserter(charts.all));
        charts.starts.push_back(uint32_t(charts.all.size()));
    }
    return charts;
}

// A larger image has more charts, as fewer count as specks, so the advice is tried before it is given.
[[noreturn]] void refuse(std::span<const Patch> patches, size_t count, const AtlasOptions& options) {
    const std::string cause = fmt::format("{} charts do not fit in an atlas of resolution {} with padding {}",
                                          count, options.resolution, options.padding);
    for (auto side = int(std::bit_ceil(options.resolution + 1U)); side <= limits::image_side; side *= 2) {
        if (count > capacity(side, options.padding)) continue;
        count = charts_of(patches, rules_for(patches, side)).all.size();
        if (count <= capacity(side, options.padding))
            throw Error(fmt::format("{}; they need resolution {}", cause, side));
    }
    throw Error(fmt::format("{}, or at any resolution; they need less padding, or several atlases", cause));
}

std::pair<Charts, Packing> lay_out(std::span<const Patch> patches, const AtlasOptions& options) {
    for (ChartRules rules = rules_for(patches, options.resolution);;) {
        Charts charts = charts_of(patches, rules);
        if (charts.all.empty()) return {std::move(charts), Packing()};
        if (charts.all.size() > capacity(options.resolution, options.padding))
            refuse(patches, charts.all.size(), options);
        Packing packing = pack(charts.all, options.resolution, options.padding);
        if (packing.scale >= rules.least_scale) return {std::move(charts), std::move(packing)};
        rules.least_scale = packing.scale / 2;  // The atlas is nearly empty, and finer than was checked for.
    }
}

UnwrappedMesh with_uvs(const Mesh& mesh, size_t index, const Charts& charts, const Packing& packing,
                       const AtlasOptions& options) {
    std::vector<uint32_t> chart_of_triangle(mesh.triangles.size(), Atlas::no_chart);
    std::vector<std::array<Vec2f, 3>> uvs(mesh.triangles.size());
    for (uint32_t c = charts.starts[index]; c < charts.starts[index + 1]; ++c) {
        const Chart& chart = charts.all[c];
        const Place& place = packing.places[c];
        const Stance stance(chart, packing.scale, place.quarter_turns);
        for (const Facet& facet : chart.facets) {
            chart_of_triangle[facet.triangle] = c;
            for (int k = 0; k < 3; ++k) {
                const Vec2d texel = stance(chart.points[facet.corners[k]]) + Vec2d(place.corner);
                uvs[facet.triangle][k] =
                    Vec2d(texel.x, options.resolution - texel.y) / double(options.resolution);
            }
        }
    }
    return cut_seams(mesh, std::move(chart_of_triangle), uvs, options.uv_set);
}

}  // namespace

void check(const AtlasOptions& options) {
    const auto check = [](std::string_view name, int value, int least, int most) {
        if (value < least || value > most)
            throw std::invalid_argument(
                fmt::format("{} must be from {} to {}, not {}", name, least, most, value));
    };
    check("resolution", options.resolution, 4, limits::image_side);
    check("padding", options.padding, 0, 64);
    check("uv_set", options.uv_set, 0, 7);
}

Atlas unwrap(std::span<const AtlasInput> inputs, const AtlasOptions& options) {
    check(options);
    check_inputs(inputs);
    std::vector<Patch> patches(inputs.size());
    parallel_jobs(inputs.size(),
                  [&](size_t i) { patches[i] = patch_of(*inputs[i].mesh, Mat3d(inputs[i].transform)); });
    const std::pair<Charts, Packing> layout = lay_out(std::exchange(patches, {}), options);
    const Charts& charts = layout.first;
    const Packing& packing = layout.second;

    Atlas result{.meshes = std::vector<UnwrappedMesh>(inputs.size()),
                 .chart_count = uint32_t(charts.all.size()),
                 .texels_per_unit = packing.scale};
    parallel_for(inputs.size(), [&](size_t i) {
        result.meshes[i] = with_uvs(*inputs[i].mesh, i, charts, packing, options);
    });
    for (const Chart& chart : charts.all) {
        const Vec2d scales = chart.scales(packing.scale) / double(options.resolution);
        result.used += chart.area * scales.x * scales.y;
    }
    return result;
}

}  // namespace halation
