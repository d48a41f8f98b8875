// Netpbm's grey and colour images: a few numbers in text, and then the samples, in text or in binary.
#include <algorithm>
#include <charconv>

#include "image/byte_reader.h"

namespace halation {
namespace {

uint32_t read_decimal(ByteReader& reader) {
    const auto text = [&] { return as_text(reader.rest()); };
    const auto skip_spaces = [&] { reader.take(text().find_first_not_of(" \t\r\n")); };
    for (skip_spaces(); text().starts_with('#'); skip_spaces()) reader.line();
    uint32_t value = 0;
    const auto [end, error] = std::from_chars(text().begin(), text().end(), value);
    if (error != std::errc()) reader.fail("a number is expected");
    reader.take(end - text().begin());
    return value;
}

}  // namespace

DecodedImage decode_pnm(ImageFile bytes) {
    ByteReader reader(bytes);
    const uint8_t kind = reader.take(2)[1];
    const bool binary = kind == '5' || kind == '6';
    const bool grey = kind == '2' || kind == '5';
    const uint32_t width = read_decimal(reader);
    const uint32_t height = read_decimal(reader);
    const uint32_t white = read_decimal(reader);
    if (white == 0 || white > UINT16_MAX)
        reader.fail(fmt::format("white is {}, but must be 1 to 65535", white));
    reader.take(1);

    const unsigned depth = white > 255 ? 16 : 8;
    const auto read_sample = [&] {
        return std::min(white,
                        binary ? sample_at(reader.take(depth / 8).data(), 0, depth) : read_decimal(reader));
    };
    const auto to_byte = [&](uint32_t sample) { return uint8_t((255 * sample + white / 2) / white); };
    ColorImage image = new_image<Rgba8>(width, height, bytes, reader.rest().size());
    if (bytes.deep) *bytes.deep = {image.width, image.height};
    for (size_t i = 0; i < image.pixels.size(); ++i) {
        const uint32_t first = read_sample();
        image.pixels[i] = {to_byte(first), to_byte(grey ? first : read_sample()),
                           to_byte(grey ? first : read_sample()), 255};
        if (bytes.deep) bytes.deep->pixels[i] = float(first) / float(white);
    }
    return {.image = std::move(image)};
}

}  // namespace halation
