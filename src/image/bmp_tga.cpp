// stb_image decodes both of these formats. It reads zeros past the end of a file, so cuts are caught here.
#include <halation/error.h>

#include <fmt/format.h>
#include <stb_image.h>

#include <algorithm>
#include <memory>

#include "image/file_types.h"

namespace halation {
namespace {

struct Stream {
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
            Stream& stream = *static_cast<Stream*>(user);
            stream.overrun |= stream.rest.empty() && count > 0;
            return int(std::ranges::copy(stream.take(count), out).out - out);
        },
    .skip = [](void* user, int count) { static_cast<Stream*>(user)->take(count); },
    .eof = [](void* user) { return int(static_cast<Stream*>(user)->rest.empty()); },
};

DecodedImage decode_with_stb(ImageBytes bytes, std::string_view format, uint64_t room) {
    const auto unusable = [&] {
        return Error(fmt::format("the {} is damaged, or of a kind that cannot be read", format));
    };
    int width = 0;
    int height = 0;
    int channels = 0;
    if (stbi_info_from_memory(bytes.data(), int(bytes.size()), &width, &height, &channels) == 0)
        throw unusable();
    check_image_size(width, std::abs(int64_t{height}),
                     room);  // A BMP stored top first has a negative height.

    Stream stream{bytes};
    const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
        stbi_load_from_callbacks(&stream_callbacks, &stream, &width, &height, &channels, STBI_rgb_alpha),
        stbi_image_free);
    if (stream.overrun) throw Error(fmt::format("byte {}: the {} is cut short", bytes.size(), format));
    if (!pixels) throw unusable();
    DecodedImage decoded{.image = ColorImage(width, height),
                         .has_alpha = channels == STBI_grey_alpha || channels == STBI_rgb_alpha};
    std::copy_n(reinterpret_cast<const Rgba8*>(pixels.get()), decoded.image.pixels.size(),
                decoded.image.pixels.begin());
    return decoded;
}

// From Truevision's TGA File Format Specification 2.0.
struct TgaHeader {
    static constexpr size_t size = 18;

    bool known_type;
    bool run_length_coded;
    size_t pixel_size;
    size_t pixels_offset;
    bool declares_alpha;

    explicit TgaHeader(ImageBytes bytes)
        : known_type(bytes[1] <= 1 && (bytes[2] & ~8) >= 1 && (bytes[2] & ~8) <= 3),
          run_length_coded((bytes[2] & 8) != 0),
          pixel_size((bytes[16] + 7) / 8),
          pixels_offset(size + bytes[0] +
                        size_t{bytes[1]} * (bytes[5] + 256 * bytes[6]) * ((bytes[7] + 7) / 8)),
          declares_alpha((bytes[17] & 15) != 0) {}
};

}  // namespace

DecodedImage decode_bmp(ImageBytes bytes) { return decode_with_stb(bytes, "BMP", 8 * bytes.size()); }

bool looks_like_tga(ImageBytes bytes) {
    if (bytes.size() < TgaHeader::size) return false;
    const TgaHeader header(bytes);
    return header.known_type && header.pixel_size >= 1 && header.pixel_size <= 4;
}

DecodedImage decode_tga(ImageBytes bytes) {
    const TgaHeader header(bytes);
    const size_t stored = (bytes.size() - std::min(bytes.size(), header.pixels_offset)) / header.pixel_size;
    constexpr size_t longest_run = 128;
    DecodedImage decoded =
        decode_with_stb(bytes, "TGA", header.run_length_coded ? longest_run * stored : stored);
    // Some programs fill a fourth channel with zeros, and mean nothing by it.
    if (!header.declares_alpha &&
        std::ranges::all_of(decoded.image.pixels, [](Rgba8 p) { return p.a == 0; })) {
        for (Rgba8& pixel : decoded.image.pixels) pixel.a = 255;
        decoded.has_alpha = false;
    }
    return decoded;
}

}  // namespace halation
