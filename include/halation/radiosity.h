#pragma once

#include <cstdint>

namespace halation {

/// How the radiosity method solves B = E + rho F B. All end at the same light; docs/radiosity.md compares
/// them.
enum class RadiositySolver : uint8_t {
    gauss_seidel,  ///< Each patch gathers from the newest values.
    jacobi,        ///< All gather from the last iteration's, so each adds one bounce.
    shooting,      ///< The patches with the most light still unsent send it.
    direct,        ///< Gaussian elimination, for a few thousand patches at most.
};

}  // namespace halation
