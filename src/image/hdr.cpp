// Radiance's RGBE pictures (Ward 1991, "Real Pixels"): three 8-bit mantissas that share an exponent.
#include <algorithm>
#include <cmath>
#include <sstream>

#include "image/byte_reader.h"

namespace halation {
namespace {

using Rgbe = glm::vec<4, uint8_t>;

struct Layout {
    int64_t width = 0;
    int64_t height = 0;
    bool top_first = true;
};

// Lines of settings, a blank line, and then the size, as in "-Y 512 +X 1024".
Layout read_layout(ByteReader& reader) {
    for (std::string_view line = reader.line(); !line.empty(); line = reader.line()) {
        if (line.starts_with("FORMAT=32-bit_rle_xyze"))
            reader.fail("the image is in XYZ, but only RGB is read");
    }
    std::istringstream words{std::string(reader.line())};
    Layout layout;
    std::string rows;
    std::string columns;
    words >> rows >> layout.height >> columns >> layout.width;
    if (!words || (rows != "-Y" && rows != "+Y") || columns != "+X") {
        reader.fail("the size is not of the form -Y HEIGHT +X WIDTH");
    }
    layout.top_first = rows == "-Y";
    return layout;
}

// A count above 128 repeats the next byte; any other count is followed by that many bytes.
void read_runs(ByteReader& reader, std::span<Rgbe> row, int channel) {
    while (!row.empty()) {
        const size_t code = reader.take(1)[0];
        const bool repeats = code > 128;
        const size_t count = repeats ? code - 128 : code;
        if (count == 0 || count > row.size()) reader.fail("a run does not fit its row");
        const ImageBytes values = reader.take(repeats ? 1 : count);
        for (size_t i = 0; i < count; ++i) row[i][channel] = values[repeats ? 0 : i];
        row = row.subspan(count);
    }
}

// A row holds plain pixels, unless it starts with 2, 2 and its width: then runs, a channel at a time.
void read_row(ByteReader& reader, std::span<Rgbe> row) {
    const ImageBytes start = reader.rest();
    if (row.size() >= 8 && start.size() >= 4 && start[0] == 2 && start[1] == 2 && start[2] < 128) {
        if (start[2] * 256U + start[3] != row.size()) reader.fail("a row is not as wide as the image");
        reader.take(4);
        for (int channel = 0; channel < 4; ++channel) read_runs(reader, row, channel);
        return;
    }
    for (Rgbe& pixel : row) {
        const ImageBytes bytes = reader.take(4);
        pixel = {bytes[0], bytes[1], bytes[2], bytes[3]};
    }
}

Vec4f from_rgbe(Rgbe pixel) {
    const float scale = pixel.w == 0 ? 0 : std::ldexp(1.0f, pixel.w - 128 - 8);
    return {Vec3f(pixel) * scale, 1};
}

}  // namespace

LinearImage decode_hdr(ImageFile bytes) {
    ByteReader reader(bytes);
    const Layout layout = read_layout(reader);
    constexpr size_t most_pixels_per_byte = 16;  // Four runs of two bytes make 127 pixels.
    LinearImage image =
        new_image<Vec4f>(layout.width, layout.height, bytes, most_pixels_per_byte * reader.rest().size());
    std::vector<Rgbe> row(image.width);
    for (int y = 0; y < image.height; ++y) {
        read_row(reader, row);
        std::ranges::transform(row, &image.at(0, layout.top_first ? y : image.height - 1 - y), from_rgbe);
    }
    return image;
}

}  // namespace halation
