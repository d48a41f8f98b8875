#pragma once

#include <halation/atlas.h>
#include <halation/refine.h>

#include "formats/scene_file/forms.h"

namespace halation::scene_file {

using HeightImage = std::shared_ptr<const Image<float>>;

// An image's stored values, from 0 to 1 unless they are floats. Each file is read once.
extern const Custom<HeightImage> height_image;

struct Displacement {
    HeightImage image;
    HeightFunction formula;
    DisplaceOptions options;
};

// What is done to an object's meshes, in this order.
struct Refinement {
    std::optional<SubdivideOptions> subdivide;
    std::optional<Displacement> displace;
    std::optional<SimplifyOptions> simplify;
    std::optional<AtlasOptions> unwrap;
    std::string recipe;  // Empty if there is nothing to do.

    [[nodiscard]] bool reshapes() const { return subdivide || displace || simplify; }
};

void declare_refinement(Keys& key, Refinement& refinement);

// All but the unwrapping, for the meshes of one node.
[[nodiscard]] std::vector<Mesh> reshaped(std::vector<Mesh> meshes, const Refinement& refinement);

}  // namespace halation::scene_file
