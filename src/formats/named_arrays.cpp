#include "formats/named_arrays.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "formats/npy_numbers.h"
#include "image/byte_reader.h"

namespace halation {
namespace {

void check_array_shape(const ArrayShape& found, const ArrayShape& wanted, std::string_view spelt) {
    const auto fits = [](int64_t side, int64_t wanted_side) {
        return wanted_side == any_side ? side >= 0 && side <= INT32_MAX : side == wanted_side;
    };
    if (std::ranges::equal(found, wanted, fits)) return;
    throw Error(fmt::format("its shape must be ({}), not ({:.60})",
                            spelt.empty() ? fmt::to_string(fmt::join(wanted, ", ")) : std::string(spelt),
                            fmt::to_string(fmt::join(found, ", "))));
}

}  // namespace

std::vector<std::string> NamedArrays::names() const {
    std::vector<std::string> found;
    for (const auto& [key, place] : package_.entries()) {
        if (key.ends_with(".npy")) found.push_back(key.substr(0, key.size() - 4));
    }
    return found;
}

template <class Number>
void NamedArrays::read_into(const std::string& name, ArrayShape& shape, std::string_view spelt,
                            const std::function<std::byte*(size_t)>& make_room) {
    if (!has(name)) fail(name, "the array is missing");
    const Buffer<char> file = package_.read(name + ".npy");
    try {
        ByteReader reader(as_image_bytes(std::span(file.data(), file.size())), "the array is cut short");
        const NpyHeader array = read_npy_header(reader);
        check_array_shape(array.shape, shape, spelt);
        shape = array.shape;
        read_npy_numbers<Number>(array, reader, make_room);
    } catch (const Error& error) {
        fail(name, error.what());
    }
}

template void NamedArrays::read_into<float>(const std::string&, ArrayShape&, std::string_view,
                                            const std::function<std::byte*(size_t)>&);
template void NamedArrays::read_into<double>(const std::string&, ArrayShape&, std::string_view,
                                             const std::function<std::byte*(size_t)>&);

}  // namespace halation
