#include "formats/scene_file/bodies/kinds.h"

namespace halation::scene_file {
namespace {

using body::Joint;

// `unit` is the file's, in radians or metres.
void declare_travel(Keys& key, Joint& joint, double unit, std::string_view limits, std::string_view motor,
                    std::string_view strength) {
    key("axis", joint.axis, direction, "In the world, at first.");
    key("limits", joint.limits, Vector<2>(), limits);
    key("motor", joint.motor, number, motor);
    key("strength", joint.strength, amount, strength);
    if (joint.limits) *joint.limits *= unit;
    if (joint.motor) *joint.motor *= unit;
}

void declare_hinge(Keys& key, Joint& joint) {
    joint.kind = Joint::Kind::hinge;
    declare_travel(key, joint, glm::radians(1.0), "The least and the most degrees from where it starts.",
                   "It is driven at so many degrees a second. 0 is a brake.", "The motor's most, in N m.");
}

void declare_slider(Keys& key, Joint& joint) {
    joint.kind = Joint::Kind::slider;
    declare_travel(key, joint, 1, "The least and the most metres from where it starts.",
                   "It is driven at so many m/s. 0 is a brake.", "The motor's most, in N.");
}

void declare_spring_joint(Keys& key, Joint& joint) {
    joint.kind = Joint::Kind::spring;
    key("end", joint.end, point, "Its other end. Default: the centre of the other object.");
    key("length", joint.length, amount, "At rest. Default: as it starts.");
    key("stiffness", joint.stiffness, positive, "In N/m.");
    key("damping", joint.damping, amount, "In N s/m.");
}

void declare_joint(Keys& key, Joint& joint) {
    static constexpr Kind<Joint> kinds[]{
        {"ball", "It turns every way about a point.", [](Keys& /*key*/, Joint& /*joint*/) {}},
        {"hinge", "It turns about an axis.", declare_hinge},
        {"slider", "It slides along an axis.", declare_slider},
        {"fixed", "The two move as one.", [](Keys& /*key*/, Joint& it) { it.kind = Joint::Kind::fixed; }},
        {"spring", "It pulls and pushes between two points.", declare_spring_joint}};
    key.kinds("kind", joint, kinds, "");
    key.require({"kind"});
    key("to", joint.to, any_text, "A rigid body, or scenery, which may be animated. Default: the world.");
    key("at", joint.at, point, "Where it is in the world, at first. Default: the body's centre of mass.");
    key("offset", joint.offset, point, "From there, along the world's axes.");
    key("collide", joint.collide, flag, "Whether the two still collide. Default: only with a spring.");
}
constexpr TableOf<Joint> joint_table{"body-joint", declare_joint, true};

void declare_rigid(Keys& key, body::Rigid& rigid) {
    key("joint", rigid.joints, OneOrMore<Joint>{joint_table},
        "What [ties it](rigid-bodies.md#joints) to other objects or to the world.");
    key("pieces", rigid.pieces, whole(1, 1024),
        "The most convex pieces that a mesh is cut into. 1 is its hull.");
    key("rolling_friction", rigid.rolling_friction, share,
        "The slope on which a ball would only just keep rolling. Default: 0 for primitives, 0.005 for "
        "meshes.");
    key("sleep", rigid.sleep, flag, "Whether it is left alone once it has come to rest.");
    key("substeps", rigid.substeps, whole(1, 1000),
        "In 1/120 s, at least, for all rigid bodies. Default: 4, and more for small ones.");
}

}  // namespace

template <>
Kind<Body> kind_of_body<body::Rigid>() {
    return {"rigid", "It falls, slides and tumbles, and keeps its shape.",
            declare_as<body::Rigid, declare_rigid>};
}

}  // namespace halation::scene_file
