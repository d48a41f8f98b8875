#pragma once

#include "formats/gltf/accessors.h"

namespace halation::gltf {

// A primitive's KHR_draco_mesh_compression. Its counts are the stream's own, since exporters often leave
// those from before compression in the accessors.
class DracoMesh {
public:
    // Reads only the stream's header, and pays for the memory that decoding may take.
    DracoMesh(const Json& primitive, Document& document, Buffers& buffers, Accessors& accessors);

    // Different meshes may be decoded at the same time.
    void decode();

    // These are for after decoding, and last as long as this object.
    [[nodiscard]] const Accessor& indices() const { return indices_; }
    // Null if the stream does not hold it.
    [[nodiscard]] const Accessor* attribute(std::string_view name) const;

private:
    struct Attribute {
        std::string_view name;
        Json id;
        Accessor accessor;
        Buffer<std::byte> bytes;
    };

    Json json_;
    Bytes stream_;
    bool is_edgebreaker_ = false;
    uint64_t max_values_ = 0;  // Of all attributes of all vertices.
    std::vector<Attribute> attributes_;
    Accessor indices_;
    Buffer<uint32_t> corners_;
};

}  // namespace halation::gltf
