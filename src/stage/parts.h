#pragma once

// What is drawn of each mesh: its faces, its points and lines, and ink on its edges.
#include <map>

#include "animate/pose.h"
#include "geometry/splats.h"
#include "stage/meshes.h"

namespace halation {

inline constexpr float bead_radius =
    0.008f;  // Of a point that stands apart, as a share of the whole's diagonal.

enum class Edges : uint8_t { none, sharp, all };

struct Drawing {
    bool faces = true;
    Edges edges = Edges::none;
};

// Points and lines, on a staged mesh that has vertices but no triangles. See stage/strokes.h.
struct Strokes {
    std::vector<uint32_t> points;
    Splats splats;  // For each point. It has normals only if the mesh has none.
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
