#include "formats/gltf/primitive_plan.h"

#include <fmt/format.h>

#include <charconv>
#include <utility>

#include "formats/gltf/textures.h"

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

class Planner {
public:
    Planner(const Json& json, const DracoMesh* draco, Accessors& accessors, Document& document)
        : draco_(draco),
          accessors_(accessors),
          document_(document),
          attributes_(json["attributes"]),
          primitive_(json) {}

    Primitive plan() && {
        const Json& json = primitive_.json;
        primitive_.positions = with_components(attribute("POSITION"), 3, 3, attributes_["POSITION"]);
        for (const std::string_view name : attributes_.keys()) plan_attribute(name);
        if (!primitive_.normals) primitive_.tangents.reset();  // As the specification demands.
        for (const Json& target : json["targets"].items()) plan_target(target);
        if (draco_) {
            primitive_.indices = draco_->indices();  // A list of triangles, whatever the mode says.
        } else {
            primitive_.mode = read_mode(json["mode"]);
            if (const Json indices = json["indices"]) primitive_.indices = accessors_.get_indices(indices);
        }
        return std::move(primitive_);
    }

private:
    Accessor attribute(std::string_view name) {
        const Accessor* compressed = draco_ ? draco_->attribute(name) : nullptr;
        return compressed ? *compressed : accessors_.get(attributes_[name]);
    }

    [[nodiscard]] Accessor checked(const Accessor& accessor, int least, int most,
                                   const Json& reference) const {
        if (accessor.count != primitive_.positions.count) {
            reference.fail(fmt::format("accessors[{}] has {} elements, but POSITION has {}",
                                       reference.integer(), accessor.count, primitive_.positions.count));
        }
        return with_components(accessor, least, most, reference);
    }

    // `find` takes the least and the most components.
    void plan_array(std::string_view name, int tangent_components, const auto& find, VertexArrays& arrays) {
        if (name == "NORMAL") {
            arrays.normals = find(3, 3);
        } else if (name == "TANGENT") {
            arrays.tangents = find(tangent_components, tangent_components);
        } else if (name == "COLOR_0") {
            Accessor& colors = arrays.colors.emplace(find(3, 4));
            if (colors.type != ComponentType::float32 && !std::exchange(colors.normalized, true)) {
                document_.source().warn(
                    "integer vertex colours are not marked as normalized, but are read as if they were");
            }
        } else if (const auto set = uv_set_of(name)) {
            if (*set >= arrays.uv_sets.size()) arrays.uv_sets.resize(*set + 1);
            arrays.uv_sets[*set] = find(2, 2);
        }
    }

    void plan_attribute(std::string_view name) {
        constexpr std::string_view joints = "JOINTS_";
        const auto find = [&](int least, int most) {
            return checked(attribute(name), least, most, attributes_[name]);
        };
        if (name.starts_with('_')) {
            primitive_.custom.emplace_back(name, find(1, 16));
        } else if (name.starts_with(joints)) {
            const std::string weights = fmt::format("WEIGHTS_{}", name.substr(joints.size()));
            if (!attributes_[weights]) {
                document_.warn(attributes_[name], fmt::format("has no {}, and is left out", weights));
                return;
            }
            primitive_.influence_sets.push_back(
                {find(4, 4), checked(attribute(weights), 4, 4, attributes_[weights])});
            primitive_.influence_sets.back().joints.normalized = false;
        } else {
            plan_array(name, 4, find, primitive_);
        }
    }

    void plan_target(const Json& json) {
        Target& target = primitive_.targets.emplace_back();
        for (const std::string_view name : json.keys()) {
            const auto find = [&](int least, int most) {
                return checked(accessors_.get(json[name]), least, most, json[name]);
            };
            if (name == "POSITION") target.positions = find(3, 3);
            plan_array(name, 3, find, target);
        }
        document_.spend(sizeof(Target) + sizeof(MorphTarget) + target.uv_sets.size() * 2 * sizeof(Accessor),
                        json);
    }

    const DracoMesh* draco_;
    Accessors& accessors_;
    Document& document_;
    Json attributes_;
    Primitive primitive_;
};

}  // namespace

Primitive plan_primitive(const Json& json, const DracoMesh* draco, Accessors& accessors, Document& document) {
    return Planner(json, draco, accessors, document).plan();
}

}  // namespace halation::gltf
