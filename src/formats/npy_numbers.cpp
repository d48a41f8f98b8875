#include "formats/npy_numbers.h"

#include <halation/error.h>

#include <fmt/format.h>
#include <glm/packing.hpp>

#include <cstring>

#include "image/byte_reader.h"

namespace halation {
namespace {

struct StoredHalf {
    uint16_t bits;

    template <class Number>
    explicit operator Number() const {
        return glm::unpackHalf2x16(bits).x;
    }
};

// In Fortran's order the first index changes fastest.
size_t place_in_fortran_order(size_t index, std::span<const int64_t> shape) {
    size_t place = 0;
    for (size_t axis = shape.size(); axis-- > 0; index /= shape[axis])
        place = place * shape[axis] + index % shape[axis];
    return place;
}

template <class Number, class Stored>
void convert_numbers(const NpyHeader& array, const ByteReader& reader, const MakeRoom& make_room) {
    const ImageBytes bytes = reader.rest();
    double needed = sizeof(Stored);
    for (const int64_t side : array.shape) needed *= double(side);
    if (needed > double(bytes.size()))
        reader.fail(fmt::format("the file is cut short: its shape needs {:.0f} bytes, but {} are left",
                                needed, bytes.size()));
    const auto count = size_t(needed) / sizeof(Stored);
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

template <class Number>
void read_npy_numbers(const NpyHeader& array, const ByteReader& reader, const MakeRoom& make_room) {
    constexpr std::pair<std::string_view, decltype(&convert_numbers<Number, float>)> types[]{
        {"<f2", convert_numbers<Number, StoredHalf>}, {"<f4", convert_numbers<Number, float>},
        {"<f8", convert_numbers<Number, double>},     {"<f16", convert_numbers<Number, long double>},
        {"|b1", convert_numbers<Number, uint8_t>},    {"|u1", convert_numbers<Number, uint8_t>},
        {"<i2", convert_numbers<Number, int16_t>},    {"<u2", convert_numbers<Number, uint16_t>},
        {"<i4", convert_numbers<Number, int32_t>},    {"<i8", convert_numbers<Number, int64_t>}};
    for (const auto& [type, convert] : types) {
        if (type == array.type) return convert(array, reader, make_room);
    }
    throw Error(fmt::format("it is not of float32, float64 or the like; its type is '{:.20}'", array.type));
}

template void read_npy_numbers<float>(const NpyHeader&, const ByteReader&, const MakeRoom&);
template void read_npy_numbers<double>(const NpyHeader&, const ByteReader&, const MakeRoom&);

}  // namespace halation
