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

#include <algorithm>
#include <array>

#include "image/file_types.h"

namespace halation {
namespace {

using Names = std::array<std::string, 4>;

// Maps the named channels to the pixels' four floats. Those that a file lacks read as black and opaque.
Imf::FrameBuffer frame_buffer(const LinearImage& image, const Imath::Box2i& window, const Names& names) {
    Imf::FrameBuffer buffer;
    for (int c = 0; c < 4; ++c) {
        Imf::Slice slice = Imf::Slice::Make(Imf::FLOAT, &image.pixels[0][c], window, sizeof(Vec4f),
                                            sizeof(Vec4f) * image.width);
        slice.fillValue = c == 3 ? 1 : 0;
        if (!names[c].empty()) buffer.insert(names[c], slice);
    }
    return buffer;
}

// Imf::InputFile allocates for whatever size a header claims, so the header is first read by itself.
void check_size(Imf::IStream& stream, ImageFile file) {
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
    const auto check = [&](const Imath::Box2i& window, uint64_t room) {
        const auto& [min, max] = window;
        check_image_size(int64_t{max.x} - min.x + 1, int64_t{max.y} - min.y + 1, sizeof(Vec4f), file, room);
    };
    check(header.dataWindow(), file.size() * (dwa ? 64'000 : 1000));
    check(header.displayWindow(), any_number);
    if (header.hasTileDescription()) {
        const Imf::TileDescription& tile = header.tileDescription();
        check_image_size(tile.xSize, tile.ySize, sizeof(Vec4f), file, any_number);
    }
}

// The channels to read as red, green, blue and alpha. Of a grey image only the first is named.
Names choose_channels(const Imf::ChannelList& channels) {
    const auto has = [&](const std::string& name) { return channels.findChannel(name) != nullptr; };
    if (has("G") || has("B")) return {"R", "G", "B", "A"};
    if (has("RY")) throw Error("the image's channels are luminance and chroma; save it as RGB");
    std::vector<std::string> others;
    for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
        if (std::string_view(channel.name()) != "A") others.emplace_back(channel.name());
    }
    if (has("Y") || others.size() == 1) return {has("Y") ? "Y" : others[0], "", "", "A"};
    // Blender calls the finished picture of each view layer "Combined".
    for (const std::string_view red : {".Combined.R", ".R"}) {
        const auto is_red = [&](const std::string& name) { return name.ends_with(red); };
        if (std::ranges::count_if(others, is_red) != 1) continue;
        std::string layer = *std::ranges::find_if(others, is_red);
        layer.pop_back();
        return {layer + "R", layer + "G", layer + "B", layer + "A"};
    }
    throw Error("the image's channels are neither grey nor one set of R, G and B");
}

// The stored pixels may be only a part of the picture, or overhang it.
LinearImage displayed(LinearImage stored, const Imf::Header& header, float alpha_outside) {
    const Imath::Box2i& data = header.dataWindow();
    const Imath::Box2i& display = header.displayWindow();
    if (data == display) return stored;
    LinearImage image(display.size().x + 1, display.size().y + 1);
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            const Imath::V2i place = display.min + Imath::V2i(x, y);
            image.at(x, y) = data.intersects(place) ? stored.at(place.x - data.min.x, place.y - data.min.y)
                                                    : Vec4f(0, 0, 0, alpha_outside);
        }
    }
    return image;
}

LinearImage read_pixels(Imf::InputFile& file) {
    const Imf::Header& header = file.header();
    const Names names = choose_channels(header.channels());
    const Imath::Box2i window = header.dataWindow();
    LinearImage image(window.size().x + 1, window.size().y + 1);
    file.setFrameBuffer(frame_buffer(image, window, names));
    file.readPixels(window.min.y, window.max.y);
    if (names[1].empty()) {
        for (Vec4f& pixel : image.pixels) pixel.y = pixel.z = pixel.x;
    }
    return displayed(std::move(image), header, header.channels().findChannel(names[3]) != nullptr ? 0 : 1);
}

// Compositors group channels by what comes before the last dot.
std::string channel_name(const Layer& layer, int channel) {
    const std::string_view letters = layer.name == "depth" || layer.name == "distance" ? "Z"
                                     : layer.name == "albedo"                          ? "RGB"
                                     : layer.name == "uv"                              ? "UV"
                                                                                       : "XYZW";
    return layer.channels <= std::ssize(letters) ? fmt::format("{}.{}", layer.name, letters[channel])
                                                 : fmt::format("{}.{:03}", layer.name, channel);
}

void add_channels(const Layer& layer, const Imath::Box2i& window, Imf::FrameBuffer& buffer) {
    const auto add = [&]<class T>(const LayerValues<T>& values) {
        const size_t stride = sizeof(T) * layer.channels;
        for (int c = 0; c < layer.channels; ++c) {
            const std::string name = channel_name(layer, c);
            if (name.size() > Imf::Name::MAX_LENGTH) throw Error("a layer's name is too long for OpenEXR");
            buffer.insert(name, Imf::Slice::Make(std::is_integral_v<T> ? Imf::UINT : Imf::FLOAT, &values[c],
                                                 window, stride, stride * layer.width));
        }
    };
    std::visit(add, layer.values);
}

}  // namespace

LinearImage decode_exr(ImageFile bytes) {
    try {
        Imf::StdISStream stream;
        stream.str(std::string(as_text(bytes)));
        check_size(stream, bytes);
        Imf::InputFile file(stream);
        return read_pixels(file);
    } catch (const Iex::BaseExc& error) {
        throw Error(fmt::format("the OpenEXR image is corrupt or cut short: {}", error.what()));
    }
}

std::string encode_exr(const LinearImage& image, std::span<const Layer> layers) {
    Imf::Header header(image.width, image.height);
    header.compression() = Imf::RLE_COMPRESSION;  // Shrinks a plain background, in a fraction of ZIP's time.
    Imf::FrameBuffer buffer = frame_buffer(image, header.dataWindow(), {"R", "G", "B", "A"});
    for (const Layer& layer : layers) add_channels(layer, header.dataWindow(), buffer);
    for (auto slice = buffer.begin(); slice != buffer.end(); ++slice)
        header.channels().insert(slice.name(), Imf::Channel(slice.slice().type));
    Imf::StdOSStream stream;
    {
        Imf::OutputFile file(stream, header);  // Its destructor completes the table of rows.
        file.setFrameBuffer(buffer);
        file.writePixels(image.height);
    }
    return stream.str();
}

}  // namespace halation
