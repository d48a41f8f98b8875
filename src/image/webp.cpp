#include <halation/error.h>

#include <fmt/format.h>
#include <webp/decode.h>
#include <webp/encode.h>

#include <memory>

#include "image/file_types.h"

namespace halation {
namespace {

void check(VP8StatusCode status) {
    if (status == VP8_STATUS_OUT_OF_MEMORY) throw std::bad_alloc();
    if (status == VP8_STATUS_NOT_ENOUGH_DATA) throw Error("the WebP is cut short");
    if (status != VP8_STATUS_OK) throw Error("the WebP is corrupt or cut short");
}

}  // namespace

DecodedImage decode_webp(ImageFile bytes) {
    WebPDecoderConfig config;
    if (WebPInitDecoderConfig(&config) == 0)
        throw Error("libwebp is of another version than halation was built for");
    check(WebPGetFeatures(bytes.data(), bytes.size(), &config.input));
    if (config.input.has_animation != 0) throw Error("the WebP is an animation; save one frame of it");
    ColorImage image = new_image<Rgba8>(config.input.width, config.input.height, bytes, any_number);
    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = {.rgba = reinterpret_cast<uint8_t*>(image.pixels.data()),
                            .stride = image.width * int{sizeof(Rgba8)},
                            .size = image.pixels.size() * sizeof(Rgba8)};
    check(WebPDecode(bytes.data(), bytes.size(), &config));
    return {.image = std::move(image), .has_alpha = config.input.has_alpha != 0};
}

std::string encode_webp(const ColorImage& image) {
    if (std::max(image.width, image.height) > WEBP_MAX_DIMENSION)
        throw Error(fmt::format("a WebP's sides are at most {} pixels", WEBP_MAX_DIMENSION));
    WebPConfig config;
    WebPPicture picture;
    constexpr int fastest = 0;
    if (WebPConfigInit(&config) == 0 || WebPConfigLosslessPreset(&config, fastest) == 0 ||
        WebPPictureInit(&picture) == 0)
        throw Error("libwebp is of another version than halation was built for");
    config.exact = 1;  // Keeps the colour of clear pixels, as the other formats do.

    WebPMemoryWriter output;
    WebPMemoryWriterInit(&output);
    const std::unique_ptr<WebPMemoryWriter, decltype(&WebPMemoryWriterClear)> output_owner(
        &output, WebPMemoryWriterClear);
    const std::unique_ptr<WebPPicture, decltype(&WebPPictureFree)> picture_owner(&picture, WebPPictureFree);
    picture.use_argb = 1;
    picture.width = image.width;
    picture.height = image.height;
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = &output;
    const auto* pixels = reinterpret_cast<const uint8_t*>(image.pixels.data());
    if (WebPPictureImportRGBA(&picture, pixels, image.width * int{sizeof(Rgba8)}) == 0 ||
        WebPEncode(&config, &picture) == 0)
        throw std::bad_alloc();
    return std::string(as_text({output.mem, output.size}));
}

}  // namespace halation
