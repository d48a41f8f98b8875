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
    bool unlit = false;
    bool operator==(const Drawing&) const = default;
};

// Points and lines, on a staged mesh that has vertices but no triangles. See stage/strokes.h.
struct Strokes {
    std::vector<uint32_t> points;
    Splats splats;                        // For each point. It has normals only if the mesh has none.
    std::optional<Box3f> without_strays;  // What is to be framed, if the mesh is a cloud that has any.
    std::vector<Line> lines;
    bool is_ink = false;
    bool on_faces = false;  // The lines lie in a surface, and must show in front of it.
};

struct Parts {
    struct Range {
        uint32_t begin, end;
    };

    Drawing drawing;
    std::vector<VertexPlan> plans;
    std::vector<std::optional<Range>> plans_of;  // For each of the pose's meshes, if it has been planned.
    std::map<uint32_t, Strokes> strokes;         // By plan.
    // By their source, and whether they are unlit.
    std::map<std::pair<const Material*, bool>, Material> stroke_materials;

    // Again, after its mesh has changed shape.
    void find_strokes(uint32_t plan);
    // After the materials' values have changed in place. False if one of the first `count` plans no longer
    // fits.
    [[nodiscard]] bool follow_materials(size_t count);
};

// Files hide things by a scale or an alpha of 0, and those must not count in the framing.
[[nodiscard]] bool can_show(const Pose& pose, const Instance& instance);

// Only of the instances that can show.
[[nodiscard]] Parts find_parts(const Pose& pose, Drawing drawing);

}  // namespace halation
