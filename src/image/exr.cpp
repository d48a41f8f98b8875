#include <halation/error.h>

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <ImfXdr.h>
#include <fmt/format.h>

#include <array>

#include "image/file_types.h"

namespace halation {
namespace {

// Maps the named channels to the pixels' four floats. Those that a file lacks read as black and opaque.
Imf::FrameBuffer frame_buffer(const LinearImage& image, const Imath::Box2i& window,
                              const std::array<const char*, 4>& names) {
    Imf::FrameBuffer buffer;
    for (int c = 0; c < 4; ++c) {
        Imf::Slice slice = Imf::Slice::Make(Imf::FLOAT, &image.pixels[0][c], window, sizeof(Vec4f),
                                            sizeof(Vec4f) * image.width);
        slice.fillValue = c == 3 ? 1 : 0;
        buffer.insert(names[c], slice);
    }
    return buffer;
}

// Imf::InputFile allocates for whatever size a header claims, so the header is first read by itself.
void check_size(Imf::IStream& stream, size_t file_size) {
    int magic = 0;
    int version = 0;
    Imf::Xdr::read<Imf::StreamIO>(stream, magic);
    Imf::Xdr::read<Imf::StreamIO>(stream, version);
    Imf::Header header;
    header.readFrom(stream, version);
    stream.seekg(0);
    // Deflate's best ratio is about 1000, and DWA gives it only one value for a flat block of 8 x 8.
    const bool dwa =
        header.compression() == Imf::DWAA_COMPRESSION || header.compression() == Imf::DWAB_COMPRESSION;
    const auto& [min, max] = header.dataWindow();
    check_image_size(int64_t{max.x} - min.x + 1, int64_t{max.y} - min.y + 1,
                     file_size * (dwa ? 64'000 : 1000));
    if (header.hasTileDescription()) {
        check_image_size(header.tileDescription().xSize, header.tileDescription().ySize, UINT64_MAX);
    }
}

LinearImage read_pixels(Imf::InputFile& file) {
    const auto has = [&](const char* name) { return file.header().channels().findChannel(name) != nullptr; };
    const bool grey = !has("R") && !has("G") && !has("B");
    if (grey && (!has("Y") || has("RY")))
        throw Error("the image's channels are neither R, G and B nor Y alone");
    const Imath::Box2i window = file.header().dataWindow();
    LinearImage image(window.size().x + 1, window.size().y + 1);
    file.setFrameBuffer(frame_buffer(image, window, {grey ? "Y" : "R", "G", "B", "A"}));
    file.readPixels(window.min.y, window.max.y);
    if (grey) {
        for (Vec4f& pixel : image.pixels) pixel.y = pixel.z = pixel.x;
    }
    return image;
}

}  // namespace

LinearImage decode_exr(ImageBytes bytes) {
    try {
        Imf::StdISStream stream;
        stream.str(std::string(as_text(bytes)));
        check_size(stream, bytes.size());
        Imf::InputFile file(stream);
        return read_pixels(file);
    } catch (const Iex::BaseExc& error) {
        throw Error(fmt::format("the OpenEXR image is corrupt or cut short: {}", error.what()));
    }
}

std::string encode_exr(const LinearImage& image) {
    constexpr std::array names{"R", "G", "B", "A"};
    Imf::Header header(image.width, image.height);
    header.compression() = Imf::RLE_COMPRESSION;  // Shrinks a plain background, in a fraction of ZIP's time.
    for (const char* name : names) header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    Imf::StdOSStream stream;
    {
        Imf::OutputFile file(stream, header);  // Its destructor completes the table of rows.
        file.setFrameBuffer(frame_buffer(image, header.dataWindow(), names));
        file.writePixels(image.height);
    }
    return stream.str();
}

}  // namespace halation
