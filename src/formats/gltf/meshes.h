#pragma once

#include "formats/gltf/materials.h"
#include "formats/gltf/primitive.h"

namespace halation::gltf {

// A glTF mesh is several of ours: one for each primitive.
struct MeshGroup {
    std::string_view name;
    std::vector<uint32_t> meshes;  // Indices that the scene's meshes will have.
    bool is_morphed = false;       // Whether its default morph weights change it.
};

// Works in two passes. The first only checks and counts, so that a file that asks for too much is refused
// before its vertices take any memory. The second reads them, on all threads.
class Meshes {
public:
    explicit Meshes(Document& document);

    [[nodiscard]] const MeshGroup& plan(const Json& reference);
    // Fills the scene's meshes with all that was planned.
    void build();

private:
    MeshGroup plan_group(const Json& json);
    std::optional<Primitive> plan_primitive(const Json& json);
    void plan_attribute(std::string_view name, const Json& reference, Primitive& primitive);
    void warn_of_gaps(const Primitive& primitive) const;

    Document& document_;
    Buffers buffers_;
    Accessors accessors_;
    Materials materials_;
    LazyTable<MeshGroup> groups_;
    std::vector<Primitive> primitives_;
    uint64_t triangle_count_ = 0;
};

[[nodiscard]] bool has_nonzero_weight(const Json& weights);

}  // namespace halation::gltf
