#include <halation/medium.h>

#include <any>
#include <unordered_map>

#include "editing.h"
#include "material.h"
#include "scene/validate.h"

namespace halation::python {
namespace {

template <class T, class Wanted>
concept Is = std::same_as<std::remove_const_t<T>, Wanted>;

// A struct that gains a member stops these from compiling, until the member is listed.
void members(Is<Scene> auto& scene, const auto& each) {
    auto& [nodes, meshes, materials, images, skins, cameras, lights, decals, up, variants, clips, physics,
           settings, files, warnings] = scene;
    each(nodes, meshes, materials, images, skins, cameras, lights, decals, up, variants, clips, physics,
         settings, files, warnings);
}
void members(Is<Node> auto& node, const auto& each) {
    auto& [name, parent, transform, meshes, copies, weights, skin, visible, one_object, backdrop, body] =
        node;
    each(name, parent, transform, meshes, copies, weights, skin, visible, one_object, backdrop, body);
}
void members(Is<Mesh> auto& mesh, const auto& each) {
    auto& [origin, positions, normals, tangents, colors, widths, uvs, attributes, morphs, influences,
           triangles, lines, points, sizes, corners, field, field_part, flat, material] = mesh;
    each(origin, positions, normals, tangents, colors, widths, uvs, attributes, morphs, influences, triangles,
         lines, points, sizes, corners, field, field_part, flat, material);
}
void members(Is<Field> auto& field, const auto& each) {
    auto& [shape, transform, part] = field;
    each(shape, transform, part);
}
void members(Is<shape::Formula> auto& formula, const auto& each) {
    auto& [text, bounds] = formula;
    each(text, bounds);
}
void members(Is<shape::Heights> auto& land, const auto& each) {
    auto& [columns, rows, values, size] = land;
    each(columns, rows, values, size);
}
void members(Is<shape::Combination> auto& combination, const auto& each) {
    auto& [operation, of, blend] = combination;
    each(operation, of, blend);
}
void members(Is<Setting> auto& setting, const auto& each) {
    auto& [name, text, place] = setting;
    each(name, text, place);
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
    auto& [name, node, kind, color, intensity, range, inner, outer, size] = light;
    each(name, node, kind, color, intensity, range, inner, outer, size);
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
    auto& [name, bytes, picture] = image;
    each(name, bytes, picture);
}
void members(Is<Pattern> auto& pattern, const auto& each) {
    auto& [kind, target, space, size, position, axis, velocity, turbulence, octaves, seed, ramp, image,
           slices] = pattern;
    each(kind, target, space, size, position, axis, velocity, turbulence, octaves, seed, ramp, image, slices);
}
void members(Is<Decal> auto& decal, const auto& each) {
    auto& [name, node, image, size, color, alpha] = decal;
    each(name, node, image, size, color, alpha);
}
void members(Is<MeasuredBrdf> auto& table, const auto& each) {
    auto& [file, description, layout, colors, phi_i, theta_i, ndf, sigma, vndf, luminance, jacobian] = table;
    each(file, description, layout, phi_i, theta_i, jacobian, colors.shape, colors.values);
    for (auto* grid : {&ndf, &sigma, &vndf, &luminance}) each(grid->shape, grid->values);
}
void members(Is<VoxelGrid> auto& grid, const auto& each) {
    auto& [size, channels, values] = grid;
    each(size, channels, values);
}
void members(Is<Medium> auto& medium, const auto& each) {
    auto& [density, color, anisotropy, emission, grid, emission_grid] = medium;
    each(density, color, anisotropy, emission, grid, emission_grid);
}
void members(Is<Material> auto& material, const auto& each) {
    for_each_member(material, [&](const char* /*name*/, auto& member) { each(member); });
    each(material.classic);
}

template <class T>
concept Shared = Is<T, std::shared_ptr<typename T::element_type>>;

struct Writer {
    std::string* bytes = nullptr;  // Without them it only counts.
    size_t count = 0;
    std::unordered_map<const void*, size_t> shared{{nullptr, 0}};
};

struct Reader {
    std::string_view bytes;
    std::vector<std::any> shared = std::vector<std::any>(1);
};

// One walk serves both ways: a const value goes to a Writer, and any other comes from a Reader.
template <class T>
void transfer(auto& stream, T& value);

template <class T>
void transfer_run(auto& stream, T* values, size_t count) {
    if constexpr (!std::is_trivially_copyable_v<T>) {
        for (size_t i = 0; i < count; ++i) transfer(stream, values[i]);
    } else if constexpr (std::is_const_v<T>) {
        if (stream.bytes) stream.bytes->append(reinterpret_cast<const char*>(values), count * sizeof(T));
        stream.count += count * sizeof(T);
    } else {
        std::string_view& bytes = stream.bytes;
        if (count > bytes.size() / sizeof(T)) throw std::invalid_argument("the pickled scene is cut short");
        bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(values), count * sizeof(T)));
    }
}

