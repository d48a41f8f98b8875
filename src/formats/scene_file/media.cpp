#include "formats/scene_file/media.h"

#include "formats/scene_file/description.h"
#include "scene/media.h"

namespace halation::scene_file {
namespace {

using SharedGrid = std::shared_ptr<const VoxelGrid>;

void declare_voxel_grid(Keys& key, SharedGrid& grid) {
    std::filesystem::path file;
    GridKind kind{};
    uint32_t seed = 0;
    int resolution = 128;
    key("file", file, asset, "An array of shape (Z, Y, X) in `.npy`, or Mitsuba's `.vol`.");
    if (key.opens(
            key("kind", kind, Choice<GridKind>{grid_kinds}, "In place of `file`: one that is made up."))) {
        key("seed", seed, whole(0, UINT32_MAX), "With `kind`: chooses another of its kind.");
        key("resolution", resolution, whole(8, limits::made_grid_side), "Its cells along the longest side.");
    }
    key.exclude({"file", "kind"});
    key.require({"file", "kind"});
    if (!key.finish()) return;
    if (key.table().scope.library.source.only_files) return;
    grid = std::make_shared<VoxelGrid>(at(key.table().place(), [&] {
        return key.has("file") ? load_grid(file) : make_grid(kind, seed, resolution);
    }));
}
constexpr TableOf<SharedGrid> voxel_grid_table{"grid", declare_voxel_grid, true};

void declare_medium(Keys& key, Medium& medium) {
    constexpr Vector<3> rates{amount, true};
    key("density", medium.density, rates,
        "Of light that goes a distance d, exp(-`density` d) gets through. Three are for red, green and "
        "blue.");
    key("color", medium.color, reflectance,
        "Of the light that does not, the share that is scattered. The rest is absorbed.");
    key("anisotropy", medium.anisotropy, Number{-0.99, 0.99},
        "Above 0, light is scattered mostly forwards. About 0.8 for clouds and haze.");
    key("grid", medium.grid, voxel_grid_table, "It multiplies `density`, over the mesh's bounding box.");
    key("emission", medium.emission, radiance, "The nits that each unit of length adds to a ray.");
    key("emission_grid", medium.emission_grid, voxel_grid_table,
        "It multiplies `emission`, which is then white unless given. It may be in colour. Default: `grid`.");
    float strength = 1;
    key("emission_strength", strength, amount, "Multiplies `emission` likewise.");
    if (!key.has("emission") && (key.has("emission_grid") || key.has("emission_strength")))
        medium.emission = Vec3f(1);
    medium.emission *= strength;
    if (!key.finish()) return;
    if (const auto fault = fault_of(medium)) key.table().fail(*fault);
}
constexpr OrNone<Medium> medium_table{{"medium", declare_medium, true}};

std::shared_ptr<const Medium> read_medium(const Given& given) {
    std::optional<Medium> medium = medium_table.read(given);
    return medium ? std::make_shared<Medium>(std::move(*medium)) : nullptr;
}

}  // namespace

constinit const Custom<std::shared_ptr<const Medium>> medium_form{
    read_medium, [](Reference& reference) { return medium_table.type(reference); }};

}  // namespace halation::scene_file
