#include "formats/write/pictures.h"

#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>

#include "color/srgb.h"
#include "core/parallel.h"
#include "image/conversions.h"
#include "image/file_types.h"
#include "image/heights.h"

namespace halation::writing {
namespace {

constexpr std::array channels{&Rgba8::r, &Rgba8::g, &Rgba8::b, &Rgba8::a};

bool is_unchanged(const ChannelSource& source, uint32_t image, size_t channel) {
    return source.image == image && source.channel == channel && source.gain == 1 && source.bias == 0;
}

// A smaller source is stretched over the picture.
void fill_channel(ColorImage& picture, size_t channel, const ChannelSource& source, const ColorImage& from) {
    std::array<uint8_t, 256> levels{};
    for (int level = 0; level < 256; ++level) {
        const double stored = source.srgb ? srgb_to_linear(level / 255.0) : level / 255.0;
        const double value = std::clamp(source.bias + source.gain * stored, 0.0, 1.0);
        levels[level] = uint8_t(std::lround(255 * (source.srgb ? linear_to_srgb(value) : value)));
    }
    parallel_for(picture.height, [&](size_t y) {
        const Rgba8* row = &from.at(0, int(y) * from.height / picture.height);
        for (int x = 0; x < picture.width; ++x) {
            const Rgba8 texel = row[x * from.width / picture.width];
            picture.at(x, int(y)).*channels[channel] = levels[texel.*channels[source.channel]];
        }
    });
}

}  // namespace

Recipe recipe_of(uint32_t image) { return {{{image, red}, {image, green}, {image, blue}, {image, alpha}}}; }

bool same_placement(const Texture& a, const Texture& b) {
    return a.uv_set == b.uv_set && a.uv_transform == b.uv_transform;
}

const DecodedImage* Pictures::decoded(uint32_t image) {
    const auto [entry, is_new] = decoded_.try_emplace(image);
    try {
        if (scene_.images[image].picture) throw Error("only a scene file holds a camera's picture");
        if (is_new) entry->second = decode_image(scene_.images[image].bytes);
    } catch (const Error& error) {
        warnings_.insert(fmt::format("texture {} is left out: {}", scene_.images[image].name, error.what()));
    }
    return entry->second ? &*entry->second : nullptr;
}

std::optional<size_t> Pictures::add(const Recipe& recipe) {
    const auto [entry, is_new] = known_.try_emplace(recipe);
    if (const auto picture = is_new ? make(recipe) : std::nullopt) {
        entry->second = pictures_.size();
        pictures_.push_back(*picture);
    }
    return entry->second;
}

std::optional<size_t> Pictures::add_normal_map(uint32_t image) {
    const DecodedImage* map = decoded(image);
    if (map == nullptr) return std::nullopt;
    if (!is_grey(map->image)) return add(recipe_of(image));
    const auto [entry, is_new] = of_heights_.try_emplace(image, pictures_.size());
    if (is_new) {
        const std::string& png = encoded_.emplace_back(encode_png(normals_of_heights(map->image)));
        pictures_.push_back({std::as_bytes(std::span(png)), false});
    }
    return entry->second;
}

ChannelSource Pictures::alpha_of(const Material& material) {
    if (!material.alpha_texture || material.alpha_mode == AlphaMode::opaque) return {};
    const uint32_t image = material.alpha_texture->image;
    if (!material.alpha_from_grey) return {image, alpha};
    const DecodedImage* map = decoded(image);
    const bool from_grey =
        map != nullptr && (!map->has_alpha || (is_opaque(map->image) && is_grey(map->image)));
    return {image, from_grey ? green : alpha};
}

std::optional<Picture> Pictures::make(const Recipe& recipe) {
    const auto unchanged = [&](size_t c) {
        return is_unchanged(recipe[c], recipe[red].image.value_or(0), c);
    };
    if (unchanged(red) && unchanged(green) && unchanged(blue) && unchanged(alpha)) {
        const std::span bytes = scene_.images[*recipe[red].image].bytes;
        const std::string_view start(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        const bool jpeg = start.starts_with("\xff\xd8");
        if (jpeg || start.starts_with(png_signature)) return Picture{bytes, jpeg};
    }

    std::array<const DecodedImage*, 4> sources{};
    int width = 0, height = 0;
    for (size_t c = 0; c < 4; ++c) {
        sources[c] = recipe[c].image ? decoded(*recipe[c].image) : nullptr;
        if (sources[c] == nullptr) continue;
        width = std::max(width, sources[c]->image.width);
        height = std::max(height, sources[c]->image.height);
    }
    if (width == 0) return std::nullopt;
    ColorImage picture(width, height);
    std::ranges::fill(picture.pixels, Rgba8{255, 255, 255, 255});
    for (size_t c = 0; c < 4; ++c) {
        if (sources[c] != nullptr) fill_channel(picture, c, recipe[c], sources[c]->image);
    }
    return Picture{std::as_bytes(std::span(encoded_.emplace_back(encode_png(picture)))), false};
}

}  // namespace halation::writing
