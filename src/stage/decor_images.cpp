#include "stage/decor_images.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/parallel.h"
#include "image/codecs.h"
#include "image/heights.h"

namespace halation {

struct DecorImage {
    std::map<std::pair<DecorForm, int>, Pyramid> pyramids;
};

namespace {

constexpr uint64_t most_pixels = uint64_t{8192} * 8192;  // Each takes 16 bytes on the way.

using Extent = glm::ivec3;
using Encode = uint32_t (*)(const Vec4f&);

// The texels of an axis that lie under one of a shorter axis, which is half as long, rounded down.
struct Span {
    int first, count;
    std::array<float, 3> shares;
};

Span span_under(int i, int source_size) {
    return {2 * i, source_size == 1 ? 1 : 2 + source_size % 2, halving_shares(i, source_size)};
}

Extent halved(const Extent& extent) { return max(extent / 2, 1); }

LinearImage halved(const LinearImage& source, const Extent& from) {
    const Extent to = halved(from);
    LinearImage half(to.x, to.y * to.z);
    parallel_for(half.height, [&](size_t row) {
        const Span ys = span_under(int(row) % to.y, from.y), zs = span_under(int(row) / to.y, from.z);
        for (int x = 0; x < to.x; ++x) {
            const Span xs = span_under(x, from.x);
            Vec4f sum(0);
            for (int k = 0; k < zs.count; ++k) {
                for (int j = 0; j < ys.count; ++j) {
                    const Vec4f* texels = &source.at(xs.first, (zs.first + k) * from.y + ys.first + j);
                    for (int i = 0; i < xs.count; ++i)
                        sum += texels[i] * (xs.shares[i] * ys.shares[j] * zs.shares[k]);
                }
            }
            half.at(x, int(row)) = sum;
        }
    });
    return half;
}

// Each slice is laid out as a Level is, with an extra column and row.
Mipmap make_pyramid(LinearImage image, int slices, float scale, Encode encode) {
    Mipmap mipmap;
    std::vector<Extent> extents{{image.width, image.height / slices, slices}};
    while (extents.back() != Extent(1)) extents.push_back(halved(extents.back()));
    int32_t texel_count = 0;
    for (const Extent& extent : extents) {
        mipmap.levels.push_back({float(extent.x), float(extent.y), texel_count, extent.x + 1});
        texel_count += (extent.x + 1) * (extent.y + 1) * extent.z;
    }
    mipmap.texels = Buffer<uint32_t>(texel_count);
    for (size_t level = 0; level < extents.size(); ++level) {
        const Extent extent = extents[level];
        if (level > 0) image = halved(image, extents[level - 1]);
        parallel_for(size_t(extent.y + 1) * extent.z, [&](size_t row) {
            const int y = int(row) / (extent.y + 1) * extent.y + int(row) % (extent.y + 1) % extent.y;
            uint32_t* texels = &mipmap.texels[mipmap.levels[level].first_texel + row * (extent.x + 1)];
            for (int x = 0; x < extent.x; ++x) texels[x] = encode(image.at(x, y) / scale);
            texels[extent.x] = texels[0];
        });
    }
    return mipmap;
}

uint32_t rounded(float value) { return uint32_t(std::lrint(value)); }

// For values from 0 to 1.
uint32_t encode_light(const Vec4f& light) {
    const int exponent = std::ilogb(std::max({light.r, light.g, light.b, 0x1p-31f})) + 31;
    const Vec3f mantissas = min(Vec3f(light) * std::ldexp(1.f, 39 - exponent), 511.f);
    return rounded(mantissas.r) | rounded(mantissas.g) << 9 | rounded(mantissas.b) << 18 |
           uint32_t(exponent) << 27;
}

uint32_t encode_slopes(const Vec4f& slopes) {
    return (rounded(slopes.x * 32767) & 0xffff) | rounded(slopes.y * 32767) << 16;
}

uint32_t encode_paint(const Vec4f& paint) {
    const Vec3f roots = sqrt(min(Vec3f(paint), 1.f)) * 255.f;
    return rounded(roots.r) | rounded(roots.g) << 8 | rounded(roots.b) << 16 |
           rounded(std::min(paint.a, 1.f) * 255) << 24;
}

LinearImage decode_as(DecorForm form, std::span<const std::byte> bytes) {
    if (form == DecorForm::light || form == DecorForm::paint) return decode_linear_image(bytes);
    const Image<float> heights = decode_height_image(bytes);
    LinearImage image(heights.width, heights.height);
    parallel_for(image.height, [&](size_t row) {
        for (int x = 0, y = int(row); x < image.width; ++x) {
            image.at(x, y) = form == DecorForm::values
                                 ? Vec4f(heights.at(x, y))
                                 : Vec4f(slopes_at(heights, x, y, form == DecorForm::tiling_slopes), 0, 0);
        }
    });
    return image;
}

Pyramid make(std::span<const std::byte> bytes, DecorForm form, int slices) {
    if (const auto [width, height] = image_size(bytes); width * height > most_pixels)
        throw Error("a bump map, light map, volume or decal may have as many pixels as 8192 x 8192");
    LinearImage image = decode_as(form, bytes);
    const bool is_slopes = form == DecorForm::slopes || form == DecorForm::tiling_slopes;
    float peak = 1e-30f;
    for (Vec4f& pixel : image.pixels) {
        for (int c = 0; c < 4; ++c) {
            if (!std::isfinite(pixel[c]) || (pixel[c] < 0 && !is_slopes)) pixel[c] = 0;
            if (c < 3) peak = std::max(peak, std::abs(pixel[c]));
        }
    }
    if (form == DecorForm::paint) return {make_pyramid(std::move(image), 1, 1, encode_paint)};
    return {make_pyramid(std::move(image), slices, peak, is_slopes ? encode_slopes : encode_light), peak};
}

}  // namespace

const Pyramid* decor_image(const EncodedImage& encoded, DecorForm form, int slices, StageImage& image,
                           std::set<std::string>& warnings) try {
    if (!image.decor) image.decor = std::make_shared<DecorImage>();
    auto& pyramids = image.decor->pyramids;
    if (!pyramids.contains({form, slices})) pyramids[{form, slices}] = make(encoded.bytes, form, slices);
    return &pyramids[{form, slices}];
} catch (const Error& error) {
    warnings.insert(fmt::format("texture {} is left out: {}", encoded.name, error.what()));
    return nullptr;
}

}  // namespace halation
