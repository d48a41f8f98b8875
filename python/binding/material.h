#pragma once

#include <halation/scene.h>

#include "binding.h"
#include "fibre.h"
#include "reflectance.h"
#include "scene/texture_slots.h"

namespace halation::python {

// Calls visit(name, member) for each of a material's members.
void for_each_member(auto& material, const auto& visit) {
    visit("name", material.name);
    visit("color", material.color);
    visit("alpha", material.alpha);
    visit("metallic", material.metallic);
    visit("roughness", material.roughness);
    visit("specular", material.specular);
    visit("ior", material.ior);
    visit("specular_color", material.specular_color);
    visit("sheen_color", material.sheen_color);
    visit("sheen_roughness", material.sheen_roughness);
    visit("transmission", material.transmission);
    visit("solid", material.solid);
    visit("attenuation_color", material.attenuation_color);
    visit("attenuation_distance", material.attenuation_distance);
    visit("thickness", material.thickness);
    visit("dispersion", material.dispersion);
    visit("clearcoat", material.clearcoat);
    visit("clearcoat_roughness", material.clearcoat_roughness);
    visit("clearcoat_normal_scale", material.clearcoat_normal_scale);
    visit("anisotropy", material.anisotropy);
    visit("anisotropy_rotation", material.anisotropy_rotation);
    visit("iridescence", material.iridescence);
    visit("iridescence_ior", material.iridescence_ior);
    visit("iridescence_min_thickness", material.iridescence_min_thickness);
    visit("iridescence_max_thickness", material.iridescence_max_thickness);
    visit("conductor", material.conductor);
    visit("measured", material.measured);
    visit("emission", material.emission);
    visit("normal_scale", material.normal_scale);
    visit("occlusion_strength", material.occlusion_strength);
    visit("fibre", material.fibre);
    visit("alpha_mode", material.alpha_mode);
    visit("alpha_cutoff", material.alpha_cutoff);
    visit("double_sided", material.double_sided);
    visit("unlit", material.unlit);
    visit("alpha_from_grey", material.alpha_from_grey);
    visit("bump_height", material.bump_height);
    visit("light_intensity", material.light_intensity);
    visit("medium", material.medium);
    visit("patterns", material.patterns);
    for (const auto& [name, member] : texture_slots) visit(name.data(), material.*member);
}

// A material's members by name, as halation/material.py lays them out. A texture holds its image's bytes, or
// a camera's name and a size.
[[nodiscard]] nb::dict describe(const Material& material, const Scene& scene);

// The reverse. It adds the material and any new images to the scene, and returns the material's index.
[[nodiscard]] uint32_t add_material(Scene& scene, const nb::dict& members);

}  // namespace halation::python
