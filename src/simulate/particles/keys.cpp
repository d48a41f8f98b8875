#include "formats/scene_file/bodies/kinds.h"

namespace halation::scene_file {
namespace {

constexpr Choice<Integrator> integrator_choice{integrator_names};
constexpr Number substep_count = whole(1, 10'000);
constexpr std::string_view substep_help = "In each 1/120 s. Default: enough to be stable.";

void declare_particles(Keys& key, body::Particles& particles) {
    key("count", particles.count, whole(1, 1e9),
        "Of [beads](particles.md). Default: 4000, or as many as `radius` lets fit; with `rate`, 10 s of "
        "them.");
    key("radius", particles.radius, positive, "Of each bead. Default: as large as fits.");
    key("rate", particles.rate, positive,
        "Its shape emits so many beads in a second, rather than being filled.");
    key("spread", particles.spread, amount, "Each bead gets a random velocity of up to this, in m/s.");
    key("collide", particles.collide, flag, "Whether beads collide with each other.");
    key("stiffness", particles.stiffness, positive,
        "Between two beads, in N/m. Default: enough for their fall.");
    key("seed", particles.seed, whole(0, UINT32_MAX), "Another gives other beads.");
    key("integrator", particles.integrator, integrator_choice,
        R"(Default: "symplectic-euler" if they `collide`, else "verlet".)");
    key("substeps", particles.substeps, substep_count, substep_help);
}

void declare_springs(Keys& key, body::Springs& springs) {
    key("stiffness", springs.stiffness, positive,
        "Of each [spring](particles.md#springs), in N/m. Default: enough for its weight and its fall.");
    key("damping", springs.damping, amount,
        "Of each spring, in N s/m. Default: enough to still its tremors.");
    key("braced", springs.braced, flag,
        "Whether springs to unseen masses keep its shape. Default: unless it is flat.");
    key("radius", springs.radius, positive,
        "How far its vertices keep from obstacles. Default: 1/500 of its diagonal.");
    key("integrator", springs.integrator, integrator_choice, "How it steps through time.");
    key("substeps", springs.substeps, substep_count, substep_help);
}

}  // namespace

template <>
Kind<Body> kind_of_body<body::Particles>() {
    return {"particles", "Its shape is filled with beads, or emits them.",
            declare_as<body::Particles, declare_particles>};
}

template <>
Kind<Body> kind_of_body<body::Springs>() {
    return {"springs", "Its vertices are masses, and its edges springs.",
            declare_as<body::Springs, declare_springs>};
}

}  // namespace halation::scene_file
