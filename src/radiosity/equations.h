#pragma once

// The radiosity equations, B = E + rho F B, and four ways to solve them. They are written here for each
// patch's irradiance H = F B, as H = F E + F rho H: the direct light F E is then sampled on its own, and each
// link carries the albedo of just the part of its source that it sees.
#include <halation/math.h>
#include <halation/radiosity.h>

#include <functional>
#include <optional>
#include <vector>

namespace halation {

struct PatchLink {
    int32_t source;  // At any level of the hierarchy.
    Vec3f share;     // Of the source's irradiance: the form factor to it, times its albedo.
};

// Each array has an entry for every patch of the hierarchy, but for `leaves`. Only leaves gather.
struct Equations {
    struct Node {
        int32_t parent = -1;  // It comes earlier.
        float area = 1;
    };
    std::vector<Node> nodes;
    std::vector<int32_t> leaves;
    std::vector<Vec3f> direct;
    std::vector<std::vector<PatchLink>> links;

    // Gives each of the other patches the mean of its leaves' values.
    void pull_up(std::vector<Vec3f>& values) const;
};

struct Convergence {
    double tolerance = 1e-5;    // Of the mean relative change in an iteration.
    std::optional<int> sweeps;  // At most.
    std::function<bool()> carry_on;
};

inline constexpr size_t most_direct_patches = 3000;

// Throws Error if the direct solver cannot take so many patches.
void check_direct_size(size_t patches);

// Gauss-Seidel and Jacobi start from `irradiance`. Returns false if the light grows without end.
bool solve(const Equations& equations, RadiositySolver solver, const Convergence& convergence,
           std::vector<Vec3f>& irradiance);

}  // namespace halation
