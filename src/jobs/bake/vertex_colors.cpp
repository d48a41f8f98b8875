// A vertex lies on the rim of its faces, often in a corner or under something else. So it takes the mean of a
// spot in each of those faces instead, leaving out any that are buried.
#include <algorithm>
#include <numeric>

#include "core/parallel.h"
#include "formats/write/surfaces.h"
#include "geometry/vertices.h"
#include "jobs/bake/retouch.h"
#include "jobs/bake/unlit.h"

namespace halation::baking {
namespace {

Spot spot_near(size_t corner) {
    constexpr float near = 2 / 3.f, far = 1 / 6.f;
    return {int32_t(corner / 3), {corner % 3 == 1 ? near : far, corner % 3 == 2 ? near : far}};
}

// A fine face is so small a part of its mesh that one spot serves its three corners.
enum class Grain : uint8_t { none, fine, coarse };

std::vector<Grain> grains_of(const Faces& faces) {
    constexpr double most_coarse_faces = 1 << 16;
    std::vector<float> areas(faces.size());
    parallel_ranges(areas.size(), 1 << 14, [&](size_t begin, size_t end) {
        for (size_t face = begin; face < end; ++face) areas[face] = faces.area(face);
    });
    std::vector<Grain> grains;
    for (size_t mesh = 0; grains.size() < areas.size(); ++mesh) {
        const std::span own(areas.data() + grains.size(), areas.data() + faces.first_of_mesh(mesh + 1));
        const double least =
            own.size() > most_coarse_faces ? std::reduce(own.begin(), own.end(), 0.0) / most_coarse_faces : 0;
        for (const float area : own)
            grains.push_back(!(area > 0) ? Grain::none : area < least ? Grain::fine : Grain::coarse);
    }
    return grains;
}

// Times the weight, which is in `w`.
std::vector<Vec4f> weighted_light(const Faces& faces, const Gauge& gauge, std::span<const Spot> spots,
                                  int samples, uint32_t seed) {
    constexpr int burial_rays = 8;
    if (spots.empty()) return {};
    const std::vector<Vec3f> soft = gauge.soft(spots, samples, seed), sharp = gauge.sharp(spots);
    std::vector<Vec4f> light(spots.size(), Vec4f(0));
    parallel_ranges(spots.size(), 256, [&](size_t begin, size_t end) {
        const auto spaces =
            find_spaces(faces, spots.subspan(begin, end - begin), burial_rays, 0.02f * faces.headroom());
        for (size_t i = begin; i < end; ++i) {
            const Vec3f value = sharp.empty() ? soft[i] : soft[i] + sharp[i];
            if (std::isfinite(brightness(value)))
                light[i] = Vec4f(value, 1) * (spaces[i - begin] == Space::buried ? 1e-4f : 1);
        }
    });
    return light;
}

std::vector<Vec3f> light_at_vertices(const Mesh& mesh, std::span<const Vec4f> at_corners) {
    const std::vector<uint32_t> twins = number_twins(mesh, std::nullopt);
    std::vector<Vec4f> sums(twins.size(), Vec4f(0));
    for (size_t corner = 0; corner < 3 * mesh.triangles.size(); ++corner)
        sums[twins[mesh.triangles[corner / 3][corner % 3]]] += at_corners[corner];
    std::vector<Vec3f> light;
    light.reserve(twins.size());
    for (const uint32_t twin : twins) light.push_back(Vec3f(sums[twin]) / std::max(sums[twin].w, 1e-9f));
    return light;
}

std::vector<Vec4f> lit_colors(const Mesh& mesh, uint32_t first_face, std::span<const Vec3f> light,
                              const StageData& stage, const Studio& studio) {
    constexpr std::array<Vec2f, 3> corners{{{0, 0}, {1, 0}, {0, 1}}};
    std::vector<Dab> dabs(light.size(), studio.faces.dab({int32_t(first_face)}, 0, Vec4f(0)));
    for (uint32_t t = 0; t < mesh.triangles.size(); ++t) {
        const float width = std::sqrt(studio.faces.area(first_face + t));
        for (int k = 0; k < 3 && width > 0; ++k) {
            const uint32_t vertex = mesh.triangles[t][k];
            dabs[vertex] = studio.faces.dab({int32_t(first_face + t), corners[k]}, width, {light[vertex], 0});
        }
    }
    std::vector<Vec4f> colors(dabs.size());
    studio.kernels.paint_dabs(stage, {dabs, studio.look.exposure, studio.look.tonemap, false, colors.data(),
                                      nullptr, studio.look.balance});
    return colors;
}

// The viewer multiplies by the textures of colour and alpha, so the vertices' colours must leave them out.
std::vector<StageMaterial> without_kept_textures(std::vector<StageMaterial> materials) {
    for (StageMaterial& material : materials) {
        const std::span maps(material.color_maps, material.color_map_count);
        material.color_map_count -= int(std::ranges::remove(maps, base_color, &ColorMap::slot).size());
        material.alpha_map = {};
    }
    return materials;
}

Material with_kept_textures(const Material& material) {
    Material unlit = unlit_like(material);
    unlit.color_texture = material.color_texture, unlit.alpha_texture = material.alpha_texture;
    unlit.alpha_from_grey = material.alpha_from_grey;
    return unlit;
}

}  // namespace

void split_creases(StillLife& still) {
    parallel_jobs(still.scene.meshes.size(), [&](size_t m) {
        Mesh& mesh = still.scene.meshes[m];
        CreasedNormals creased = writing::drawn_normals(mesh);
        if (creased.normals.empty()) return;
        choose_vertices(mesh, creased.source_vertices);
        mesh.triangles = std::move(creased.triangles), mesh.normals = std::move(creased.normals);
        mesh.polygon_sizes = mesh.polygon_vertices = {};
    });
}

std::vector<Vec4f> light_at_corners(const Faces& faces, const Gauge& gauge, const RenderOptions& options,
                                    Pace& pace) {
    const uint32_t seed = uint32_t(options.seed) * 0x9e3779b9U;
    pace.begin_part(1);
    const std::vector<Grain> grains = grains_of(faces);
    std::vector<Vec4f> light(3 * faces.size(), Vec4f(0));
    const size_t step = (1 << 18) / options.spp + 1;
    for (size_t first = 0; first < faces.size(); first += step) {
        pace.carry_on_or_abandon(double(first) / double(faces.size()));
        std::vector<Spot> near_corners, middles;
        for (size_t face = first; face < std::min(first + step, faces.size()); ++face) {
            if (grains[face] == Grain::fine) middles.push_back({int32_t(face), Vec2f(1 / 3.f)});
            for (int k = 0; k < 3 && grains[face] == Grain::coarse; ++k)
                near_corners.push_back(spot_near(3 * face + k));
        }
        const uint32_t own_seed = seed + 3 * first;
        for (size_t i = 0;
             const Vec4f& value : weighted_light(faces, gauge, near_corners, options.spp, own_seed))
            light[3 * size_t(near_corners[i].face) + i % 3] = value, ++i;
        for (size_t i = 0; const Vec4f& value : weighted_light(faces, gauge, middles, (options.spp + 1) / 2,
                                                               own_seed + near_corners.size()))
            std::fill_n(&light[3 * size_t(middles[i++].face)], 3, value);
    }
    return light;
}

void paint_vertices(StillLife& still, const Studio& studio, std::span<const Vec4f> at_corners,
                    BakedMaterials kind) {
    Scene& scene = still.scene;
    const std::vector<StageMaterial> materials =
        without_kept_textures(studio.faces.stage.materials.materials);
    StageData stage = studio.faces.stage.data();
    stage.materials = materials.data();
    parallel_jobs(scene.meshes.size(), [&](size_t m) {
        Mesh& mesh = scene.meshes[m];
        if (scene.materials[mesh.material].unlit) return;
        const uint32_t first_face = studio.faces.first_of_mesh(m);
        const std::vector<Vec3f> light = light_at_vertices(mesh, at_corners.subspan(3 * size_t{first_face}));
        if (kind == BakedMaterials::unlit) {
            mesh.colors = lit_colors(mesh, first_face, light, stage, studio);
            return;
        }
        mesh.colors.resize(light.size(), Vec4f(1));
        for (size_t v = 0; v < light.size(); ++v) mesh.colors[v] *= Vec4f(min(light[v], 1.f), 1);
    });
    if (kind == BakedMaterials::keep) return;
    const auto count = uint32_t(scene.materials.size());
    for (uint32_t i = 0; i < count; ++i) scene.materials.push_back(with_kept_textures(scene.materials[i]));
    for (Mesh& mesh : scene.meshes) mesh.material += scene.materials[mesh.material].unlit ? 0 : count;
}

}  // namespace halation::baking
