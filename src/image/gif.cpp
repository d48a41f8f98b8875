// stb_image decodes the first frame. It reads zeros past the end of a file, so cuts are caught here.
#include <stb_image.h>

#include <algorithm>
#include <memory>

#include "image/byte_reader.h"

namespace halation {
namespace {

struct GifStream {
    ImageBytes rest;
    bool overrun = false;

    ImageBytes take(size_t count) {
        const ImageBytes taken = rest.first(std::min(count, rest.size()));
        rest = rest.subspan(taken.size());
        return taken;
    }
};

// stb_image reads ahead, so a short read is normal; it asks again only if it needs more.
constexpr stbi_io_callbacks stream_callbacks{
    .read =
        [](void* user, char* out, int count) {
            GifStream& stream = *static_cast<GifStream*>(user);
            stream.overrun |= stream.rest.empty() && count > 0;
            return int(std::ranges::copy(stream.take(count), out).out - out);
        },
    .skip = [](void* user, int count) { static_cast<GifStream*>(user)->take(count); },
    .eof = [](void* user) { return int(static_cast<GifStream*>(user)->rest.empty()); },
};

}  // namespace

DecodedImage decode_gif(ImageFile bytes) {
    ByteReader header(bytes);
    header.take(6);
    auto width = int(header.number(2));
    auto height = int(header.number(2));
    constexpr size_t most_pixels_per_byte = 2731;  // A code of 12 bits stands for up to 4096 pixels.
    ColorImage image = new_image<Rgba8>(width, height, bytes, most_pixels_per_byte * bytes.size());

    GifStream stream{bytes};
    const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
        stbi_load_from_callbacks(&stream_callbacks, &stream, &width, &height, nullptr, STBI_rgb_alpha),
        stbi_image_free);
    if (stream.overrun) throw Error(fmt::format("byte {}: the GIF is cut short", bytes.size()));
    if (!pixels) throw Error("the GIF is corrupt");
    std::copy_n(reinterpret_cast<const Rgba8*>(pixels.get()), image.pixels.size(), image.pixels.begin());
    return with_alpha_if_used(std::move(image));
}

}  // namespace halation
