#include "formats/scene_file/bodies/kinds.h"

namespace halation::scene_file {
namespace {

// The solver checks their ranges, and names the body.
void declare_fabric(Keys& key, auto& fabric) {
    key("air", fabric.air, number, "Its drag coefficient, in still air and in wind. 0 is a vacuum.");
    key("gusts", fabric.gusts, number, "How far the wind varies around it, as a share of the wind's speed.");
    key("self_collision", fabric.self_collision, flag, "Whether it collides with itself.");
    key("substeps", fabric.substeps, whole(1, 4096),
        "In each 1/120 s. Default: as many as keep it from stretching.");
}

void declare_cloth(Keys& key, body::Cloth& cloth) {
    key("resolution", cloth.resolution, whole(2, 2048),
        "It is simulated at about this many points squared. Default: 64, or an even, finer mesh's own.");
    key("stretch", cloth.stretch, number, "Its strain under 1 N for each metre of width. 0 is rigid sticks.");
    key("shear", cloth.shear, number, "The same along the diagonals. Default: `stretch`.");
    key("bending", cloth.bending, number,
        "Its [bending length](cloth.md#stiffness), in metres. Default: 1/36 of its width.");
    key("thickness", cloth.thickness, number,
        "How far apart its layers stay. Default: 0.3 of its points' spacing.");
    declare_fabric(key, cloth);
}

void declare_rope(Keys& key, body::Rope& rope) {
    key("resolution", rope.resolution, whole(2, 1'000'000),
        "Points along it. Default: one for each diameter of its length, from 41 to 201.");
    key("stretch", rope.stretch, number, "Its strain under 1 N. 0 is rigid sticks.");
    key("bending", rope.bending, number,
        "Its [bending length](cloth.md#stiffness), in metres. Default: 2 diameters.");
    key("thickness", rope.thickness, number, "Its diameter. Default: its shape's.");
    declare_fabric(key, rope);
}

}  // namespace

template <>
Kind<Body> kind_of_body<body::Cloth>() {
    return {"cloth", "Its surface drapes.", declare_as<body::Cloth, declare_cloth>};
}

template <>
Kind<Body> kind_of_body<body::Rope>() {
    return {"rope", "It hangs and coils.", declare_as<body::Rope, declare_rope>};
}

}  // namespace halation::scene_file
