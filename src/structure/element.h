#pragma once

// The stiffness of a trilinear hexahedron whose sides are square to each other.
//
// Bit i of a corner's number says which end of axis i it is at. A displacement is a sum of eight modes:
// 1, x, y, xy, z, xz, yz and xyz, numbered by the same bits. The cell has three mirror planes, so a mode's
// component pulls only on those that mirror alike, and the 24 x 24 matrix falls into eight blocks of 3 x 3.
// That takes a third of the arithmetic, and a translation gives no force at all, even in floats.
#include <halation/math.h>

#include <array>

namespace halation::structure {

// A vector for each corner, or for each mode.
template <class T>
using Octet = std::array<std::array<T, 3>, 8>;

// Row c of block b stands for component c of the mode b ^ (1 << c).
template <class T>
using Blocks = std::array<std::array<std::array<T, 3>, 3>, 8>;

// For a Young's modulus of 1.
struct Element {
    // A `planar` one is in plane stress, and corners that differ only in Z are to be one node.
    Element(const Vec3d& cell, double poisson, bool planar);

    Blocks<double> blocks{};
    Blocks<float> float_blocks{};
    Vec3d diagonal{0};    // What a node gets from it.
    double stiffest = 0;  // No eigenvalue of the matrix over its diagonal is greater.
};

// The Walsh-Hadamard transform. Each mode comes out as 8 times its amplitude.
template <class T>
void to_modes(Octet<T>& values) {
#pragma GCC unroll 24
    for (int step = 0; step < 24; ++step) {
        const int bit = 1 << step / 8, low = step % 8;
        for (int c = 0; c < 3 && (low & bit) == 0; ++c) {
            const T a = values[low][c], b = values[low | bit][c];
            values[low][c] = a + b, values[low | bit][c] = b - a;
        }
    }
}

// Its transpose.
template <class T>
void to_corners(Octet<T>& values) {
#pragma GCC unroll 24
    for (int step = 0; step < 24; ++step) {
        const int bit = 1 << step / 8, low = step % 8;
        for (int c = 0; c < 3 && (low & bit) == 0; ++c) {
            const T sum = values[low][c], difference = values[low | bit][c];
            values[low][c] = sum - difference, values[low | bit][c] = sum + difference;
        }
    }
}

// From the modes' displacements to their forces.
template <class T, class Scalar>
void stiffen(const Blocks<Scalar>& blocks, T scale, Octet<T>& modes) {
#pragma GCC unroll 8
    for (int b = 0; b < 8; ++b) {
        const T x = modes[b ^ 1][0], y = modes[b ^ 2][1], z = modes[b ^ 4][2];
        for (int c = 0; c < 3; ++c) {
            const auto& row = blocks[b][c];
            modes[b ^ (1 << c)][c] = scale * (x * row[0] + y * row[1] + z * row[2]);
        }
    }
}

}  // namespace halation::structure
