#include "formats/scene_file/bodies/kinds.h"

namespace halation::scene_file {
namespace {

constexpr std::string_view liquid_methods[]{"apic", "flip", "pic"};

void declare_fluid(Keys& key, body::Fluid& fluid) {
    key("cell", fluid.cell, positive, "The side of the [fluid](fluids.md)'s cells. Default: by its size.");
    key("emit", fluid.emit, flag,
        "Whether its shape is a source, rather than full at first. Default: only for smoke.");
    key("until", fluid.until, amount, "When the source stops, in seconds. Default: never.");
    key("substeps", fluid.substeps, whole(1, 10'000), "In each 1/120 s. Default: enough to be stable.");
    std::filesystem::path start;  // read_start takes it, once the object has its name.
    key("start", start, asset, "An [.npz file](simulation.md#arrays) to start from, in place of its shape.");
}

void declare_particle_fluid(Keys& key, body::Fluid& fluid) {
    declare_fluid(key, fluid);
    key("grains", fluid.grains, flag,
        "Whether it is drawn as balls, rather than a surface. Default: only sand and snow.");
}

void declare_continuum(Keys& key, auto& kind) {
    declare_particle_fluid(key, kind.fluid);
    key("young", kind.young, positive, "Young's modulus, in Pa. Default: by how fast it can fall.");
    key("poisson", kind.poisson, Number{0, 0.49}, "Poisson's ratio. Near 0.5 it keeps its volume.");
}

void declare_liquid(Keys& key, body::Liquid& liquid) {
    declare_particle_fluid(key, liquid.fluid);
    key("viscosity", liquid.viscosity, amount, "In Pa s. Honey has about 10.");
    key("method", liquid.method, Choice<body::Liquid::Method>{liquid_methods},
        R"(How particles take their velocity from the grid: "flip" is wilder, and "pic" calmer.)");
    key("flip", liquid.flip, Number{0, 1},
        R"(With "flip": the share of its own velocity that a particle keeps in 1/120 s. Default: 0.97.)");
}

void declare_snow(Keys& key, body::Snow& snow) {
    declare_continuum(key, snow);
    key("compression", snow.compression, Number{0, 0.3}, "The strain at which it packs.");
    key("stretch", snow.stretch, Number{0, 0.3}, "The strain at which it breaks.");
    key("hardening", snow.hardening, Number{0, 100}, "How quickly it gets stiffer as it is packed.");
}

void declare_sand(Keys& key, body::Sand& sand) {
    declare_continuum(key, sand);
    if (double degrees = std::round(glm::degrees(sand.friction_angle));
        key("friction_angle", degrees, Number{0, 60}, "The steepest slope that it keeps, in degrees."))
        sand.friction_angle = glm::radians(degrees);
}

void declare_jelly(Keys& key, body::Jelly& jelly) { declare_continuum(key, jelly); }

void declare_smoke(Keys& key, body::Smoke& smoke) {
    declare_fluid(key, smoke.fluid);
    key("temperature", smoke.temperature, Number{-290, 9000},
        "In kelvin above the air's. It sinks if this is negative.");
    key("cooling", smoke.cooling, amount, "In a second, its `temperature` falls by exp(-`cooling`).");
    key("fade", smoke.fade, amount, "Likewise for its density.");
    key("vorticity", smoke.vorticity, amount, "How strongly small eddies are kept alive.");
}

}  // namespace

template <>
Kind<Body> kind_of_body<body::Liquid>() {
    return {"liquid", "It flows and splashes.", declare_as<body::Liquid, declare_liquid>};
}

template <>
Kind<Body> kind_of_body<body::Snow>() {
    return {"snow", "It packs and breaks.", declare_as<body::Snow, declare_snow>};
}

template <>
Kind<Body> kind_of_body<body::Sand>() {
    return {"sand", "It pours and heaps up.", declare_as<body::Sand, declare_sand>};
}

template <>
Kind<Body> kind_of_body<body::Jelly>() {
    return {"jelly", "It wobbles, and can be squeezed very far.", declare_as<body::Jelly, declare_jelly>};
}

template <>
Kind<Body> kind_of_body<body::Smoke>() {
    return {"smoke", "It rises and curls.", declare_as<body::Smoke, declare_smoke>};
}

}  // namespace halation::scene_file
