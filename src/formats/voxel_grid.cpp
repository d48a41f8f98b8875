#include "formats/voxel_grid.h"

#include <fmt/ranges.h>
#include <glm/packing.hpp>

#include <algorithm>
#include <cfloat>
#include <cstring>

#include "core/file_bytes.h"
#include "image/byte_reader.h"
#include "image/npy.h"
#include "scene/media.h"

namespace halation {
namespace {

struct GridNumber {
    std::string_view code;  // As NumPy names it.
    size_t size;
    float (*read)(const uint8_t*);
};

template <class T>
constexpr GridNumber grid_number(std::string_view code) {
    return {code, sizeof(T), [](const uint8_t* bytes) {
                T value;
                std::memcpy(&value, bytes, sizeof value);
                return std::abs(double(value)) > FLT_MAX ? INFINITY : float(value);
            }};
}

constexpr GridNumber grid_numbers[]{
    grid_number<float>("<f4"),
    grid_number<double>("<f8"),
    {"<f2", 2, [](const uint8_t* bytes) { return glm::unpackHalf2x16(bytes[0] | bytes[1] << 8).x; }},
    grid_number<uint8_t>("|b1"),
    grid_number<uint8_t>("|u1"),
    grid_number<int16_t>("<i2"),
    grid_number<uint16_t>("<u2"),
    grid_number<int32_t>("<i4"),
    grid_number<int64_t>("<i8")};

// In Fortran's order, Z changes fastest and the channel slowest.
VoxelGrid read_cells(ByteReader& reader, const std::array<int64_t, 3>& size, int64_t channels,
                     const GridNumber& number, bool fortran_order) {
    if (const auto fault = fault_of_grid_shape(size, channels)) throw Error("the grid " + *fault);
    const auto [nx, ny, nz] = size;
    const auto count = size_t(nx * ny * nz * channels);
    if (reader.rest().size() < count * number.size)
        reader.fail(fmt::format("the file is cut short: {} values need {} bytes, but {} are left", count,
                                count * number.size, reader.rest().size()));
    VoxelGrid grid{{int(nx), int(ny), int(nz)}, int(channels), std::vector<float>(count)};
    for (int64_t i = 0; i < int64_t(count); ++i) {
        const int64_t to = fortran_order ? ((i % nz * ny + i / nz % ny) * nx + i / nz / ny % nx) * channels +
                                               i / nz / ny / nx
                                         : i;
        grid.values[to] = number.read(&reader.rest()[i * number.size]);
    }
    if (const auto fault = fault_of(grid)) throw Error("grid" + *fault);
    return grid;
}

VoxelGrid read_npy_grid(ByteReader& reader) {
    const NpyHeader header = read_npy_header(reader);
    const auto* number = std::ranges::find(grid_numbers, header.type, &GridNumber::code);
    if (number == std::end(grid_numbers))
        throw Error(fmt::format("the array's type is '{:.20}'; save it as float32", header.type));
    const std::vector<int64_t>& shape = header.shape;
    if (shape.size() != 3 && shape.size() != 4)
        throw Error(fmt::format("the array's shape must be (Z, Y, X) or (Z, Y, X, 3), not ({:.80})",
                                fmt::format("{}", fmt::join(shape, ", "))));
    return read_cells(reader, {shape[2], shape[1], shape[0]}, shape.size() == 4 ? shape[3] : 1, *number,
                      header.fortran_order);
}

// "VOL", a version byte, then 32 bits each for the encoding, three sides, the channels and a box.
VoxelGrid read_vol_grid(ByteReader& reader) {
    constexpr size_t header_size = 48;
    if (reader.rest().size() < header_size) throw Error("the file is cut short within its header");
    if (const int version = reader.take(4)[3]; version != 3)
        throw Error(fmt::format("byte 3: only version 3 of .vol can be read, not {}", version));
    if (const uint32_t encoding = reader.number(4); encoding != 1)
        throw Error(fmt::format("byte 4: only encoding 1, float32, can be read, not {}", encoding));
    const std::array<int64_t, 3> size{reader.number(4), reader.number(4), reader.number(4)};
    const uint32_t channels = reader.number(4);
    reader.take(6 * sizeof(float));  // The mesh gives the box.
    return read_cells(reader, size, channels, grid_numbers[0], false);
}

}  // namespace

VoxelGrid read_grid(const std::filesystem::path& name, std::span<const std::byte> bytes) {
    ByteReader reader(as_image_bytes(bytes));
    const std::string_view text = as_text(reader.rest());
    try {
        if (text.starts_with("\x93NUMPY")) return read_npy_grid(reader);
        if (text.starts_with("VOL")) return read_vol_grid(reader);
    } catch (const Error& error) {
        throw FileError(name, error.what());
    }
    throw FileError(name, "a grid must be NumPy's .npy or Mitsuba's .vol, and this is neither");
}

VoxelGrid load_grid(const std::filesystem::path& file) {
    return read_grid(file, FileBytes(file, limits::grid_values * sizeof(double) + 4096));
}

}  // namespace halation
