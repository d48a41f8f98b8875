#include "material.h"

#include <algorithm>

namespace halation::python {
namespace {

struct Anything {
    template <class T>
    operator T() const {
        return {};
    }
};

template <size_t... Index>
constexpr bool has_at_least(std::index_sequence<Index...> /*members*/) {
    return requires { Material{(void(Index), Anything())...}; };
}

constexpr size_t listed = 33 + texture_slots.size() + 1;  // Only pickles hold `classic`.
static_assert(has_at_least(std::make_index_sequence<listed>()) &&
                  !has_at_least(std::make_index_sequence<listed + 1>()),
              "list Material's new member in for_each_member and in halation/material.py");

nb::object describe(const Texture& texture, const Scene& scene) {
    const std::vector<std::byte>& image = scene.images[texture.image].bytes;
    return nb::make_tuple(nb::bytes(image.data(), image.size()), texture.uv_set, texture.uv_transform,
                          int(texture.wrap_u), int(texture.wrap_v), texture.pixelated);
}

uint32_t add_image(Scene& scene, const char* name, std::span<const std::byte> bytes) {
    const auto same = [&](const EncodedImage& image) { return std::ranges::equal(image.bytes, bytes); };
    const size_t index = std::ranges::find_if(scene.images, same) - scene.images.begin();
    if (index == scene.images.size()) scene.images.push_back({name, {bytes.begin(), bytes.end()}});
    return index;
}

Texture add_texture(Scene& scene, const char* name, nb::handle members) {
    return {add_image(scene, name, bytes_of(nb::cast<nb::bytes>(members[0]))),
            nb::cast<uint32_t>(members[1]),
            nb::cast<glm::mat3x2>(members[2]),
            Wrap(nb::cast<uint8_t>(members[3])),
            Wrap(nb::cast<uint8_t>(members[4])),
            nb::cast<bool>(members[5])};
}

}  // namespace

nb::dict describe(const Material& material, const Scene& scene) {
    nb::dict members;
    for_each_member(material, [&]<class T>(const char* name, const T& member) {
        if constexpr (std::same_as<T, std::optional<Texture>>) {
            members[name] = member ? describe(*member, scene) : nb::none();
        } else if constexpr (std::same_as<T, std::string>) {
            members[name] = text(member);
        } else if constexpr (std::is_enum_v<T>) {
            members[name] = int(member);
        } else {
            members[name] = member;
        }
    });
    return members;
}

uint32_t add_material(Scene& scene, const nb::dict& members) {
    Material material;
    for_each_member(material, [&]<class T>(const char* name, T& member) {
        const nb::object value = members[name];
        if constexpr (std::same_as<T, std::optional<Texture>>) {
            if (!value.is_none()) member = add_texture(scene, name, value);
        } else if constexpr (std::is_enum_v<T>) {
            member = T(nb::cast<uint8_t>(value));
        } else {
            member = nb::cast<T>(value);
        }
    });
    scene.materials.push_back(std::move(material));
    return scene.materials.size() - 1;
}

}  // namespace halation::python
