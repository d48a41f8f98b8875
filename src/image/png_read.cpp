#include <halation/error.h>

#include <fmt/format.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>

#include "core/buffer.h"
#include "image/png_format.h"

namespace halation {
namespace {

using png::ColorType;
using png::Filter;

struct Png {
    uint32_t width = 0;
    uint32_t height = 0;
    unsigned depth = 0;  // Bits in a sample.
    ColorType color_type = ColorType::grey;
    bool interlaced = false;
    ImageBytes palette;
    ImageBytes transparency;  // The palette's alphas, or else the one colour that is clear.
    std::vector<uint8_t> compressed;

    [[nodiscard]] size_t channels() const {
        switch (color_type) {
            case ColorType::grey:
            case ColorType::palette: return 1;
            case ColorType::grey_alpha: return 2;
            case ColorType::rgb: return 3;
            case ColorType::rgba: return 4;
        }
        return 0;
    }
    [[nodiscard]] size_t bytes_for(size_t pixels) const { return (pixels * channels() * depth + 7) / 8; }
};

// The pixels (x + i step_x, y + j step_y), which the file stores as an image of their own.
struct Pass {
    size_t x, y, step_x, step_y;

    [[nodiscard]] size_t columns(const Png& png) const { return (png.width + step_x - 1 - x) / step_x; }
    [[nodiscard]] size_t rows(const Png& png) const {
        return columns(png) == 0 ? 0 : (png.height + step_y - 1 - y) / step_y;
    }
};

std::vector<Pass> passes_of(const Png& png) {
    if (!png.interlaced) return {{0, 0, 1, 1}};
    return {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
}

uint32_t big_endian(ImageBytes bytes) {
    uint32_t value = 0;
    for (const uint8_t byte : bytes) value = value << 8 | byte;
    return value;
}

void read_header(ImageBytes header, Png& png) {
    if (header.size() != 13 || header[10] != 0 || header[11] != 0 || header[12] > 1) {
        throw Error("the PNG's header is malformed");
    }
    png.width = big_endian(header.first(4));
    png.height = big_endian(header.subspan(4, 4));
    png.depth = header[8];
    png.color_type = ColorType{header[9]};
    png.interlaced = header[12] == 1;
    const unsigned least_depth = png.channels() == 1 ? 1 : 8;
    const unsigned most_depth = png.color_type == ColorType::palette ? 8 : 16;
    if (png.channels() == 0 || !std::has_single_bit(png.depth) || png.depth < least_depth ||
        png.depth > most_depth) {
        throw Error(fmt::format("PNG has no colour type {} of depth {}", header[9], png.depth));
    }
}

// A chunk is a length, a four-letter type, the data and a checksum.
Png read_chunks(ImageBytes file) {
    Png png;
    png.compressed.reserve(file.size());
    for (ImageBytes rest = file.subspan(png_signature.size());;) {
        const size_t offset = file.size() - rest.size();
        if (rest.size() < 12 || rest.size() - 12 < big_endian(rest.first(4))) {
            throw Error(fmt::format("byte {}: the PNG is cut short", offset));
        }
        const ImageBytes data = rest.subspan(8, big_endian(rest.first(4)));
        const std::string_view type = as_text(rest.subspan(4, 4));
        const bool intact = png::checksum(as_text(rest.subspan(4, 4 + data.size()))) ==
                            big_endian(rest.subspan(8 + data.size(), 4));
        rest = rest.subspan(12 + data.size());

        if (type == "IEND") return png;
        if (type[0] >= 'a' && type != "tRNS") continue;  // Lower case marks what a reader may skip.
        if (!intact) throw Error(fmt::format("byte {}: the PNG's {} chunk is corrupt", offset, type));
        if (type == "IHDR") {
            read_header(data, png);
        } else if (type == "PLTE") {
            png.palette = data;
        } else if (type == "tRNS") {
            png.transparency = data;
        } else if (type == "IDAT") {
            png.compressed.insert(png.compressed.end(), data.begin(), data.end());
        } else {
            throw Error(fmt::format("byte {}: the PNG needs the unknown chunk {}", offset, type));
        }
    }
}

Buffer<uint8_t> inflate_rows(Png& png) {
    size_t size = 0;
    for (const Pass& pass : passes_of(png)) size += pass.rows(png) * (1 + png.bytes_for(pass.columns(png)));
    Buffer<uint8_t> rows(size);
    const auto state = std::make_unique<inflate_state>();
    isal_inflate_init(state.get());
    state->crc_flag = ISAL_ZLIB;
    state->next_in = png.compressed.data();
    state->avail_in = uint32_t(png.compressed.size());
    state->next_out = rows.data();
    state->avail_out = uint32_t(size);
    if (isal_inflate(state.get()) != ISAL_DECOMP_OK || state->avail_out != 0) {
        throw Error("the PNG's compressed pixels are corrupt or cut short");
    }
    return rows;
}

// All the bytes of one pixel, side by side. The lanes past its end hold harmless leftovers.
using Bytes = uint8_t __attribute__((vector_size(16)));

Bytes load(const uint8_t* from) {
    Bytes bytes;
    std::memcpy(&bytes, from, sizeof bytes);
    return bytes;
}
Bytes least(Bytes a, Bytes b) { return a < b ? a : b; }
Bytes most(Bytes a, Bytes b) { return a > b ? a : b; }
Bytes gap(Bytes a, Bytes b) { return most(a, b) - least(a, b); }

// Whichever neighbour is nearest to left + up - corner, found without leaving eight bits. The corner can
// be nearest only if it lies between the other two, and then its error is the gap between theirs.
Bytes paeth(Bytes left, Bytes up, Bytes corner) {
    const Bytes left_error = gap(up, corner);
    const Bytes up_error = gap(left, corner);
    const Bytes error = least(left_error, up_error);
    const auto corner_loses = ((left >= corner) == (up >= corner)) | (gap(left_error, up_error) >= error);
    return corner_loses ? (left_error == error ? left : up) : corner;
}

// `line` starts with its filter. All three arrays have room for one more `Bytes` past their end.
void unfilter(ImageBytes line, size_t pixel_size, const uint8_t* above, uint8_t* row) {
    const auto add = [=](auto predict) {
        Bytes left{};
        Bytes corner{};
        for (size_t i = 0; i + 1 < line.size(); i += pixel_size) {
            const Bytes up = load(above + i);
            left = load(&line[i + 1]) + predict(left, up, corner);
            corner = up;
            std::memcpy(row + i, &left, sizeof left);
        }
    };
    switch (Filter{line[0]}) {
        case Filter::none: std::ranges::copy(line.subspan(1), row); return;
        case Filter::left: add([](Bytes left, Bytes, Bytes) { return left; }); return;
        case Filter::up: add([](Bytes, Bytes up, Bytes) { return up; }); return;
        case Filter::average:
            add([](Bytes left, Bytes up, Bytes) { return (left & up) + ((left ^ up) >> 1); });
            return;
        case Filter::paeth:
            add([](Bytes left, Bytes up, Bytes corner) { return paeth(left, up, corner); });
            return;
    }
    throw Error(fmt::format("a row of the PNG has the unknown filter {}", line[0]));
}

// Brightness is scaled to the nearest of 0 to 255. A palette's indices stay as they are.
void convert_to_bytes(const Png& png, const uint8_t* row, std::span<uint8_t> bytes) {
    const float scale = png.color_type == ColorType::palette ? 1 : 255 / float((1 << png.depth) - 1);
    for (size_t i = 0; i < bytes.size(); ++i) {
        bytes[i] = uint8_t(unsigned(2 * scale * float(sample_at(row, i, png.depth)) + 1) / 2);
    }
}

Rgba8 palette_entry(const Png& png, size_t index) {
    if (index >= png.palette.size() / 3) {
        throw Error(fmt::format("the PNG uses colour {} of a palette of {}", index, png.palette.size() / 3));
    }
    const uint8_t alpha = index < png.transparency.size() ? png.transparency[index] : 255;
    return {png.palette[3 * index], png.palette[3 * index + 1], png.palette[3 * index + 2], alpha};
}

// Writes every `step`th pixel of `out`.
void convert_to_rgba(const Png& png, const uint8_t* bytes, std::span<Rgba8> out, size_t step) {
    const auto convert = [=, channels = png.channels()](auto to_rgba) {
        for (size_t x = 0, i = 0; x < out.size(); x += step, i += channels) out[x] = to_rgba(bytes + i);
    };
    switch (png.color_type) {
        case ColorType::grey: convert([](auto* s) { return Rgba8{s[0], s[0], s[0], 255}; }); break;
        case ColorType::grey_alpha: convert([](auto* s) { return Rgba8{s[0], s[0], s[0], s[1]}; }); break;
        case ColorType::rgb: convert([](auto* s) { return Rgba8{s[0], s[1], s[2], 255}; }); break;
        case ColorType::rgba: convert([](auto* s) { return Rgba8{s[0], s[1], s[2], s[3]}; }); break;
        case ColorType::palette: convert([&](auto* s) { return palette_entry(png, s[0]); }); break;
    }
}

// The clear colour has two bytes for each channel, and is matched at the file's full depth.
void apply_clear_color(const Png& png, const uint8_t* row, std::span<Rgba8> out, size_t step) {
    const size_t channels = png.channels();
    if (png.color_type == ColorType::palette || png.transparency.size() != 2 * channels) return;
    for (size_t x = 0, i = 0; x < out.size(); x += step, i += channels) {
        bool clear = true;
        for (size_t c = 0; c < channels; ++c) {
            clear &= sample_at(row, i + c, png.depth) == sample_at(png.transparency.data(), c, 16);
        }
        if (clear) out[x].a = 0;
    }
}

// Takes the pass's rows off the front of `filtered`.
void decode_pass(const Png& png, const Pass& pass, ImageBytes& filtered, ColorImage& image,
                 Image<float>* deep) {
    const size_t line_size = 1 + png.bytes_for(pass.columns(png));
    std::vector<uint8_t> above(line_size + sizeof(Bytes));
    std::vector<uint8_t> row(above.size());
    std::vector<uint8_t> bytes(pass.columns(png) * png.channels());
    for (size_t j = 0; j < pass.rows(png); ++j) {
        unfilter(filtered.first(line_size), png.bytes_for(1), above.data(), row.data());
        filtered = filtered.subspan(line_size);
        const std::span out(&image.at(int(pass.x), int(pass.y + j * pass.step_y)), png.width - pass.x);
        if (png.depth != 8) convert_to_bytes(png, row.data(), bytes);
        convert_to_rgba(png, png.depth == 8 ? row.data() : bytes.data(), out, pass.step_x);
        apply_clear_color(png, row.data(), out, pass.step_x);
        for (size_t i = 0; deep && i < pass.columns(png); ++i) {
            deep->at(int(pass.x + i * pass.step_x), int(pass.y + j * pass.step_y)) =
                float(sample_at(row.data(), i * png.channels(), 16)) / UINT16_MAX;
        }
        std::swap(above, row);
    }
}

}  // namespace

DecodedImage decode_png(ImageFile bytes) {
    Png png = read_chunks(bytes);
    if (png.depth == 0) throw Error("the PNG has no header");
    constexpr size_t best_ratio = 1032;  // Deflate spends at least two bits on a match of 258 bytes.
    const size_t room = best_ratio * 8 * png.compressed.size() / png.bytes_for(8);
    check_image_size(png.width, png.height, std::max(sizeof(Rgba8), png.bytes_for(1)), bytes, room);
    const Buffer<uint8_t> rows = inflate_rows(png);

    const bool has_alpha_channel =
        png.color_type == ColorType::grey_alpha || png.color_type == ColorType::rgba;
    DecodedImage decoded{.image = ColorImage(int(png.width), int(png.height)),
                         .has_alpha = has_alpha_channel || !png.transparency.empty()};
    Image<float>* deep = png.depth == 16 ? bytes.deep : nullptr;
    if (deep) *deep = {int(png.width), int(png.height)};
    ImageBytes filtered = rows;
    for (const Pass& pass : passes_of(png)) decode_pass(png, pass, filtered, decoded.image, deep);
    return decoded;
}

}  // namespace halation
