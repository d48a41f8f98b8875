#pragma once

#include "formats/gltf/draco.h"
#include "formats/gltf/materials.h"
#include "formats/gltf/primitive.h"
#include "formats/gltf/variants.h"

namespace halation::gltf {

// A glTF mesh is several of ours: one for each primitive.
struct MeshGroup {
    std::string_view name;
    std::vector<uint32_t> meshes;  // Indices that the scene's meshes will have.
    std::vector<float> morph_weights;
};

// Checks and counts every mesh before it reads any, so that a file that asks for too much is refused before
// its vertices take any memory. Decompressing and reading happen on all threads.
class Meshes {
public:
    Meshes(Document& document, Buffers& buffers, Accessors& accessors);

    [[nodiscard]] const MeshGroup& request(const Json& reference);
    // Fills the scene's meshes with all that was requested.
    void build();

    [[nodiscard]] const Materials& materials() const { return materials_; }

private:
    struct Request {
        Json primitive;
        std::shared_ptr<const std::vector<std::string_view>> target_names;
        std::unique_ptr<DracoMesh> draco;
    };

    MeshGroup request_group(const Json& json);
    Primitive plan(const Request& request);
    void warn_of_gaps(const Primitive& primitive) const;
    void warn_of_repairs(const Primitive& primitive, const BuiltMesh& built) const;

    Document& document_;
    Buffers& buffers_;
    Accessors& accessors_;
    Materials materials_;
    Variants variants_;
    LazyTable<MeshGroup> groups_;
    std::vector<Request> requests_;
    uint64_t face_count_ = 0;
};

[[nodiscard]] std::vector<float> read_morph_weights(const Json& weights);

}  // namespace halation::gltf
