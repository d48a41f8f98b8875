#pragma once

// A BRDF as a table, in the layouts of the two public collections. See docs/materials.md, and
// measured_file.h for their files.
#include <halation/scene.h>

#include <array>

namespace halation {

enum class BrdfLayout : uint8_t {
    merl,  ///< Matusik et al. 2003, "A Data-Driven Reflectance Model". Isotropic.
    rgl,   ///< Dupuy and Jakob 2018, "An Adaptive Parameterization for Efficient Material Acquisition and
           ///< Rendering".
};

/// The last index changes fastest, and a grid that needs fewer than four has 1s in front.
template <class T>
struct BrdfGrid {
    std::array<uint32_t, 4> shape{};
    std::vector<T> values;

    bool operator==(const BrdfGrid&) const = default;
};

struct MeasuredBrdf {
    std::filesystem::path file;  ///< That it was read from, if any.
    std::string description;
    BrdfLayout layout = BrdfLayout::merl;
    /// Red, green and blue, and a spare. MERL's are the BRDF itself, by theta_h, theta_d and phi_d, and
    /// negative where nothing was measured. RGL's are by phi_i, theta_i and a place in the square that `vndf`
    /// warps.
    BrdfGrid<Vec4f> colors;

    // The rest are RGL's alone, under the names that its files use.
    std::vector<float> phi_i, theta_i;  ///< Of the views that were measured: rising, in radians.
    BrdfGrid<float> ndf, sigma, vndf, luminance;
    bool jacobian = true;  ///< Whether `colors` are to be multiplied by ndf / (4 sigma).

    /// Whether it matters how the surface is turned about its normal.
    [[nodiscard]] bool is_anisotropic() const { return phi_i.size() > 2; }

    bool operator==(const MeasuredBrdf&) const = default;
};

/// The table as it is: white, and with no layers.
[[nodiscard]] Material material_of(MeasuredBrdf measured);

}  // namespace halation
