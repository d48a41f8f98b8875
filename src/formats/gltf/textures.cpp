#include "formats/gltf/textures.h"

#include <fmt/format.h>

#include <cmath>

#include "formats/gltf/uri.h"
#include "formats/text.h"
#include "scene/properties.h"

namespace halation::gltf {
namespace {

// OpenGL's constants.
constexpr uint64_t gl_nearest = 9728;
constexpr uint64_t gl_repeat = 10497;
constexpr uint64_t gl_clamp_to_edge = 33071;
constexpr uint64_t gl_mirrored_repeat = 33648;

Wrap read_wrap(const Json& json, const Document& document) {
    const uint64_t code = json.integer_or(gl_repeat);
    if (code == gl_clamp_to_edge) return Wrap::clamp;
    if (code == gl_mirrored_repeat) return Wrap::mirror;
    if (code != gl_repeat)
        document.warn(json, fmt::format("{} is not a wrap mode; the texture repeats", code));
    return Wrap::repeat;
}

glm::mat3x2 read_uv_transform(const Json& json) {
    return put_together(UvTransformParts{json["offset"].numbers_or(Vec2d(0)), json["rotation"].number_or(0),
                                         json["scale"].numbers_or(Vec2d(1))});
}

uint32_t read_uv_set(const Json& json) {
    const uint64_t set = json.integer_or(0);
    if (set >= max_uv_sets) json.fail(fmt::format("must be below {}, not {}", max_uv_sets, set));
    return uint32_t(set);
}

}  // namespace

Textures::Textures(Document& document, Buffers& buffers)
    : document_(document),
      buffers_(buffers),
      images_(document.root()["images"]),
      textures_(document.root()["textures"]),
      samplers_(document.root()["samplers"]) {}

std::optional<Texture> Textures::read(const Json& info) {
    if (!info) return std::nullopt;
    const Json& json = textures_[info["index"]];
    const auto image = choose_image(json);
    if (!image) return std::nullopt;

    const Json transform = info["extensions"]["KHR_texture_transform"];
    Texture texture{.image = *image,
                    .uv_set = read_uv_set(transform["texCoord"] ? transform["texCoord"] : info["texCoord"]),
                    .uv_transform = read_uv_transform(transform)};
    if (const Json reference = json["sampler"]) {
        const Json& sampler = samplers_[reference];
        texture.wrap_u = read_wrap(sampler["wrapS"], document_);
        texture.wrap_v = read_wrap(sampler["wrapT"], document_);
        texture.pixelated = sampler["magFilter"].integer_or(0) == gl_nearest;
    }
    return texture;
}

// Beside an extension's image, the texture's own `source` is only a fallback.
std::optional<uint32_t> Textures::choose_image(const Json& texture) {
    const Json webp = texture["extensions"]["EXT_texture_webp"]["source"];
    const Json plain = texture["source"];
    for (const Json& source : {webp, plain}) {
        if (!source) continue;
        if (const auto image = images_.get(source, [&](const Json& json) { return read_image(json); }))
            return image;
    }
    if (!webp && !plain) {
        const auto extensions = texture["extensions"].keys();
        document_.warn(texture, extensions.empty() ? "has no image, and is left out"
                                                   : fmt::format("is left out, as its only image needs {}",
                                                                 extensions.front()));
    }
    return std::nullopt;
}

std::optional<uint32_t> Textures::read_image(const Json& image) {
    Source& source = document_.source();
    const Json uri = image["uri"];
    std::vector<std::byte> bytes;
    if (const Json view = image["bufferView"]) {
        const Bytes stored = buffers_.view(view).bytes;
        document_.spend(stored.size(), image);
        bytes.assign(stored.begin(), stored.end());
    } else if (!uri) {
        document_.warn(image, "has neither a uri nor a bufferView, and is left out");
        return std::nullopt;
    } else if (is_data_uri(uri)) {
        bytes = read_data_uri(uri);
    } else {
        return source.add_image(percent_decoded(uri.text()), source.file().parent_path());
    }
    source.scene.images.push_back({image.place(), std::move(bytes)});
    return uint32_t(source.scene.images.size() - 1);
}

}  // namespace halation::gltf
