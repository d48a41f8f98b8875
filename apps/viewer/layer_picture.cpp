#include "layer_picture.h"

#include <glm/gtc/color_space.hpp>

#include <functional>

namespace halation::viewer {
namespace {

using Ints = LayerValues<int32_t>;

// From a pixel's index to its colour, as sRGB from 0 to 1.
using Palette = std::function<Vec3f(size_t)>;

// Steps of the golden ratio round the colour wheel keep neighbouring numbers far apart.
Vec3f color_of_number(int32_t number) {
    const auto hue = float(glm::fract(number * 0.6180339887498949));
    return 0.62f + 0.3f * cos(glm::radians(360.f) * (hue + Vec3f(0, 1, 2) / 3.f));
}

Palette palette_for(const Layer& layer, const Ints& ids) {
    if (const auto* numbers = std::get_if<Ints>(&layer.values))
        return [numbers, step = layer.channels](size_t i) { return color_of_number((*numbers)[i * step]); };

    const auto value = [&values = std::get<LayerValues<float>>(layer.values),
                        count = layer.channels](size_t i) {
        const float* first = &values[i * count];
        return count == 1 ? Vec3f(*first) : Vec3f(first[0], first[1], count > 2 ? first[2] : 0);
    };
    if (layer.name == "normal") return [value](size_t i) { return value(i) / 2.f + 0.5f; };
    if (layer.name == "uv") return [value](size_t i) { return fract(value(i)); };
    if (layer.name == "albedo") return [value](size_t i) { return convertLinearToSRGB(value(i)); };

    Box3f range;
    for (size_t i = 0; i < ids.size(); ++i) {
        if (ids[i] != 0) range.add(value(i));
    }
    const auto share = [value, low = range.min, span = max(range.size(), 1e-30f)](size_t i) {
        return (value(i) - low) / span;
    };
    if (layer.name != "depth" && layer.name != "distance") return share;
    return [share](size_t i) {
        return 0.85f - 0.8f * sqrt(share(i));
    };  // The near is light, and gets more shades.
}

}  // namespace

ColorImage layer_picture(const Layer& layer, const Layer& ids, Rgba8 background) {
    const Ints& objects = std::get<Ints>(ids.values);
    const Palette palette = palette_for(layer, objects);
    const auto byte = [](float share) { return uint8_t(share > 0 ? std::min(share, 1.f) * 255.99f : 0); };
    ColorImage picture(layer.width, layer.height);
    for (size_t i = 0; i < objects.size(); ++i) {
        const Vec3f color = objects[i] != 0 ? palette(i) : Vec3f(0);
        picture.pixels[i] =
            objects[i] != 0 ? Rgba8{byte(color.r), byte(color.g), byte(color.b), 255} : background;
    }
    return picture;
}

}  // namespace halation::viewer
