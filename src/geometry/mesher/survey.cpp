#include "geometry/mesher/survey.h"

#include <algorithm>
#include <numeric>
#include <random>

#include "core/parallel.h"
#include "geometry/kernels.h"
#include "geometry/mesher/block_surface.h"

namespace halation::mesher {
namespace {

// Cubes of blocks, on one level of an octree.
struct Regions {
    std::vector<Int3> corners;  // The first block of each.
    int blocks_across = 1;
    double weight = 1;  // How many regions each stands for.
};

// Keeps one at random from each of `most` runs.
void thin_out(Regions& regions, size_t most) {
    const size_t count = regions.corners.size();
    if (count <= most) return;
    std::mt19937 random(1);
    for (size_t i = 0; i < most; ++i)
        regions.corners[i] = regions.corners[(i * count + random() % count) / most];
    regions.corners.resize(most);
    regions.weight *= double(count) / double(most);
}

// Halves the regions each way, and keeps those that the field's range does not rule out.
void descend(Regions& regions, const CompiledField& field, const Lattice& lattice) {
    regions.blocks_across /= 2;
    const Int3 last = lattice.size() - 1;
    std::vector<Int3> children;
    std::vector<Box3f> boxes;
    for (const Int3& parent : regions.corners) {
        for (int corner = 0; corner < 8; ++corner) {
            const Int3 child = parent + corner_offset(corner) * regions.blocks_across,
                       first = child * block_cells;
            if (any(greaterThanEqual(first, last))) continue;
            children.push_back(child);
            boxes.push_back({lattice.point(first),
                             lattice.point(min(first + regions.blocks_across * block_cells, last))});
        }
    }
    std::vector<uint8_t> kept(boxes.size());
    const auto test = fastest<GeometryKernels>().mesher.may_hold_surface;
    parallel_ranges(boxes.size(), 1024, [&](size_t begin, size_t end) {
        test(field.data(), std::span(boxes).subspan(begin, end - begin), &kept[begin]);
    });
    regions.corners.clear();
    for (size_t i = 0; i < children.size(); ++i) {
        if (kept[i]) regions.corners.push_back(children[i]);
    }
}

Regions search(const CompiledField& field, const Lattice& lattice, size_t most_regions) {
    const Int3 size = lattice.size();
    Regions regions{{Int3(0)},
                    int(std::bit_ceil(unsigned(std::max({size.x, size.y, size.z}) / block_cells + 1)))};
    while (regions.blocks_across > 1) {
        thin_out(regions, most_regions);
        descend(regions, field, lattice);
    }
    return regions;
}

}  // namespace

SurfaceSource field_source(const CompiledField& field, const Lattice& lattice) {
    MeshedField meshed{field.data()};
    for (const auto& planes : lattice.planes) {
        for (size_t i = 1; i < planes.size(); ++i)
            meshed.exact_within = std::max(meshed.exact_within, 2 * (planes[i] - planes[i - 1]));
    }
    // Across the mouth of a flush hole the value touches 0, and rounding must not make a film there.
    if (field.nodes.size() > 1) meshed.bias = 2 * quantum_of(lattice);
    const MesherKernels& kernels = fastest<GeometryKernels>().mesher;
    return {lattice, [=](const SampleWindow& window) { kernels.sample_field(meshed, lattice, window); },
            [=](std::span<const Vec3f> points, std::span<Probe> probes) {
                kernels.probe_field(meshed, points, probes.data());
            }};
}

std::vector<Int3> blocks_near_surface(const CompiledField& field, const Lattice& lattice) {
    return search(field, lattice, SIZE_MAX).corners;
}

double estimate_triangles(const CompiledField& field, const Lattice& lattice) {
    constexpr size_t least_per_block = 64;
    Regions blocks = search(field, lattice, 1024);
    thin_out(blocks, std::clamp<size_t>(blocks.corners.size() / 16, 24, 128));
    const SurfaceSource source = field_source(field, lattice);
    std::vector<size_t> counts(blocks.corners.size());
    parallel_for(counts.size(), [&](size_t i) { counts[i] = count_triangles(source, blocks.corners[i]); });
    return blocks.weight *
           double(std::max(std::reduce(counts.begin(), counts.end()), least_per_block * counts.size()));
}

}  // namespace halation::mesher
