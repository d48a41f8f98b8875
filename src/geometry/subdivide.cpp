// A mesh's vertices are split wherever any of their values differ, but its surface must not part there. So
// each mesh is first cut finer on its own, with all values blended linearly. Positions and UVs are then
// smoothed over the whole object, each with the faces joined only where it is continuous.
#include <halation/refine.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>

#include "geometry/cut_finer.h"
#include "geometry/object.h"
#include "geometry/polygons.h"
#include "geometry/refinement.h"
#include "geometry/sites.h"
#include "geometry/vertices.h"

namespace halation {
namespace {

// Over the first of alike vertices, and without edges of no length.
Faces faces_of(Mesh& mesh, Cut cut, Normals normals) {
    const std::vector<uint32_t> alike = first_alike(mesh, normals);
    for (const std::span<uint32_t> list : {corners_of(mesh.triangles), std::span(mesh.polygon_vertices),
                                           ends_of(mesh.lines), std::span(mesh.points)}) {
        for (uint32_t& vertex : list) vertex = alike[vertex];
    }
    Faces faces{.vertex_count = mesh.positions.size()};
    const auto add = [&](std::span<const uint32_t> corners) {
        if (append_distinct(corners, mesh.positions, faces.corners) > 0)
            faces.starts.push_back(uint32_t(faces.corners.size()));
    };
    if (cut == Cut::quads && !mesh.polygon_sizes.empty()) {
        for (size_t i = 0, first = 0; i < mesh.polygon_sizes.size(); first += mesh.polygon_sizes[i++])
            add(std::span(mesh.polygon_vertices).subspan(first, mesh.polygon_sizes[i]));
    } else {
        for (const Triangle& triangle : mesh.triangles) add(triangle);
    }
    faces.creased.resize(faces.corners.size());
    return faces;
}

void set_faces(std::vector<uint32_t> corners, Cut cut, Mesh& mesh) {
    mesh.polygon_sizes.clear(), mesh.polygon_vertices.clear();
    mesh.triangles = large_vector<Triangle>(corners.size() / (cut == Cut::quads ? 2 : 3));
    if (cut == Cut::triangles) {
        std::ranges::copy(corners, corners_of(mesh.triangles).begin());
        return;
    }
    for (size_t quad = 0; quad < corners.size() / 4; ++quad) {
        const uint32_t* at = &corners[4 * quad];
        mesh.triangles[2 * quad] = {at[0], at[1], at[2]},
                           mesh.triangles[2 * quad + 1] = {at[0], at[2], at[3]};
    }
    mesh.polygon_sizes.assign(corners.size() / 4, 4);
    mesh.polygon_vertices = std::move(corners);
}

// Smooths values that have been blended linearly.
class Smoother {
public:
    Smoother(std::span<Mesh> meshes, Cut cut, const SubdivideOptions& options)
        : meshes_(meshes), cut_(cut), options_(options), joined_(meshes), sites_(joined_.positions) {}

    // Each mesh's faces in turn, before they are cut.
    void add_faces(const Faces& faces, size_t mesh) {
        for (const uint32_t end : std::span(faces.starts).subspan(1))
            faces_.starts.push_back(uint32_t(faces_.corners.size()) + end);
        for (const uint32_t vertex : faces.corners)
            faces_.corners.push_back(joined_.first_vertex[mesh] + vertex);
        faces_.creased.resize(faces_.corners.size());
    }

    // With the corners of each mesh's finest faces.
    void smooth(std::span<const std::vector<uint32_t>> finest) {
        finest_ = finest;
        if (options_.crease_angle < 180) {
            std::vector<Vec3f> positions(sites_.size());
            std::ranges::transform(sites_.keys, positions.begin(), position_of);
            faces_.creased = RefinementStep(joined_by(sites_.of_vertex, sites_.size()), cut_)
                                 .find_creases(positions, options_.crease_angle);
        }
        smooth_positions();
        for (size_t set = 0; any_mesh([&](const Mesh& mesh) { return set < mesh.uv_sets.size(); }); ++set)
            smooth_uvs(set);
    }

private:
    // The object's faces, where vertices of one group count as one.
    struct Surface {
        std::span<const uint32_t> group_of_vertex;
        size_t group_count;
        Borders borders;
        RefinementSteps steps;
        std::optional<RefinementStep> at_limit;
    };

    [[nodiscard]] bool any_mesh(const auto& test) const { return std::ranges::any_of(meshes_, test); }

    [[nodiscard]] Faces joined_by(std::span<const uint32_t> group_of_vertex, size_t group_count) const {
        Faces faces = faces_;
        for (uint32_t& vertex : faces.corners) vertex = group_of_vertex[vertex];
        faces.vertex_count = group_count;
        return faces;
    }

    [[nodiscard]] Surface surface(std::span<const uint32_t> groups, size_t count, Borders borders) const {
        Surface made{
            groups, count, borders, RefinementSteps(joined_by(groups, count), cut_, options_.levels), {}};
        if (options_.limit) made.at_limit.emplace(made.steps.finest, cut_);
        return made;
    }

