// Writes binary STL: 80 bytes of text, a count, and 50 bytes for each triangle.
#include <halation/error.h>

#include <fmt/format.h>

#include <algorithm>

#include "core/parallel.h"
#include "formats/write/surfaces.h"

namespace halation::writing {
namespace {

constexpr size_t header_size = 84, facet_size = 50;

void put_facets(const Part& part, const Vec3d& origin, std::byte* facets) {
    const Mesh& mesh = *part.mesh;
    const Placement placement(translation(-origin) * part.to_world);
    parallel_ranges(mesh.triangles.size(), grain, [&](size_t begin, size_t end) {
        std::byte* out = facets + begin * facet_size;
        for (const Triangle& triangle : std::span(mesh.triangles).subspan(begin, end - begin)) {
            put(out, placement.face_normal(mesh, triangle));
            for (size_t k = 0; k < 3; ++k)
                put(out, Vec3f(placement.point(mesh.positions[placement.corner(triangle, k)])));
            put(out, uint16_t{0});
        }
    });
}

void warn_of_stl_losses(const FlatModel& model, Warnings& warnings) {
    for (const Part& part : model.parts) {
        const Mesh& mesh = *part.mesh;
        const Material& material = model.scene.materials[mesh.material];
        if (!mesh.points.empty() || !mesh.lines.empty())
            warnings.emplace("STL holds only triangles; points and lines are left out");
        if (!mesh.colors.empty() || material.color != Material().color || material.color_texture)
            warnings.emplace("STL holds no colours, materials or textures; they are left out");
        if (!mesh.attributes.empty()) warnings.emplace("STL holds no custom attributes; they are left out");
    }
    if (const auto& center = model.far_center) {
        warnings.insert(
            fmt::format("STL's numbers are too coarse so far from the origin; ({}, {}, {}) is subtracted "
                        "from every vertex",
                        center->x, center->y, center->z));
    }
}

}  // namespace

Buffer<std::byte> encode_stl(const FlatModel& model, const AddSideFile& /*add_file*/, Warnings& warnings) {
    std::vector<size_t> first_facets{0};
    for (const Part& part : model.parts)
        first_facets.push_back(first_facets.back() + part.mesh->triangles.size());
    if (first_facets.back() == 0) throw Error("STL holds only triangles, and the model has none");
    warn_of_stl_losses(model, warnings);

    Buffer<std::byte> file(header_size + first_facets.back() * facet_size);
    std::byte* facets = file.data();
    put(facets, std::array<char, 80>{"Binary STL from halation"});
    put(facets, uint32_t(first_facets.back()));
    parallel_for(model.parts.size(), [&](size_t i) {
        put_facets(model.parts[i], model.far_center.value_or(Vec3d(0)),
                   facets + first_facets[i] * facet_size);
    });
    return file;
}

}  // namespace halation::writing
