#include "material.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/limits.h"
#include "medium.h"
#include "scene/patterns.h"

namespace halation::python {
namespace {

nb::object describe(const EncodedImage& image, const Scene& scene) {
    if (!image.picture) return nb::bytes(image.bytes.data(), image.bytes.size());
    const auto [camera, width, height] = *image.picture;
    return nb::make_tuple(text(scene.cameras[camera].name), width, height);
}

nb::object describe(const Texture& texture, const Scene& scene) {
    return nb::make_tuple(describe(scene.images[texture.image], scene), texture.uv_set, texture.uv_transform,
                          int(texture.wrap_u), int(texture.wrap_v), texture.pixelated);
}

nb::object describe(const Pattern& p, const Scene& scene) {
    nb::list ramp;
    for (const RampStop& stop : p.ramp) ramp.append(nb::make_tuple(stop.at, stop.color));
    return nb::make_tuple(int(p.kind), int(p.target), int(p.space), p.size, p.position, p.axis, p.velocity,
                          p.turbulence, p.octaves, p.seed, ramp,
                          p.image ? describe(scene.images[*p.image], scene) : nb::none(), p.slices);
}

CameraPicture find_picture(const Scene& scene, std::string_view slot, nb::handle members) {
    const auto name = nb::cast<std::string>(members[0]);
    const auto width = nb::cast<int>(members[1]), height = nb::cast<int>(members[2]);
    if (slot == "bump_texture" || slot == "light_texture")
        throw std::invalid_argument(fmt::format("{} cannot be a camera's picture", slot));
    if (std::min(width, height) < 1 || std::max(width, height) > limits::image_side)
        throw std::invalid_argument(
            fmt::format("a picture's sides must be from 1 to {}", limits::image_side));
    for (uint32_t i = scene.cameras.size(); i-- > 0;) {
        if (scene.cameras[i].name == name) return {i, width, height};
    }
    throw std::invalid_argument(
        fmt::format("{} shows camera {:?}, but there is none; add it first", slot, name));
}

uint32_t add_image(Scene& scene, const char* name, nb::handle source) {
    std::optional<CameraPicture> picture;
    std::span<const std::byte> bytes;
    if (nb::isinstance<nb::bytes>(source)) {
        bytes = bytes_of(nb::borrow<nb::bytes>(source));
    } else {
        picture = find_picture(scene, name, source);
    }
    const auto same = [&](const EncodedImage& image) {
        if (!picture || !image.picture)
            return !picture && !image.picture && std::ranges::equal(image.bytes, bytes);
        const auto [camera, width, height] = *image.picture;
        return camera == picture->camera && width == picture->width && height == picture->height;
    };
    const size_t index = std::ranges::find_if(scene.images, same) - scene.images.begin();
    if (index == scene.images.size()) scene.images.push_back({name, {bytes.begin(), bytes.end()}, picture});
    return index;
}

Pattern add_pattern(Scene& scene, nb::handle members) {
    Pattern pattern{PatternKind(nb::cast<uint8_t>(members[0])),
                    PatternTarget(nb::cast<uint8_t>(members[1])),
                    PatternSpace(nb::cast<uint8_t>(members[2])),
                    nb::cast<Vec3f>(members[3]),
                    nb::cast<Vec3f>(members[4]),
                    nb::cast<Vec3f>(members[5]),
                    nb::cast<Vec3f>(members[6]),
                    nb::cast<float>(members[7]),
                    nb::cast<int>(members[8]),
                    nb::cast<uint32_t>(members[9])};
    for (const nb::handle stop : nb::object(members[10]))
        pattern.ramp.push_back({nb::cast<float>(stop[0]), nb::cast<Vec3f>(stop[1])});
    if (const nb::object image = members[11]; !image.is_none())
        pattern.image = add_image(scene, "volume", image);
    pattern.slices = nb::cast<int>(members[12]);
    if (const auto fault = fault_of(pattern, scene)) throw std::invalid_argument("a pattern's " + *fault);
    return pattern;
}

Texture add_texture(Scene& scene, const char* name, nb::handle members) {
    return {add_image(scene, name, members[0]),  nb::cast<uint32_t>(members[1]),
            nb::cast<glm::mat3x2>(members[2]),   Wrap(nb::cast<uint8_t>(members[3])),
            Wrap(nb::cast<uint8_t>(members[4])), nb::cast<bool>(members[5])};
}

}  // namespace

nb::dict describe(const Material& material, const Scene& scene) {
    nb::dict members;
    for_each_member(material, [&]<class T>(const char* name, const T& member) {
        if constexpr (std::same_as<T, std::optional<Texture>>) {
            members[name] = member ? describe(*member, scene) : nb::none();
        } else if constexpr (std::same_as<T, std::vector<Pattern>>) {
            nb::list patterns;
            for (const Pattern& pattern : member) patterns.append(describe(pattern, scene));
            members[name] = patterns;
        } else if constexpr (std::same_as<T, decltype(HeldBrdf::table)>) {
            members[name] = member ? nb::cast(HeldBrdf{member}) : nb::none();
        } else if constexpr (std::same_as<T, std::shared_ptr<const Medium>>) {
            members[name] = medium_to_python(member);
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
        } else if constexpr (std::same_as<T, std::vector<Pattern>>) {
            for (const nb::handle pattern : value) member.push_back(add_pattern(scene, pattern));
        } else if constexpr (std::same_as<T, decltype(HeldBrdf::table)>) {
            if (!value.is_none()) member = nb::cast<const HeldBrdf&>(value).table;
        } else if constexpr (std::same_as<T, std::shared_ptr<const Medium>>) {
            member = medium_from_python(value);
        } else if constexpr (std::is_enum_v<T>) {
            member = T(nb::cast<uint8_t>(value));
        } else {
            member = nb::cast<T>(value);
        }
    });
    scene.materials.push_back(std::move(material));
    return scene.materials.size() - 1;
}

void bind_material(nb::module_& module) {
    module.def("describe_material", [] {
        nb::dict numbers, colors;
        nb::list lobes, read_alpha;
        for (const MaterialValue& value : material_values) {
            const nb::tuple range = nb::make_tuple(value.range.low, value.range.high);
            if (std::holds_alternative<float Material::*>(value.member)) numbers[value.name.data()] = range;
            if (std::holds_alternative<Vec3f Material::*>(value.member)) colors[value.name.data()] = range;
            if (value.is_lobe) lobes.append(value.name.data());
        }
        for (const MaterialTexture& texture : material_textures) {
            if (texture.factor && texture.factor->is_lobe) lobes.append(texture.name.data());
            if (texture.channel == MapChannel::alpha) read_alpha.append(texture.name.data());
        }
        return nb::make_tuple(numbers, colors, lobes, read_alpha);
    });
}

}  // namespace halation::python
