#pragma once

#include <deque>
#include <map>

#include "formats/write/writers.h"
#include "image/codecs.h"

namespace halation::writing {

enum Channel : uint8_t { red, green, blue, alpha };

// Where one channel of a picture comes from: bias + gain * the source's value. With no image it is white.
struct ChannelSource {
    std::optional<uint32_t> image;
    Channel channel = red;
    float gain = 1;
    float bias = 0;
    bool srgb = false;  // Then gain and bias act on the light that the value stands for.
    auto operator<=>(const ChannelSource&) const = default;
};

using Recipe = std::array<ChannelSource, 4>;

// An image's channels as they are.
[[nodiscard]] Recipe recipe_of(uint32_t image);

// Whether two textures can be read from one picture.
[[nodiscard]] bool same_placement(const Texture& a, const Texture& b);

// A PNG or JPEG file.
struct Picture {
    std::span<const std::byte> bytes;
    bool jpeg;
};

// Makes the image files that a written model needs, each once. The scene's own PNG and JPEG files are passed
// on untouched wherever they serve.
class Pictures {
public:
    Pictures(const Scene& scene, Warnings& warnings) : scene_(scene), warnings_(warnings) {}

    // An index into all(). Nothing, with a warning, if the recipe's images cannot be decoded.
    std::optional<size_t> add(const Recipe& recipe);
    // The same, but grey heights are turned into normals, as the renderers turn them.
    std::optional<size_t> add_normal_map(uint32_t image);

    // The channel that the renderers take a material's alpha from; white if it has none.
    ChannelSource alpha_of(const Material& material);

    // Null, with a warning, if it cannot be decoded.
    const DecodedImage* decoded(uint32_t image);

    [[nodiscard]] const std::vector<Picture>& all() const { return pictures_; }

    std::optional<uint32_t> unmipped;  // One of the scene's images, which is to have no mipmaps.

private:
    std::optional<Picture> make(const Recipe& recipe);

    const Scene& scene_;
    Warnings& warnings_;
    std::map<uint32_t, std::optional<DecodedImage>> decoded_;
    std::map<Recipe, std::optional<size_t>> known_;
    std::map<uint32_t, size_t> of_heights_;
    std::deque<std::string> encoded_;
    std::vector<Picture> pictures_;
};

}  // namespace halation::writing
