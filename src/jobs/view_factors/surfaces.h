#pragma once

// A posed scene as view factors see it: triangles in doubles, grouped into faces and objects.
#include <halation/view_factors.h>

#include "animate/pose.h"

namespace halation::factors {

struct Shard {
    std::array<Vec3d, 3> corners;
    double slack;  // How far the rounding of its file's numbers may have moved it.

    [[nodiscard]] Vec3d area_vector() const {
        return cross(corners[1] - corners[0], corners[2] - corners[0]) / 2.0;
    }
};

struct Run {
    size_t begin, end;
};

struct Surfaces {
    std::vector<Shard> triangles;  // About the middle of the scene. None is without area.
    std::vector<Run> faces;        // Of triangles.
    std::vector<Run> objects;      // Of faces.

    // What the matrix is between: the faces, or the objects.
    std::vector<Run> elements;  // Of triangles.
    std::vector<std::string> names;
    std::vector<double> areas;

    [[nodiscard]] std::span<const Shard> in(Run run) const {
        return std::span(triangles).subspan(run.begin, run.end - run.begin);
    }
    [[nodiscard]] Run triangles_of(Run object) const {
        return {faces[object.begin].begin, faces[object.end - 1].end};
    }
};

// Throws Error if there are none, or, before any work, if they or their matrix would not fit in memory.
[[nodiscard]] Surfaces surfaces_of(const Scene& scene, const Pose& pose, Between between,
                                   std::vector<std::string>& warnings);

}  // namespace halation::factors
