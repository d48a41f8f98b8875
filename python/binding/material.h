#pragma once

#include <halation/scene.h>

#include "binding.h"
#include "fibre.h"
#include "reflectance.h"
#include "scene/material_list.h"

namespace halation::python {

// Calls visit(name, member) for each of a material's members but `classic`, which only pickles hold.
void for_each_member(auto& material, const auto& visit) {
    visit("name", material.name);
    for (const MaterialValue& value : material_values)
        value.in(material, [&](auto& held) { visit(value.name.data(), held); });
    for (const MaterialTexture& texture : material_textures)
        visit(texture.name.data(), material.*texture.member);
    visit("alpha_mode", material.alpha_mode);
    visit("conductor", material.conductor);
    visit("measured", material.measured);
    visit("fibre", material.fibre);
    visit("medium", material.medium);
    visit("patterns", material.patterns);
}

// A material's members by name, as halation/material.py lays them out. A texture holds its image's bytes, or
// a camera's name and a size.
[[nodiscard]] nb::dict describe(const Material& material, const Scene& scene);

// The reverse. It adds the material and any new images to the scene, and returns the material's index.
[[nodiscard]] uint32_t add_material(Scene& scene, const nb::dict& members);

void bind_material(nb::module_& module);

}  // namespace halation::python
