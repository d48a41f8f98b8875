#include "formats/gltf/meshes.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "core/limits.h"
#include "core/parallel.h"
#include "scene/texture_slots.h"

namespace halation::gltf {
namespace {

Mode read_mode(const Json& json) {
    const uint64_t code = json.integer_or(uint64_t(Mode::triangles));
    if (code > uint64_t(Mode::triangle_fan)) json.fail(fmt::format("must be from 0 to 6, not {}", code));
    return Mode(code);
}

// The n of "TEXCOORD_n".
std::optional<uint32_t> uv_set_of(std::string_view name) {
    constexpr std::string_view prefix = "TEXCOORD_";
    if (!name.starts_with(prefix)) return std::nullopt;
    uint32_t set = max_uv_sets;
    const char* end = name.data() + name.size();
    if (std::from_chars(name.data() + prefix.size(), end, set).ptr != end || set >= max_uv_sets)
        return std::nullopt;
    return set;
}

Accessor with_components(const Accessor& accessor, int least, int most, const Json& reference) {
    if (accessor.components < least || accessor.components > most) {
        reference.fail(fmt::format("accessors[{}] must be VEC{}{}", reference.integer(), least,
                                   least == most ? "" : fmt::format(" or VEC{}", most)));
    }
    return accessor;
}

}  // namespace

bool has_nonzero_weight(const Json& weights) {
    return std::ranges::any_of(weights.items(), [](const Json& weight) { return weight.number() != 0; });
}

Meshes::Meshes(Document& document)
    : document_(document),
      buffers_(document),
      accessors_(document, buffers_),
      materials_(document, buffers_),
      groups_(document.root()["meshes"]) {}

const MeshGroup& Meshes::plan(const Json& reference) {
    return groups_.get(reference, [&](const Json& json) { return plan_group(json); });
}

MeshGroup Meshes::plan_group(const Json& json) {
    MeshGroup group{json["name"].text_or(""), {}, has_nonzero_weight(json["weights"])};
    for (const Json& item : json["primitives"].items()) {
        std::optional<Primitive> primitive = plan_primitive(item);
        if (!primitive) continue;
        if (primitive->corners_per_face() == 3) triangle_count_ += primitive->face_count();
        if (triangle_count_ > limits::triangles)
            item.fail(fmt::format("the model passes the limit of {} triangles", limits::triangles));
        document_.spend(primitive->size_in_bytes(), item);
        warn_of_gaps(*primitive);
        group.meshes.push_back(uint32_t(primitives_.size()));
        primitives_.push_back(std::move(*primitive));
    }
    return group;
}

std::optional<Primitive> Meshes::plan_primitive(const Json& json) {
    document_.warn_of_unread_extensions(json);
    Primitive primitive(json);
    primitive.mode = read_mode(json["mode"]);
    const Json attributes = json["attributes"];
    const Json position = attributes["POSITION"];
    if (!position) {
        document_.warn(json, "has no POSITION, and is left out");
        return std::nullopt;
    }
    primitive.positions = with_components(accessors_.get(position), 3, 3, position);
    if (const Json draco = json["extensions"]["KHR_draco_mesh_compression"];
        draco && !primitive.positions.has_data()) {
        draco.fail("is not supported, and the file has no uncompressed copy");
    }
    for (const std::string_view name : attributes.keys()) plan_attribute(name, attributes[name], primitive);
    if (!primitive.normals) primitive.tangents.reset();  // As the specification demands.
    if (const Json indices = json["indices"]) primitive.indices = accessors_.get_indices(indices);
    primitive.material = materials_.get(json["material"], primitive.colors.has_value());
    return primitive;
}

void Meshes::plan_attribute(std::string_view name, const Json& reference, Primitive& primitive) {
    const auto accessor = [&]() -> const Accessor& {
        const Accessor& found = accessors_.get(reference);
        if (found.count != primitive.positions.count) {
            reference.fail(fmt::format("accessors[{}] has {} elements, but POSITION has {}",
                                       reference.integer(), found.count, primitive.positions.count));
        }
        return found;
    };
    if (name == "NORMAL") {
        primitive.normals = with_components(accessor(), 3, 3, reference);
    } else if (name == "TANGENT") {
        primitive.tangents = with_components(accessor(), 4, 4, reference);
    } else if (name == "COLOR_0") {
        Accessor& colors = primitive.colors.emplace(with_components(accessor(), 3, 4, reference));
        if (colors.type != ComponentType::float32 && !std::exchange(colors.normalized, true)) {
            document_.source().warn(
                "integer vertex colours are not marked as normalized, but are read as if they were");
        }
    } else if (const auto set = uv_set_of(name)) {
        if (*set >= primitive.uv_sets.size()) primitive.uv_sets.resize(*set + 1);
        primitive.uv_sets[*set] = with_components(accessor(), 2, 2, reference);
    } else if (name.starts_with('_')) {
        primitive.custom.emplace_back(name, accessor());
    }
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
    for (const TextureSlot& slot : texture_slots) {
        const std::optional<Texture>& texture = material.*slot.member;
        if (texture && (texture->uv_set >= primitive.uv_sets.size() || !primitive.uv_sets[texture->uv_set])) {
            document_.warn(primitive.json,
                           fmt::format("lacks the TEXCOORD_{} that its material needs", texture->uv_set));
        }
    }
}

void Meshes::build() {
    std::vector<BuiltMesh> built(primitives_.size());
    parallel_for(built.size(), [&](size_t i) { built[i] = build_mesh(primitives_[i]); });
    for (size_t i = 0; i < built.size(); ++i) {
        const Primitive& primitive = primitives_[i];
        if (built[i].dropped != 0) {
            document_.warn(primitive.json, fmt::format("positions that are not finite leave out {} of its {}",
                                                       built[i].dropped, primitive.name_of_faces()));
        }
        if (built[i].zeroed)
            document_.warn(primitive.json,
                           "normals, tangents, colours or UVs that are not finite are set to zero");
        document_.source().scene.meshes.push_back(std::move(built[i].mesh));
    }
}

}  // namespace halation::gltf
