// Windows and OS/2 bitmaps. stb_image cannot read their run-length forms.
#include <bit>
#include <cstdlib>

#include "image/packed_pixels.h"

namespace halation {
namespace {

enum class Coding : uint8_t { plain, runs_of_bytes, runs_of_nibbles, bit_fields, alpha_bit_fields = 6 };

struct Bmp {
    size_t pixels_offset = 0;
    int64_t width = 0;
    int64_t height = 0;  // Negative if the top row is first.
    unsigned depth = 0;
    Coding coding = Coding::plain;
    BitFields fields{{}};
    std::vector<Rgba8> palette;

    [[nodiscard]] bool has_runs() const {
        return coding == Coding::runs_of_bytes || coding == Coding::runs_of_nibbles;
    }
};

bool is_known(uint32_t coding, unsigned depth) {
    switch (Coding(std::min(coding, 255U))) {
        case Coding::plain: return depth == 24 || (std::has_single_bit(depth) && depth <= 32);
        case Coding::runs_of_bytes: return depth == 8;
        case Coding::runs_of_nibbles: return depth == 4;
        case Coding::bit_fields:
        case Coding::alpha_bit_fields: return depth == 16 || depth == 32;
    }
    return false;
}

// It lies between the header and the pixels, and may be shorter than the depth allows.
std::vector<Rgba8> read_bmp_palette(ByteReader reader, size_t start, size_t entry_size, const Bmp& bmp) {
    reader.take(start);
    const size_t room = (std::max(bmp.pixels_offset, start) - start) / entry_size;
    std::vector<Rgba8> palette(std::min(room, size_t{1} << bmp.depth));
    for (Rgba8& color : palette) color = BitFields::usual(24, false).unpack(reader.number(entry_size));
    return palette;
}

Bmp read_bmp_header(ImageBytes file) {
    ByteReader reader(file);
    Bmp bmp;
    reader.take(10);
    bmp.pixels_offset = reader.number(4);
    const size_t header_size = reader.number(4);
    const bool os2 = header_size == 12;
    bmp.width = int32_t(reader.number(os2 ? 2 : 4));
    bmp.height = int32_t(reader.number(os2 ? 2 : 4));
    reader.take(2);
    bmp.depth = reader.number(2);
    const uint32_t coding = header_size >= 20 ? reader.number(4) : 0;
    if (!is_known(coding, bmp.depth))
        reader.fail(fmt::format("a BMP of depth {} with compression {} cannot be read", bmp.depth, coding));
    if (bmp.pixels_offset < 14 + header_size) reader.fail("the BMP's pixels start inside its header");
    bmp.coding = Coding(coding);
    bmp.fields = BitFields::usual(bmp.depth, bmp.depth == 32);
    if (bmp.coding >= Coding::bit_fields) {
        reader.take(20);
        const bool alpha = header_size >= 56 || bmp.coding == Coding::alpha_bit_fields;
        bmp.fields =
            BitFields({reader.number(4), reader.number(4), reader.number(4), alpha ? reader.number(4) : 0});
    }
    if (bmp.depth <= 8) bmp.palette = read_bmp_palette(ByteReader(file), 14 + header_size, os2 ? 3 : 4, bmp);
    return bmp;
}

std::span<Rgba8> bmp_row(const Bmp& bmp, ColorImage& image, int row) {
    return {&image.at(0, bmp.height < 0 ? row : image.height - 1 - row), size_t(image.width)};
}

// Rows are padded to a multiple of four bytes.
void read_rows(ByteReader& reader, const Bmp& bmp, ColorImage& image) {
    const size_t row_size = (size_t(image.width) * bmp.depth + 7) / 8;
    for (int y = 0; y < image.height; ++y) {
        const std::span<Rgba8> row = bmp_row(bmp, image, y);
        if (bmp.depth <= 8) {
            const uint8_t* indices = reader.take(row_size).data();
            for (size_t x = 0; x < row.size(); ++x)
                row[x] = look_up(bmp.palette, sample_at(indices, x, bmp.depth), reader);
        } else {
            for (Rgba8& pixel : row) pixel = bmp.fields.unpack(reader.number(bmp.depth / 8));
        }
        if (y + 1 < image.height) reader.take(-row_size % 4);
    }
}

// Pairs of bytes: a count and the indices to repeat, or else zero and a command. What is skipped gets the
// palette's first colour, and what overruns a row is padding.
void read_bmp_runs(ByteReader& reader, const Bmp& bmp, ColorImage& image) {
    enum Command : uint8_t { end_of_row, end_of_image, skip };
    std::ranges::fill(image.pixels, look_up(bmp.palette, 0, reader));
    size_t x = 0;
    for (int y = 0; y < image.height;) {
        const ImageBytes pair = reader.take(2);
        const auto paint = [&](size_t count, ImageBytes indices) {
            const std::span<Rgba8> row = bmp_row(bmp, image, y);
            const size_t period = 8 * indices.size() / bmp.depth;
            for (size_t i = 0; i < count && x < row.size(); ++i)
                row[x++] = look_up(bmp.palette, sample_at(indices.data(), i % period, bmp.depth), reader);
        };
        if (pair[0] > 0) {
            paint(pair[0], pair.last(1));
        } else if (pair[1] == end_of_row) {
            x = 0;
            ++y;
        } else if (pair[1] == end_of_image) {
            return;
        } else if (pair[1] == skip) {
            x += reader.number(1);
            y += int(reader.number(1));
        } else {
            paint(pair[1], reader.take((size_t{pair[1]} * bmp.depth + 15) / 16 * 2));
        }
    }
}

}  // namespace

DecodedImage decode_bmp(ImageFile bytes) {
    const Bmp bmp = read_bmp_header(bytes);
    ByteReader reader(bytes);
    reader.take(bmp.pixels_offset);
    const size_t room = bmp.has_runs() ? any_number : 8 * reader.rest().size() / bmp.depth;
    DecodedImage decoded{.image = new_image<Rgba8>(bmp.width, std::abs(bmp.height), bytes, room),
                         .has_alpha = bmp.fields.has_alpha()};
    (bmp.has_runs() ? read_bmp_runs : read_rows)(reader, bmp, decoded.image);
    drop_unused_alpha(decoded);
    return decoded;
}

}  // namespace halation
