// Writes a mesh as glTF's primitives.
#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>

#include "formats/write/glb_file.h"
#include "formats/write/surfaces.h"
#include "scene/scan.h"

namespace halation::writing {
namespace {

enum Mode : uint8_t { points = 0, lines = 1, triangles = 4 };

class PrimitiveWriter {
public:
    PrimitiveWriter(const Mesh& mesh, GlbFile& file) : mesh_(mesh), file_(file) {
        // Without normals glTF's faces are flat, so a flat mesh needs none.
        if (!mesh.flat || !mesh.normals.empty()) drawn_ = drawn_normals(mesh);
    }

    std::vector<JsonObject> write(Warnings& warnings) {
        JsonObject attributes = shared_attributes(warnings);
        std::vector<JsonObject> targets;
        targets.reserve(mesh_.morph_targets.size());
        for (const MorphTarget& target : mesh_.morph_targets) targets.push_back(add_target(target));

        std::vector<JsonObject> primitives;
        const auto add = [&](Mode mode, std::span<const uint32_t> indices) {
            if (indices.empty()) return;
            JsonObject& primitive = primitives.emplace_back();
            primitive.set("attributes", attributes).set("indices", add_indices(indices));
            primitive.set("material", mesh_.material).set_unless("mode", int(mode), triangles);
            primitive.set_if_any("targets", targets);
        };
        const bool split = !drawn_.normals.empty();
        if (!split) set(attributes, "NORMAL", mesh_.normals);
        add(points, mesh_.points);
        add(lines, components_of(mesh_.lines));
        if (split) attributes.set("NORMAL", add_drawn_normals());
        const std::vector<Triangle>& faces =
            split ? file_.keep(std::move(drawn_.triangles)) : mesh_.triangles;
        add(triangles, components_of(faces));
        return primitives;
    }

private:
    // Follows the vertices that were split for their normals.
    template <class T>
    size_t add_values(std::span<const T> values, int components, JsonObject bounds = {}) {
        if (!drawn_.source_vertices.empty()) {
            std::vector<T> gathered(drawn_.source_vertices.size() * components);
            for (T* out = gathered.data(); const size_t vertex : drawn_.source_vertices)
                out = std::copy_n(&values[vertex * components], components, out);
            values = file_.keep(std::move(gathered));
        }
        return file_.add_accessor(values, components, Target::vertices, std::move(bounds));
    }

    template <class Vector>
    void set(JsonObject& attributes, std::string_view name, const std::vector<Vector>& values) {
        if (!values.empty()) attributes.set(name, add_values(components_of(values), Vector::length()));
    }

    void set_uvs(JsonObject& attributes, const std::vector<std::vector<Vec2f>>& sets) {
        for (size_t i = 0; i < sets.size(); ++i) set(attributes, fmt::format("TEXCOORD_{}", i), sets[i]);
    }

    size_t add_positions(const std::vector<Vec3f>& positions) {
        Box3f box;
        for (const Vec3f& position : positions) box.add(position);
        return add_values(components_of(positions), 3, JsonObject().set("min", box.min).set("max", box.max));
    }

    size_t add_drawn_normals() {
        // glTF allows only unit normals, even on faces that have no area.
        std::ranges::replace(drawn_.normals, Vec3f(0), Vec3f(0, 1, 0));
        return file_.add_accessor(components_of(file_.keep(std::move(drawn_.normals))), 3, Target::vertices);
    }

    size_t add_indices(std::span<const uint32_t> indices) {
        if (std::max(mesh_.positions.size(), drawn_.source_vertices.size()) >= UINT16_MAX)
            return file_.add_accessor(indices, 1, Target::indices);
        const auto& narrow = file_.keep(std::vector<uint16_t>(indices.begin(), indices.end()));
        return file_.add_accessor(std::span(narrow), 1, Target::indices);
    }

    // glTF takes a vertex's influences four at a time.
    void set_influences(JsonObject& attributes) {
        const size_t count = mesh_.positions.size(), each = mesh_.influences.size() / count;
        for (size_t first = 0; first < each; first += 4) {
            std::vector<uint16_t> joints(4 * count);
            std::vector<float> weights(4 * count);
            for (size_t i = 0; i < joints.size(); ++i) {
                if (first + i % 4 >= each) continue;
                const Influence& influence = mesh_.influences[i / 4 * each + first + i % 4];
                if (influence.joint > UINT16_MAX) throw Error("a skin has more joints than glTF's 65,536");
                joints[i] = uint16_t(influence.joint);
                weights[i] = influence.weight;
            }
            attributes.set(fmt::format("JOINTS_{}", first / 4),
                           add_values(std::span(file_.keep(std::move(joints))), 4));
            attributes.set(fmt::format("WEIGHTS_{}", first / 4),
                           add_values(std::span(file_.keep(std::move(weights))), 4));
        }
    }

    JsonObject shared_attributes(Warnings& warnings) {
        JsonObject attributes;
        attributes.set("POSITION", add_positions(mesh_.positions));
        if (!mesh_.normals.empty()) set(attributes, "TANGENT", mesh_.tangents);
        set(attributes, "COLOR_0", mesh_.colors);
        set_uvs(attributes, mesh_.uv_sets);
        set_influences(attributes);
        std::set<std::string> names;
        for (const auto& [name, components, values, discrete] : mesh_.attributes) {
            const std::string key = name.starts_with('_') ? name : '_' + name;
            if (GlbFile::type_name(components).empty() || !names.insert(key).second) {
                warnings.insert(fmt::format("glTF cannot hold the attribute '{}'; it is left out", name));
            } else if (!values.empty()) {
                attributes.set(key, add_values(std::span(values), components));
            }
        }
        return attributes;
    }

    JsonObject add_target(const MorphTarget& target) {
        JsonObject json;
        const bool moves =
            !target.positions.empty();  // Blender and trimesh expect positions in every target.
        json.set("POSITION",
                 add_positions(moves ? target.positions
                                     : file_.keep(std::vector(mesh_.positions.size(), Vec3f(0)))));
        if (!mesh_.normals.empty()) set(json, "NORMAL", target.normals);
        if (!mesh_.normals.empty() && !mesh_.tangents.empty()) set(json, "TANGENT", target.tangents);
        set(json, "COLOR_0", target.colors);
        set_uvs(json, target.uv_sets);
        return json;
    }

    const Mesh& mesh_;
    GlbFile& file_;
    CreasedNormals drawn_;
};

}  // namespace

std::vector<JsonObject> add_primitives(const Mesh& mesh, GlbFile& file, Warnings& warnings) {
    if (mesh.triangles.empty() && mesh.lines.empty() && mesh.points.empty()) return {};
    return PrimitiveWriter(mesh, file).write(warnings);
}

}  // namespace halation::writing
