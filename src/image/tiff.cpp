// libtiff brings in many other libraries, so it is loaded when the first TIFF turns up.
#include <halation/error.h>

#include <fmt/format.h>
#include <tiffio.h>

#include <algorithm>
#include <array>
#include <memory>

#include "core/library.h"
#include "image/file_types.h"

namespace halation {
namespace {

#define LIBTIFF(name) \
    (reinterpret_cast<decltype(&(name))>(library_function(#name, {"libtiff.so.6"}, "reading TIFF")))

// A file in memory, and the first thing that libtiff found wrong with it.
struct TiffStream {
    ImageBytes bytes;
    uint64_t position = 0;
    std::array<char, 1024> complaint{};

    static TiffStream& of(thandle_t handle) { return *static_cast<TiffStream*>(handle); }

    static tmsize_t read(thandle_t handle, void* out, tmsize_t count) {
        TiffStream& self = of(handle);
        const ImageBytes rest = self.bytes.subspan(std::min<uint64_t>(self.position, self.bytes.size()));
        const ImageBytes taken = rest.first(std::min(size_t(count), rest.size()));
        std::ranges::copy(taken, static_cast<uint8_t*>(out));
        self.position += taken.size();
        return std::ssize(taken);
    }

    static toff_t seek(thandle_t handle, toff_t offset, int from) {
        TiffStream& self = of(handle);
        if (from != SEEK_SET) offset += from == SEEK_CUR ? self.position : self.bytes.size();
        return self.position = offset;
    }

    static int complain(TIFF* /*tiff*/, void* handle, const char* /*module*/, const char* format,
                        va_list values) {
        auto& text = of(handle).complaint;
        if (text[0] == 0) std::vsnprintf(text.data(), text.size(), format, values);
        return 1;
    }

    [[noreturn]] void fail() const { throw Error(fmt::format("the TIFF is unusable: {}", complaint.data())); }
};

using Tiff = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

Tiff open(TiffStream& stream) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
        LIBTIFF(TIFFOpenOptionsAlloc)(), LIBTIFF(TIFFOpenOptionsFree));
    LIBTIFF(TIFFOpenOptionsSetMaxSingleMemAlloc)(options.get(), tmsize_t(memory_allowed_for(stream.bytes)));
    LIBTIFF(TIFFOpenOptionsSetErrorHandlerExtR)(options.get(), TiffStream::complain, &stream);
    LIBTIFF(TIFFOpenOptionsSetWarningHandlerExtR)(
        options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    const auto close = [](thandle_t) { return 0; };
    const auto size = [](thandle_t handle) { return toff_t{TiffStream::of(handle).bytes.size()}; };
    const auto map = [](thandle_t handle, void** start, toff_t* length) {
        *start = const_cast<uint8_t*>(TiffStream::of(handle).bytes.data());
        *length = TiffStream::of(handle).bytes.size();
        return 1;
    };
    const auto unmap = [](thandle_t, void*, toff_t) {};
    Tiff tiff(LIBTIFF(TIFFClientOpenExt)("image", "r", &stream, TiffStream::read, TiffStream::read,
                                         TiffStream::seek, close, size, map, unmap, options.get()),
              LIBTIFF(TIFFClose));
    if (!tiff) stream.fail();
    stream.complaint = {};
    return tiff;
}

template <class Value>
Value field(const Tiff& tiff, uint32_t tag) {
    Value value = 0;
    LIBTIFF(TIFFGetFieldDefaulted)(tiff.get(), tag, &value);
    return value;
}

// libtiff would multiply colours by a straight alpha, and so lose them, unless told that this has been done.
// Returns what the first extra channel really is.
uint16_t keep_colors_as_stored(const Tiff& tiff) {
    uint16_t count = 0;
    const uint16_t* kinds = nullptr;
    if (LIBTIFF(TIFFGetField)(tiff.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds) == 0 || count == 0)
        return EXTRASAMPLE_UNSPECIFIED;
    const uint16_t kind = kinds[0];
    const std::vector<uint16_t> claimed(count, EXTRASAMPLE_ASSOCALPHA);
    LIBTIFF(TIFFSetField)(tiff.get(), TIFFTAG_EXTRASAMPLES, count, claimed.data());
    return kind;
}

Rgba8 unmultiplied(Rgba8 pixel) {
    if (pixel.a == 0) return pixel;
    const auto divide = [&](int value) {
        return uint8_t(std::min(255, (255 * value + pixel.a / 2) / pixel.a));
    };
    return {divide(pixel.r), divide(pixel.g), divide(pixel.b), pixel.a};
}

// libtiff's conversion to colours keeps only 8 bits, so these are read again row by row.
void read_first_channel(const Tiff& tiff, const TiffStream& stream, Image<float>& out) {
    const auto photometric = field<uint16_t>(tiff, TIFFTAG_PHOTOMETRIC);
    if (LIBTIFF(TIFFIsTiled)(tiff.get()) != 0 ||
        field<uint16_t>(tiff, TIFFTAG_ORIENTATION) != ORIENTATION_TOPLEFT || photometric > PHOTOMETRIC_RGB ||
        field<uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT) != SAMPLEFORMAT_UINT)
        throw Error(
            "a 16-bit TIFF of heights must be unsigned grey or RGB, in upright strips; save it as PNG");
    std::vector<uint16_t> row(LIBTIFF(TIFFScanlineSize64)(tiff.get()) / sizeof(uint16_t) + 1);
    const size_t channels = (row.size() - 1) / out.width;
    for (int y = 0; y < out.height; ++y) {
        if (LIBTIFF(TIFFReadScanline)(tiff.get(), row.data(), y, 0) < 0) stream.fail();
        for (int x = 0; x < out.width; ++x) {
            const float value = float(row[x * channels]) / UINT16_MAX;
            out.at(x, y) = photometric == PHOTOMETRIC_MINISWHITE ? 1 - value : value;
        }
    }
}

}  // namespace

DecodedImage decode_tiff(ImageFile bytes) {
    TiffStream stream{bytes};
    const Tiff tiff = open(stream);
    if (field<uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP)
        throw Error("the TIFF holds floating-point values; save it as OpenEXR");
    if (field<uint16_t>(tiff, TIFFTAG_ORIENTATION) > ORIENTATION_BOTLEFT)
        throw Error("the TIFF is stored on its side; save it upright");
    if (field<uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL) == 2 &&
        field<uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE) != 8)
        throw Error(
            "a grey TIFF with alpha must have 8 bits; save it as PNG");  // libtiff would drop the alpha.
    const uint16_t alpha = keep_colors_as_stored(tiff);
    ColorImage image = new_image<Rgba8>(field<uint32_t>(tiff, TIFFTAG_IMAGEWIDTH),
                                        field<uint32_t>(tiff, TIFFTAG_IMAGELENGTH), bytes, any_number);
    if (bytes.deep && field<uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE) == 16)
        read_first_channel(tiff, stream, *bytes.deep = {image.width, image.height});
    constexpr int stop_on_error = 1;
    if (LIBTIFF(TIFFReadRGBAImageOriented)(tiff.get(), image.width, image.height,
                                           reinterpret_cast<uint32_t*>(image.pixels.data()),
                                           ORIENTATION_TOPLEFT, stop_on_error) == 0)
        stream.fail();
    if (alpha == EXTRASAMPLE_ASSOCALPHA)
        std::ranges::transform(image.pixels, image.pixels.begin(), unmultiplied);
    return with_alpha_if_used(std::move(image));
}

}  // namespace halation
