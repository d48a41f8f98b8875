#pragma once

// What is drawn of each mesh: its faces, its points and lines, and ink on its edges.
#include <map>

#include "animate/pose.h"
#include "stage/meshes.h"

namespace halation {

enum class Edges : uint8_t { none, sharp, all };

struct Drawing {
    bool faces = true;
    Edges edges = Edges::none;
};

// Points and lines, on a staged mesh that has vertices but no triangles. See stage/strokes.h.
struct Strokes {
    std::vector<uint32_t> points;
    std::vector<float> radii;    // For each point, in the mesh's units: what closes the gaps between them.
    std::vector<Vec3f> normals;  // For each point, if they were found here rather than given.
    std::vector<Line> lines;
    bool on_faces = false;  // The lines lie in a surface, and must show in front of it.
};

struct Parts {
    struct Placed {
        uint32_t plan;
        const Instance* instance;
    };

    std::vector<VertexPlan> plans;
    std::map<uint32_t, Strokes> strokes;  // By plan.
    std::vector<Placed> placed;
    std::map<std::pair<const Material*, bool>, Material>
        stroke_materials;  // By their source, and whether unlit.
};

// Only of the instances that can show.
[[nodiscard]] Parts find_parts(const Scene& scene, const Pose& pose, Drawing drawing);

}  // namespace halation
