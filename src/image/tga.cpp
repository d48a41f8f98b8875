// Truevision's TGA, version 2.0. stb_image ignores its 1-bit alpha, palette offsets and right-hand origins.
#include "image/packed_pixels.h"

namespace halation {
namespace {

enum class Kind : uint8_t { indexed = 1, color, grey };

struct Header {
    static constexpr size_t size = 18;

    size_t id_size;
    unsigned has_palette;
    unsigned type;
    size_t first_color, color_count;
    unsigned palette_depth;
    uint32_t screen_position, width, height;
    unsigned depth;
    unsigned flags;

    explicit Header(ByteReader& reader)
        : id_size(reader.number(1)),
          has_palette(reader.number(1)),
          type(reader.number(1)),
          first_color(reader.number(2)),
          color_count(reader.number(2)),
          palette_depth(reader.number(1)),
          screen_position(reader.number(4)),
          width(reader.number(2)),
          height(reader.number(2)),
          depth(reader.number(1)),
          flags(reader.number(1)) {}

    [[nodiscard]] Kind kind() const { return Kind(type & ~8U); }
    [[nodiscard]] bool has_runs() const { return (type & 8) != 0; }
    [[nodiscard]] bool declares_alpha() const { return (flags & 15) != 0; }
    [[nodiscard]] bool right_first() const { return (flags & 16) != 0; }
    [[nodiscard]] bool top_first() const { return (flags & 32) != 0; }
    [[nodiscard]] size_t pixel_size() const { return (depth + 7) / 8; }

    // Of the pixels or, if they are indices, of the palette.
    [[nodiscard]] BitFields fields() const {
        if (kind() == Kind::grey) return BitFields({0xff, 0xff, 0xff, depth == 16 ? 0xff00U : 0});
        const unsigned bits = kind() == Kind::indexed ? palette_depth : depth;
        return BitFields::usual(bits, bits == 32 || declares_alpha());
    }
};

bool is_color_depth(unsigned depth) { return depth == 15 || depth == 16 || depth == 24 || depth == 32; }

std::vector<Rgba8> read_palette(ByteReader& reader, const Header& header) {
    if (header.has_palette == 0) return {};
    const BitFields fields = header.fields();
    std::vector<Rgba8> palette(header.first_color, Rgba8{0, 0, 0, 255});
    for (size_t i = 0; i < header.color_count; ++i)
        palette.push_back(fields.unpack(reader.number((header.palette_depth + 7) / 8)));
    return palette;
}

// A packet's first byte counts its pixels, and its top bit says that they are all the same.
template <class ReadPixel>
void read_packets(ByteReader& reader, std::span<Rgba8> pixels, const ReadPixel& read_pixel) {
    while (!pixels.empty()) {
        const size_t code = reader.number(1);
        const std::span<Rgba8> packet = pixels.first(std::min(code % 128 + 1, pixels.size()));
        if (code >= 128) {
            std::ranges::fill(packet, read_pixel());
        } else {
            std::ranges::generate(packet, read_pixel);
        }
        pixels = pixels.subspan(packet.size());
    }
}

void turn_upright(const Header& header, ColorImage& image) {
    const auto row = [&](int y) { return std::span(&image.at(0, y), image.width); };
    for (int y = 0; !header.top_first() && y < image.height / 2; ++y)
        std::ranges::swap_ranges(row(y), row(image.height - 1 - y));
    for (int y = 0; header.right_first() && y < image.height; ++y) std::ranges::reverse(row(y));
}

}  // namespace

bool looks_like_tga(ImageBytes bytes) {
    if (bytes.size() < Header::size) return false;
    ByteReader reader(bytes);
    const Header header(reader);
    if (header.has_palette > 1 || (header.has_palette == 1 && header.palette_depth > 32)) return false;
    const bool narrow = header.depth == 8 || header.depth == 16;
    switch (header.kind()) {
        case Kind::indexed: return narrow && is_color_depth(header.palette_depth);
        case Kind::color: return is_color_depth(header.depth);
        case Kind::grey: return narrow;
    }
    return false;
}

DecodedImage decode_tga(ImageFile bytes) {
    ByteReader reader(bytes);
    const Header header(reader);
    reader.take(header.id_size);
    const std::vector<Rgba8> palette = read_palette(reader, header);
    const BitFields fields = header.fields();
    const auto read_pixel = [&, size = header.pixel_size(), indexed = header.kind() == Kind::indexed] {
        const uint32_t number = reader.number(size);
        return indexed ? look_up(palette, number, reader) : fields.unpack(number);
    };

    const size_t longest_run = header.has_runs() ? 128 : 1;
    const size_t room = reader.rest().size() / header.pixel_size() * longest_run;
    DecodedImage decoded{.image = new_image<Rgba8>(header.width, header.height, bytes, room),
                         .has_alpha = fields.has_alpha()};
    if (header.has_runs()) {
        read_packets(reader, decoded.image.pixels, read_pixel);
    } else {
        std::ranges::generate(decoded.image.pixels, read_pixel);
    }
    turn_upright(header, decoded.image);
    drop_unused_alpha(decoded);
    return decoded;
}

}  // namespace halation
