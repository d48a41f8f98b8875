#pragma once

// What a mesh's shape says about it, where its file says nothing.
#include <halation/mesh.h>

namespace halation {

// Whether it is finely curved all over, as a scan or a sculpture is, with next to no flat faces.
[[nodiscard]] bool is_organic(const Mesh& mesh);

// The angle between faces, in degrees, from which a mesh without normals has a crease. A machined part's
// 45-degree chamfer is one, but the bumps of a scan are not.
[[nodiscard]] inline float crease_angle(const Mesh& mesh) { return is_organic(mesh) ? 80 : 40; }

// Whether it plainly stands up along +Z, as a statue on its base: it is tallest that way, and has a flat
// underside at its lowest Z, but none at its highest Z or its lowest Y.
[[nodiscard]] bool stands_on_xy_plane(const Mesh& mesh);

// Whether its lowest Y is 0, and its lowest Z is well below.
[[nodiscard]] bool rests_on_xz_plane(const Mesh& mesh);

}  // namespace halation
