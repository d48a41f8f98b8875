#include "formats/named_arrays.h"

#include <fmt/ranges.h>
#include <glm/packing.hpp>

#include <algorithm>
#include <cstring>

#include "image/byte_reader.h"
#include "image/npy.h"

namespace halation {
namespace {

struct StoredHalf {
    uint16_t bits;

    template <class Number>
    explicit operator Number() const {
        return glm::unpackHalf2x16(bits).x;
    }
};

void check_array_shape(const ArrayShape& found, const ArrayShape& wanted, std::string_view spelt) {
    const auto fits = [](int64_t side, int64_t wanted_side) {
        return wanted_side == any_side ? side >= 0 && side <= INT32_MAX : side == wanted_side;
    };
    if (std::ranges::equal(found, wanted, fits)) return;
    throw Error(fmt::format("its shape must be ({}), not ({:.60})",
                            spelt.empty() ? fmt::to_string(fmt::join(wanted, ", ")) : std::string(spelt),
                            fmt::to_string(fmt::join(found, ", "))));
}

// In Fortran's order the first index changes fastest.
size_t place_in_fortran_order(size_t index, const ArrayShape& shape) {
    size_t place = 0;
    for (size_t axis = shape.size(); axis-- > 0; index /= shape[axis])
        place = place * shape[axis] + index % shape[axis];
    return place;
}

template <class Number, class Stored>
void convert_numbers(const NpyHeader& array, ImageBytes bytes,
                     const std::function<std::byte*(size_t)>& make_room) {
    double needed = sizeof(Stored);
    for (const int64_t side : array.shape) needed *= double(side);
    if (needed != double(bytes.size()))
        throw Error(fmt::format("its shape needs {:.0f} bytes, but it has {}", needed, bytes.size()));
    const size_t count = bytes.size() / sizeof(Stored);
    std::byte* const numbers = make_room(count * sizeof(Number));
    for (size_t i = 0; i < count; ++i) {
        const size_t place = array.fortran_order ? place_in_fortran_order(i, array.shape) : i;
        Stored stored;
        std::memcpy(&stored, &bytes[place * sizeof(Stored)], sizeof stored);
        const auto number = Number(stored);
        std::memcpy(numbers + i * sizeof(Number), &number, sizeof number);
    }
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
    constexpr std::pair<std::string_view, decltype(&convert_numbers<Number, float>)> types[]{
        {"<f2", convert_numbers<Number, StoredHalf>}, {"<f4", convert_numbers<Number, float>},
        {"<f8", convert_numbers<Number, double>},     {"<f16", convert_numbers<Number, long double>},
        {"<i4", convert_numbers<Number, int32_t>},    {"<i8", convert_numbers<Number, int64_t>}};
    if (!has(name)) fail(name, "the array is missing");
    const Buffer<char> file = package_.read(name + ".npy");
    try {
        ByteReader reader(as_image_bytes(std::span(file.data(), file.size())), "the array is cut short");
        const NpyHeader array = read_npy_header(reader);
        check_array_shape(array.shape, shape, spelt);
        shape = array.shape;
        for (const auto& [type, convert] : types) {
            if (type == array.type) return convert(array, reader.rest(), make_room);
        }
        throw Error(fmt::format("it is not of float32, float64 or the like, but of '{:.20}'", array.type));
    } catch (const Error& error) {
        fail(name, error.what());
    }
}

template void NamedArrays::read_into<float>(const std::string&, ArrayShape&, std::string_view,
                                            const std::function<std::byte*(size_t)>&);
template void NamedArrays::read_into<double>(const std::string&, ArrayShape&, std::string_view,
                                             const std::function<std::byte*(size_t)>&);

}  // namespace halation
