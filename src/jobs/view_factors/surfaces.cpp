#include "jobs/view_factors/surfaces.h"

#include <halation/error.h>
#include <halation/transform.h>

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "core/machine.h"
#include "scene/media.h"
#include "scene/objects.h"

namespace halation::factors {
namespace {

using ObjectInstances = std::vector<const Instance*>;

size_t face_count(const Mesh& mesh) {
    return mesh.polygon_sizes.empty() ? mesh.triangles.size() : mesh.polygon_sizes.size();
}

void check_memory(const Pose& pose, std::span<const ObjectInstances> objects, Between between) {
    double triangles = 0, elements = 0;
    for (const ObjectInstances& instances : objects) {
        if (between == Between::objects && !instances.empty()) ++elements;
        for (const Instance* instance : instances) {
            const Mesh& mesh = *pose.meshes[instance->mesh];
            triangles += double(mesh.triangles.size());
            if (between == Between::faces) elements += double(face_count(mesh));
        }
    }
    if (elements == 0) throw Error("it has no faces to find view factors between");
    constexpr double bytes_per_triangle = 400;  // Here, on a stage and in its accelerator.
    const double bytes = elements * (elements + 1) * sizeof(double) + triangles * bytes_per_triangle;
    const double allowed = 0.75 * double(machine_memory());
    if (bytes <= allowed) return;
    throw Error(
        fmt::format("view factors between {:.0f} {} would take {:.1f} GB, and {:.1f} GB can be had{}",
                    elements, between == Between::faces ? "faces" : "objects", bytes / 1e9, allowed / 1e9,
                    between == Between::faces ? "; find them between objects, or use fewer faces" : ""));
}

// How many triangles each face was cut into. A polygon that repeats a corner has fewer than its size implies.
std::vector<uint32_t> triangles_per_face(const Mesh& mesh) {
    const bool all_full =
        mesh.polygon_vertices.size() == mesh.triangles.size() + 2 * mesh.polygon_sizes.size();
    std::vector<uint32_t> counts, corners;
    size_t next = 0;
    auto first_corner = mesh.polygon_vertices.begin();
    for (const uint32_t size : mesh.polygon_sizes) {
        uint32_t count = all_full ? size - 2 : 0;
        if (!all_full) corners.assign(first_corner, first_corner + size), std::ranges::sort(corners);
        const auto is_corner = [&](uint32_t vertex) { return std::ranges::binary_search(corners, vertex); };
        while (count + 2 < size && next + count < mesh.triangles.size() &&
               std::ranges::all_of(mesh.triangles[next + count], is_corner))
            ++count;
        counts.push_back(count);
        next += count, first_corner += size;
    }
    counts.insert(counts.end(), mesh.triangles.size() - next, 1);
    return counts;
}

bool has_area(const Shard& shard) {
    const auto& [a, b, c] = shard.corners;
    const double longest = std::max({distance(a, b), distance(b, c), distance(c, a)});
    return 2 * length(shard.area_vector()) > longest * shard.slack / 8;
}

void add_faces(const Mesh& mesh, const Mat4d& to_world, Surfaces& surfaces) {
    const Mat3d linear(to_world);
    const Mat3d stretch(abs(linear[0]), abs(linear[1]), abs(linear[2]));
    const bool mirrored = determinant(linear) < 0;
    auto triangle = mesh.triangles.begin();
    for (const uint32_t count : triangles_per_face(mesh)) {
        const size_t first = surfaces.triangles.size();
        for (const auto end = triangle + count; triangle != end; ++triangle) {
            Shard shard{};
            for (size_t k = 0; k < 3; ++k) {
                const Vec3d stored = mesh.positions[(*triangle)[k]];
                shard.corners[k] = transform_point(to_world, stored);
                shard.slack = std::max(shard.slack, 3e-7 * length(stretch * abs(stored)));
            }
            if (mirrored) std::swap(shard.corners[1], shard.corners[2]);
            if (has_area(shard)) surfaces.triangles.push_back(shard);
        }
        surfaces.faces.push_back({first, surfaces.triangles.size()});
    }
}

void recenter(std::span<Shard> triangles) {
    Box3d bounds;
    for (const Shard& shard : triangles) {
        for (const Vec3d& corner : shard.corners) bounds.add(corner);
    }
    const Vec3d center = bounds.center();
    for (Shard& shard : triangles) {
        for (Vec3d& corner : shard.corners) corner -= center;
        shard.slack += 1e-15 * length(center);
    }
}

// The second "wall" becomes "wall (2)", unless another object is really called that.
void tell_apart(std::span<std::string> names) {
    std::unordered_map<std::string, int> uses{{"from", 1}, {"sky", 1}};
    for (const std::string& name : names) uses.try_emplace(name, 0);
    for (std::string& name : names) {
        int& count = uses[name];
        if (++count == 1) continue;
        while (uses.contains(fmt::format("{} ({})", name, count))) ++count;
        name = fmt::format("{} ({})", name, count);
    }
}

void choose_elements(std::vector<std::string> object_names, Between between, Surfaces& surfaces) {
    if (between == Between::faces) {
        surfaces.elements = surfaces.faces;
        for (size_t i = 0; i < object_names.size(); ++i) {
            for (size_t k = 0; k < surfaces.objects[i].end - surfaces.objects[i].begin; ++k)
                surfaces.names.push_back(fmt::format("{}#{}", object_names[i], k));
        }
    } else {
        for (const Run object : surfaces.objects) surfaces.elements.push_back(surfaces.triangles_of(object));
        surfaces.names = std::move(object_names);
    }
    for (const Run element : surfaces.elements) {
        double& area = surfaces.areas.emplace_back();
        for (const Shard& shard : surfaces.in(element)) area += length(shard.area_vector());
    }
}

void warn_of_degenerates(const Surfaces& surfaces, std::vector<std::string>& warnings) {
    const auto is_empty = [](Run run) { return run.begin == run.end; };
    if (const auto count = std::ranges::count_if(surfaces.elements, is_empty); count > 0) {
        const size_t first = std::ranges::find_if(surfaces.elements, is_empty) - surfaces.elements.begin();
        warnings.push_back(fmt::format("there is no area to '{}'{}, so its row and column are zeros",
                                       printable(surfaces.names[first]),
                                       count > 1 ? fmt::format(" (or to {} more)", count - 1) : ""));
    } else if (const auto faces = std::ranges::count_if(surfaces.faces, is_empty); faces > 0) {
        warnings.push_back(fmt::format("faces with no area are left out: {}", faces));
    }
}

}  // namespace

Surfaces surfaces_of(const Scene& scene, const Pose& pose, Between between,
                     std::vector<std::string>& warnings) {
    const Objects objects(scene);
    std::vector<ObjectInstances> instances(objects.nodes.size());
    bool has_strokes = false;
    for (const Instance& instance : pose.instances) {
        const Mesh& mesh = *pose.meshes[instance.mesh];
        if (is_surfaceless(pose.materials[mesh.material])) continue;
        has_strokes = has_strokes || !mesh.points.empty() || !mesh.lines.empty();
        if (!mesh.triangles.empty()) instances[objects.id_of_node[instance.node] - 1].push_back(&instance);
    }
    check_memory(pose, instances, between);
    if (has_media(scene)) warnings.emplace_back("media are left out");
    if (has_strokes) warnings.emplace_back("points and lines have no area, and are left out");

    Surfaces surfaces;
    std::vector<std::string> names;
    for (size_t i = 0; i < instances.size(); ++i) {
        if (instances[i].empty()) continue;
        const size_t first = surfaces.faces.size();
        for (const Instance* instance : instances[i])
            add_faces(*pose.meshes[instance->mesh], instance->to_world, surfaces);
        surfaces.objects.push_back({first, surfaces.faces.size()});
        const std::string& name = scene.nodes[objects.nodes[i]].name;
        names.push_back(name.empty() ? fmt::format("object {}", i + 1) : name);
    }
    if (surfaces.triangles.empty()) throw Error("none of its faces has any area");
    recenter(surfaces.triangles);
    tell_apart(names);
    choose_elements(std::move(names), between, surfaces);
    warn_of_degenerates(surfaces, warnings);
    return surfaces;
}

}  // namespace halation::factors