    // values_of(mesh) gives a span, which may be empty. Calls visit(vertex among all, value) for old
    // vertices.
    void for_each_old(const auto& values_of, const auto& visit) const {
        for (size_t i = 0; i < meshes_.size(); ++i) {
            const uint32_t first = joined_.first_vertex[i], end = joined_.first_vertex[i + 1];
            const std::span values = values_of(meshes_[i]);
            for (uint32_t v = first; v < end && !values.empty(); ++v) visit(v, values[v - first]);
        }
    }

    template <class T>
    void smooth_values(const Surface& surface, const auto& values_of) {
        std::vector<T> values(surface.group_count);
        for_each_old(values_of,
                     [&](uint32_t v, const T& value) { values[surface.group_of_vertex[v]] = value; });
        for (const RefinementStep& step : surface.steps.refinements)
            values = step.smooth(values, surface.borders);
        if (surface.at_limit) values = surface.at_limit->limit(values, surface.borders);
        for (size_t i = 0, first = 0; i < meshes_.size(); first += finest_[i++].size()) {
            const std::span<T> out = values_of(meshes_[i]);
            for (size_t corner = 0; corner < finest_[i].size() && !out.empty(); ++corner)
                out[finest_[i][corner]] = values[surface.steps.finest.corners[first + corner]];
        }
    }

    void smooth_positions() {
        const Surface whole = surface(sites_.of_vertex, sites_.size(), Borders::smooth);
        smooth_values<Vec3f>(whole, [](Mesh& mesh) { return std::span(mesh.positions); });
        for (size_t i = 0; any_mesh([&](const Mesh& mesh) { return i < mesh.morph_targets.size(); }); ++i) {
            smooth_values<Vec3f>(whole, [&](Mesh& mesh) {
                return i < mesh.morph_targets.size() ? mesh.morph_targets[i].positions : std::span<Vec3f>();
            });
        }
    }

    // The borders of charts stay, so that each goes on covering the same part of its image.
    void smooth_uvs(size_t set) {
        const auto uvs_of = [&](Mesh& mesh) {
            return set < mesh.uv_sets.size() ? mesh.uv_sets[set] : std::span<Vec2f>();
        };
        std::vector<Vec3f> uvs(joined_.positions.size());
        for_each_old(uvs_of, [&](uint32_t vertex, const Vec2f& uv) { uvs[vertex] = {uv, 0}; });
        std::vector<uint32_t> groups(uvs.size());
        const size_t count = weld(groups, groups.size(), [&](size_t vertex) {
                                 const WeldKey key = weld_key(uvs[vertex]);
                                 return WeldKey{key[0], key[1], sites_.of_vertex[vertex]};
                             }).size();
        smooth_values<Vec2f>(surface(groups, count, Borders::fixed), uvs_of);
    }

    std::span<Mesh> meshes_;
    Cut cut_;
    const SubdivideOptions& options_;
    const Joined joined_;  // Before the meshes were cut.
    const Sites sites_;
    Faces faces_;  // Over the joined vertices.
    std::span<const std::vector<uint32_t>> finest_;
};

Cut choose_cut(std::span<const Mesh> meshes, Scheme scheme) {
    const bool has_polygons =
        std::ranges::any_of(meshes, [](const Mesh& mesh) { return !mesh.polygon_sizes.empty(); });
    const bool quads = scheme == Scheme::catmull_clark || (scheme == Scheme::automatic && has_polygons);
    return quads ? Cut::quads : Cut::triangles;
}

}  // namespace

std::vector<Mesh> subdivide(std::span<const Mesh> meshes, const SubdivideOptions& options) {
    if (options.levels < (options.limit ? 1 : 0))
        throw std::invalid_argument("levels must be at least 0, or 1 with limit");
    if (!(options.crease_angle >= 0 && options.crease_angle <= 180))
        throw std::invalid_argument("crease_angle must be from 0 to 180");
    if (options.levels == 0) return {meshes.begin(), meshes.end()};

    const Cut cut = choose_cut(meshes, options.scheme);
    const Normals normals = options.scheme == Scheme::linear ? Normals::compared : Normals::ignored;
    std::vector<Mesh> result = copies_to_reshape(meshes);
    std::vector<Faces> faces;
    size_t corners = 0;
    for (Mesh& mesh : result) corners += faces.emplace_back(faces_of(mesh, cut, normals)).corners.size();
    if (corners == 0) return {meshes.begin(), meshes.end()};
    check_triangle_count(double(corners) * std::pow(4, options.levels) / (cut == Cut::quads ? 2 : 3),
                         "the subdivided surface");

    std::optional<Smoother> smoother;
    if (options.scheme != Scheme::linear) smoother.emplace(result, cut, options);
    std::vector<std::vector<uint32_t>> finest(result.size());
    for (size_t i = 0; i < result.size(); ++i) {
        if (smoother) smoother->add_faces(faces[i], i);
        if (faces[i].size() > 0)
            finest[i] =
                cut_finer(RefinementSteps(std::move(faces[i]), cut, options.levels), normals, result[i]);
    }
    if (smoother) smoother->smooth(finest);
    for (size_t i = 0; i < result.size(); ++i) {
        set_faces(std::move(finest[i]), cut, result[i]);
        drop_unused_vertices(result[i]);
    }
    if (smoother) renew_normals(result, options.crease_angle);
    return result;
}

}  // namespace halation
