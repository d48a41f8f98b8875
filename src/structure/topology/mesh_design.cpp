#include <halation/mesher.h>
#include <halation/topology.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "structure/lattice.h"

namespace halation {
namespace {

// Just under the density that as many cells reach as there is material for; but at most a half.
float level_for(std::vector<float> densities) {
    const double volume = std::accumulate(densities.begin(), densities.end(), 0.0);
    const auto last = densities.begin() + ptrdiff_t(std::clamp(volume, 0.0, double(densities.size() - 1)));
    std::ranges::nth_element(densities, last, std::greater());
    return std::clamp(0.99f * *last, 0.005f, 0.5f);
}

}  // namespace

// The samples are the cells' middles. A copy of the outermost lies all around, and is then drawn in to the
// box's sides, which so come out flat and with sharp edges.
Mesh mesh_design(const Design& design) {
    using namespace structure;
    const Extent cells{{design.cells[0], design.cells[1], design.cells[2]}}, samples{cells.size + 2};
    if (!cells.holds(Place(0)) || cells.count() != design.densities.size())
        throw std::invalid_argument("a design needs one density for each of its cells");
    std::vector<float> values(samples.count());
    for (size_t i = 0; i < values.size(); ++i)
        values[i] = -design.densities[cells.index(clamp(samples.place(i) - 1, Place(0), cells.size - 1))];
    const Vec3d cell = design.size / Vec3d(cells.size), last_middle = (design.size - cell) / 2.0;
    Mesh mesh =
        mesh_grid({values, {samples.size.x, samples.size.y, samples.size.z}, -last_middle - cell, cell},
                  -level_for(design.densities));
    for (Vec3f& position : mesh.positions) {
        const Vec3d outside = mesh.origin + Vec3d(position);
        position = (outside + clamp(outside, -last_middle, last_middle)) / 2.0;
    }
    mesh.origin = Vec3d(0);
    return mesh;
}

}  // namespace halation
