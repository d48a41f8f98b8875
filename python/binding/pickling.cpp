#include "editing.h"
#include "material.h"
#include "scene/validate.h"

namespace halation::python {
namespace {

template <class T, class Wanted>
concept Is = std::same_as<std::remove_const_t<T>, Wanted>;

// A struct that gains a member stops these from compiling, until the member is listed.
void members(Is<Scene> auto& scene, const auto& each) {
    auto& [nodes, meshes, materials, images, skins, cameras, lights, up, variants, clips, files, warnings] =
        scene;
    each(nodes, meshes, materials, images, skins, cameras, lights, up, variants, clips, files, warnings);
}
void members(Is<Node> auto& node, const auto& each) {
    auto& [name, parent, transform, meshes, copies, weights, skin, visible, one_object] = node;
    each(name, parent, transform, meshes, copies, weights, skin, visible, one_object);
}
void members(Is<Mesh> auto& mesh, const auto& each) {
    auto& [origin, positions, normals, tangents, colors, uvs, attributes, morphs, influences, triangles,
           lines, points, sizes, corners, flat, material] = mesh;
    each(origin, positions, normals, tangents, colors, uvs, attributes, morphs, influences, triangles, lines,
         points, sizes, corners, flat, material);
}
void members(Is<MorphTarget> auto& target, const auto& each) {
    auto& [name, positions, normals, tangents, colors, uvs] = target;
    each(name, positions, normals, tangents, colors, uvs);
}
void members(Is<Attribute> auto& attribute, const auto& each) {
    auto& [name, components, values, discrete] = attribute;
    each(name, components, values, discrete);
}
void members(Is<Camera> auto& camera, const auto& each) {
    auto& [name, node, orthographic, fov, height, near, far, aspect] = camera;
    each(name, node, orthographic, fov, height, near, far, aspect);
}
void members(Is<Light> auto& light, const auto& each) {
    auto& [name, node, kind, color, intensity, range, inner, outer] = light;
    each(name, node, kind, color, intensity, range, inner, outer);
}
void members(Is<Skin> auto& skin, const auto& each) {
    auto& [joints, mesh_to_joint] = skin;
    each(joints, mesh_to_joint);
}
void members(Is<Clip> auto& clip, const auto& each) {
    auto& [name, tracks, paths, chains] = clip;
    each(name, tracks, paths, chains);
}
void members(Is<Track> auto& track, const auto& each) {
    auto& [subject, index, property, interpolation, times, values, timing] = track;
    each(subject, index, property, interpolation, times, values, timing);
}
void members(Is<PathMotion> auto& motion, const auto& each) {
    auto& [node, path, start, end, pace, faces_along, forward, up, timing] = motion;
    each(node, path.segments, start, end, pace, faces_along, forward, up, timing);
}
void members(Is<BezierCurve> auto& curve, const auto& each) { each(curve.points); }
void members(Is<IkChain> auto& chain, const auto& each) {
    auto& [hinges, tip, tip_offset, target, method] = chain;
    each(hinges, tip, tip_offset, target, method);
}
void members(Is<EncodedImage> auto& image, const auto& each) {
    auto& [name, bytes] = image;
    each(name, bytes);
}
void members(Is<Material> auto& material, const auto& each) {
    for_each_member(material, [&](const char* /*name*/, auto& member) { each(member); });
}

// One walk serves both ways: a const value is appended to `bytes`, and any other is read from their front.
template <class T>
void transfer(auto& bytes, T& value);

template <class T>
void transfer_run(auto& bytes, T* values, size_t count) {
    if constexpr (!std::is_trivially_copyable_v<T>) {
        for (size_t i = 0; i < count; ++i) transfer(bytes, values[i]);
    } else if constexpr (std::is_const_v<T>) {
        bytes.append(reinterpret_cast<const char*>(values), count * sizeof(T));
    } else {
        if (count > bytes.size() / sizeof(T)) throw std::invalid_argument("the pickled scene is cut short");
        bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(values), count * sizeof(T)));
    }
}

template <class T>
void transfer(auto& bytes, T& value) {
    constexpr bool reading = !std::is_const_v<T>;
    if constexpr (std::is_trivially_copyable_v<T>) {
        transfer_run(bytes, &value, 1);
    } else if constexpr (Is<T, std::filesystem::path>) {
        std::conditional_t<reading, std::string, const std::string&> name = value.native();
        transfer(bytes, name);
        if constexpr (reading) value = name;
    } else if constexpr (std::ranges::range<T>) {
        std::conditional_t<reading, size_t, const size_t> count = value.size();
        transfer(bytes, count);
        if constexpr (reading) value.resize(count);
        transfer_run(bytes, value.data(), count);
    } else {
        members(value, [&](auto&... member) { (transfer(bytes, member), ...); });
    }
}

}  // namespace

std::string to_bytes(const Scene& scene) {
    std::string bytes;
    transfer(bytes, scene);
    return bytes;
}

size_t byte_count(const Scene& scene) {
    struct {
        size_t count = 0;
        void append(const char* /*run*/, size_t length) { count += length; }
    } bytes;
    transfer(bytes, scene);
    return bytes.count;
}

Scene from_bytes(std::string_view bytes) {
    Scene scene;
    transfer(bytes, scene);
    validate(scene);
    return scene;
}

}  // namespace halation::python
