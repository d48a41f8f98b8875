#include "image/npy.h"

#include <fmt/ranges.h>

#include <bit>
#include <cstring>
#include <sstream>

#include "image/byte_reader.h"

namespace halation {
namespace {

// The numbers in "'shape': (480, 640, 4)".
std::vector<int64_t> read_shape(std::string_view header) {
    constexpr std::string_view key = "'shape': (";
    const size_t start = header.find(key);
    if (start == std::string_view::npos) return {};
    std::istringstream words{std::string(header.substr(start + key.size()))};
    std::vector<int64_t> shape;
    char comma = ',';
    for (int64_t size = 0; comma == ',' && words >> size >> comma;) shape.push_back(size);
    return shape;
}

template <class Float>
void read_floats(ByteReader& reader, int channels, LinearImage& image) {
    for (Vec4f& pixel : image.pixels) {
        glm::vec<4, Float> values{0, 0, 0, 1};
        const ImageBytes bytes = reader.take(channels * sizeof(Float));
        std::memcpy(&values[0], bytes.data(), bytes.size());
        pixel = channels == 1 ? Vec4f(Vec3f(float(values.x)), 1) : Vec4f(values);
    }
}

// Version 1.0 of NumPy's format: a signature, the length of a description in two bytes, and the description.
std::string header_for(std::string_view type, std::span<const int64_t> shape) {
    static_assert(std::endian::native == std::endian::little);
    constexpr size_t description_size = 118;  // Padded so that the values start at byte 128.
    std::string header{'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, description_size, 0};
    header += fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{})}}", type,
                          fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
    header.resize(10 + description_size - 1, ' ');
    return header + '\n';
}

std::string header_for(std::string_view type, int height, int width, int channels) {
    const std::array<int64_t, 3> shape{height, width, channels};
    return header_for(type, std::span(shape).first(channels == 1 ? 2 : 3));
}

}  // namespace

NpyHeader read_npy_header(ByteReader& reader) {
    const uint8_t version = reader.take(8)[6];
    const std::string_view header = as_text(reader.take(reader.number(version == 1 ? 2 : 4)));
    constexpr std::string_view key = "'descr': '";
    const size_t start = header.find(key);
    const std::string_view type = start == std::string_view::npos ? "" : header.substr(start + key.size());
    return {type.substr(0, type.find('\'')), header.find("'fortran_order': False") == std::string_view::npos,
            read_shape(header)};
}

LinearImage decode_npy(ImageFile bytes) {
    ByteReader reader(bytes);
    auto [type, fortran_order, shape] = read_npy_header(reader);
    const bool doubles = type == "<f8";
    if (!doubles && type != "<f4") throw Error("the array is neither float32 nor float64");
    if (fortran_order) throw Error("the array is in Fortran order");
    if (shape.size() == 2) shape.push_back(1);
    if (shape.size() != 3 || (shape[2] != 1 && shape[2] != 3 && shape[2] != 4))
        throw Error("the array's shape is not (H, W), (H, W, 3) or (H, W, 4)");
    LinearImage image = new_image<Vec4f>(shape[1], shape[0], bytes, reader.rest().size() / sizeof(float));
    (doubles ? read_floats<double> : read_floats<float>)(reader, int(shape[2]), image);
    return image;
}

NpyArray::NpyArray(const LinearImage& image)
    : header(header_for("<f4", image.height, image.width, 4)),
      values(as_image_bytes(std::span(image.pixels))) {}

NpyArray::NpyArray(std::span<const double> table, size_t columns)
    : header(header_for("<f8", int(table.size() / columns), int(columns), 1)),
      values(as_image_bytes(table)) {}

NpyArray::NpyArray(std::string_view type, std::span<const int64_t> shape, ImageBytes content)
    : header(header_for(type, shape)), values(content) {}

NpyArray::NpyArray(const Layer& layer)
    : header(header_for(std::holds_alternative<LayerValues<float>>(layer.values) ? "<f4" : "<i4",
                        layer.height, layer.width, layer.channels)),
      values(std::visit([](const auto& held) { return as_image_bytes(std::span(held)); }, layer.values)) {}

}  // namespace halation
