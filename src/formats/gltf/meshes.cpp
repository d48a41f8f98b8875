#include "formats/gltf/meshes.h"

#include <halation/error.h>

#include <fmt/format.h>

#include "core/limits.h"
#include "core/parallel.h"
#include "formats/gltf/primitive_plan.h"
#include "scene/material_list.h"

namespace halation::gltf {
namespace {

// Most exporters follow this convention, but `extras` may hold anything.
std::vector<std::string_view> read_target_names(const Json& mesh) try {
    std::vector<std::string_view> names;
    for (const Json& name : mesh["extras"]["targetNames"].items()) names.push_back(name.text());
    return names;
} catch (const FileError&) {
    return {};
}

}  // namespace

std::vector<float> read_morph_weights(const Json& weights) {
    std::vector<float> values;
    for (const Json& weight : weights.items()) values.push_back(float(weight.number()));
    return values;
}

Meshes::Meshes(Document& document, Buffers& buffers, Accessors& accessors)
    : document_(document),
      buffers_(buffers),
      accessors_(accessors),
      materials_(document, buffers),
      variants_(document),
      groups_(document.root()["meshes"]) {}

const MeshGroup& Meshes::request(const Json& reference) {
    return groups_.get(reference, [&](const Json& json) { return request_group(json); });
}

MeshGroup Meshes::request_group(const Json& json) {
    MeshGroup group{json["name"].text_or(""), {}, read_morph_weights(json["weights"])};
    const auto target_names = std::make_shared<std::vector<std::string_view>>(read_target_names(json));
    for (const Json& primitive : json["primitives"].items()) {
        document_.warn_of_unread_extensions(primitive);
        if (!primitive["attributes"]["POSITION"]) {
            document_.warn(primitive, "has no POSITION, and is left out");
            continue;
        }
        group.meshes.push_back(uint32_t(requests_.size()));
        requests_.push_back({primitive, target_names, nullptr});
        if (primitive["extensions"]["KHR_draco_mesh_compression"])
            requests_.back().draco = std::make_unique<DracoMesh>(primitive, document_, buffers_, accessors_);
    }
    return group;
}

Primitive Meshes::plan(const Request& request) {
    const Json& json = request.primitive;
    Primitive primitive = plan_primitive(json, request.draco.get(), accessors_, document_);
    for (size_t i = 0; i < std::min(primitive.targets.size(), request.target_names->size()); ++i) {
        primitive.targets[i].name = (*request.target_names)[i];
        document_.spend(primitive.targets[i].name.size(), json);
    }
    primitive.material =
        materials_.get(variants_.material_of(json), primitive.corners_per_face() < 3 && !primitive.colors);
    face_count_ += primitive.face_count();
    if (face_count_ > limits::triangles)
        json.fail(
            fmt::format("the model passes the limit of {} {}", limits::triangles, primitive.name_of_faces()));
    document_.spend(primitive.size_in_bytes(), json);
    warn_of_gaps(primitive);
    return primitive;
}

void Meshes::warn_of_gaps(const Primitive& primitive) const {
    const size_t count = primitive.index_count();
    const size_t corners = primitive.corners_per_face();
    const bool is_list = primitive.mode == Mode::lines || primitive.mode == Mode::triangles;
    if (count < corners || (is_list && count % corners != 0)) {
        document_.warn(primitive.json,
                       fmt::format("{} vertices do not make whole {}; the spare ones are left out", count,
                                   primitive.name_of_faces()));
    }
    if (!primitive.positions.has_data())
        document_.warn(primitive.json, "POSITION has no data, so every vertex is at the origin");

    const Material& material = document_.source().scene.materials[primitive.material];
    for (const MaterialTexture& slot : material_textures) {
        const std::optional<Texture>& texture = material.*slot.member;
        if (texture && (texture->uv_set >= primitive.uv_sets.size() || !primitive.uv_sets[texture->uv_set])) {
            document_.warn(primitive.json,
                           fmt::format("lacks the TEXCOORD_{} that its material needs", texture->uv_set));
        }
    }
}

void Meshes::warn_of_repairs(const Primitive& primitive, const BuiltMesh& built) const {
    const Json& json = primitive.json;
    if (built.dropped != 0) {
        document_.warn(json, fmt::format("positions that are not finite leave out {} of its {}",
                                         built.dropped, primitive.name_of_faces()));
    }
    if (built.zeroed)
        document_.warn(
            json, "normals, tangents, colours, UVs, weights or morphs that are not finite are set to zero");
    if (built.clamped) document_.warn(json, "colours outside the range from 0 to 1 are clamped");
    if (built.unweighted != 0)
        document_.warn(
            json, fmt::format("{} vertices have no weights; each follows its first joint", built.unweighted));
}

void Meshes::build() {
    parallel_for(requests_.size(), [&](size_t i) {
        if (requests_[i].draco) requests_[i].draco->decode();
    });
    std::vector<Primitive> primitives;
    primitives.reserve(requests_.size());
    for (const Request& request : requests_) primitives.push_back(plan(request));

    std::vector<BuiltMesh> built(primitives.size());
    parallel_for(built.size(), [&](size_t i) {
        built[i] = build_mesh(primitives[i]);
        requests_[i].draco.reset();
    });
    for (size_t i = 0; i < built.size(); ++i) {
        warn_of_repairs(primitives[i], built[i]);
        document_.source().scene.meshes.push_back(std::move(built[i].mesh));
    }
}

}  // namespace halation::gltf