// Returns the number that was written or read.
size_t transfer_number(auto& stream, size_t number) {
    std::conditional_t<Is<std::remove_reference_t<decltype(stream)>, Reader>, size_t, const size_t> held =
        number;
    transfer(stream, held);
    return held;
}

// What is shared stays so. The ray tracers rely on that of the meshes of one solid, which share its field.
template <class T>
void transfer_shared(Writer& writer, const std::shared_ptr<const T>& pointer) {
    const auto [entry, is_new] = writer.shared.try_emplace(pointer.get(), writer.shared.size());
    transfer_number(writer, entry->second);
    if (is_new) transfer(writer, *pointer);
}

template <class T>
void transfer_shared(Reader& reader, std::shared_ptr<const T>& pointer) {
    const size_t index = transfer_number(reader, 0);
    if (index == reader.shared.size()) {
        const auto read = std::make_shared<T>();
        reader.shared.emplace_back(read);
        transfer(reader, *read);
    }
    pointer = index == 0 ? nullptr : std::any_cast<std::shared_ptr<T>>(reader.shared.at(index));
}

template <size_t... Index>
Shape shape_of_kind(size_t kind, std::index_sequence<Index...> /*kinds*/) {
    return std::array{Shape(std::in_place_index<Index>)...}.at(kind);
}

template <class T>
void transfer(auto& stream, T& value) {
    constexpr bool reading = !std::is_const_v<T>;
    if constexpr (std::is_trivially_copyable_v<T>) {
        transfer_run(stream, &value, 1);
    } else if constexpr (Shared<T>) {
        transfer_shared(stream, value);
    } else if constexpr (Is<T, Shape>) {
        [[maybe_unused]] const size_t kind = transfer_number(stream, value.index());
        if constexpr (reading)
            value = shape_of_kind(kind, std::make_index_sequence<std::variant_size_v<Shape>>());
        std::visit([&](auto& shape) { transfer(stream, shape); }, value);
    } else if constexpr (Is<T, std::filesystem::path>) {
        std::conditional_t<reading, std::string, const std::string&> name = value.native();
        transfer(stream, name);
        if constexpr (reading) value = name;
    } else if constexpr (std::ranges::range<T>) {
        const size_t count = transfer_number(stream, value.size());
        if constexpr (reading) value.resize(count);
        transfer_run(stream, value.data(), count);
    } else {
        members(value, [&](auto&... member) { (transfer(stream, member), ...); });
    }
}

}  // namespace

std::string to_bytes(const Scene& scene) {
    std::string bytes;
    Writer writer{&bytes};
    transfer(writer, scene);
    return bytes;
}

size_t byte_count(const Scene& scene) {
    Writer counter;
    transfer(counter, scene);
    return counter.count;
}

Scene from_bytes(std::string_view bytes) {
    Scene scene;
    Reader reader{bytes};
    transfer(reader, scene);
    validate(scene);
    return scene;
}

}  // namespace halation::python
