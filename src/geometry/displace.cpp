#include <halation/error.h>
#include <halation/refine.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/parallel.h"
#include "geometry/character.h"
#include "geometry/object.h"
#include "geometry/sites.h"
#include "geometry/vertices.h"

namespace halation {
namespace {

// Steep bumps stay smooth, but a box keeps its edges.
constexpr float displaced_crease_degrees = 70;

constexpr size_t usual_triangles = 200'000, most_pixels = size_t{1024} * 1024;

// Only vertices move, so a plane or a box would show nothing of its heights if it were left uncut.
DisplaceOptions with_levels(DisplaceOptions options, std::span<const Mesh> meshes, size_t most_triangles) {
    if (options.levels != -1) return options;
    size_t triangles = 0;
    for (const Mesh& mesh : meshes) triangles += mesh.triangles.size();
    for (options.levels = 0; triangles > 0 && (triangles *= 4) <= most_triangles;) ++options.levels;
    return options;
}

// What the vertices at one position have between them.
struct Push {
    Vec3d normals{0};
    double heights = 0;
    int count = 0;

    // Where faces meet at a crease, the mean of their normals is short. Dividing by its length twice moves
    // the crease as far as it takes to keep up with them; up to a point, since at a blade that is endless.
    [[nodiscard]] Vec3d offset() const {
        const Vec3d mean = normals / double(count);
        return mean / std::max(dot(mean, mean), 0.25) * (heights / count);
    }
};

// Copies with a normal at every vertex.
std::vector<Mesh> with_normals(std::span<const Mesh> meshes) {
    std::vector<Mesh> copies = copies_to_reshape(meshes);
    const auto lacking = std::ranges::find_if(copies, [](const Mesh& mesh) {
        return !mesh.triangles.empty() &&
               (mesh.normals.empty() || std::ranges::count(mesh.normals, Vec3f(0)) > 0);
    });
    if (lacking != copies.end()) renew_normals(copies, crease_angle(*lacking));
    return copies;
}

void gather_pushes(Mesh& mesh, std::span<const uint32_t> sites, const HeightFunction& height,
                   const DisplaceOptions& options, std::span<Push> pushes) {
    std::vector<uint8_t> on_face(mesh.positions.size());
    for (const uint32_t vertex : corners_of(mesh.triangles)) on_face[vertex] = 1;
    const bool has_uvs = !mesh.uv_sets.empty() && !mesh.uv_sets[0].empty();
    std::vector<double> heights(on_face.size());
    parallel_ranges(heights.size(), 4096, [&](size_t begin, size_t end) {
        for (size_t v = begin; v < end; ++v) {
            if (on_face[v] == 0) continue;
            heights[v] =
                height(mesh.origin + Vec3d(mesh.positions[v]), has_uvs ? mesh.uv_sets[0][v] : Vec2f(0));
        }
    });
    for (size_t v = 0; v < heights.size(); ++v) {
        if (on_face[v] == 0) continue;
        Push& push = pushes[sites[v]];
        if (mesh.normals[v] != Vec3f(0)) push.normals += normalize(Vec3d(mesh.normals[v]));
        push.heights += (heights[v] - options.midlevel) * options.scale;
        ++push.count;
    }
}

// Bilinear. Copies of the image do not blend, or each edge of a landscape would rise towards the opposite
// one.
double height_at(const Image<float>& heights, const Vec2d& uv) {
    const auto place = [](double coordinate, int size) {
        const double within = coordinate == 1 ? 1 : glm::fract(coordinate);
        return std::isnan(within) ? 0 : std::clamp(within * size - 0.5, 0.0, size - 1.0);
    };
    const double x = place(uv.x, heights.width), y = place(uv.y, heights.height);
    const auto in_row = [&](double row) {
        return glm::mix(double(heights.at(int(x), int(row))), double(heights.at(int(std::ceil(x)), int(row))),
                        glm::fract(x));
    };
    return glm::mix(in_row(y), in_row(std::ceil(y)), glm::fract(y));
}

}  // namespace

std::vector<Mesh> displace(std::span<const Mesh> meshes, const HeightFunction& height,
                           const DisplaceOptions& options) {
    if (!std::isfinite(options.scale) || !std::isfinite(options.midlevel))
        throw std::invalid_argument("scale and midlevel must be finite");
    const int levels = with_levels(options, meshes, usual_triangles).levels;
    std::vector<Mesh> result = subdivide(with_normals(meshes), {.levels = levels, .scheme = Scheme::linear});
    const Joined joined(result);
    const Sites sites(joined.positions);
    const auto sites_of = [&](size_t mesh) {
        return std::span(sites.of_vertex).subspan(joined.first_vertex[mesh]);
    };

    std::vector<Push> pushes(sites.size());
    for (size_t i = 0; i < result.size(); ++i) gather_pushes(result[i], sites_of(i), height, options, pushes);
    for (size_t i = 0; i < result.size(); ++i) {
        for (size_t v = 0; v < result[i].positions.size(); ++v) {
            const Push& push = pushes[sites_of(i)[v]];
            Vec3f& position = result[i].positions[v];
            if (push.count > 0) position = Vec3d(position) + push.offset();
            if (any(isnan(position)) || any(isinf(position)))
                throw Error("a height is not finite, or is too large");
        }
    }
    renew_normals(result, displaced_crease_degrees);
    return result;
}

std::vector<Mesh> displace(std::span<const Mesh> meshes, const Image<float>& heights,
                           const DisplaceOptions& options) {
    if (heights.width < 1 || heights.height < 1 ||
        heights.pixels.size() != size_t(heights.width) * heights.height)
        throw std::invalid_argument("the image of heights has no pixels, or not as many as its size");
    for (const Mesh& mesh : meshes) {
        if (!mesh.triangles.empty() && (mesh.uv_sets.empty() || mesh.uv_sets[0].empty()))
            throw Error("an image can only displace a mesh that has texture coordinates");
    }
    const size_t triangles = std::max(2 * std::min(heights.pixels.size(), most_pixels), usual_triangles);
    return displace(
        meshes, [&](const Vec3d&, const Vec2f& uv) { return height_at(heights, uv); },
        with_levels(options, meshes, triangles));
}

}  // namespace halation
