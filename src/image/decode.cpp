// Which decoder a file's content asks for, and the limits that all of them keep.
#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/files.h"
#include "core/limits.h"
#include "image/conversions.h"
#include "image/file_types.h"

namespace halation {
namespace {

using namespace std::string_view_literals;

struct Signature {
    size_t offset;
    std::string_view text;

    [[nodiscard]] bool is_in(ImageBytes file) const {
        return offset <= file.size() && as_text(file).substr(offset).starts_with(text);
    }
};

template <class Meaning>
using Sign = std::pair<Signature, Meaning>;

constexpr auto linear_decoders = std::to_array<Sign<LinearImage (*)(ImageFile)>>({
    {{0, "#?"}, decode_hdr},
    {{0, "v/1\x01"}, decode_exr},
    {{0, "\x93NUMPY"}, decode_npy},
});

constexpr auto color_decoders = std::to_array<Sign<DecodedImage (*)(ImageFile)>>({
    {{0, png_signature}, decode_png},
    {{8, "WEBP"}, decode_webp},
    {{0, "BM"}, decode_bmp},
    {{0, "GIF8"}, decode_gif},
    {{0, "II*\0"sv}, decode_tiff},
    {{0, "MM\0*"sv}, decode_tiff},
    {{0, "II+\0"sv}, decode_tiff},
    {{0, "MM\0+"sv}, decode_tiff},
    {{0, "P2"}, decode_pnm},
    {{0, "P3"}, decode_pnm},
    {{0, "P5"}, decode_pnm},
    {{0, "P6"}, decode_pnm},
});

constexpr auto refused_types = std::to_array<Sign<const char*>>({
    {{1, "KTX 20"}, "KTX2"},
    {{1, "KTX 11"}, "KTX"},
    {{4, "ftypavi"}, "AVIF"},
    {{4, "ftyphei"}, "HEIC"},
    {{0, "DDS "}, "DDS"},
    {{0, "8BPS"}, "Photoshop"},
    {{4, "jP  "}, "JPEG 2000"},
    {{4, "JXL "}, "JPEG XL"},
    {{0, "\xff\x0a"}, "JPEG XL"},
    {{0, "P1"}, "PBM"},
    {{0, "P4"}, "PBM"},
    {{0, "P7"}, "PAM"},
    {{0, "PF"}, "PFM"},
    {{0, "Pf"}, "PFM"},
});

template <class Meaning, size_t count>
Meaning recognize(ImageBytes file, const std::array<Sign<Meaning>, count>& signatures) {
    for (const auto& [signature, meaning] : signatures) {
        if (signature.is_in(file)) return meaning;
    }
    return nullptr;
}

DecodedImage decode_any(ImageFile file, const DecodeOptions& options) {
    if (file.empty()) throw Error("the image is empty");
    if (as_text(file).starts_with("\xff\xd8")) return decode_jpeg(file, options.repair);
    if (const auto decode = recognize(file, color_decoders)) return decode(file);
    if (const auto decode = recognize(file, linear_decoders))
        return with_alpha_if_used(to_bytes(decode(file), options.is_data));
    if (looks_like_tga(file)) return decode_tga(file);
    if (const char* type = recognize(file, refused_types))
        throw Error(fmt::format("{} images cannot be read; convert it to PNG or OpenEXR", type));
    throw Error("not a PNG, JPEG, WebP, TIFF, TGA, BMP, GIF, PNM, HDR, OpenEXR or .npy image");
}

}  // namespace

bool has_allowed_sides(int64_t width, int64_t height) {
    return std::min(width, height) >= 1 && std::max(width, height) <= limits::image_side;
}

uint64_t memory_allowed_for(ImageBytes file) {
    return limits::image_bytes + limits::image_expansion * file.size();
}

void check_image_size(int64_t width, int64_t height, size_t pixel_size, ImageFile file, uint64_t room) {
    if (!has_allowed_sides(width, height)) {
        throw Error(fmt::format("the image is {} x {} pixels, but each side must be from 1 to {}", width,
                                height, limits::image_side));
    }
    const auto count = uint64_t(width * height);
    if (count > room) {
        throw Error(fmt::format("the image is cut short: too few bytes for {} x {} pixels", width, height));
    }
    if (count * pixel_size > memory_allowed_for(file)) {
        throw Error(fmt::format(
            "{} x {} pixels would take {} MiB, but a file of {} bytes may expand to {} MiB", width, height,
            count * pixel_size >> 20, file.size(), memory_allowed_for(file) >> 20));
    }
    if (file.header_only) throw ImageSize{uint64_t(width), uint64_t(height)};
}

DecodedImage with_alpha_if_used(ColorImage image) {
    const bool used = !is_opaque(image);
    return {std::move(image), used};
}

bool holds_floats(std::span<const std::byte> bytes) {
    return recognize(as_image_bytes(bytes), linear_decoders) != nullptr;
}

DecodedImage decode_image(std::span<const std::byte> bytes, const DecodeOptions& options) {
    return decode_any({as_image_bytes(bytes)}, options);
}

ImageSize image_size(std::span<const std::byte> bytes) try {
    std::string repair;
    (void)decode_any({as_image_bytes(bytes), true}, {.repair = &repair});
    return {};
} catch (const ImageSize& size) {
    return size;
} catch (const Error&) {
    return {};
}

ColorImage decode_color_image(std::span<const std::byte> bytes) { return decode_image(bytes).image; }

ColorImage load_color_image(const std::filesystem::path& file) {
    const Buffer<std::byte> content = read_file(file);
    return naming(file, [&] { return decode_image(content).image; });
}

LinearImage decode_linear_image(std::span<const std::byte> content) {
    const ImageFile bytes{as_image_bytes(content)};
    if (const auto decode = recognize(bytes, linear_decoders)) return decode(bytes);
    const ColorImage image = decode_image(content).image;
    check_image_size(image.width, image.height, sizeof(Vec4f), bytes, any_number);
    return to_linear(image);
}

LinearImage load_linear_image(const std::filesystem::path& file) {
    const Buffer<std::byte> content = read_file(file);
    return naming(file, [&] { return decode_linear_image(content); });
}

Image<float> decode_height_image(std::span<const std::byte> bytes) {
    Image<float> heights;
    const ImageFile file{as_image_bytes(bytes), false, &heights};
    const auto take_red = [&](const auto& image, float white) {
        heights = {image.width, image.height};
        for (size_t i = 0; i < image.pixels.size(); ++i) heights.pixels[i] = float(image.pixels[i].r) / white;
    };
    if (const auto decode = recognize(file, linear_decoders)) {
        take_red(decode(file), 1);
    } else if (const ColorImage image = decode_any(file, {}).image; heights.pixels.empty()) {
        take_red(image, 255);
    }
    return heights;
}

Image<float> load_height_image(const std::filesystem::path& file) {
    const Buffer<std::byte> content = read_file(file);
    return naming(file, [&] { return decode_height_image(content); });
}

}  // namespace halation
