#pragma once

#include "formats/scene_file/description.h"

namespace halation::scene_file {

// The models and meshes that a scene is assembled from, each made once.
//
// A mesh has one material, so the same geometry in two materials makes two meshes. Until it is known which
// of them are needed, nodes hold the indices of uses, which cost nothing, in place of meshes.
class Stock {
public:
    struct Use {
        uint32_t geometry, material;
    };

    // Loads every model and meshes every shape, side by side.
    explicit Stock(const Library& library);

    // A model's nodes, skins and lights. A shape is one node, whose uses have `no_material` unless they are
    // parts with their own.
    [[nodiscard]] const Scene& made_for(const Content& content) const { return made_.at(&content); }
    static constexpr uint32_t no_material = UINT32_MAX;

    [[nodiscard]] Use use(uint32_t index) const { return uses_[index]; }
    [[nodiscard]] uint32_t index_of(Use use);

    [[nodiscard]] const Mesh& geometry(uint32_t index) const { return geometries_[index]; }
    [[nodiscard]] const Mesh& mesh_of(uint32_t use) const { return geometries_[uses_[use].geometry]; }
    [[nodiscard]] uint32_t add_geometry(Mesh mesh, const Place& place);

    // Puts the meshes that these nodes use in the scene, and makes the nodes refer to them.
    void deliver(std::span<Node> nodes, const Place& place);

private:
    void take_in(Scene& made, const Content& content);

    Source& source_;
    std::unordered_map<const Content*, Scene> made_;
    std::deque<Mesh> geometries_;
    uint64_t triangles_ = 0;
    std::vector<Use> uses_;
    std::unordered_map<uint64_t, uint32_t> use_indices_;
};

// Adds to the scene's files those that its models refer to.
void list_files_of_models(const Library& library);

}  // namespace halation::scene_file
