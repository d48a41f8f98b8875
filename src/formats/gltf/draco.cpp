// The header is that of the Draco Bitstream Specification, version 2.2.
#include "formats/gltf/draco.h"

#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>
#include <fmt/format.h>

#include <cstring>

namespace halation::gltf {
namespace {

draco::DecoderBuffer buffer_of(Bytes stream) {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(stream.data()), stream.size());
    return buffer;
}

// The counts for which the library allocates without a check.
struct Header {
    bool is_edgebreaker = false;
    uint32_t faces = 0;
    uint32_t vertices = 0;        // Edgebreaker counts them before seams split them.
    uint8_t seam_attributes = 0;  // Each has connectivity of its own.
};

Header read_header(Bytes stream, const Json& json) {
    draco::DecoderBuffer buffer = buffer_of(stream);
    draco::DracoHeader start{};
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &start).ok())
        json.fail("its bufferView does not hold Draco data");
    if (start.encoder_type != draco::TRIANGULAR_MESH)
        json.fail("holds a point cloud, and the extension allows only triangles");
    if (start.version_major != 2 || start.version_minor != 2) {
        json.fail(fmt::format("is in Draco's format {}.{}, and the extension allows only 2.2",
                              start.version_major, start.version_minor));
    }
    draco::GeometryMetadata metadata;
    bool whole = (start.flags & METADATA_FLAG_MASK) == 0 ||
                 draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata);

    Header header{.is_edgebreaker = start.encoder_method == draco::MESH_EDGEBREAKER_ENCODING};
    if (header.is_edgebreaker) {
        uint8_t traversal = 0;
        whole = whole && buffer.Decode(&traversal) && draco::DecodeVarint(&header.vertices, &buffer) &&
                draco::DecodeVarint(&header.faces, &buffer) && buffer.Decode(&header.seam_attributes);
    } else {
        whole = whole && draco::DecodeVarint(&header.faces, &buffer) &&
                draco::DecodeVarint(&header.vertices, &buffer);
    }
    if (!whole) json.fail("the Draco data is damaged in its header");
    return header;
}

// The stream lists its attributes only after its faces, so their size is checked halfway through decoding.
template <class Decoder>
class BoundedDecoder : public Decoder {
public:
    BoundedDecoder(uint64_t max_values, const Json& json) : max_values_(max_values), json_(json) {}

    void decode(Bytes stream, draco::Mesh& mesh) {
        draco::DecoderBuffer buffer = buffer_of(stream);
        const draco::Status status = this->Decode(draco::DecoderOptions(), &buffer, &mesh);
        if (!status.ok()) json_.fail("the Draco data is damaged: " + status.error_msg_string());
    }

protected:
    bool DecodeAllAttributes() override {
        const draco::Mesh& decoded = *this->mesh();
        uint64_t components = 0;
        for (int i = 0; i < decoded.num_attributes(); ++i)
            components += decoded.attribute(i)->num_components();
        if (components > max_values_ / std::max(decoded.num_points(), 1U)) {
            json_.fail(fmt::format("holds {} vertices of {} values, far more than its accessors say",
                                   decoded.num_points(), components));
        }
        return Decoder::DecodeAllAttributes();
    }

private:
    uint64_t max_values_;
    const Json& json_;
};

ComponentType component_type(draco::DataType type, const Json& place) {
    switch (type) {
        case draco::DT_INT8: return ComponentType::int8;
        case draco::DT_UINT8: return ComponentType::uint8;
        case draco::DT_INT16: return ComponentType::int16;
        case draco::DT_UINT16: return ComponentType::uint16;
        case draco::DT_UINT32: return ComponentType::uint32;
        case draco::DT_FLOAT32: return ComponentType::float32;
        default: place.fail("the Draco attribute does not have one of glTF's component types");
    }
}

// Draco keeps each distinct value once, with a map from vertices to values.
Buffer<std::byte> value_of_each_vertex(const draco::PointAttribute& attribute, uint32_t vertices, size_t size,
                                       const Json& place) {
    Buffer<std::byte> bytes(vertices * size);
    const size_t mapped = attribute.is_mapping_identity() ? attribute.size() : attribute.indices_map_size();
    if (mapped < vertices) place.fail("the Draco attribute has too few values");
    for (uint32_t vertex = 0; vertex < vertices; ++vertex) {
        const draco::AttributeValueIndex value = attribute.mapped_index(draco::PointIndex(vertex));
        if (value.value() >= attribute.size()) place.fail("the Draco attribute has too few values");
        std::memcpy(&bytes[vertex * size], attribute.GetAddress(value), size);
    }
    return bytes;
}

}  // namespace

DracoMesh::DracoMesh(const Json& primitive, Document& document, Buffers& buffers, Accessors& accessors)
    : json_(primitive["extensions"]["KHR_draco_mesh_compression"]),
      stream_(buffers.view(json_["bufferView"]).bytes) {
    const Header header = read_header(stream_, json_);
    is_edgebreaker_ = header.is_edgebreaker;

    uint64_t vertices = header.vertices;
    uint64_t components = 0;
    for (const std::string_view name : json_["attributes"].keys()) {
        const Json reference = primitive["attributes"][name];
        if (!reference) continue;
        const Accessor declared = accessors.describe(reference);
        vertices = std::max<uint64_t>(vertices, declared.count);
        components += declared.components;
        attributes_.push_back({name, json_["attributes"][name], declared, {}});
    }
    // There is room for stale counts, and for an attribute that the primitive does not list.
    max_values_ = 2 * vertices * (components + 4);
    const uint64_t bytes_per_face = 64 + 32 * header.seam_attributes;  // For the decoder's corner tables.
    document.earn_for_draco(stream_.size());
    document.spend(header.faces * bytes_per_face + max_values_ * sizeof(float), json_);
}

void DracoMesh::decode() {
    draco::Mesh mesh;
    if (is_edgebreaker_) {
        BoundedDecoder<draco::MeshEdgebreakerDecoder>(max_values_, json_).decode(stream_, mesh);
    } else {
        BoundedDecoder<draco::MeshSequentialDecoder>(max_values_, json_).decode(stream_, mesh);
    }

    corners_ = Buffer<uint32_t>(3 * size_t{mesh.num_faces()});
    for (size_t i = 0; i < corners_.size(); ++i)
        corners_[i] = mesh.face(draco::FaceIndex(i / 3))[i % 3].value();
    indices_ = {.data = reinterpret_cast<const std::byte*>(corners_.data()),
                .stride = sizeof(uint32_t),
                .count = corners_.size(),
                .type = ComponentType::uint32};

    uint64_t values = 0;
    for (auto& [name, id, accessor, bytes] : attributes_) {
        const draco::PointAttribute* stored = mesh.GetAttributeByUniqueId(uint32_t(id.integer()));
        if (!stored) id.fail(fmt::format("the Draco data has no attribute {}", id.integer()));
        values += uint64_t{mesh.num_points()} * stored->num_components();
        if (values > max_values_)
            id.fail("the Draco attributes hold far more values than their accessors say");
        accessor.type = component_type(stored->data_type(), id);
        accessor.components = stored->num_components();
        accessor.stride = size_t(accessor.components) * draco::DataTypeLength(stored->data_type());
        accessor.count = mesh.num_points();
        bytes = value_of_each_vertex(*stored, mesh.num_points(), accessor.stride, id);
        accessor.data = bytes.data();
    }
}

const Accessor* DracoMesh::attribute(std::string_view name) const {
    const auto found = std::ranges::find(attributes_, name, &Attribute::name);
    return found == attributes_.end() ? nullptr : &found->accessor;
}

}  // namespace halation::gltf
