#include "formats/voxel_grid.h"

#include <fmt/ranges.h>

#include "core/file_bytes.h"
#include "formats/npy_numbers.h"
#include "image/byte_reader.h"
#include "scene/media.h"

namespace halation {
namespace {

// Its shape is (Z, Y, X), or (Z, Y, X, channels).
VoxelGrid read_cells(const NpyHeader& array, const ByteReader& reader) {
    const std::vector<int64_t>& shape = array.shape;
    if (shape.size() != 3 && shape.size() != 4)
        throw Error(fmt::format("the array's shape must be (Z, Y, X) or (Z, Y, X, 3), not ({:.80})",
                                fmt::format("{}", fmt::join(shape, ", "))));
    const int64_t channels = shape.size() == 4 ? shape[3] : 1;
    if (const auto fault = fault_of_grid_shape({shape[2], shape[1], shape[0]}, channels))
        throw Error("the grid " + *fault);
    VoxelGrid grid{{int(shape[2]), int(shape[1]), int(shape[0])}, int(channels)};
    read_npy_numbers<float>(array, reader, [&](size_t size) {
        grid.values.resize(size / sizeof(float));
        return reinterpret_cast<std::byte*>(grid.values.data());
    });
    if (const auto fault = fault_of(grid)) throw Error("grid" + *fault);
    return grid;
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
    return read_cells({"<f4", false, {size[2], size[1], size[0], channels}}, reader);
}

}  // namespace

VoxelGrid read_grid(const std::filesystem::path& name, std::span<const std::byte> bytes) {
    ByteReader reader(as_image_bytes(bytes));
    const std::string_view text = as_text(reader.rest());
    try {
        if (text.starts_with("\x93NUMPY")) return read_cells(read_npy_header(reader), reader);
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
