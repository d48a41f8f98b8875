// A signature, two bytes of version and a 32-bit count. Then for each array: its name after a 16-bit length,
// its rank in 16 bits, its kind of element in 8, and its offset and each of its sides in 64.
#include "formats/measured/tensors.h"

#include <algorithm>
#include <array>

#include "formats/text.h"
#include "formats/write/surfaces.h"
#include "image/byte_reader.h"
#include "scene/own_lobes.h"

namespace halation::brdf_files {
namespace {

constexpr auto tensor_signature = std::to_array("tensor_file");
constexpr uint32_t most_tensors = 256, highest_rank = 8;
// From kind 1 on: unsigned and signed integers of each size, then floats.
constexpr std::array<uint64_t, 11> element_sizes{1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8};

uint64_t read_long_number(ByteReader& reader) {
    const uint64_t low = reader.number(4);
    return low | uint64_t{reader.number(4)} << 32;
}

Tensor read_tensor(ByteReader& reader, std::span<const std::byte> file, const std::string& array) {
    const uint32_t rank = reader.number(2), kind = reader.number(1);
    if (rank > highest_rank)
        reader.fail(fmt::format("{} has {} axes, but the limit is {}", array, rank, highest_rank));
    if (kind < 1 || kind > element_sizes.size())
        reader.fail(fmt::format("{} has elements of unknown type {}", array, kind));
    const uint64_t offset = read_long_number(reader);
    Tensor tensor{Element(kind)};
    uint64_t size = element_sizes[kind - 1];
    for (uint32_t axis = 0; axis < rank; ++axis) {
        const uint64_t side = tensor.shape.emplace_back(read_long_number(reader));
        size *= side;
        if (side > brdf_limits::file_bytes || size > brdf_limits::file_bytes)
            reader.fail(fmt::format("{} is over the limit of {} bytes", array, brdf_limits::file_bytes));
    }
    if (offset > file.size() || size > file.size() - offset) {
        throw Error(fmt::format("byte {}: {} needs {} bytes, but the file ends at byte {}", offset, array,
                                size, file.size()));
    }
    tensor.bytes = file.subspan(offset, size);
    return tensor;
}

// Other readers map the file, so each array starts on a multiple of eight bytes.
uint64_t padded_size(uint64_t size) { return (size + 7) / 8 * 8; }

}  // namespace

bool is_tensor_file(std::span<const std::byte> bytes) {
    return as_text(as_image_bytes(bytes)).starts_with({tensor_signature.data(), tensor_signature.size()});
}

Tensors read_tensors(std::span<const std::byte> bytes) {
    ByteReader reader(as_image_bytes(bytes), "the list of arrays is cut short");
    reader.take(tensor_signature.size());
    if (const uint32_t major = reader.number(1), minor = reader.number(1); major != 1)
        reader.fail(fmt::format("it is of version {}.{}, and only version 1 is known", major, minor));
    const uint32_t count = reader.number(4);
    if (count > most_tensors)
        reader.fail(fmt::format("it has {} arrays, but the limit is {}", count, most_tensors));
    Tensors tensors;
    for (uint32_t i = 0; i < count; ++i) {
        const std::string_view key = as_text(reader.take(reader.number(2)));
        const std::string array = "the array " + in_quotes(key);
        if (!tensors.emplace(key, read_tensor(reader, bytes, array)).second)
            reader.fail(array + " comes twice");
    }
    return tensors;
}

std::vector<std::byte> write_tensors(const Tensors& tensors) {
    using writing::put;
    uint64_t header_size = tensor_signature.size() + 6, content_size = 0;
    for (const auto& [name, tensor] : tensors) {
        header_size += name.size() + 13 + 8 * tensor.shape.size();
        content_size += padded_size(tensor.bytes.size());
    }
    uint64_t offset = padded_size(header_size);
    std::vector<std::byte> bytes(offset + content_size);
    std::byte* out = bytes.data();
    put(out, tensor_signature), put(out, std::array<uint8_t, 2>{1, 0}), put(out, uint32_t(tensors.size()));
    for (const auto& [name, tensor] : tensors) {
        put(out, uint16_t(name.size()));
        for (const char letter : name) put(out, letter);
        put(out, uint16_t(tensor.shape.size())), put(out, tensor.element), put(out, offset);
        for (const uint64_t side : tensor.shape) put(out, side);
        std::ranges::copy(tensor.bytes, bytes.data() + offset);
        offset += padded_size(tensor.bytes.size());
    }
    return bytes;
}

}  // namespace halation::brdf_files
