// A signature, two bytes of version and a 32-bit count. Then for each array: its name after a 16-bit length,
// its rank in 16 bits, its kind of element in 8, and its offset and each of its sides in 64.
#include "formats/measured/tensors.h"

#include <algorithm>
#include <array>

#include "formats/measured/bytes.h"
#include "formats/text.h"
#include "scene/own_lobes.h"

namespace halation::brdf_files {
namespace {

constexpr auto tensor_signature = std::to_array("tensor_file");
constexpr uint32_t most_tensors = 256;
constexpr uint16_t highest_rank = 8;
// From kind 1 on: unsigned and signed integers of each size, then floats.
constexpr std::array<uint64_t, 11> element_sizes{1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8};

Tensor read_tensor(ByteReader& reader, const std::string& array) {
    const auto rank = reader.number<uint16_t>("an array's rank");
    const auto kind = reader.number<uint8_t>("an array's type");
    if (rank > highest_rank)
        reader.fail(fmt::format("{} has {} axes, but the limit is {}", array, rank, highest_rank));
    if (kind < 1 || kind > element_sizes.size())
        reader.fail(fmt::format("{} has elements of unknown type {}", array, kind));
    const auto offset = reader.number<uint64_t>("an array's offset");
    Tensor tensor{Element(kind)};
    uint64_t size = element_sizes[kind - 1];
    for (int axis = 0; axis < rank; ++axis) {
        const uint64_t side = tensor.shape.emplace_back(reader.number<uint64_t>("an array's shape"));
        if (side > brdf_limits::file_bytes || (size *= side) > brdf_limits::file_bytes)
            reader.fail(fmt::format("{} is over the limit of {} bytes", array, brdf_limits::file_bytes));
    }
    ByteReader content = reader;
    content.go_to(offset);
    tensor.bytes = content.take(size, array);
    return tensor;
}

}  // namespace

bool is_tensor_file(std::span<const std::byte> bytes) {
    return bytes.size() >= tensor_signature.size() &&
           std::memcmp(bytes.data(), tensor_signature.data(), tensor_signature.size()) == 0;
}

Tensors read_tensors(std::span<const std::byte> bytes, const std::filesystem::path& name) {
    ByteReader reader(bytes, name);
    if (!is_tensor_file(bytes)) reader.fail("an RGL file begins with \"tensor_file\", and this does not");
    reader.go_to(tensor_signature.size());
    if (const auto [major, minor] = reader.number<std::array<uint8_t, 2>>("the version"); major != 1)
        reader.fail(fmt::format("it is of version {}.{}, and only version 1 is known", major, minor));
    const auto count = reader.number<uint32_t>("the count of arrays");
    if (count > most_tensors)
        reader.fail(fmt::format("it has {} arrays, but the limit is {}", count, most_tensors));
    Tensors tensors;
    for (uint32_t i = 0; i < count; ++i) {
        const auto letters = reader.take(reader.number<uint16_t>("an array's name"), "an array's name");
        const std::string key(reinterpret_cast<const char*>(letters.data()), letters.size());
        const std::string array = "the array " + in_quotes(key);
        if (!tensors.emplace(key, read_tensor(reader, array)).second) reader.fail(array + " comes twice");
    }
    return tensors;
}

std::vector<std::byte> write_tensors(const Tensors& tensors) {
    std::vector<std::byte> bytes;
    append_number(bytes, tensor_signature);
    append_number(bytes, std::array<uint8_t, 2>{1, 0});
    append_number(bytes, uint32_t(tensors.size()));
    std::vector<size_t> offset_places;
    for (const auto& [name, tensor] : tensors) {
        append_number(bytes, uint16_t(name.size()));
        for (const char letter : name) append_number(bytes, letter);
        append_number(bytes, uint16_t(tensor.shape.size()));
        append_number(bytes, tensor.element);
        offset_places.push_back(bytes.size());
        append_number(bytes, uint64_t{0});
        for (const uint64_t side : tensor.shape) append_number(bytes, side);
    }
    auto place = offset_places.begin();
    for (const auto& [name, tensor] : tensors) {
        const uint64_t offset = (bytes.size() + 7) / 8 * 8;  // Other readers map the file.
        std::memcpy(&bytes[*place++], &offset, sizeof offset);
        bytes.resize(offset);
        bytes.insert(bytes.end(), tensor.bytes.begin(), tensor.bytes.end());
    }
    return bytes;
}

}  // namespace halation::brdf_files
