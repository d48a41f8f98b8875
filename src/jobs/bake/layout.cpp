#include "jobs/bake/layout.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "jobs/scene_atlas.h"
#include "stage/maps.h"

namespace halation::baking {
namespace {

constexpr int usual_side = 1024, most_unasked_side = 4096;

std::vector<FlatFace> flat_faces(const Scene& scene, int uv_set, int side) {
    std::vector<FlatFace> faces;
    for (const Mesh& mesh : scene.meshes) lay_flat(mesh, uv_set, side, faces);
    return faces;
}

int side_for(double density, double texels_per_unit_at_one) {
    const double side = std::max(4 * std::ceil(density / texels_per_unit_at_one / 4), 16.0);
    if (side <= largest_light_map) return int(side);
    throw Error(fmt::format("density {:g} needs a light map about {:.0f} texels wide, but the limit is {}",
                            density, side, largest_light_map));
}

// Why a sheet is unfit for a light map, if it is. A few stray texels are forgiven.
std::optional<std::string> fault_of(const Sheet& sheet, const Charts& charts) {
    size_t used = 0, overlaid = 0, crowded = 0;
    for (size_t i = 0; i < sheet.size(); ++i) {
        const Texel texel = sheet.texel(i);
        const auto faces = sheet.faces_at(texel);
        if (faces.empty()) continue;
        const auto covers = [&](uint32_t face) {
            const Vec2f weights = sheet.weights_of(face, centre_of(texel));
            return std::min({weights.x, weights.y, 1 - weights.x - weights.y}) > 1e-4f;
        };
        const auto is_foreign = [&](uint32_t face) {
            return charts.of_face[face] != charts.of_face[faces[0]];
        };
        // Filtering reads one texel beyond each chart, and no two charts may need the same one.
        const auto is_near = [&](Texel step) {
            return std::ranges::any_of(sheet.faces_at(texel + step), is_foreign) ||
                   std::ranges::any_of(sheet.faces_at(texel + 2 * step), is_foreign);
        };
        ++used;
        overlaid += faces.size() > 1 && std::ranges::count_if(faces, covers) > 1 ? 1 : 0;
        crowded += std::ranges::any_of(faces, is_foreign) || std::ranges::any_of(around, is_near) ? 1 : 0;
    }
    if (1000 * overlaid > used) return "its triangles overlap";
    if (1000 * crowded > used) return fmt::format("its charts are too close for resolution {}", sheet.side());
    return std::nullopt;
}

// The layout that the second UV set gives, or what is wrong with that.
std::variant<Layout, std::string> given_layout(const Scene& scene, std::span<const double> areas,
                                               const BakeOptions& options) {
    const auto is_within = [](const Vec2f& uv) { return distance(clamp(uv, 0.f, 1.f), uv) < 1e-4f; };
    for (const Mesh& mesh : scene.meshes) {
        if (!has_uv_set(mesh, 1)) return "some meshes lack it";
        if (!std::ranges::all_of(mesh.uv_sets[1], is_within)) return "it reaches beyond 0 to 1";
    }
    double used = 0, area = 0, collapsed = 0;
    for (size_t f = 0; const FlatFace& face : flat_faces(scene, 1, 1)) {
        used += area_of(face), area += areas[f];
        collapsed += area_of(face) == 0 ? areas[f] : 0;
        ++f;
    }
    if (used > 1.001) return "its triangles overlap";
    if (collapsed > 1e-6 * area) return "some faces have no area in it";

    const double at_one = std::sqrt(used / area);
    const Charts charts = find_charts(scene.meshes, 1);
    int side = options.density ? side_for(*options.density, at_one) : options.resolution.value_or(usual_side);
    for (const int most = options.density || options.resolution ? side : 2 * side;; side *= 2) {
        Sheet sheet(side, flat_faces(scene, 1, side));
        const std::optional<std::string> fault = fault_of(sheet, charts);
        if (!fault) return Layout{1, std::move(sheet), charts, at_one * side};
        if (side >= most) return *fault;
    }
}

// Each of a mipmap's levels needs twice the padding, so charts get as much as costs little.
int affordable_padding(const Atlas& atlas, int side) {
    return std::clamp(int(0.12 * side / std::sqrt(atlas.chart_count)), 2, std::clamp(side / 32, 2, 64));
}

Layout new_layout(StillLife& still, double area, const BakeOptions& options) {
    std::vector<Mesh>& meshes = still.scene.meshes;
    std::vector<AtlasInput> inputs;
    inputs.reserve(meshes.size());
    for (size_t m = 0; m < meshes.size(); ++m) inputs.push_back({&meshes[m], still.mesh_to_world[m]});
    AtlasOptions asked{.resolution = options.density ? side_for(*options.density, std::sqrt(0.7 / area))
                                                     : options.resolution.value_or(usual_side),
                       .padding = options.padding.value_or(2),
                       .uv_set = std::max(first_free_uv_set(still.scene), 1)};
    Atlas atlas = unwrap_growing(inputs, asked, options.resolution.value_or(most_unasked_side));
    if (atlas.chart_count == 0) throw Error("its triangles have no area, so there is nothing to bake");
    if (!options.padding && affordable_padding(atlas, asked.resolution) > asked.padding) {
        asked.padding = affordable_padding(atlas, asked.resolution);
        atlas = unwrap(inputs, asked);
    }
    while (options.density && atlas.texels_per_unit < *options.density) {
        asked.resolution = side_for(1.02 * *options.density, atlas.texels_per_unit / asked.resolution);
        atlas = unwrap_growing(inputs, asked, largest_light_map);
    }
    for (size_t m = 0; m < meshes.size(); ++m) meshes[m] = std::move(atlas.meshes[m].mesh);
    return {asked.uv_set, Sheet(asked.resolution, flat_faces(still.scene, asked.uv_set, asked.resolution)),
            find_charts(meshes, asked.uv_set), atlas.texels_per_unit};
}

}  // namespace

Atlas unwrap_growing(std::span<const AtlasInput> inputs, AtlasOptions& options, int most) {
    for (;; options.resolution = std::min(2 * options.resolution, most)) {
        try {
            return unwrap(inputs, options);
        } catch (const Error&) {
            if (options.resolution >= most) throw;
        }
    }
}

Layout lay_out(StillLife& still, const BakeOptions& options, std::vector<std::string>& warnings) {
    const std::vector<double> areas = areas_in_world(still);
    const double area = std::accumulate(areas.begin(), areas.end(), 0.0);
    const auto has_second_set = [](const Mesh& mesh) { return has_uv_set(mesh, 1); };
    if (!options.unwrap && std::ranges::any_of(still.scene.meshes, has_second_set)) {
        auto given = given_layout(still.scene, areas, options);
        if (auto* layout = std::get_if<Layout>(&given)) {
            if (options.padding)
                warnings.emplace_back("padding does nothing, since the second UV set serves; add unwrap");
            return std::move(*layout);
        }
        warnings.push_back(fmt::format("the light map has new UVs, since the second set is unfit: {}",
                                       std::get<std::string>(given)));
    }
    return new_layout(still, area, options);
}

}  // namespace halation::baking
