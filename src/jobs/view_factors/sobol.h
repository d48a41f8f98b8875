#pragma once

// Points that cover four dimensions evenly: two places, or a place and a direction.
#include <array>
#include <cstdint>

namespace halation::factors {

// In 32-bit fixed point. Any points stay as even after an exclusive or with one other.
using SobolPoint = std::array<uint32_t, 4>;

// Sobol 1967, from the polynomials x + 1, x^2 + x + 1 and x^3 + x + 1.
constexpr SobolPoint sobol_point(uint32_t index) {
    SobolPoint point{};
    uint32_t second = 1;
    std::array<uint32_t, 2> third{1, 3};
    std::array<uint32_t, 3> fourth{1, 3, 1};
    for (int shift = 31; index != 0; --shift, index >>= 1) {
        const SobolPoint direction{1, second, third[0], fourth[0]};
        for (size_t k = 0; k < 4; ++k) point[k] ^= (index & 1) * direction[k] << shift;
        second ^= 2 * second;
        third = {third[1], 2 * third[1] ^ 4 * third[0] ^ third[0]};
        fourth = {fourth[1], fourth[2], 4 * fourth[1] ^ 8 * fourth[0] ^ fourth[0]};
    }
    return point;
}

inline constexpr int sobol_count = 1024;

// The first points, by dimension. Each later run of them is this one, shifted by its first point.
inline constexpr auto sobol_table = [] {
    std::array<std::array<int32_t, sobol_count>, 4> table{};
    for (uint32_t done = 1; done < sobol_count; done *= 2) {
        const SobolPoint shift = sobol_point(done);
        for (size_t k = 0; k < 4; ++k) {
            for (uint32_t i = 0; i < done; ++i) table[k][done + i] = table[k][i] ^ int32_t(shift[k]);
        }
    }
    return table;
}();

}  // namespace halation::factors
