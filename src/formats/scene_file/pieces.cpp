#include "formats/scene_file/pieces.h"

#include <halation/transform.h>

#include <algorithm>

namespace halation::scene_file {
namespace {

std::span<const Node> nodes_of(const Pieces& pieces) {
    return std::span(pieces.scene.nodes).subspan(pieces.first);
}

void add_vertices(const Mesh& mesh, const Mat4d& map, Box3d& bounds) {
    for (const Vec3f& position : mesh.positions)
        bounds.add(Vec3d(map * Vec4d(mesh.origin + Vec3d(position), 1)));
}

// Nodes with the same meshes still share them afterwards.
std::vector<uint32_t> reshape(const Pieces& pieces, const Object& object) {
    std::vector<uint32_t> all;
    std::map<std::vector<uint32_t>, std::vector<uint32_t>> done;
    for (const Node& node : nodes_of(pieces)) {
        std::vector<uint32_t> before;
        before.reserve(node.meshes.size());
        for (const uint32_t use : node.meshes) before.push_back(pieces.stock.use(use).geometry);
        const auto [after, is_new] = done.try_emplace(before, before);
        if (is_new && !before.empty() && object.refinement.reshapes()) {
            std::vector<Mesh> meshes;
            for (const uint32_t index : before) {
                Mesh& mesh = meshes.emplace_back(pieces.stock.geometry(index));
                mesh.field.reset();
                for (Vec3f& position : mesh.positions) position *= float(object.content_scale);
            }
            meshes = at(object.place, [&] { return reshaped(std::move(meshes), object.refinement); });
            for (size_t i = 0; i < meshes.size(); ++i)
                after->second[i] = pieces.stock.add_geometry(std::move(meshes[i]), object.place);
        }
        all.insert(all.end(), after->second.begin(), after->second.end());
    }
    return all;
}

// One atlas serves the whole object.
void unwrap_all(const Pieces& pieces, const Object& object, std::span<uint32_t> geometries) {
    const std::vector<Mat4d> maps = transforms_of(pieces);
    std::vector<AtlasInput> inputs;
    for (size_t i = 0; i < maps.size(); ++i) {
        for (size_t k = 0; k < nodes_of(pieces)[i].meshes.size(); ++k)
            inputs.push_back({&pieces.stock.geometry(geometries[inputs.size()]), maps[i]});
    }
    Atlas atlas = at(object.place, [&] { return unwrap(inputs, *object.refinement.unwrap); });
    for (size_t i = 0; i < geometries.size(); ++i)
        geometries[i] = pieces.stock.add_geometry(std::move(atlas.meshes[i].mesh), object.place);
}

}  // namespace

std::vector<Mat4d> transforms_of(const Pieces& pieces) {
    std::vector<Mat4d> maps{Mat4d(1)};
    for (const Node& node : nodes_of(pieces).subspan(1))
        maps.push_back(maps[*node.parent - pieces.first] * node.transform);
    return maps;
}

Mat4d map_of(const Pieces& pieces, std::span<const Mat4d> maps, size_t index, const Mesh& mesh) {
    const Node& node = nodes_of(pieces)[index];
    if (!node.skin || mesh.influences.empty()) return maps[index];
    const Skin& skin = pieces.scene.skins[*node.skin];
    return maps[skin.joints.front() - pieces.first] * skin.mesh_to_joint.front();
}

Box3d bounds_of(const Pieces& pieces) {
    const std::vector<Mat4d> maps = transforms_of(pieces);
    std::vector<bool> shows(maps.size(), true);
    Box3d bounds;
    for (size_t i = 0; i < maps.size(); ++i) {
        const Node& node = nodes_of(pieces)[i];
        if (i > 0) shows[i] = node.visible && shows[*node.parent - pieces.first];
        if (!shows[i]) continue;
        for (const uint32_t use : node.meshes) {
            const Mesh& mesh = pieces.stock.mesh_of(use);
            const Mat4d map = map_of(pieces, maps, i, mesh);
            if (node.copies.empty()) add_vertices(mesh, map, bounds);
            for (const Mat4d& copy : node.copies) add_vertices(mesh, map * copy, bounds);
        }
    }
    return bounds;
}

std::vector<uint32_t> refine(const Pieces& pieces, const Object& object) {
    std::vector<uint32_t> geometries = reshape(pieces, object);
    if (std::ranges::all_of(geometries,
                            [&](uint32_t i) { return pieces.stock.geometry(i).triangles.empty(); }))
        object.place.fail("it has no faces to refine");
    if (object.refinement.unwrap) unwrap_all(pieces, object, geometries);
    return geometries;
}

}  // namespace halation::scene_file
